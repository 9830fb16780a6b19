// How a stored puzzle's cards look: cut from the user's photograph if there is one, and otherwise drawn.

import { h } from "./dom.js";
import { alongSide, drawPiece, edgesFor, facing, upright } from "./drawing.js";
import { isLost, shownBy } from "./rules.js";
import { degrees } from "./words.js";

const LONGEST_UPRIGHT_LABEL = 2;

/** `own` is what `ownCards` gave for the puzzle. */
export function cardsOf(problem, own) {
  const drawings = edgesFor(problem);
  const { sides } = problem.outline;

  /** A card with these labels. Null stands for an edge that could be anything. */
  function imagined(labels, angle = upright(sides), ...marks) {
    const halves = labels.map((label) => own && label !== null && own.half(label));
    const drawn = labels.map((label, side) => !halves[side] && drawings.get(label ?? problem.wild));
    const words = (text) => h(`span.label${text.length > LONGEST_UPRIGHT_LABEL ? ".long" : ""}`, {}, text);
    const edges = labels.map((label, side) => {
      const edge = halves[side] ? h("span.own-half", {}, halves[side]) : h("span", {}, words(label ?? "any"));
      return alongSide(edge, sides, side, angle);
    });
    return h("span.face", { "aria-hidden": "true" }, drawPiece(drawn, angle), edges, marks);
  }

  /** `laid` is {piece, turns, back}, and `angle` that of its cell. */
  function card(laid, angle = upright(sides)) {
    const badge = h(laid.back ? "b.back" : "b", {}, laid.piece);
    const edges = shownBy(problem, laid);
    if (!own || isLost(problem, { edges })) return imagined(edges, angle, badge);
    const photo = own.card(laid.piece);
    photo.style.rotate = `${facing(sides, laid.turns ?? 0, angle) - upright(sides)}deg`;
    return h("span.face.own", { "aria-hidden": "true" }, photo, badge);
  }

  /** For a screen reader. A photograph's labels are made up, and would tell the user nothing. */
  function describe(laid) {
    const turn = laid.turns ? `, turned ${degrees(sides, laid.turns)}` : "";
    const [name, edges] = [`Card ${laid.piece}${laid.back ? ", its back" : ""}${turn}`, shownBy(problem, laid)];
    if (isLost(problem, { edges })) return `${name}: lost`;
    return own ? name : `${name}: ${edges.join(", ")}`;
  }

  return { card, imagined, describe };
}
