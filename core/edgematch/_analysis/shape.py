"""A puzzle's pieces as small integers, without ids or names."""

from functools import lru_cache
from typing import NamedTuple

from edgematch._model.geometry import Move
from edgematch._model.limits import MAX_PIECES
from edgematch._model.listing import ids_of, labels_of
from edgematch._model.rules import Rules

Ranks = list[int]
"""By label. If n labels tie at r, the ranks from r + 1 to r + n - 1 are free for telling them apart."""

RIGID = 1
"""The bit of a mark that keeps a piece from turning."""

FRAMED = 2 * (MAX_PIECES + 1)
"""From here on, a mark stands for a side of the frame."""

# The first ranks, with room between them for every label and its partner. A border may be a half too.
COLOUR, HALF, BORDER, BORDER_HALF, WILD = range(0, 5 * 8 * MAX_PIECES, 8 * MAX_PIECES)


class Shape(NamedTuple):
    edges: list[int]
    """The labels of each piece, as in a listing."""
    marks: list[int]
    """By piece."""
    partner: list[int]
    """By label: the label that it fits, which may be on no piece."""
    ranks: Ranks
    """What is known of the labels before any look at the pieces."""
    sides: int = 4
    width: int = 4
    """The labels on a piece."""

    @property
    def is_plain(self) -> bool:
        """Whether it is squares with one face, and has no frame, which would come last."""
        return self.width == 4 and not (self.marks and self.marks[-1] >= FRAMED)

    def labels_on(self, piece: int) -> list[int]:
        return self.edges[self.width * piece : self.width * (piece + 1)]


def shape_of(rules: Rules, listing: str) -> Shape:
    shown, sides = labels_of(listing), rules.geometry.sides
    number, partner, ranks = _numbered(rules, frozenset(shown))
    marks = [0 if rules.rotate else RIGID] * listing.count("\n")
    shape = Shape([number[label] for label in shown], marks, [*partner], [*ranks], sides, sides * rules.faces)
    for fixed in rules.fixed:
        piece = ids_of(listing).index(fixed.piece)
        marks[piece] |= 2 * (rules.cell_of(fixed) + 1) | (0 if fixed.turns is None else RIGID)
        if fixed.turns is not None:
            _turn_piece(shape, piece, fixed.turns, shape.labels_on(piece)[:sides])
    # Each side of the frame is like a piece that shows one label all round, and is fixed to its edge.
    for at, label in enumerate(rules.frame):
        cell, side = rules.geometry.rim_loop[at]
        shape.edges.extend([number[label]] * shape.width)
        marks.append(FRAMED + 2 * (sides * cell + side))
    return shape


@lru_cache(64)
def _numbered(rules: Rules, shown: frozenset[str]) -> tuple[dict[str, int], list[int], Ranks]:
    """The number, the partner and the first rank of each label. The puzzles of a batch mostly share them."""
    number = {label: at for at, label in enumerate(sorted(shown.union(rules.frame)))}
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
    return number, partner, ranks


def moved_shape(shape: Shape, move: Move) -> Shape:
    """The shape after a move of the whole board, which only its fixed pieces and its frame notice."""
    moved, sides = shape._replace(edges=shape.edges.copy(), marks=shape.marks.copy()), shape.sides
    target = {source: cell for cell, source in enumerate(move.source)}
    for piece, mark in enumerate(shape.marks):
        if mark >= FRAMED:
            source, side = divmod((mark - FRAMED) // 2, sides)
            cell = target[source]
            moved.marks[piece] = FRAMED + 2 * (sides * cell + (side + move.turns[cell]) % sides)
        elif mark > RIGID:
            cell = target[mark // 2 - 1]
            moved.marks[piece] = 2 * (cell + 1) | mark & RIGID
            _turn_piece(moved, piece, move.turns[cell], shape.labels_on(piece))
    return moved


def _turn_piece(shape: Shape, piece: int, turns: int, labels: list[int]) -> None:
    """Given only a front, it puts that on the back too: a piece whose turn is fixed shows no other."""
    faces = (labels[at : at + shape.sides] for at in range(0, len(labels), shape.sides))
    labels = [label for face in faces for label in face[-turns:] + face[:-turns]]
    shape.edges[shape.width * piece : shape.width * (piece + 1)] = labels * (shape.width // len(labels))
