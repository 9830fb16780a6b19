// For a puzzle with no solution: the changed edges and the other orders of sides that would give it one.

import { getJson } from "../api.js";
import { fill, h } from "../dom.js";
import { originMender } from "../origin.js";
import { submit } from "../submit.js";
import { action, failure, waiting } from "../widgets.js";
import { SIDES, counted, sentence, sideName, sideNumber } from "../words.js";

export function fixesPanel(puzzle, { signal }) {
  const { id, problem, own } = puzzle;
  const orders = h("section.card.stack");
  const content = h("div.stack", {}, waiting(`Looking for a ${slip(own)} edge…`));
  getJson(`/puzzles/${id}/fixes`, {}, signal).then(
    (fixes) => {
      if (!own && fixes.sides.length) fill(orders, otherOrders(fixes.sides, problem, signal));
      fill(content, fixList(fixes, puzzle, signal));
    },
    (error) => fill(content, failure(error)),
  );
  const typos = h("section.card.stack", {}, h("h2", {}, `Was an edge ${slip(own)}?`), content);
  return h("div.stack", {}, own && backToReading(), orders, typos);
}

const slip = (own) => (own ? "misread" : "mistyped");

function backToReading() {
  return h(
    "section.card.stack",
    {},
    h("h2", {}, "Was the photograph read right?"),
    h("p.quiet", {}, "One card that is cut badly is enough to leave no solution."),
    h("div", {}, h("a.button.primary", { href: "#/photo" }, "Check the cards")),
  );
}

function otherOrders(orders, problem, signal) {
  const outlet = h("div");
  const buttons = orders.map((sides) => {
    const words = [...sides].map((letter) => SIDES["TRBL".indexOf(letter)]).join(", ");
    const caveat = "The true order may be a turn or a mirror image of that.";
    const note = `Read the labels as ${words} (${sides}). ${caveat}`;
    const solve = () => submit(JSON.stringify({ ...problem, sides }), { note, signal });
    return h("button.button", { onclick: action(outlet, solve) }, sentence(words));
  });
  return [
    h("h2", {}, "Are the sides in another order?"),
    h("p.quiet", {}, "If a card's labels do not run clockwise from the top, solve with them read as:"),
    h("div.row", {}, buttons),
    outlet,
  ];
}

function fixList({ items, complete }, puzzle, signal) {
  if (!items.length) {
    const verdict = complete
      ? "No change of a single edge gives a solution."
      : "No change of a single edge was found in the time allowed.";
    return h("p.quiet", {}, verdict, !puzzle.own && " Check the cards and the pairs as they were read.");
  }
  const outlet = h("div");
  const rows = items.map((fix) => {
    const labels = puzzle.own ? "" : `, from ${fix.from} to ${fix.to}`;
    const change = `card ${fix.piece}, ${edgeOf(puzzle.problem, fix)}${labels}`;
    const onclick = action(outlet, () => apply(puzzle, fix, `Changed ${change}.`, signal));
    const button = h("button.button", { "aria-label": `Apply: ${change}`, onclick }, "Apply");
    return h("li", {}, shownFix(puzzle, fix), button);
  });
  const found = `${complete ? "" : "At least "}${counted(items.length, "change")}`;
  const advice =
    items.length > 1
      ? ", the likeliest first. Hold each against the real card, and apply the one that is right."
      : ". Hold it against the real card, and apply it if it is right.";
  const summary = `${found} of one edge would give a solution${advice}`;
  return [h("p.quiet", {}, summary), outlet, h("ol.fixes", {}, rows)];
}

const edgeOf = ({ outline }, fix) =>
  `${sideName(outline.sides, sideNumber(fix))} edge${fix.back ? " of its back" : ""}`;

function shownFix({ problem, own, cards }, fix) {
  const where = h("span", {}, h("strong", {}, `Card ${fix.piece}`), `, ${edgeOf(problem, fix)}`);
  if (!own) return [where, h("span.change", {}, h("del", {}, fix.from), " → ", h("ins", {}, fix.to))];
  const [from, to] = [own.edge(fix), own.half(fix.to) ?? "a half that no card shows"];
  return [
    h("span.pictured", {}, cards.card({ piece: fix.piece }), where),
    h("span.change.pictured", {}, h("span.strip", {}, from), "→", h("span.strip", {}, to)),
  ];
}

async function apply({ id: puzzleId, problem, own }, fix, note, signal) {
  const mended = (edges, at, back = false) =>
    problem.pieces[at].id === fix.piece && back === Boolean(fix.back)
      ? edges.with(sideNumber(fix), fix.to)
      : edges;
  const pieces = problem.pieces.map(({ id, edges }, at) => ({ id, edges: mended(edges, at) }));
  // Backs that are their fronts in reverse stay so.
  const isFlipped = problem.backs?.every(
    (back, at) => `${back}` === `${[...problem.pieces[at].edges].reverse()}`,
  );
  const backs = problem.backs?.map((back, at) =>
    isFlipped ? [...pieces[at].edges].reverse() : mended(back, at, true),
  );
  if (own) return own.solveChanged({ ...problem, pieces }, note);
  const [before, after] = [problem.pieces, pieces].map((list) => list.map(({ edges }) => edges));
  const mendOrigin = !fix.back && originMender(puzzleId, before, after);
  const reminder = mendOrigin ? "" : " Your input is as it was: make the same change there.";
  await submit(JSON.stringify({ ...problem, pieces, backs }), { note: note + reminder, signal });
  if (mendOrigin) mendOrigin();
}
