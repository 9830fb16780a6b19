"""From pixels, and what a person has told, to a reading."""

from collections.abc import Callable
from itertools import count, islice
from math import isqrt

import numpy as np

from edgematch._model.choosing import PIECE_NAMES, boards_of_size
from edgematch._model.geometry import Geometry
from edgematch._model.puzzle import Problem
from edgematch._model.reading import Card, Edge, NoBoardError, Reading
from edgematch._model.result import solution_of
from edgematch._model.shapes import rectangle
from edgematch._model.sides import side_name
from edgematch._photo.cards import find_cards, lie_in_rows
from edgematch._photo.committee import Committee
from edgematch._photo.geometry import Array, strips
from edgematch._photo.labels import Deck, choose_labels
from edgematch._photo.likeness import likeness
from edgematch._photo.pairs import seam_costs
from edgematch._photo.pixels import Pixels
from edgematch._photo.proposal import likeliest_board
from edgematch._photo.ties import Ties
from edgematch._photo.told import FEWEST_CARDS, MOST_CARDS, Told

_ADVICE = (
    "lay all of them face up, a little apart, on a plain surface of another colour, "
    "and photograph them from above, filling the frame, in even light without flash"
)
_STRIP = 96


def reading_of(pixels: Pixels, told: Told, checkpoint: Callable[[], None]) -> Reading:
    image, scale = pixels
    checkpoint()
    if told.cards is None:
        outlines, is_clear = find_cards(image, told.is_equal, told.lost)
        ids = [str(number) for number in range(1, len(outlines) + 1)]
    else:
        outlines, is_clear = np.array([*told.cards.values()] or np.empty((0, 4, 2))) / scale - 0.5, True
        ids = list(told.cards)
    corners = ((outlines + 0.5) * scale).round().astype(int).tolist()
    cards = tuple(Card(piece, tuple(map(tuple, own))) for piece, own in zip(ids, corners, strict=True))
    sides = outlines.shape[1]
    lost = islice((name for name in map(str, count(1)) if name not in ids), told.lost)
    deck = Deck([*ids, *lost], len(ids), _board(cards, sides, told), told.is_equal)

    def seen(key: str) -> list[tuple[int, int]]:
        """A lost card fits whatever is said of it."""
        return [pair for pair in told.pairs(key, deck.ids, sides) if max(pair) < sides * len(ids)]

    ties = Ties(sides * len(ids), deck.flip, seen("fits"), seen("misfits"))
    checkpoint()
    edges = strips(image, outlines, _STRIP)
    committee = Committee(likeness(edges), seam_costs(edges), ties)
    checkpoint()
    labelling = choose_labels(committee, deck)
    puzzle = deck.puzzle(labelling.halves)
    lying = _as_they_lie(outlines, deck)
    checkpoint()
    board = likeliest_board(labelling, deck, ties, lying)
    is_usual_kind = (len(deck.ids), sides, told.is_equal) == (9, 4, False)
    # A part of a puzzle, or a misreading, mostly has no solution. Only the usual kind is trusted then.
    is_believable = labelling.is_solvable or (is_usual_kind and not told.lost)
    # That kind has four pictures or more, so with fewer two close hues were probably taken for one.
    is_believable &= not is_usual_kind or len(puzzle.pairs) >= 4
    return Reading(
        Problem("photo", puzzle),
        cards,
        tuple(Edge(ids[edge // sides], side_name(edge % sides, sides)) for edge in labelling.doubtful),
        bool(labelling.is_sure and is_clear and is_believable),
        solution_of(puzzle, board),
        board == lying and labelling.is_solvable,
    )


def _board(cards: tuple[Card, ...], sides: int, told: Told) -> Geometry:
    """Squares make a square, or an oblong that is one longer than it is wide."""
    total, rows = len(cards) + told.lost, isqrt(len(cards) + told.lost)
    if len(cards) > 1 and FEWEST_CARDS <= total <= MOST_CARDS:
        if sides == 4 and total in (rows * rows, rows * (rows + 1)):
            return rectangle(rows, total // rows)
        for board in boards_of_size(total, sides):
            return board.ways[sides][1]()
    found = {0: "no cards", 1: "1 card"}.get(len(cards), f"{len(cards)} cards")
    shape = f", which are {PIECE_NAMES[sides]}" * (sides != 4)
    cause = f"found {found} in the picture{shape}" if told.cards is None else f"told of {found}{shape}"
    with_lost = f"with {told.lost} lost " * bool(told.lost)
    advice = _ADVICE if told.cards is None else "add a card, remove one, or say how many are lost"
    raise NoBoardError(
        f"{cause}, and {with_lost}that fills no board of {FEWEST_CARDS} to {MOST_CARDS}: {advice}", cards
    )


def _as_they_lie(outlines: Array, deck: Deck) -> list[int] | None:
    """The board that the photograph shows, if its cards lie in order as on one."""
    is_whole = deck.geometry.is_rectangle and deck.seen == deck.geometry.size
    return list(range(0, 4 * deck.seen, 4)) if is_whole and lie_in_rows(outlines, deck.geometry) else None
