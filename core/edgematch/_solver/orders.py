"""Would an unsolvable puzzle have a solution if its labels had been meant in another order of sides?"""

from collections.abc import Iterator
from itertools import permutations

from edgematch._model.listing import Piece, flipped, is_flipped, listing_of
from edgematch._model.puzzle import Puzzle, pack, unpack, with_backs
from edgematch._model.sides import CLOCKWISE, USUAL_ORDERS, Order, clockwise, letters_of
from edgematch._solver.solve import outcome_in_nodes

NODES_FOR_EACH = 1 << 19
"""A few milliseconds' worth."""

_ORDERS = list(dict.fromkeys([*USUAL_ORDERS, *permutations(CLOCKWISE)]))
_TURNS: list[Order] = [tuple((side + turns) % 4 for side in CLOCKWISE) for turns in range(4)]
_MIRRORS: list[Order] = [tuple((axis - side) % 4 for side in CLOCKWISE) for axis in range(4)]


def other_orders(puzzle: Puzzle) -> tuple[str, ...]:
    """One of each group of orders that solves the puzzle, or that a short search does not rule out."""
    others = (order for order, *_ in order_groups(puzzle)[1:])
    return tuple(
        letters_of(order)
        for order in others
        if outcome_in_nodes(reordered(puzzle, order), NODES_FOR_EACH) != "unsolvable"
    )


def order_groups(puzzle: Puzzle) -> list[list[Order]]:
    """The orders that must give the same count, the usual ones first. The first group has the present one."""
    if pack(puzzle)[0].geometry.sides != len(CLOCKWISE):
        return [[CLOCKWISE]]
    moves, groups = list(_harmless_moves(puzzle)), list[list[Order]]()
    for order in _ORDERS:
        if not any(order in group for group in groups):
            groups.append(sorted({_then(order, move) for move in moves}, key=_ORDERS.index))
    return groups


def _harmless_moves(puzzle: Puzzle) -> Iterator[Order]:
    """The turns and mirror images that, done to every piece, keep the count.

    Such a move comes with one of the whole board, which takes each old solution to a new one. Both mirror
    or neither does. A piece that may turn makes up any other difference between them. One whose turn is
    given must show the same whether it is turned and then moved with the board, or moved and then turned.
    """
    given = {fixed.turns for fixed in puzzle.fixed} if puzzle.rotate else {0}
    exact = [_TURNS[turns] for turns in given if turns is not None]
    if not pack(puzzle)[0].is_classic:
        yield from [CLOCKWISE] if exact else _TURNS
        return
    for moves in (_TURNS, _MIRRORS):
        of_board = [move for move in moves if _keeps_cells(puzzle, move)]
        for move in moves:
            if any(all(_then(turn, whole) == _then(move, turn) for turn in exact) for whole in of_board):
                yield move


def _keeps_cells(puzzle: Puzzle, move: Order) -> bool:
    """Whether the moved board has the same shape, with each fixed piece as far from each side as before."""
    geometry = pack(puzzle)[0].geometry
    rows, cols = len(geometry.rows), geometry.cols
    distances = [(each.row - 1, cols - each.col, rows - each.row, each.col - 1) for each in puzzle.fixed]
    return all(clockwise(lengths, move) == lengths for lengths in [(cols, rows, cols, rows), *distances])


def _then(first: Order, second: Order) -> Order:
    return tuple(second[side] for side in first)


def reordered(puzzle: Puzzle, order: Order) -> Puzzle:
    if order == CLOCKWISE:
        return puzzle
    rules, listing = pack(puzzle)
    fronts = [Piece(id, clockwise(edges, order)) for id, edges in puzzle.pieces]
    if puzzle.backs is None:
        return unpack(rules, listing_of(fronts))
    if is_flipped(listing):
        return unpack(rules, flipped(listing_of(fronts)))
    return unpack(rules, listing_of(with_backs(fronts, [clockwise(back, order) for back in puzzle.backs])))
