// The cards that the user has laid. `cells` has a {piece, turns, back} or null for each cell, and `held` is the id of
// the chosen card. The puzzle's fixed pieces lie there from the start; one that may lie in any turn has
// `turns: null` until it is given one.

import { cellOf, isLost, shownBy } from "./rules.js";

export function freshLaying(problem) {
  const cells = problem.outline.cells.map(() => null);
  for (const fixed of problem.fixed ?? []) cells[cellOf(problem, fixed)] = asFixed(problem, fixed);
  return { cells, held: null };
}

const asFixed = ({ rotate, backs }, { piece, turns }) => ({
  piece,
  turns: turns ?? (rotate || backs ? null : 0),
});
export const fixing = (problem, id) => problem.fixed?.find(({ piece }) => piece === id);
export const placeOf = ({ cells }, id) => cells.findIndex((laid) => laid?.piece === id);
const isSettled = (laid) => Boolean(laid) && laid.turns !== null;

/** The laying as a board, in which a card whose turn is open shows no edges yet. */
export function boardOf(problem, { cells }) {
  return cells.map((laid) => (isSettled(laid) ? { ...laid, edges: shownBy(problem, laid) } : null));
}

/** The problem with the laid cards fixed. A fixed piece lies face up, so one that shows its back swaps faces. */
export function problemWith(problem, { cells }) {
  const { outline, rotate, pieces, backs } = problem;
  const fixed = cells.flatMap((laid, cell) => {
    if (!laid) return [];
    const place = { piece: laid.piece, row: outline.cells[cell].row, col: outline.cells[cell].col };
    return (rotate || backs) && isSettled(laid) ? { ...place, turns: laid.turns } : place;
  });
  const isOver = ({ id }) => cells.some((laid) => laid?.piece === id && laid.back);
  return {
    ...problem,
    fixed,
    pieces: pieces.map((piece, at) => (isOver(piece) ? { ...piece, edges: backs[at] } : piece)),
    backs: backs?.map((back, at) => (isOver(pieces[at]) ? pieces[at].edges : back)),
  };
}

/** A solution of `problemWith`, as one of the problem itself. */
export const solutionWith = ({ cells }, solution) =>
  solution?.map((laid, cell) => (cells[cell]?.back ? { ...laid, back: true } : laid));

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
  return (
    Boolean(problem.rotate || problem.backs) && isLaid && fixing(problem, laying.held)?.turns === undefined
  );
}

export function turnHeld(problem, laying) {
  if (!canTurn(problem, laying)) return;
  const laid = laying.cells[placeOf(laying, laying.held)];
  const turns = (laid.turns ?? -1) + 1;
  laid.turns = turns % (problem.rotate ? problem.outline.sides : 1);
  // After its last turn, a card with two faces is turned over.
  if (problem.backs && turns > laid.turns) laid.back = !laid.back;
}

export const canTakeOff = (problem, laying) =>
  placeOf(laying, laying.held) >= 0 && !fixing(problem, laying.held);

export function takeOff(laying) {
  laying.cells[placeOf(laying, laying.held)] = null;
  laying.held = null;
}

export const isComplete = ({ cells }) => cells.every(isSettled);

export function leadsTo({ cells }, solution) {
  const agrees = (laid, { piece, turns, back }) =>
    laid.piece === piece && (laid.turns === null || (laid.turns === turns && !laid.back === !back));
  return cells.every((laid, cell) => !laid || agrees(laid, solution[cell]));
}

/** Lays one more card of the solution, beside the others if it can, and a lost card last. It is then held. */
export function layNext(problem, laying, solution) {
  const { cells } = laying;
  const touches = (cell) => problem.outline.cells[cell].across.some((edge) => edge && cells[edge[0]]);
  const rank = (cell) => (isLost(problem, solution[cell]) ? 3 : cells[cell] ? 0 : touches(cell) ? 1 : 2);
  const open = problem.outline.from_centre.filter((cell) => !isSettled(cells[cell]));
  const [cell] = open.sort((one, other) => rank(one) - rank(other));
  const { piece, turns, back } = solution[cell];
  cells[cell] = { piece, turns, back };
  laying.held = piece;
}
