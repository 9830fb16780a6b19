// The rules of a puzzle, for boards that the page lays out itself. A board is a list of cells, row by row.
// A cell is null, or as in the API: {piece: "6", turns: 3, edges: the labels as they then lie}. A problem here
// has its `outline`.

/** The wild label that the page uses for a lost card. */
export const WILD = "?";

export const turned = (edges, turns) => edges.map((_, side) => edges.at(side - turns));

/** The labels that a laid card shows. */
export function shownBy({ pieces, backs }, { piece, turns, back }) {
  const at = pieces.findIndex(({ id }) => id === piece);
  return turned(back ? backs[at] : pieces[at].edges, turns ?? 0);
}

export const isLost = ({ wild }, { edges }) => edges.every((label) => label === wild);

/** The label that fits this one. */
export function partner({ pairs }, label) {
  const pair = pairs.find((each) => each.includes(label));
  return pair ? pair[1 - pair.indexOf(label)] : label;
}

/** The label that a side of a cell must show, or null if any would do. */
export function needed(problem, board, cell, side) {
  const { outline, frame, wild } = problem;
  const [other, facing] = outline.cells[cell].across[side] ?? [];
  if (other === undefined && !frame) return problem.border;
  const onRim = () => frame[outline.rim.findIndex((edge) => edge[0] === cell && edge[1] === side)];
  const beyond = other === undefined ? onRim() : board[other]?.edges[facing];
  return beyond === undefined || beyond === wild ? null : partner(problem, beyond);
}

/** Each {cell, side, other} that does not fit. A seam is named once, and `other` is null on the rim. */
export function misfits(problem, board) {
  return board.flatMap((laid, cell) =>
    (laid?.edges ?? []).flatMap((label, side) => {
      const [other = null, facing] = problem.outline.cells[cell].across[side] ?? [];
      const fits = label === problem.wild || label === (needed(problem, board, cell, side) ?? label);
      const isNamed = other !== null && (other < cell || (other === cell && facing < side));
      return fits || isNamed ? [] : [{ cell, side, other }];
    }),
  );
}

export const cellOf = ({ outline }, { row, col }) =>
  outline.cells.findIndex((cell) => cell.row === row && cell.col === col);
export const fixedCells = (problem) => (problem.fixed ?? []).map((fixed) => cellOf(problem, fixed));
