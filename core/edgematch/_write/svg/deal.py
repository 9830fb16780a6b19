"""The order and the turns in which a puzzle's cards are printed."""

from random import Random
from typing import NamedTuple

from edgematch._model.listing import Edges, faces_of, turned
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.rules import Fixed, partners
from edgematch._model.shapes import rectangle

_SHUFFLES = 50


class Card(NamedTuple):
    """A face as it is printed, without its id."""

    edges: Edges
    may_turn: bool
    place: tuple[int, ...]
    """The row and the column of a fixed piece, and otherwise empty."""
    couple: int = 0
    """The two faces of one piece have the same number, from 1."""


def deal(puzzle: Puzzle, columns: int) -> list[Card]:
    """The cards for a sheet with this many columns.

    They are sorted before they are shuffled, so nothing is left of the order and the turns of the input.
    One shuffle of a small puzzle may well be a solution, so of many the one with the fewest fits is taken.
    """
    rules, listing = pack(puzzle)
    fixed, partner = {each.piece: each for each in rules.fixed}, partners(rules.pairs)
    faces = [
        _card(edges, fixed.get(id), rules.rotate) for id, edges in faces_of(listing, rules.geometry.sides)
    ]
    if rules.faces == 2:
        # A piece whose turn is fixed lies face up.
        faces[1::2] = [
            back if back.may_turn or not back.place else back._replace(place=()) for back in faces[1::2]
        ]
    pieces = sorted(sorted(faces[at : at + rules.faces]) for at in range(0, len(faces), rules.faces))
    random = Random(repr([card[:3] for cards in pieces for card in cards]))
    # Squares lie side by side on the sheet, and any cards do on the board if they keep that order.
    sheet = rectangle(-(-len(faces) // columns), columns).seams if rules.geometry.sides == 4 else []
    seams = {seam for seam in (*sheet, *rules.geometry.seams) if seam.other < len(faces)}

    def fits(dealt: list[Card]) -> int:
        facing = (
            (dealt[cell].edges[side], dealt[other].edges[beyond]) for cell, side, other, beyond in seams
        )
        return sum(partner.get(one, one) == two or rules.wild in (one, two) for one, two in facing)

    return min((_shuffled(pieces, random) for _ in range(_SHUFFLES)), key=fits)


def _card(edges: Edges, fixed: Fixed | None, rotate: bool) -> Card:
    place = (fixed.row, fixed.col) if fixed else ()
    if fixed and fixed.turns is not None:
        return Card(turned(edges, fixed.turns), False, place)
    return Card(min(turned(edges, turns) for turns in range(len(edges))) if rotate else edges, rotate, place)


def _shuffled(pieces: list[list[Card]], random: Random) -> list[Card]:
    return [
        card._replace(
            edges=turned(card.edges, random.randrange(len(card.edges))) if card.may_turn else card.edges,
            couple=number if len(cards) == 2 else 0,
        )
        for number, cards in enumerate(random.sample(pieces, len(pieces)), 1)
        for card in cards
    ]
