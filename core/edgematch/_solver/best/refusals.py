"""Whether the border and the fixed pieces can hold at all, and if not, why."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_

from edgematch._model.errors import InputError, quoted
from edgematch._model.puzzle import Puzzle
from edgematch._solver.best.reserves import Reserve
from edgematch._solver.best.tables import Tables
from edgematch._solver.plan import tiles_in

_NAMED_CELLS = 4


def check_fixed_on_rim(puzzle: Puzzle, tables: Tables) -> None:
    for fixed, cell in zip(puzzle.fixed, sorted(tables.fixed), strict=True):
        if not tables.allowed[cell]:
            raise InputError(
                f"the fixed piece {quoted(fixed.piece)} in row {fixed.row}, column {fixed.col} "
                f"does not show the border {quoted(puzzle.border)} on the rim"
            )


def check_rim_can_be_filled(puzzle: Puzzle, reserves: list[Reserve]) -> None:
    for reserve in reserves:
        if reserve.spare < 0:
            cells = [f"{cell // puzzle.cols + 1}:{cell % puzzle.cols + 1}" for cell in sorted(reserve.cells)]
            raise InputError(
                f"too few {'loose ' * bool(puzzle.fixed)}pieces show the border {quoted(puzzle.border)} "
                f"to fill the rim: {len(cells) + reserve.spare} for the {len(cells)} at row:column "
                f"{_some(cells)}; the goal 'pieces' may leave cells empty"
            )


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
        group += [
            other for other in tables.geometry.beside[cell] if other in tables.fixed and other not in group
        ]
    return group


def _fitting_turns(
    tables: Tables, choices: dict[int, int], changed: Iterable[int], interrupted: Callable[[], bool]
) -> dict[int, int] | None:
    """Narrows each cell's choices to one tile: first by what its neighbours leave, then by trial."""
    pending = set(changed)
    while pending:
        cell = pending.pop()
        for side, other in enumerate(tables.geometry.beside[cell]):
            if other in choices:
                fitting = reduce(or_, (tables.fitting(side ^ 2, tile) for tile in tiles_in(choices[cell])))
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
