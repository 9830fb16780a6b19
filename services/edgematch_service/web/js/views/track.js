// Laying some cards, and learning whether a solution goes on from there without seeing it.

import { framed, misfitList } from "../board.js";
import { fill, h } from "../dom.js";
import * as layings from "../laying.js";
import { prober } from "../probe.js";
import { misfits } from "../rules.js";
import { forTab } from "../storage.js";
import { action } from "../widgets.js";
import { cellName } from "../words.js";
import { boardCells, looseCards, tools } from "./laying.js";
import { searching } from "./progress.js";

export function trackPanel(puzzle, { signal }) {
  const { id, problem } = puzzle;
  const laying = forTab.get(`laying.${id}`) ?? layings.freshLaying(problem);
  const probe = prober(problem, signal);
  const board = h("div.table-top.board", { role: "group", "aria-label": "Your board" });
  const [toolbar, tray, verdict, progress] = [h("div.stack"), h("div.stack"), h("div"), h("div")];
  // The last solution that was found answers for every laying that is a part of it.
  let solution = null;

  function edit(change) {
    const before = JSON.stringify(laying.cells);
    change();
    if (JSON.stringify(laying.cells) !== before) {
      probe.forget();
      fill(verdict);
    }
    forTab.set(`laying.${id}`, laying);
    fill(board, boardCells(puzzle, laying, edit));
    fill(toolbar, tools(puzzle, laying, edit));
    fill(tray, looseCards(puzzle, laying, edit));
  }
  edit(() => {});

  function say(tone, title, ...more) {
    fill(verdict, h(`div.notice${tone}`, { role: "status" }, h("strong", {}, title), " ", more));
    verdict.scrollIntoView({ block: "nearest" });
  }

  async function search() {
    if (solution && layings.leadsTo(laying, solution)) return "solved";
    const status = searching();
    fill(progress, status.element);
    try {
      const answer = await probe.ask(layings.fixedOf(problem, laying), status.show);
      solution = answer.solution ?? solution;
      return answer.outcome;
    } finally {
      fill(progress);
    }
  }

  async function judge(wantsCard) {
    const laid = layings.boardOf(problem, laying);
    const faults = misfits(problem, laid);
    if (faults.length) return say(".bad", "Not as they lie.", misfitList(problem, laid, faults));
    if (layings.isComplete(laying)) return say(".good", "Solved!", "Every card is laid, and every edge fits.");
    const outcome = await search();
    if (outcome === "unsolvable") {
      say(".bad", "No.", "No solution goes on from here. Turn a card, or take one off, and ask again.");
    } else if (outcome === "unknown") {
      const again = h("button.link", { onclick: () => (wantsCard ? next : check).click() }, "Search longer");
      say("", "Not known yet.", "The time ran out before the search could tell. ", again);
    } else if (wantsCard) {
      edit(() => layings.layNext(problem, laying, solution));
      const where = `Piece ${laying.held} goes in ${cellName(layings.placeOf(laying, laying.held), problem.cols)}.`;
      say(".good", layings.isComplete(laying) ? "Solved!" : "Yes.", where);
    } else {
      say(".good", "Yes.", "A solution goes on from here.");
    }
  }

  // The two buttons share one search, so neither starts while the other is busy.
  function asker(selector, text, wantsCard) {
    const ask = action(verdict, () => judge(wantsCard));
    return h(selector, { onclick: (event) => check.ariaBusy || next.ariaBusy || ask(event) }, text);
  }
  const check = asker("button.button.primary", "Check", false);
  const next = asker("button.button", "Lay the next card", true);

  return h(
    "div.columns.track",
    {},
    h("div.stack", {}, framed(id, problem, board), toolbar),
    h(
      "section.card.stack",
      { "aria-label": "Your cards" },
      tray,
      h("div.row.fill", {}, check, next),
      progress,
      verdict,
    ),
  );
}
