// The edges of a photograph's cards. An edge is {piece, side}, as in the API, and a seam is two edges.

import { facing } from "../drawing.js";
import { SIDES, sideName, sideNumber } from "../words.js";

export const edgeOf = (sides, piece, side) => ({ piece, side: sides === 4 ? SIDES[side] : side });
export const edgeName = (sides, edge) => `card ${edge.piece}, ${sideName(sides, sideNumber(edge))} edge`;

export const isAmong = (edges, { piece, side }) =>
  edges.some((other) => other.piece === piece && other.side === side);
export const hasSeam = (seams, edges) => seams.some((other) => edges.every((edge) => isAmong(other, edge)));

/** Each seam between two of a board's cards: its `edges`, its middle, and the `turn` of the first edge. */
export function seamsOf({ sides, apothem, cells }, board) {
  const lying = (cell, side) => edgeOf(sides, board[cell].piece, (side + sides - board[cell].turns) % sides);
  return cells.flatMap(({ x, y, angle, across }, cell) =>
    across.flatMap((other, side) => {
      if (!other || other[0] < cell || !board[cell] || !board[other[0]]) return [];
      const turn = facing(sides, side, angle);
      const radians = (turn * Math.PI) / 180;
      const edges = [lying(cell, side), lying(...other)];
      return [{ edges, turn, x: x + apothem * Math.sin(radians), y: y - apothem * Math.cos(radians) }];
    }),
  );
}
