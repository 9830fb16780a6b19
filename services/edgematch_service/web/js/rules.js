// The rules of a puzzle, for boards that the page lays out itself. A board is a list of cells, row by row.
// A cell is null, or as in the API: {piece: "6", turns: 3, edges: the four labels as they then lie}.

/** The wild label that the page uses for a lost card. */
export const WILD = "?";

/** The problem with every piece as {id, edges}. */
export function withIds(problem) {
  const pieces = problem.pieces.map((piece, at) =>
    piece.edges ? piece : { id: String(at + 1), edges: piece },
  );
  return { ...problem, pieces };
}

export const turned = (edges, turns) => edges.map((_, side) => edges[(side + 4 - turns) % 4]);
export const isLost = ({ wild }, { edges }) => edges.every((label) => label === wild);

/** The label that fits this one. */
export function partner({ pairs }, label) {
  const pair = pairs.find((each) => each.includes(label));
  return pair ? pair[1 - pair.indexOf(label)] : label;
}

/** The cell beyond a side, or null on the rim. */
export function neighbour({ rows, cols }, cell, side) {
  const row = Math.floor(cell / cols) + [-1, 0, 1, 0][side];
  const col = (cell % cols) + [0, 1, 0, -1][side];
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : null;
}

/** The label that a side of a cell must show, or null if any would do. */
export function needed(problem, board, cell, side) {
  const other = neighbour(problem, cell, side);
  if (other === null) return problem.border;
  const facing = board[other]?.edges[side ^ 2];
  return facing === undefined || facing === problem.wild ? null : partner(problem, facing);
}

/** Each {cell, side, other} that does not fit. A seam is named once, and `other` is null on the rim. */
export function misfits(problem, board) {
  return board.flatMap((laid, cell) =>
    (laid?.edges ?? []).flatMap((label, side) => {
      const other = neighbour(problem, cell, side);
      const fits = label === problem.wild || label === (needed(problem, board, cell, side) ?? label);
      return fits || (other !== null && other < cell) ? [] : [{ cell, side, other }];
    }),
  );
}

export const cellOf = ({ cols }, { row, col }) => (row - 1) * cols + col - 1;
export const fixedCells = (problem) => (problem.fixed ?? []).map((fixed) => cellOf(problem, fixed));

/** Every cell, the nearest to the centre first. */
export function fromCentre({ rows, cols }) {
  const distance = (cell) =>
    Math.hypot(Math.floor(cell / cols) - (rows - 1) / 2, (cell % cols) - (cols - 1) / 2);
  return [...Array(rows * cols).keys()].sort((one, other) => distance(one) - distance(other));
}
