"""A puzzle as small integers, which is all that the solver, the analysis and the best board know of it.

A set of tiles is an integer with a bit for each tile. The border, the frame, fixed pieces and the wild
label need no code in the search: they only decide which tiles are in which sets.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from edgematch._model.geometry import Edge
from edgematch._model.kinds import Kinds
from edgematch._model.listing import turned
from edgematch._model.rules import Rules, partners

if TYPE_CHECKING:
    from edgematch._solver.tallies import Tallies


@dataclass(frozen=True, slots=True)
class Plan:
    rules: Rules
    kinds: Kinds
    edges: Sequence[Sequence[int]]
    """By tile: the numbers of the labels that it shows, clockwise."""
    partner: Sequence[int]
    """By label: the one that it fits."""
    wild: int | None
    rim: dict[Edge, int]
    """The label that an edge of the rim must show, if there is one."""
    fitting: Sequence[Sequence[int]]
    """By side and label: the tiles whose side fits that label."""
    placeable: Sequence[int]
    """By cell: the tiles that the rim and the fixed pieces let lie there."""
    allowed: Sequence[int]
    """By cell: those of them that can be part of a solution, as far as is known without their neighbours."""
    unused: int
    """The tiles that an empty board can take. Of twins, only the first is among them."""
    taking: Sequence[int]
    """By face: the tiles that leave the unused set when it is laid, and its next twin's, which enter."""
    tallies: "Tallies | None" = None

    @property
    def choices(self) -> list[int]:
        """By face: how many tiles one of its own stands for, with later twins and turns that look alike."""
        left, choices = Counter(map(frozenset, self.kinds.of_piece)), []
        for own in self.kinds.of_piece:
            choices += [left[frozenset(own)] * own.count(kind) * self.kinds.alike[kind] for kind in own]
            left[frozenset(own)] -= 1
        return choices


def bare_plan(rules: Rules, listing: str) -> Plan:
    """The rules as they stand, with nothing deduced from them."""
    kinds, paired, rim = Kinds(rules, listing), partners(rules.pairs), rules.rim_labels()
    shown = [label for face in kinds.faces for label in face.edges]
    named = [*shown, *(paired.get(label, label) for label in (*shown, *rim.values())), *rim.values()]
    number = {label: at for at, label in enumerate(dict.fromkeys(named))}
    partner = [number[paired.get(label, label)] for label in number]
    wild = None if rules.wild is None else number.get(rules.wild)

    sides, tiles = rules.geometry.sides, kinds.tiles()
    faces = [tuple(map(number.__getitem__, face.edges)) for face in kinds.faces]
    edges = [turned(face, turns % sides) for face in faces for turns in range(rules.span)]
    fitting = [_fitting(edges, side, tiles, partner, wild) for side in range(sides)]
    placeable = _placeable_by_fixed(kinds, set_of(tiles))
    for (cell, side), label in rim.items():
        placeable[cell] &= fitting[side][partner[number[label]]]
    allowed = placeable.copy()
    wants = {edge: number[label] for edge, label in rim.items()}
    plan = Plan(rules, kinds, edges, partner, wild, wants, fitting, placeable, allowed, *stacks(kinds, tiles))
    for cell, side, _, facing in rules.geometry.self_seams:
        allowed[cell] &= fitting_itself(plan, side, facing)
    return plan


def set_of(tiles: Iterable[int]) -> int:
    return sum(1 << tile for tile in tiles)


def tiles_in(tiles: int) -> Iterator[int]:
    while tiles:
        lowest = tiles & -tiles
        yield lowest.bit_length() - 1
        tiles ^= lowest


def all_tiles(tile: int, count: int) -> int:
    """Those of the tile's piece if `count` is the stride, or of its face if that is the span."""
    return (1 << count) - 1 << tile - tile % count


def fitting_itself(plan: Plan, side: int, facing: int) -> int:
    return sum(plan.fitting[side][shown[facing]] & 1 << tile for tile, shown in enumerate(plan.edges))


def stacks(kinds: Kinds, tiles: Sequence[int], apart: Iterable[int] = ()) -> tuple[int, list[int]]:
    """`unused` and `taking`. Twins are taken from a stack, so they are never tried in each other's places.

    Each face of the pieces `apart` is stacked as if it were a piece.
    """
    rules, every, apart = kinds.rules, set_of(tiles), set(apart)
    top: dict[Hashable, int] = {}
    taking = [0] * len(kinds.kind)
    for face in reversed(range(len(taking))):
        piece = face // rules.faces
        own = every & all_tiles(rules.span * face, rules.span if piece in apart else rules.stride)
        stack = kinds.kind[face] if piece in apart else frozenset(kinds.of_piece[piece])
        if own == top.get(stack):
            taking[face] = taking[face + 1]
        elif own:
            taking[face], top[stack] = own | top.get(stack, 0), own
    return sum(top.values()), taking


def _placeable_by_fixed(kinds: Kinds, tiles: int) -> list[int]:
    """By cell: the tiles of the piece that is fixed there, or else those of all the loose ones."""
    rules, ids = kinds.rules, [face.id for face in kinds.faces]
    loose, own = tiles, {}
    for fixed in rules.fixed:
        first = rules.span * ids.index(fixed.piece)
        whole = tiles & all_tiles(first, rules.stride)
        loose ^= whole
        own[rules.cell_of(fixed)] = whole if fixed.turns is None else 1 << first + fixed.turns
    return [own.get(cell, loose) for cell in range(rules.size)]


def _fitting(
    edges: Sequence[Sequence[int]], side: int, tiles: Sequence[int], partner: Sequence[int], wild: int | None
) -> list[int]:
    fitting = [0] * len(partner)
    for tile in tiles:
        fitting[partner[edges[tile][side]]] |= 1 << tile
    if wild is not None:
        fitting = [each | fitting[wild] for each in fitting]
        fitting[wild] = set_of(tiles)
    return fitting
