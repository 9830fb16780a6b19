// The cards that the user has laid. `cells` has a {piece, turns} or null for each cell, and `held` is the id of
// the chosen card. The puzzle's fixed pieces lie there from the start; one that may lie in any turn has
// `turns: null` until it is given one.

import { cellOf, fromCentre, isLost, neighbour, turned } from "./rules.js";

export function freshLaying(problem) {
  const cells = problem.pieces.map(() => null);
  for (const fixed of problem.fixed ?? []) cells[cellOf(problem, fixed)] = asFixed(problem, fixed);
  return { cells, held: null };
}

const asFixed = ({ rotate }, { piece, turns }) => ({ piece, turns: turns ?? (rotate ? null : 0) });
export const fixing = (problem, id) => problem.fixed?.find(({ piece }) => piece === id);
export const placeOf = ({ cells }, id) => cells.findIndex((laid) => laid?.piece === id);
const isSettled = (laid) => Boolean(laid) && laid.turns !== null;

/** The laying as a board, in which a card whose turn is open shows no edges yet. */
export function boardOf(problem, { cells }) {
  const edgesOf = new Map(problem.pieces.map(({ id, edges }) => [id, edges]));
  return cells.map((laid) =>
    isSettled(laid) ? { ...laid, edges: turned(edgesOf.get(laid.piece), laid.turns) } : null,
  );
}

/** The laying as a problem's `fixed`. */
export function fixedOf({ cols, rotate }, { cells }) {
  return cells.flatMap((laid, cell) => {
    if (!laid) return [];
    const place = { piece: laid.piece, row: Math.floor(cell / cols) + 1, col: (cell % cols) + 1 };
    return rotate && isSettled(laid) ? { ...place, turns: laid.turns } : place;
  });
}

/** An empty cell takes the held card. A card in the cell is chosen, or turned if it was chosen already. */
export function tapCell(problem, laying, cell) {
  const { cells, held } = laying;
  if (cells[cell]) {
    if (cells[cell].piece === held) turnHeld(problem, laying);
    laying.held = cells[cell].piece;
  } else if (held !== null && !fixing(problem, held)) {
    const from = placeOf(laying, held);
    cells[cell] = cells[from] ?? { piece: held, turns: 0 };
    if (from >= 0) cells[from] = null;
  }
}

export function canTurn(problem, laying) {
  const isLaid = placeOf(laying, laying.held) >= 0;
  return problem.rotate && isLaid && fixing(problem, laying.held)?.turns === undefined;
}

export function turnHeld(problem, laying) {
  if (!canTurn(problem, laying)) return;
  const laid = laying.cells[placeOf(laying, laying.held)];
  laid.turns = ((laid.turns ?? -1) + 1) % 4;
}

export const canTakeOff = (problem, laying) =>
  placeOf(laying, laying.held) >= 0 && !fixing(problem, laying.held);

export function takeOff(laying) {
  laying.cells[placeOf(laying, laying.held)] = null;
  laying.held = null;
}

export const isComplete = ({ cells }) => cells.every(isSettled);

export function leadsTo({ cells }, solution) {
  const agrees = (laid, { piece, turns }) => laid.piece === piece && (laid.turns ?? turns) === turns;
  return cells.every((laid, cell) => !laid || agrees(laid, solution[cell]));
}

/** Lays one more card of the solution, beside the others if it can, and a lost card last. It is then held. */
export function layNext(problem, laying, solution) {
  const { cells } = laying;
  const touches = (cell) => [0, 1, 2, 3].some((side) => cells[neighbour(problem, cell, side)]);
  const rank = (cell) => (isLost(problem, solution[cell]) ? 3 : cells[cell] ? 0 : touches(cell) ? 1 : 2);
  const open = fromCentre(problem).filter((cell) => !isSettled(cells[cell]));
  const [cell] = open.sort((one, other) => rank(one) - rank(other));
  const { piece, turns } = solution[cell];
  cells[cell] = { piece, turns };
  laying.held = piece;
}
