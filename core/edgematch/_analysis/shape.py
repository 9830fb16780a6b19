"""A puzzle's pieces as small integers, without ids or names."""

from typing import NamedTuple

from edgematch._model.geometry import Move
from edgematch._model.limits import MAX_PIECES
from edgematch._model.puzzle import fields_of
from edgematch._model.rules import Rules

Ranks = list[int]
"""By label. If n labels tie at r, the ranks from r + 1 to r + n - 1 are free for telling them apart."""

RIGID = 1
"""The bit of a mark that keeps a piece from turning."""

# The first ranks, with room between them for every label and its partner. A border may be a half too.
COLOUR, HALF, BORDER, BORDER_HALF, WILD = range(0, 5 * 8 * MAX_PIECES, 8 * MAX_PIECES)


class Shape(NamedTuple):
    edges: list[int]
    """Four labels for each piece, clockwise from the top."""
    marks: list[int]
    """By piece."""
    partner: list[int]
    """By label: the label that it fits, which may be on no piece."""
    ranks: Ranks
    """What is known of the labels before any look at the pieces."""


def shape_of(rules: Rules, listing: str) -> Shape:
    shown = fields_of(listing)
    ids = shown[::5]
    del shown[::5]
    number = {label: at for at, label in enumerate(dict.fromkeys(shown))}
    partner, ranks = list(range(len(number))), [COLOUR] * len(number)
    for one, other in rules.pairs:
        if one == other or (one not in number and other not in number):
            continue
        if one not in number or other not in number:
            number[other if one in number else one] = len(number)
            partner.append(0)
            ranks.append(HALF)
        first, second = number[one], number[other]
        partner[first], partner[second] = second, first
        ranks[first] = ranks[second] = HALF
    if rules.border in number:
        ranks[number[rules.border]] += BORDER
    if rules.wild in number:
        ranks[number[rules.wild]] = WILD

    edges, marks = [number[label] for label in shown], [0 if rules.rotate else RIGID] * len(ids)
    for fixed in rules.fixed:
        piece = ids.index(fixed.piece)
        marks[piece] |= 2 * (rules.cell_of(fixed) + 1) | (0 if fixed.turns is None else RIGID)
        _turn_piece(edges, piece, fixed.turns or 0)
    return Shape(edges, marks, partner, ranks)


def turned_shape(shape: Shape, move: Move) -> Shape:
    """The shape after a turn of the whole board, which only its fixed pieces notice."""
    edges, marks = shape.edges.copy(), shape.marks.copy()
    for piece, mark in enumerate(shape.marks):
        if mark > RIGID:
            cell = move.source.index(mark // 2 - 1)
            marks[piece] = 2 * (cell + 1) | mark & RIGID
            _turn_piece(edges, piece, move.turns[cell])
    return shape._replace(edges=edges, marks=marks)


def _turn_piece(edges: list[int], piece: int, turns: int) -> None:
    own = edges[4 * piece : 4 * piece + 4]
    edges[4 * piece : 4 * piece + 4] = own[-turns:] + own[:-turns]
