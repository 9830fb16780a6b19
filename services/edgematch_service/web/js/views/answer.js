// What a search found, for a job or a stored puzzle: the counts, and a solution or what to try without one.

import { cardsOf } from "../cards.js";
import { h } from "../dom.js";
import { withOutline } from "../outline.js";
import { ownCards } from "../photo/own.js";
import { badge, empty, segmented, table } from "../widgets.js";
import { LIMITS, TRACK, about, boardSize, counted, degrees, difficultyOf, sideName, tally } from "../words.js";
import { bestPanel } from "./best.js";
import { fixesPanel } from "./fixes.js";
import { lostOffer, lostPanel } from "./lost.js";
import { progressMeter, searchLonger } from "./progress.js";
import { solutionPanel } from "./solution.js";
import { trackPanel } from "./track.js";

/** For each outcome, the values of the address's `show`. */
const TABS = {
  solved: { "": "Solution", track: TRACK },
  unsolvable: { "": "What to try", best: "Best board" },
  unknown: { "": "Search", track: "Right track?", best: "Best board" },
};

/** `search` is the job or the stored puzzle. Each panel gets all that is known of the puzzle as one object. */
export async function answer(id, given, search, view, downloads = null) {
  const problem = await withOutline(given, view.signal);
  const own = await ownCards(id, problem, view.signal);
  const puzzle = { id, problem, search, own, cards: cardsOf(problem, own) };
  const tabs = TABS[search.outcome ?? "unknown"];
  const tab = Object.hasOwn(tabs, view.params.show) ? view.params.show : "";
  const bar = segmented("show", tabs, tab, { hint: null });
  bar.classList.add("tabs");
  if (tab === "track") return h("div.stack", {}, bar, trackPanel(puzzle, view));

  const [lost, [main, controls]] = await Promise.all([
    search.outcome === "solved" && lostPanel(puzzle, view),
    tab === "best" ? bestPanel(puzzle, view) : mainPanel(puzzle, view),
  ]);
  const facts = [counts(puzzle, view), analysis(search)];
  const aside = [controls, facts, lostOffer(puzzle, view), asRead(puzzle), downloads];
  return h("div.stack", {}, bar, lost, h("div.columns.answer", {}, main, h("div.stack", {}, aside)));
}

function mainPanel(puzzle, view) {
  if (puzzle.search.outcome === "solved") return solutionPanel(puzzle, view);
  if (puzzle.search.outcome === "unsolvable") return [fixesPanel(puzzle, view)];
  const nothing = empty("No answer yet", "No search has found a solution, or shown that there is none.");
  return [h("div.card", {}, nothing)];
}

function counts({ problem, search }, { signal }) {
  const figure = (title, key) => h("div", {}, h("dt", {}, title), h("dd", {}, tally(search, key)));
  let remark = "Turning the whole board gives no new solution. Distinct ones also look different.";
  if (problem.fixed) remark = "Each has every fixed card in its cell. Distinct ones also look different.";
  if (search.outcome === "unsolvable") remark = "The search ran to its end: no board has every edge fitting.";
  if (search.stopped_by) remark = `The search stopped at ${LIMITS[search.stopped_by]}, so there may be more.`;
  if (!search.outcome) remark = "No search of this puzzle has finished.";
  return h(
    "section.card.stack",
    { "aria-label": "Counts" },
    h("div", {}, badge(search.outcome ?? "unknown")),
    h("dl.figures", {}, figure("Solutions", "solution_count"), figure("Distinct", "distinct_count")),
    estimated(search.progress?.estimate),
    h("p.quiet", {}, remark),
    search.progress && progressMeter(search.progress),
    !search.complete && searchLonger(problem, search, signal),
  );
}

/** Undefined unless a count ran out of time, and null if it could not say. */
function estimated(estimate) {
  if (estimate === undefined) return null;
  if (estimate === null) return h("p", {}, "The sample was too thin for an estimate.");
  const range = `With 95% confidence, from ${about(estimate.low)} to ${about(estimate.high)}.`;
  return h("p", {}, "There are ", h("strong", {}, about(estimate.distinct_count)), ` distinct ones. ${range}`);
}

/** A job has both keys if it was analysed. A stored puzzle has only a fingerprint, once that is known. */
function analysis(search) {
  const { fingerprint, difficulty, outcome } = search;
  if (!fingerprint && difficulty === undefined) return null;
  const fact = (title, value, remark) => [h("dt", {}, title), h("dd", {}, value, h("p.quiet", {}, remark))];
  const late = "The time limit passed before it was known.";
  const none = outcome === "unsolvable" ? "A puzzle without a solution has none." : late;
  const model = "Layouts that fit, row by row, for each full one. A model, not measured on people.";
  const alike = h("a", { href: `#/puzzles?fingerprint=${fingerprint}` }, h("code", {}, fingerprint));
  return h(
    "section.card",
    { "aria-label": "Analysis" },
    h(
      "dl.facts",
      {},
      difficulty !== undefined &&
        fact("Difficulty", h("strong", {}, difficultyOf(search)), difficulty === null ? none : model),
      fingerprint
        ? fact("Fingerprint", alike, "The same for this puzzle shuffled, turned or repainted.")
        : fact("Fingerprint", "–", late),
    ),
  );
}

function fixedPiece(sides, { piece, row, col, turns }) {
  const turn = turns === undefined ? "" : `, turned ${degrees(sides, turns)}`;
  return `card ${piece} in row ${row}, column ${col}${turn}`;
}

function asRead({ problem, own }) {
  const { pieces, pairs, backs, outline } = problem;
  const fit = pairs.length
    ? `Pairs: ${pairs.map((pair) => pair.join(" + ")).join(", ")}.`
    : "Equal labels fit.";
  const turning = problem.rotate ? "may turn" : "may not turn";
  const rules = [
    `A ${boardSize(problem)} board ${problem.spare ? "from" : "of"} ${counted(pieces.length, "card")}, which ${turning}.`,
    problem.frame ? `Frame: ${problem.frame.join(", ")}.` : "",
    own ? "" : fit,
    problem.border === null ? "" : `Border: ${problem.border}.`,
    problem.fixed ? `Fixed: ${problem.fixed.map((each) => fixedPiece(outline.sides, each)).join("; ")}.` : "",
    problem.wild ? `Wild label: ${problem.wild}.` : "",
  ];
  const shown = (label) => (own ? h("span.strip", {}, own.half(label) ?? label) : label);
  const rows = pieces.flatMap(({ id, edges }, at) => [
    [id, ...edges.map(shown)],
    ...(backs ? [[`${id}, back`, ...backs[at]]] : []),
  ]);
  const titles = ["Card", ...pieces[0].edges.map((_, side) => sideName(outline.sides, side))];
  const columns = Object.fromEntries(titles.map((title) => [title, "td"]));
  return h(
    "details.card",
    {},
    h("summary", {}, "The puzzle as it was read"),
    h("p.quiet", {}, rules.join(" ")),
    h("div.compact", { tabindex: 0 }, table("Cards", columns, rows)),
  );
}
