// How a stored puzzle's cards look: cut from the user's photograph if there is one, and otherwise drawn.

import { h } from "./dom.js";
import { drawPiece, edgesFor } from "./drawing.js";
import { isLost, turned } from "./rules.js";
import { SIDES } from "./words.js";

const LONGEST_UPRIGHT_LABEL = 2;

/** `own` is what `ownCards` gave for the puzzle. */
export function cardsOf(problem, own) {
  const drawings = edgesFor(problem);
  const pieces = new Map(problem.pieces.map((piece) => [piece.id, piece]));

  /** A card with these four labels. Null stands for an edge that could be anything. */
  function imagined(labels, ...marks) {
    const halves = labels.map((label) => own && label !== null && own.half(label));
    const drawn = labels.map((label, side) => !halves[side] && drawings.get(label ?? problem.wild));
    const sides = labels.map((label, side) => {
      if (halves[side]) return h(`span.own-half.${SIDES[side]}`, {}, halves[side]);
      const text = label ?? "any";
      return h(`span.label.${SIDES[side]}${text.length > LONGEST_UPRIGHT_LABEL ? ".long" : ""}`, {}, text);
    });
    return h("span.face", { "aria-hidden": "true" }, drawPiece(drawn), sides, marks);
  }

  function card(id, turns = 0) {
    const piece = pieces.get(id);
    const badge = h("b", {}, id);
    if (!own || isLost(problem, piece)) return imagined(turned(piece.edges, turns), badge);
    const photo = own.card(id);
    photo.style.rotate = `${90 * turns}deg`;
    return h("span.face.own", { "aria-hidden": "true" }, photo, badge);
  }

  /** For a screen reader. A photograph's labels are made up, and would tell the user nothing. */
  function describe(id, turns = 0) {
    const name = `Piece ${id}${turns ? `, turned ${90 * turns}°` : ""}`;
    if (isLost(problem, pieces.get(id))) return `${name}: lost`;
    return own ? name : `${name}: ${turned(pieces.get(id).edges, turns).join(", ")}`;
  }

  return { card, imagined, describe };
}
