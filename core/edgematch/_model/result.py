"""What a search found: its counts, and its solutions on demand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from edgematch._model.board import EMPTY, Board, upright
from edgematch._model.kinds import Kinds
from edgematch._model.listing import Edges, faces_of, ids_of, turned
from edgematch._model.puzzle import Puzzle, pack

Outcome = Literal["solved", "unsolvable", "unknown"]
StoppedBy = Literal["time_limit", "max_solutions", "stop", "interrupted"]


class Placement(NamedTuple):
    """A piece in its cell: its id, by how many sides it is turned clockwise, and the labels that it shows."""

    piece: str
    turns: int
    edges: Edges

    @property
    def back(self) -> bool:
        """Whether it shows its back. That is no field, so that a placement unpacks into three."""
        return isinstance(self, BackPlacement)


class BackPlacement(Placement):
    __slots__ = ()


Grid = tuple[tuple[Placement, ...], ...]


@dataclass(frozen=True, slots=True)
class Solution:
    puzzle: Puzzle = field(repr=False)
    grid: Grid

    def _repr_svg_(self) -> str:
        from edgematch._write.public import to_svg

        return to_svg(self)


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a search has come. `seconds` is summed over threads, and `seconds_left` is for one core."""

    fraction: float
    distinct_count: int
    seconds: float
    seconds_left: float | None


@dataclass(frozen=True, slots=True)
class Estimate:
    """Of the distinct solutions, with a 95% interval."""

    distinct_count: int
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class CountProgress(Progress):
    """Of a count that was stopped. There is no `estimate` if the sample was too thin to say."""

    estimate: Estimate | None = field(kw_only=True)


# Not frozen: that would add a tenth to the time of solving a 3×3.
@dataclass(slots=True)
class Result:
    """The counts are exact if the search is `complete`, and lower bounds if it is not."""

    puzzle: Puzzle = field(repr=False)
    stopped_by: StoppedBy | None
    solution_count: int
    distinct_count: int
    _tiles: bytes | bytearray = field(repr=False)
    _progress: Callable[[], Progress] | None = field(default=None, repr=False, compare=False)
    _listed: int | None = field(default=None, repr=False)
    """Only for a count."""

    @property
    def listed_count(self) -> int:
        """The distinct solutions that it lists. Only a count has more."""
        return self.distinct_count if self._listed is None else self._listed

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

    def _repr_svg_(self) -> str | None:
        """A notebook shows the first solution, or without one the counts."""
        first = next(self.solutions(), None)
        return first._repr_svg_() if first else None


def outcome_of(distinct_count: int, complete: bool) -> Outcome:
    if distinct_count:
        return "solved"
    return "unsolvable" if complete else "unknown"


def unpacked_boards(packed: bytes | bytearray, size: int) -> Iterator[Board]:
    tiles = memoryview(packed).cast("H")
    return (tiles[at : at + size].tolist() for at in range(0, len(tiles), size))


def boards_of(result: Result) -> Iterator[Board]:
    return unpacked_boards(result._tiles, pack(result.puzzle)[0].size)


def variants(puzzle: Puzzle, boards: Iterable[Board], skip: int = 0) -> Iterator[tuple[int, int, Board]]:
    """Every solution that the boards stand for, after its board's position and its number among the variants.

    The first board's variants start at `skip`, so a page deep in a huge count is as cheap as the first.
    """
    kinds = Kinds(*pack(puzzle))
    for position, board in enumerate(boards):
        for number in range(skip if position == 0 else 0, kinds.count_variants(board)):
            yield position, number, kinds.variant(board, number)


def placements_of(puzzle: Puzzle, board: Board) -> list[Placement | None]:
    """By cell, as the board lies. A tile below 0 is no piece."""
    rules, listing = pack(puzzle)
    faces, placements = faces_of(listing, rules.geometry.sides), list[Placement | None]()
    for face, turns in (divmod(tile, rules.span) for tile in board):
        make = BackPlacement if face % rules.faces else Placement
        placements.append(None if face < 0 else make(faces[face].id, turns, turned(faces[face].edges, turns)))
    return placements


def board_of(puzzle: Puzzle, grid: Iterable[Iterable[Placement | None]]) -> list[int]:
    rules, listing = pack(puzzle)
    first = {piece_id: rules.stride * piece for piece, piece_id in enumerate(ids_of(listing))}
    cells = (cell for row in grid for cell in row)
    return [first[cell.piece] + rules.span * cell.back + cell.turns if cell else EMPTY for cell in cells]


def solution_of(puzzle: Puzzle, board: Board) -> Solution:
    rules, _ = pack(puzzle)
    placements = list(filter(None, placements_of(puzzle, upright(rules, board))))
    return Solution(puzzle, tuple(map(tuple, rules.geometry.grid(placements))))
