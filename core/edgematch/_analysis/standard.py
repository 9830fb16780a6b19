"""One board for all the ways in which it can be named or its cells numbered."""

from functools import lru_cache
from itertools import product

from edgematch._model.geometry import Geometry, Move, moves_between
from edgematch._model.shapes import of_cells, rectangle


@lru_cache(64)
def standard_board(geometry: Geometry, rotate: bool) -> tuple[Geometry, list[Move]]:
    """With each move that takes the board there. A rectangle that may turn is laid on its long side."""
    size, could_be_rectangle = geometry.size, geometry.sides == 4 and bool(geometry.rim_edges)
    for rows in range(1, size + 1) if could_be_rectangle else ():
        if size % rows == 0 and (moves := _moves(geometry, rectangle(rows, size // rows), rotate)):
            return rectangle(rows, size // rows), moves
    starts = product(range(size), range(geometry.sides if rotate else 1))
    least = min(_traversal(geometry, cell, side, rotate) for cell, side in starts)
    standard = of_cells(tuple(tuple(seam or None for seam in cell) for cell in least))
    return standard, _moves(geometry, standard, rotate)


def _moves(before: Geometry, after: Geometry, rotate: bool) -> list[Move]:
    return [move for move in moves_between(before, after) if rotate or not any(move.turns)]


def _traversal(geometry: Geometry, first: int, side: int, rotate: bool) -> list[list[int]]:
    """The cells breadth first from one edge, each from the side where it was entered. The rim is 0."""
    entered, cells, seams, traversal = {first: side}, [first], dict[object, int](), []
    for cell in cells:
        traversal.append([0] * geometry.sides)
        for at in range(geometry.sides):
            side = (entered[cell] + at) % geometry.sides
            if other := geometry.across[cell][side]:
                traversal[-1][at] = seams.setdefault(min(other, (cell, side)), len(seams) + 1)
                if other.cell not in entered:
                    entered[other.cell] = other.side if rotate else 0
                    cells.append(other.cell)
    return traversal
