// The puzzle that is being clicked in. `edges` has a [picture, half] or null for each side of each piece,
// piece after piece, and `at` is the place in it that the next choice fills, unless the draft is `full`.
// `lost` lists the pieces, counted from 0, that the user does not have.

import { WILD } from "./rules.js";
import { forDevice } from "./storage.js";
import { counted } from "./words.js";

export function loadDraft() {
  const blank = { rows: 3, cols: 3, pictures: ["", "", "", ""], halves: ["", ""], ...noPieces() };
  return { ...blank, ...forDevice.get("pieces") };
}

export const noPieces = () => ({ edges: [], lost: [], at: 0, full: false });
export const saveDraft = (draft) => forDevice.set("pieces", draft);

export const defaultName = (picture) => String.fromCharCode(65 + picture);
const pictureName = (draft, picture) => draft.pictures[picture].trim() || defaultName(picture);
const halfName = (draft, half) => draft.halves[half].trim() || ["head", "tail"][half];
export const label = (draft, [picture, half]) => `${pictureName(draft, picture)}/${halfName(draft, half)}`;

/** The edges of each piece on the board. Those of a larger board are kept, in case the size was a slip. */
export function piecesOf(draft) {
  const piece = (_, number) => [0, 1, 2, 3].map((side) => draft.edges[4 * number + side] ?? null);
  return Array.from({ length: draft.rows * draft.cols }, piece);
}

export const isLost = (draft, number) => draft.lost.includes(number);

/** The places in `edges` that still need a picture. */
function gaps(draft) {
  return piecesOf(draft)
    .flat()
    .flatMap((edge, at) => (edge || isLost(draft, at >> 2) ? [] : [at]));
}

/** Past the end of a piece only an empty edge comes next, so a tap too many overwrites nothing. */
export function chooseEdge(draft, edge) {
  draft.edges[draft.at] = edge;
  if (draft.at % 4 < 3) draft.at++;
  else goToNextGap(draft);
}

export function toggleLost(draft) {
  const number = draft.at >> 2;
  if (isLost(draft, number)) {
    Object.assign(draft, { lost: draft.lost.filter((other) => other !== number), at: 4 * number });
  } else {
    draft.lost.push(number);
    goToNextGap(draft);
  }
}

/** After any change, since the board may have shrunk past the place, or have gained empty edges. */
export function settlePlace(draft) {
  const isOffBoard = draft.at >= 4 * draft.rows * draft.cols;
  if (isOffBoard) draft.at = 4 * draft.rows * draft.cols - 1;
  if (isOffBoard || draft.full) goToNextGap(draft);
}

function goToNextGap(draft) {
  const empty = gaps(draft);
  draft.at = empty.find((at) => at >= draft.at) ?? empty[0] ?? draft.at;
  draft.full = !empty.length;
}

/** The four labels of each piece, with null for an empty edge. */
export function labelsOf(draft) {
  return piecesOf(draft).map((edges, number) =>
    edges.map((edge) => (isLost(draft, number) ? WILD : edge && label(draft, edge))),
  );
}

/** The reverse of `labelsOf`. */
export function setLabels(draft, pieces) {
  const halves = draft.pictures.flatMap((_, picture) => [0, 1].map((half) => [picture, half]));
  for (const [at, text] of pieces.flat().entries()) {
    draft.edges[at] = halves.find((edge) => label(draft, edge) === text) ?? draft.edges[at];
  }
}

export function removeLastPicture(draft) {
  draft.pictures.pop();
  draft.edges = draft.edges.map((edge) => (edge?.[0] < draft.pictures.length ? edge : null));
}

/** The draft as a JSON problem. Throws if it is not ready to be one. */
export function problemOf(draft) {
  const pairs = draft.pictures.map((_, picture) => [0, 1].map((half) => label(draft, [picture, half])));
  if (new Set(pairs.flat()).size < 2 * pairs.length) {
    throw new Error("Give each picture, and each of the two halves, a name of its own.");
  }
  const empty = gaps(draft);
  if (empty.length) {
    const missing = `${counted(empty.length, "edge")}, starting on piece ${(empty[0] >> 2) + 1}`;
    const advice = empty.length === 4 ? " If you do not have that card, mark it as lost." : "";
    throw new Error(`There is no picture yet on ${missing}.${advice}`);
  }
  const pieces = labelsOf(draft);
  const wild = pieces.flat().includes(WILD) ? WILD : null;
  return { name: "My puzzle", rows: draft.rows, cols: draft.cols, sides: "TRBL", pairs, wild, pieces };
}
