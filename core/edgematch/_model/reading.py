"""What was read from a photograph."""

from dataclasses import dataclass

from edgematch._model.puzzle import Problem


@dataclass(frozen=True, slots=True)
class Card:
    """Where a piece lies: four (x, y) in pixels, clockwise, with its first label between the first two."""

    piece: str
    corners: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Edge:
    piece: str
    side: str


@dataclass(frozen=True, slots=True)
class Reading:
    """A photograph's `problem`, where its `cards` lie, and the `doubtful` edges to look at."""

    problem: Problem
    cards: tuple[Card, ...]
    doubtful: tuple[Edge, ...]
