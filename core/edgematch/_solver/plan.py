"""A puzzle as small integers, which is all that a search knows of it.

A set of tiles is an integer with one bit for each tile. The border, fixed pieces and the wild label end
here: they only decide which tiles are in which sets.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from edgematch._model.kinds import Kinds
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.rules import Rules, partners
from edgematch._solver.tallies import Tallies, tallies_of


@dataclass(frozen=True, slots=True)
class Plan:
    rules: Rules
    edges: Sequence[Sequence[int]]
    """By tile: the numbers of the labels that it shows, clockwise from the top."""
    look: Sequence[int]
    """By tile: the first tile that looks the same."""
    unused: int
    """The tiles that an empty board can take. Of identical pieces, only the first is among them."""
    taking: Sequence[int]
    """By piece: its tiles, which leave the unused set when it is placed, and its next twin's, which enter."""
    fitting: Sequence[int]
    """By 4 * label + side: the tiles that fit beyond a side that shows the label."""
    allowed: Sequence[int]
    """By cell: the tiles that may lie there, whatever their neighbours are."""
    rearrangements: int
    """The ways to swap identical pieces and to turn symmetric ones, unseen."""
    tallies: Tallies | None


def plan_of(puzzle: Puzzle) -> Plan:
    rules, kinds, partner = pack(puzzle)[0], Kinds(puzzle), partners(puzzle.pairs)
    shown = [label for piece in puzzle.pieces for label in piece.edges]
    labels = list(dict.fromkeys([*shown, *(partner.get(label, label) for label in shown)]))
    number = {label: at for at, label in enumerate(labels)}
    partner_of = [number[partner.get(label, label)] for label in labels]
    wild = {number[label] for label in labels if label == rules.wild}
    outer = wild | {number[label] for label in labels if label == rules.border}

    pieces = [[number[label] for label in piece.edges] for piece in puzzle.pieces]
    edges = [piece[-turns:] + piece[:-turns] for piece in pieces for turns in range(4)]
    look = [kinds.look.get(tile, tile) for tile in range(len(edges))]
    tiles = kinds.tiles()

    fitting = _fitting(edges, tiles, partner_of, wild)
    allowed = _allowed_by_border(rules, edges, tiles, outer)
    unused, taking = _stacks(kinds.kind, tiles)
    if rules.fixed:
        allowed = [one & other for one, other in zip(allowed, allowed_by_fixed(puzzle), strict=True)]
        _narrow_around_fixed(rules, edges, fitting, allowed)
        # Otherwise the search would learn of a misfit only when it came to that cell.
        unused = unused if all(allowed) else 0
    tallies = tallies_of(rules, edges, partner_of, outer, bool(wild))
    return Plan(rules, edges, look, unused, taking, fitting, allowed, kinds.rearrangements, tallies)


def set_of(tiles: Iterable[int]) -> int:
    return sum(1 << tile for tile in tiles)


def tiles_in(tiles: int) -> Iterator[int]:
    while tiles:
        lowest = tiles & -tiles
        yield lowest.bit_length() - 1
        tiles ^= lowest


def tiles_of(piece: int) -> int:
    return 0b1111 << 4 * piece


def allowed_by_fixed(puzzle: Puzzle) -> list[int]:
    """By cell: the tiles of the piece that is fixed there, or else those of all the loose ones."""
    rules, ids = pack(puzzle)[0], [piece.id for piece in puzzle.pieces]
    loose, own = (1 << 4 * len(ids)) - 1, {}
    for fixed in rules.fixed:
        piece = ids.index(fixed.piece)
        loose ^= tiles_of(piece)
        own[rules.cell_of(fixed)] = tiles_of(piece) if fixed.turns is None else 1 << 4 * piece + fixed.turns
    return [own.get(cell, loose) for cell in range(len(ids))]


def _stacks(kind: Sequence[int], tiles: Sequence[int]) -> tuple[int, list[int]]:
    """Identical pieces are taken from a stack, so they are never tried in each other's places."""
    every = set_of(tiles)
    top: dict[int, int] = {}
    taking = [0] * len(kind)
    for piece in reversed(range(len(kind))):
        own = every & tiles_of(piece)
        taking[piece] = own | top.get(kind[piece], 0)
        top[kind[piece]] = own
    return sum(top.values()), taking


def _fitting(
    edges: Sequence[Sequence[int]], tiles: Sequence[int], partner: Sequence[int], wild: set[int]
) -> list[int]:
    fitting = [0] * (4 * len(partner))
    for tile in tiles:
        for side, label in enumerate(edges[tile]):
            fitting[4 * partner[label] + (side ^ 2)] |= 1 << tile
    for label in wild:
        wild_sides = fitting[4 * label : 4 * label + 4]
        fitting = [each | wild_sides[at % 4] for at, each in enumerate(fitting)]
        fitting[4 * label : 4 * label + 4] = [set_of(tiles)] * 4
    return fitting


def _allowed_by_border(
    rules: Rules, edges: Sequence[Sequence[int]], tiles: Sequence[int], outer: set[int]
) -> list[int]:
    """`outer` has the labels that may face outwards. Only those that the rim can spare may face inwards."""
    geometry = rules.geometry
    if rules.border is None:
        return [set_of(tiles)] * len(geometry.across)
    outer_sides = [{side for side, label in enumerate(each) if label in outer} for each in edges]
    spare = sum(map(len, outer_sides[::4])) - geometry.rim_length

    @cache
    def suiting(rim: frozenset[int]) -> int:
        return set_of(
            tile for tile in tiles if rim <= outer_sides[tile] and len(outer_sides[tile] - rim) <= spare
        )

    return list(map(suiting, geometry.rim))


def _narrow_around_fixed(
    rules: Rules, edges: Sequence[Sequence[int]], fitting: Sequence[int], allowed: list[int]
) -> None:
    """Keeps the cells around each fixed piece to what can fit it."""
    for cell in map(rules.cell_of, rules.fixed):
        for side, other in enumerate(rules.geometry.beside[cell]):
            if other is not None:
                fits = 0
                for tile in tiles_in(allowed[cell]):
                    fits |= fitting[4 * edges[tile][side] + side]
                allowed[other] &= fits
