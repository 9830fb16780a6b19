"""What was read from a photograph."""

from dataclasses import dataclass

from edgematch._model.errors import InputError
from edgematch._model.puzzle import Problem
from edgematch._model.result import Solution


@dataclass(frozen=True, slots=True)
class Card:
    """Where a piece lies: corners (x, y) in pixels, clockwise. Its first label is between the first two."""

    piece: str
    corners: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Edge:
    """A side is named for a square, and numbered from 0 otherwise."""

    piece: str
    side: str | int


@dataclass(frozen=True, slots=True)
class Reading:
    """A photograph's `problem`, where its `cards` lie, and the `doubtful` edges to look at.

    Only if it is `sure` may the problem be trusted as it is. The `proposal` is the board that is likeliest
    to fit, whatever the labels say, and `as_they_lie` says that the cards already lie so, and fit.
    """

    problem: Problem
    cards: tuple[Card, ...]
    doubtful: tuple[Edge, ...]
    sure: bool
    proposal: Solution
    as_they_lie: bool


class NoBoardError(InputError):
    """The `cards` that were found fill no board."""

    def __init__(self, message: str, cards: tuple[Card, ...] = ()) -> None:
        super().__init__(message)
        self.cards = cards
