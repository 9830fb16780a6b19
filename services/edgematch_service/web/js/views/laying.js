// The controls for laying cards: the board's cells, the cards that are left, and the buttons between them.

import { crosses, ringOf, towards } from "../board.js";
import { announce, h } from "../dom.js";
import { drawRing } from "../drawing.js";
import * as layings from "../laying.js";
import { misfits } from "../rules.js";
import { cellName, sentence } from "../words.js";

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

const focusCell = (cell) => document.getElementById(`cell-${cell}`)?.focus();

function cellWords({ problem, cards }, { cells }, cell) {
  const laid = cells[cell];
  const place = sentence(cellName(problem.outline.cells[cell]));
  if (!laid) return `${place}. Empty`;
  const turn = laid.turns === null ? ", in any turn" : "";
  const fixed = layings.fixing(problem, laid.piece) ? `. Fixed${turn}` : "";
  return `${place}. ${cards.describe(laid)}${fixed}`;
}

export function boardCells(puzzle, laying, edit) {
  const { problem, cards } = puzzle;
  const faults = misfits(problem, layings.boardOf(problem, laying));
  return laying.cells.map((laid, cell) => {
    const attributes = {
      id: `cell-${cell}`,
      "aria-label": cellWords(puzzle, laying, cell),
      "aria-pressed": laid && String(laid.piece === laying.held),
      onclick: () => edit(() => layings.tapCell(problem, laying, cell)),
      onkeydown: (event) => {
        if (!ARROWS.includes(event.key)) return;
        event.preventDefault();
        focusCell(towards(problem, cell, 90 * ARROWS.indexOf(event.key)));
      },
    };
    if (!laid) return h("button.cell.vacant", attributes, ringOf(problem, cell));
    const pin =
      layings.fixing(problem, laid.piece) && h("span.pin", {}, laid.turns === null ? "any turn" : "fixed");
    const card = cards.card(laid, problem.outline.cells[cell].angle);
    return h("button.cell", attributes, card, ringOf(problem, cell), pin, crosses(problem, faults, cell));
  });
}

export function looseCards({ problem, cards }, laying, edit) {
  const buttons = problem.pieces.map(({ id }, at) => {
    const onclick = ({ detail: clicks }) => {
      edit(() => (laying.held = id));
      // From the keyboard, the board would be many presses of Shift+Tab away.
      if (!clicks) focusCell(laying.cells.indexOf(null));
    };
    const attributes = {
      id: `loose-${at}`,
      "aria-label": cards.describe({ piece: id }),
      "aria-pressed": String(id === laying.held),
      onclick,
    };
    const card = [cards.card({ piece: id }), drawRing(problem.outline.sides)];
    return layings.placeOf(laying, id) < 0 && h("button.cell", attributes, card);
  });
  if (!buttons.some(Boolean)) return null;
  return [h("p.quiet", {}, instruction(problem, laying)), h("div.table-top.loose", {}, buttons)];
}

function instruction(problem, laying) {
  const { held } = laying;
  if (held === null) return "Choose a card, then its cell.";
  if (layings.fixing(problem, held)) return `Card ${held} is fixed in its cell.`;
  if (layings.placeOf(laying, held) < 0) return `Now choose a cell for card ${held}.`;
  return "Choose another card, or ask.";
}

export function tools(puzzle, laying, edit) {
  const { problem } = puzzle;
  const tool = (id, text, possible, change) => {
    const onclick = () => possible && edit(change);
    return h("button.button", { id, onclick, "aria-disabled": String(!possible) }, text);
  };
  const turn = () => {
    layings.turnHeld(problem, laying);
    announce(cellWords(puzzle, laying, layings.placeOf(laying, laying.held)));
  };
  const fresh = layings.freshLaying(problem);
  const isFresh = JSON.stringify(fresh.cells) === JSON.stringify(laying.cells);
  return h(
    "div.row.fill",
    {},
    (problem.rotate || problem.backs) && tool("turn", "Turn", layings.canTurn(problem, laying), turn),
    tool("take-off", "Take off", layings.canTakeOff(problem, laying), () => layings.takeOff(laying)),
    tool("start-again", "Start again", !isFresh, () => Object.assign(laying, fresh)),
  );
}
