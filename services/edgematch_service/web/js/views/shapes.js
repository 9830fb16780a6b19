// The first step of clicking in: the shape of the pieces, the board, and how edges fit.

import { h } from "../dom.js";
import { noPieces } from "../draft.js";
import { outlineOf } from "../outline.js";
import { choice, valuesOf } from "../widgets.js";

const LENGTHS = Object.fromEntries([1, 2, 3, 4, 5, 6].map((length) => [length, length]));
// The first of each is the usual one.
const BOARDS = {
  3: {
    "triangle:3": "Triangle of 9",
    "triangle:2": "Triangle of 4",
    "triangle:4": "Triangle of 16",
    "triangle:5": "Triangle of 25",
    "hexagon:1": "Hexagon of 6",
    "hexagon:2": "Hexagon of 24",
  },
  6: {
    "hexagon:2": "Flower of 7",
    "hexagon:3": "Hexagon of 19",
    "triangle:2": "Triangle of 3",
    "triangle:3": "Triangle of 6",
    "triangle:4": "Triangle of 10",
    "triangle:5": "Triangle of 15",
  },
};

/** Null for squares without a frame, which need none. */
export const outlineFor = (draft, signal, isFramed = draft.rim > 0) =>
  draft.board || isFramed ? outlineOf(draft, draft.sides, signal) : null;

/** `apply` is given a promise of the draft's changes and its new outline. */
export function shapeForm(draft, apply, signal) {
  const values = { ...draft, framed: draft.rim ? "true" : "", equal: draft.equal ? "true" : "" };
  for (const key of ["sides", "rows", "cols"]) values[key] = String(draft[key]);
  const form = h(
    "form.options",
    { onchange: () => apply(changes(draft, valuesOf(form), signal)) },
    choice("Cards", "sides", values, { 3: "Triangles", 4: "Squares", 6: "Hexagons" }),
    draft.board
      ? choice("Board", "board", values, BOARDS[draft.sides])
      : [choice("Rows", "rows", values, LENGTHS), choice("Columns", "cols", values, LENGTHS)],
    choice("Edges show", "equal", values, { "": "Half a picture", true: "A colour that fits its like" }),
    choice("Frame", "framed", values, { "": "None", true: "Edges must fit a frame" }),
  );
  return form;
}

async function changes(draft, given, signal) {
  const sides = Number(given.sides);
  const next = { sides, rows: Number(given.rows ?? draft.rows), cols: Number(given.cols ?? draft.cols) };
  Object.assign(next, { board: given.board ?? null, equal: Boolean(given.equal) });
  if (sides !== draft.sides) {
    const isKept = draft.edges.some(Boolean) && !confirm("Clear the cards that you have clicked in?");
    if (isKept) return [{}, await outlineFor(draft, signal)];
    Object.assign(next, noPieces(), { board: Object.keys(BOARDS[sides] ?? {})[0] ?? null });
  }
  const outline = await outlineFor(next, signal, Boolean(given.framed));
  return [{ ...next, count: outline?.cells.length, rim: given.framed ? outline.rim.length : 0 }, outline];
}
