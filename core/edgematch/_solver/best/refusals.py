"""Whether the border, the frame and the fixed pieces can hold at all, and if not, why."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_

from edgematch._model.errors import InputError, quoted
from edgematch._model.puzzle import Puzzle
from edgematch._solver.best.reserves import Reserve, filled_rim
from edgematch._solver.best.tables import Tables
from edgematch._solver.plan import tiles_in

_NAMED_CELLS = 4


def check_fixed_cells(puzzle: Puzzle, tables: Tables) -> None:
    for fixed, cell in zip(puzzle.fixed, sorted(tables.fixed), strict=True):
        piece = f"the fixed piece {quoted(fixed.piece)} in row {fixed.row}, column {fixed.col}"
        if not tables.plan.placeable[cell]:
            raise InputError(f"{piece} does not {_suit_the_rim(puzzle)} on the rim")
        if not tables.allowed[cell]:
            raise InputError(f"{piece} does not fit itself; the goal 'edges' allows that")


def full_rim(puzzle: Puzzle, tables: Tables, reserves: list[Reserve]) -> dict[int, int]:
    """A tile for each cell that the rim or a fixed piece constrains."""
    filled = next((reserve for reserve in reserves if reserve.spare < 0), None) or filled_rim(tables)
    if isinstance(filled, Reserve):
        cells = ["{}:{}".format(*tables.geometry.places[cell]) for cell in sorted(filled.cells)]
        raise InputError(
            f"too few {'loose ' * bool(puzzle.fixed)}pieces {_suit_the_rim(puzzle)} "
            f"to fill the rim: {len(cells) + filled.spare} for the {len(cells)} at row:column "
            f"{_some(cells)}; the goal 'pieces' may leave cells empty"
        )
    return filled | {cell: next(tiles_in(tables.allowed[cell])) for cell in tables.fixed}


def _suit_the_rim(puzzle: Puzzle) -> str:
    return "fit the frame" if puzzle.frame else f"show the border {quoted(puzzle.border)}"


def fixed_alone(puzzle: Puzzle, tables: Tables, interrupted: Callable[[], bool]) -> dict[int, int]:
    """A tile for each fixed cell, turned so that they fit each other."""
    board: dict[int, int] = {}
    ids = dict(zip(sorted(tables.fixed), (fixed.piece for fixed in puzzle.fixed), strict=True))
    for first in ids:
        if first in board:
            continue
        group = _touching(tables, first)
        turns = _fitting_turns(tables, {cell: tables.allowed[cell] for cell in group}, group, interrupted)
        if turns is None:
            pieces = f"the fixed pieces {_some([quoted(ids[cell]) for cell in sorted(group)])}"
            if interrupted():
                raise InputError(f"time ran out before {pieces} were turned to fit: give their turns")
            raise InputError(f"{pieces} do not fit each other; the goal 'edges' allows that")
        for cell, tiles in turns.items():
            board[cell] = next(tiles_in(tiles))
    return board


def _touching(tables: Tables, first: int) -> list[int]:
    """The fixed cells that are joined to `first` through fixed cells."""
    group = [first]
    for cell in group:
        group += sorted(tables.fixed.intersection(tables.geometry.beside[cell]).difference(group))
    return group


def _fitting_turns(
    tables: Tables, choices: dict[int, int], changed: Iterable[int], interrupted: Callable[[], bool]
) -> dict[int, int] | None:
    """Narrows each cell's choices to one tile: first by what its neighbours leave, then by trial."""
    pending = set(changed)
    while pending:
        cell = pending.pop()
        for side, edge in enumerate(tables.geometry.across[cell]):
            if edge and (other := edge.cell) in choices and other != cell:
                showing = tables.showing[edge.side]
                fitting = reduce(or_, (showing[tables.want(tile, side)] for tile in tiles_in(choices[cell])))
                if not choices[other] & fitting:
                    return None
                if choices[other] & ~fitting:
                    choices[other] &= fitting
                    pending.add(other)
    undecided = next((cell for cell, tiles in choices.items() if tiles.bit_count() > 1), None)
    if undecided is None:
        return choices
    for tile in tiles_in(choices[undecided]):
        found = _fitting_turns(tables, choices | {undecided: 1 << tile}, [undecided], interrupted)
        if found or interrupted():
            return found
    return None


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED_CELLS} more" if len(names) > _NAMED_CELLS else ""
    return ", ".join(names[:_NAMED_CELLS]) + more
