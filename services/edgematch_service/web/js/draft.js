// The puzzle that is being clicked in. `edges` has a [picture, half] or null for each side of each piece,
// piece after piece, and `frame` the same for each side of the frame. `at` counts through both: it is the place
// that the next choice fills, unless the draft is `full`. `lost` lists the pieces, from 0, that the user lacks.
// Squares lie in `rows` and `cols`, and other pieces on a `board`, of which `count` and `rim` say the size.

import { WILD } from "./rules.js";
import { forDevice } from "./storage.js";
import { counted } from "./words.js";

export function loadDraft() {
  const board = { sides: 4, rows: 3, cols: 3, board: null, count: 9, rim: 0 };
  const blank = { ...board, pictures: ["", "", "", ""], halves: ["", ""], equal: false, ...noPieces() };
  return { ...blank, ...forDevice.get("pieces") };
}

export const noPieces = () => ({ edges: [], frame: [], lost: [], at: 0, full: false });
export const saveDraft = (draft) => forDevice.set("pieces", draft);

export const defaultName = (picture) => String.fromCharCode(65 + picture);
const pictureName = (draft, picture) => draft.pictures[picture].trim() || defaultName(picture);
const halfName = (draft, half) => draft.halves[half].trim() || ["head", "tail"][half];
export const halvesOf = (draft) => (draft.equal ? [0] : [0, 1]);
export const label = (draft, [picture, half]) =>
  pictureName(draft, picture) + (draft.equal ? "" : `/${halfName(draft, half)}`);

const countOf = ({ board, count, rows, cols }) => (board ? count : rows * cols);
export const frameStart = (draft) => draft.sides * countOf(draft);
/** Past the last piece for a place on the frame. */
export const pieceAt = (draft, at = draft.at) => Math.min(Math.floor(at / draft.sides), countOf(draft));
export const isLost = (draft, number) => number < countOf(draft) && draft.lost.includes(number);

const shown = (draft, edge) => (edge ? [edge[0], draft.equal ? 0 : edge[1]] : null);
const take = (draft, edges, start, length) =>
  Array.from({ length }, (_, at) => shown(draft, edges[start + at]));

/** The edges of each piece on the board. Those of a larger board are kept, in case the size was a slip. */
export const piecesOf = (draft) =>
  Array.from({ length: countOf(draft) }, (_, at) => take(draft, draft.edges, draft.sides * at, draft.sides));
export const frameOf = (draft) => take(draft, draft.frame, 0, draft.rim);

/** The places that still need a picture. */
function gaps(draft) {
  const edges = [...piecesOf(draft).flat(), ...frameOf(draft)];
  return edges.flatMap((edge, at) => (edge || isLost(draft, pieceAt(draft, at)) ? [] : [at]));
}

/** Past the end of a piece only an empty edge comes next, so a tap too many overwrites nothing. */
export function chooseEdge(draft, edge) {
  const onFrame = draft.at - frameStart(draft);
  if (onFrame < 0) draft.edges[draft.at] = edge;
  else draft.frame[onFrame] = edge;
  if (onFrame < 0 && (draft.at + 1) % draft.sides) draft.at++;
  else goToNextGap(draft);
}

export function toggleLost(draft) {
  const number = pieceAt(draft);
  if (isLost(draft, number)) {
    Object.assign(draft, { lost: draft.lost.filter((other) => other !== number), at: draft.sides * number });
  } else {
    draft.lost.push(number);
    goToNextGap(draft);
  }
}

/** After any change, since the board may have shrunk past the place, or have gained empty edges. */
export function settlePlace(draft) {
  const last = frameStart(draft) + draft.rim - 1;
  const isOffBoard = draft.at > last;
  if (isOffBoard) draft.at = last;
  if (isOffBoard || draft.full) goToNextGap(draft);
}

function goToNextGap(draft) {
  const empty = gaps(draft);
  draft.at = empty.find((at) => at >= draft.at) ?? empty[0] ?? draft.at;
  draft.full = !empty.length;
}

/** The labels of each piece, with null for an empty edge. */
export function labelsOf(draft) {
  return piecesOf(draft).map((edges, number) =>
    edges.map((edge) => (isLost(draft, number) ? WILD : edge && label(draft, edge))),
  );
}

/** The reverse of `labelsOf`. */
export function setLabels(draft, pieces) {
  const halves = draft.pictures.flatMap((_, picture) => halvesOf(draft).map((half) => [picture, half]));
  for (const [at, text] of pieces.flat().entries()) {
    draft.edges[at] = halves.find((edge) => label(draft, edge) === text) ?? draft.edges[at];
  }
}

export function removeLastPicture(draft) {
  draft.pictures.pop();
  const kept = (edge) => (edge?.[0] < draft.pictures.length ? edge : null);
  Object.assign(draft, { edges: draft.edges.map(kept), frame: draft.frame.map(kept) });
}

/** The draft as a JSON problem. Throws if it is not ready to be one. */
export function problemOf(draft) {
  const pictures = draft.pictures.map((_, at) => halvesOf(draft).map((half) => label(draft, [at, half])));
  if (new Set([...pictures.flat(), WILD]).size <= pictures.flat().length) {
    throw new Error(
      `Give each ${draft.equal ? "colour" : "picture, and each of the two halves,"} a name of its own.`,
    );
  }
  const empty = gaps(draft);
  if (empty.length) {
    const isOnPiece = empty[0] < frameStart(draft);
    const start = isOnPiece ? `card ${pieceAt(draft, empty[0]) + 1}` : "the frame";
    const isOneCard = isOnPiece && empty.length === draft.sides;
    const advice = isOneCard ? " If you do not have that card, mark it as lost." : "";
    throw new Error(
      `There is no picture yet on ${counted(empty.length, "edge")}, starting on ${start}.${advice}`,
    );
  }
  const { board, rows, cols } = draft;
  const pieces = labelsOf(draft);
  const wild = pieces.flat().includes(WILD) ? WILD : null;
  const frame = draft.rim ? { frame: frameOf(draft).map((edge) => label(draft, edge)) } : {};
  const place = board ? { board } : { rows, cols, sides: "TRBL" };
  return { name: "My puzzle", ...place, pairs: draft.equal ? [] : pictures, wild, ...frame, pieces };
}
