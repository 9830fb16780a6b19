"""What a search found: its counts, and its solutions on demand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from edgematch._model.board import Board, upright
from edgematch._model.kinds import Kinds
from edgematch._model.puzzle import Edges, Puzzle, pack, turned

Outcome = Literal["solved", "unsolvable", "unknown"]
StoppedBy = Literal["time_limit", "max_solutions", "stop"]


class Placement(NamedTuple):
    """A piece in its cell: its id, its clockwise quarter turns, and the labels that it then shows."""

    piece: str
    turns: int
    edges: Edges


Grid = tuple[tuple[Placement, ...], ...]


@dataclass(frozen=True, slots=True)
class Solution:
    puzzle: Puzzle = field(repr=False)
    grid: Grid


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a search has come. `seconds` is summed over threads, and `seconds_left` is for one core."""

    fraction: float
    distinct_count: int
    seconds: float
    seconds_left: float | None


# Not frozen: that would add a tenth to the time of solving a 3×3.
@dataclass(slots=True)
class Result:
    """The counts are exact if the search is `complete`, and lower bounds if it is not."""

    puzzle: Puzzle = field(repr=False)
    stopped_by: StoppedBy | None
    solution_count: int
    distinct_count: int
    _tiles: bytes = field(repr=False)
    _progress: Callable[[], Progress] | None = field(default=None, repr=False, compare=False)

    @property
    def progress(self) -> Progress | None:
        """How far a stopped search came. It is estimated on demand, as that can cost more than a solution."""
        return self._progress() if self._progress else None

    @property
    def complete(self) -> bool:
        return self.stopped_by is None

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.distinct_count, self.stopped_by is None)

    def solutions(self, distinct: bool = False) -> Iterator[Solution]:
        """Every solution that was found, or with `distinct` one for each way that a solution looks."""
        boards = boards_of(self)
        if not distinct:
            boards = (board for _, _, board in variants(self.puzzle, boards))
        return (solution_of(self.puzzle, board) for board in boards)


def outcome_of(distinct_count: int, complete: bool) -> Outcome:
    if distinct_count:
        return "solved"
    return "unsolvable" if complete else "unknown"


def unpacked_boards(packed: bytes, size: int) -> Iterator[Board]:
    tiles = memoryview(packed).cast("H")
    return (tiles[at : at + size].tolist() for at in range(0, len(tiles), size))


def boards_of(result: Result) -> Iterator[Board]:
    return unpacked_boards(result._tiles, result.puzzle.rows * result.puzzle.cols)


def variants(puzzle: Puzzle, boards: Iterable[Board], skip: int = 0) -> Iterator[tuple[int, int, Board]]:
    """Every solution that the boards stand for, after its board's position and its number among the variants.

    The first board's variants start at `skip`, so a page deep in a huge count is as cheap as the first.
    """
    kinds = Kinds(puzzle)
    for position, board in enumerate(boards):
        for number in range(skip if position == 0 else 0, kinds.count_variants(board)):
            yield position, number, kinds.variant(board, number)


def solution_of(puzzle: Puzzle, board: Board) -> Solution:
    rules, placements = pack(puzzle)[0], []
    for tile in upright(rules, board):
        piece = puzzle.pieces[tile // 4]
        placements.append(Placement(piece.id, tile % 4, turned(piece.edges, tile % 4)))
    return Solution(puzzle, tuple(map(tuple, rules.geometry.grid(placements))))
