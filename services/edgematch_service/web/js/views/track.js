// Laying some cards, and learning whether a solution goes on from there without seeing it.

import { boardOfCells, framed, misfitList } from "../board.js";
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
  const probe = prober(signal);
  const board = h("div.table-top.board", { role: "group", "aria-label": "Your board" });
  const [toolbar, tray] = [h("div"), h("div.stack")];
  const [verdict, progress] = [h("div"), h("div")];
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
    fill(board, boardOfCells(problem, boardCells(puzzle, laying, edit)));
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
      const answer = await probe.ask(layings.problemWith(problem, laying), status.show);
      solution = layings.solutionWith(laying, answer.solution) ?? solution;
      return answer.outcome;
    } finally {
      fill(progress);
    }
  }

  async function judge(wantsCard) {
    const laid = layings.boardOf(problem, laying);
    const faults = misfits(problem, laid);
    if (faults.length) return say(".bad", "Something does not fit.", misfitList(problem, laid, faults));
    if (layings.isComplete(laying))
      return say(
        ".good",
        "Solved!",
        `Every ${problem.spare ? "cell is filled" : "card is laid"}, and every edge fits.`,
      );
    const outcome = await search();
    if (outcome === "unsolvable") {
      say(".bad", "No.", "No solution goes on from here. Turn a card, or take one off, and ask again.");
    } else if (outcome === "unknown") {
      const asked = wantsCard ? next : check;
      const onclick = () => {
        asked.focus();
        asked.click();
      };
      const again = h("button.link", { onclick }, "Search longer");
      say("", "Not known yet.", "The time ran out before the search could tell. ", again);
    } else if (wantsCard) {
      edit(() => layings.layNext(problem, laying, solution));
      const cell = layings.placeOf(laying, laying.held);
      document.getElementById(`cell-${cell}`).scrollIntoView({ block: "nearest", inline: "center" });
      const where = `Card ${laying.held} goes in ${cellName(problem.outline.cells[cell])}.`;
      say(".good", layings.isComplete(laying) ? "Solved!" : "On track.", where);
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
