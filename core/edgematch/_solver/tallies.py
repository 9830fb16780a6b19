"""Counts that show a partial board to be hopeless before any cell runs out of candidates.

A search keeps two rows of 16 counters, which every placed tile changes. In each row, the counters above
zero may add up to no more than a limit. Two kinds of puzzle gain enough by this to pay for it, and this
file says what the counters mean for each. Labels beyond the sixteenth share counters, which is weaker but
still true.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import IntEnum

from edgematch._model.sides import BOTTOM, RIGHT
from edgematch._solver.plan import Plan

ROW = 16

# The kernel holds a counter in a signed byte, and a search ends a few steps above zero.
_MOST = 120


class Beyond(IntEnum):
    """What lies beyond a side of a tile at the moment when it is placed."""

    RIM = 0
    """Or the tile itself."""
    EMPTY = 1
    FILLED = 2


@dataclass(frozen=True, slots=True)
class Tallies:
    counters: list[int]
    """On an empty board."""
    limits: tuple[int, int]
    """On an empty board."""
    gains: list[tuple[int, int]]
    """By cell: what filling it adds to the limits."""
    changes: dict[tuple[int, int, Beyond], list[tuple[int, int]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """By tile, side and what is beyond it: counters, each with what is added to it."""


def tallies_of(plan: Plan) -> Tallies | None:
    rules, geometry = plan.rules, plan.rules.geometry
    if rules.border is not None and plan.rim and rules.faces == 1 and spare_border_labels(plan) > 0:
        tallies = _pieces_for_the_rim(plan)
        if plan.wild is None:
            _add_supply_of_labels(tallies, plan)
        return tallies
    is_free = rules.is_classic and rules.border is None and plan.wild is None
    if is_free and not rules.rotate and min(len(geometry.rows), geometry.cols) >= 3:
        return _unpaired_labels(plan)
    return None


def spare_border_labels(plan: Plan) -> int:
    """How many more edges could face outwards than the rim has."""
    outer, faces = {plan.wild, *plan.rim.values()}, plan.rules.faces
    counts = [sum(label in outer for label in face) for face in plan.edges[:: plan.rules.span]]
    return sum(max(counts[at : at + faces]) for at in range(0, len(counts), faces)) - len(plan.rim)


def _pieces_for_the_rim(plan: Plan) -> Tallies:
    """A piece that could lie on the rim may lie inside only while the rim has enough of them left.

    The second row counts such pieces as they are placed, and its limit grows with each cell of the rim.
    """
    outer, span = {plan.wild, *plan.rim.values()}, plan.rules.span
    on_rim = list(map(bool, plan.rules.geometry.rim))
    tiles = [tile for tile, shown in enumerate(plan.edges) if outer.intersection(shown)]
    tallies = Tallies([0] * 2 * ROW, (0, len(tiles) // span - sum(on_rim)), [(0, int(rim)) for rim in on_rim])
    for tile in tiles:
        for beyond in Beyond:
            tallies.changes[tile, 0, beyond].append((ROW + tile // span % ROW, 1))
    return tallies


def _add_supply_of_labels(tallies: Tallies, plan: Plan) -> None:
    """No label may run out. The first row has what the board needs of each, less what unused pieces show."""
    supply = Counter(label % ROW for piece in plan.edges[:: plan.rules.span] for label in piece)
    supply.subtract(label % ROW for label in plan.rim.values())
    if max(supply.values()) > _MOST:
        return
    tallies.counters[:ROW] = [-supply[counter] for counter in range(ROW)]
    for tile, shown in enumerate(plan.edges):
        for side, label in enumerate(shown):
            # A side on the rim or beside a filled cell lowers need and supply alike, so it changes nothing.
            tallies.changes[tile, side, Beyond.EMPTY] += [(label % ROW, 1), (plan.partner[label] % ROW, 1)]


def _unpaired_labels(plan: Plan) -> Tallies:
    """Where pieces do not turn, a label that is at more bottoms than there are tops to fit it needs the rim.

    The first row has that surplus for each label, and its limit is the bottom rim that is still empty. The
    second row does the same for right and left.
    """
    geometry, edges, partner = plan.rules.geometry, plan.edges, plan.partner
    gains = [(-(BOTTOM in rim), -(RIGHT in rim)) for rim in geometry.rim]
    tallies = Tallies([0] * 2 * ROW, (geometry.cols, len(geometry.rows)), gains)
    for tile in range(0, len(edges), 4):
        for row, side in ((0, BOTTOM), (ROW, RIGHT)):
            shown, needed = row + edges[tile][side] % ROW, row + partner[edges[tile][side ^ 2]] % ROW
            tallies.counters[shown] += 1
            tallies.counters[needed] -= 1
            tallies.changes[tile, side, Beyond.RIM].append((shown, -1))
            tallies.changes[tile, side ^ 2, Beyond.RIM].append((needed, 1))
    # The counters must fit a byte. Every limit is below `_MOST`, so clamping changes no verdict.
    tallies.counters[:] = [max(-_MOST, min(counter, _MOST)) for counter in tallies.counters]
    return tallies
