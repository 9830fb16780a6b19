"""The order and the turns in which a puzzle's cards are printed."""

from random import Random
from typing import NamedTuple

from edgematch._model.puzzle import BOTTOM, RIGHT, Edges, Puzzle, turned
from edgematch._model.rules import Fixed, partners

_SHUFFLES = 50


class Card(NamedTuple):
    """A piece as it is printed, without its id."""

    edges: Edges
    may_turn: bool
    place: tuple[int, ...]
    """The row and the column of a fixed piece, and otherwise empty."""


def deal(puzzle: Puzzle, columns: int) -> list[Card]:
    """The cards for a sheet with this many columns.

    They are sorted before they are shuffled, so nothing is left of the order and the turns of the input.
    One shuffle of a small puzzle may well be a solution, so of many the one with the fewest fits is taken.
    """
    fixed = {each.piece: each for each in puzzle.fixed}
    cards = sorted(_card(piece.edges, fixed.get(piece.id), puzzle.rotate) for piece in puzzle.pieces)
    random, partner = Random(repr([tuple(card) for card in cards])), partners(puzzle.pairs)
    # Cards lie side by side on the sheet, and again if they are laid on the board in the sheet's order.
    seams = _seams(len(cards), columns) | _seams(len(cards), puzzle.cols)

    def fits(dealt: list[Card]) -> int:
        facing = ((dealt[one].edges[side], dealt[two].edges[side ^ 2]) for one, two, side in seams)
        return sum(partner.get(one, one) == two or puzzle.wild in (one, two) for one, two in facing)

    return min((_shuffled(cards, random) for _ in range(_SHUFFLES)), key=fits)


def _seams(count: int, columns: int) -> set[tuple[int, int, int]]:
    across = {(at, at + 1, RIGHT) for at in range(count - 1) if (at + 1) % columns}
    return across | {(at, at + columns, BOTTOM) for at in range(count - columns)}


def _card(edges: Edges, fixed: Fixed | None, rotate: bool) -> Card:
    place = (fixed.row, fixed.col) if fixed else ()
    if fixed and fixed.turns is not None:
        return Card(turned(edges, fixed.turns), False, place)
    return Card(min(turned(edges, turns) for turns in range(4)) if rotate else edges, rotate, place)


def _shuffled(cards: list[Card], random: Random) -> list[Card]:
    return [
        card._replace(edges=turned(card.edges, random.randrange(4))) if card.may_turn else card
        for card in random.sample(cards, len(cards))
    ]
