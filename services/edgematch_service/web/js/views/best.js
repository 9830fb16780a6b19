// The board that comes closest to a solution. It is drawn here, since the server's picture takes no hints.

import { getJson } from "../api.js";
import { boardOfCells, crosses, framed, misfitList, ringOf } from "../board.js";
import { announce, fill, h } from "../dom.js";
import { fixedCells, misfits } from "../rules.js";
import { failure, segmented, waiting } from "../widgets.js";
import { cellName, outOf, sentence } from "../words.js";
import { hints, piecesShown, withShown } from "./hints.js";

const GOALS = { "": "Most cards", edges: "Most seams" };
const AIMS = {
  pieces: "As many cards as can lie with no mismatch.",
  edges: "Every card, with as many seams fitting as can.",
};

// A search takes seconds and may end on another board each time, so every hint must come from the same one.
const found = new Map();

/** Returns the picture and its controls, which fill in once the board has been found. */
export function bestPanel(puzzle, { params, signal }) {
  const goal = params.goal === "edges" ? "edges" : "pieces";
  const key = `${puzzle.id} ${goal}`;
  const figure = h("figure.solution", {}, h("div.card.empty", {}, waiting("Looking for the best board…")));
  const score = h("div.stack");

  function show(best) {
    found.set(key, best);
    const [picture, words] = described(puzzle, best, params);
    fill(figure, picture);
    fill(score, words);
  }
  if (found.has(key)) show(found.get(key));
  else {
    getJson(`/puzzles/${puzzle.id}/best`, { goal }, signal).then(show, (error) => fill(figure, failure(error)));
  }
  const goals = segmented("goal", GOALS, goal === "edges" ? goal : "", { hint: null });
  const aim = h("p.quiet", {}, AIMS[goal]);
  return [figure, h("section.card.stack", { "aria-label": "Best board" }, score, goals, aim)];
}

function described(puzzle, best, params) {
  const { id, problem, cards } = puzzle;
  const whole = best.grid.flat();
  const fixed = fixedCells(problem);
  const shown = piecesShown(params, best.placed, fixed.length);
  const others = problem.outline.from_centre.filter((cell) => whole[cell] && !fixed.includes(cell));
  const showing = new Set([...fixed, ...others].slice(0, shown));
  const board = whole.map((laid, cell) => (showing.has(cell) ? laid : null));
  const faults = misfits(problem, board);

  const cells = board.map((laid, cell) => {
    const place = problem.outline.cells[cell];
    const isCovered = !laid && shown < best.placed;
    const content = laid ? cards.describe(laid) : isCovered ? "Covered" : "Empty";
    return h(
      laid ? "div.cell" : isCovered ? "div.cell.covered" : "div.cell.vacant",
      { role: "img", "aria-label": `${sentence(cellName(place))}. ${content}` },
      laid ? [cards.card(laid, place.angle), crosses(problem, faults, cell)] : ringOf(problem, cell),
    );
  });
  const [count, total, noun] =
    best.goal === "edges" ? [best.matched, best.seams, "seam"] : [best.placed, whole.length, "card"];
  const title = `${outOf(count, total, noun)} ${count === 1 ? "fits" : "fit"}`;
  const description = withShown(`The best board: ${title}`, shown, best.placed);
  announce(description);
  const proof = best.complete
    ? "Proved: no board is better."
    : "Not proved: this is the best that was found in the time allowed.";
  const picture = h(
    "div.table-top.board",
    { role: "group", "aria-label": description },
    boardOfCells(problem, cells),
  );
  return [
    framed(id, problem, picture),
    [
      hints(shown, best.placed, fixed.length),
      h("h2", {}, title),
      h("p", {}, proof),
      faults.length > 0 && misfitList(problem, board, faults),
    ],
  ];
}
