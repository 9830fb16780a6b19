// Where the cells of a board lie and which of them touch. The server works that out, and draws by the same.

import { getJson } from "./api.js";
import { SHAPES } from "./words.js";

const known = new Map();

export async function outlineOf({ board, rows, cols }, sides, signal) {
  const name = board?.cells ? JSON.stringify(board) : (board ?? `rectangle:${rows}x${cols}`);
  const key = `${sides} ${name}`;
  if (!known.has(key)) {
    known.set(key, { sides, ...(await getJson("/outline", { board: name, shape: SHAPES[sides] }, signal)) });
  }
  return known.get(key);
}

/** The problem with every piece as {id, edges}, and an `outline` that stays behind when it is sent again. */
export async function withOutline(given, signal) {
  const pieces = given.pieces.map((piece, at) => (piece.edges ? piece : { id: String(at + 1), edges: piece }));
  const outline = await outlineOf(given, pieces[0].edges.length, signal);
  return Object.defineProperty({ ...given, pieces }, "outline", { value: outline });
}
