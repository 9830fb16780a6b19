"""Counts that show a partial board to be hopeless before any cell runs out of candidates.

A search keeps two rows of 16 counters, which every placed tile changes. In each row, the counters above
zero may add up to no more than a limit. Two kinds of puzzle gain enough by this to pay for it, and this
file says what the counters mean for each. Labels beyond the sixteenth share counters, which is weaker but
still true.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from edgematch._model.puzzle import BOTTOM, RIGHT
from edgematch._model.rules import Rules

ROW = 16

# The kernel holds a counter in a signed byte, and one tile changes it by less than 8.
_MOST = 120


class Beyond(IntEnum):
    """What lies beyond a side of a tile at the moment when it is placed."""

    RIM = 0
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


def tallies_of(
    rules: Rules, edges: Sequence[Sequence[int]], partner: Sequence[int], outer: set[int], has_wild: bool
) -> Tallies | None:
    """`outer` has the labels that may face outwards on a board with a border."""
    if rules.border is not None:
        spare = sum(label in outer for piece in edges[::4] for label in piece) - rules.geometry.rim_length
        if spare <= 0:
            return None
        tallies = _pieces_for_the_rim(rules, edges, outer)
        if not has_wild:
            _add_supply_of_labels(tallies, rules, edges, partner, *outer)
        return tallies
    if rules.rotate or has_wild or min(rules.rows, rules.cols) < 3:
        return None
    return _unpaired_labels(rules, edges, partner)


def _pieces_for_the_rim(rules: Rules, edges: Sequence[Sequence[int]], outer: set[int]) -> Tallies:
    """A piece that could lie on the rim may lie inside only while the rim has enough of them left.

    The second row counts such pieces as they are placed, and its limit grows with each cell of the rim.
    """
    on_rim = list(map(bool, rules.geometry.rim))
    tiles = [tile for tile, shown in enumerate(edges) if outer.intersection(shown)]
    tallies = Tallies([0] * 2 * ROW, (0, len(tiles) // 4 - sum(on_rim)), [(0, int(rim)) for rim in on_rim])
    for tile in tiles:
        for beyond in Beyond:
            tallies.changes[tile, 0, beyond].append((ROW + tile // 4 % ROW, 1))
    return tallies


def _add_supply_of_labels(
    tallies: Tallies, rules: Rules, edges: Sequence[Sequence[int]], partner: Sequence[int], border: int
) -> None:
    """No label may run out. The first row has what the board needs of each, less what unused pieces show."""
    supply = Counter(label % ROW for piece in edges[::4] for label in piece)
    supply[border % ROW] -= rules.geometry.rim_length
    if max(supply.values()) > _MOST:
        return
    tallies.counters[:ROW] = [-supply[counter] for counter in range(ROW)]
    for tile, shown in enumerate(edges):
        for side, label in enumerate(shown):
            # Any other side meets a need as it uses up a label.
            tallies.changes[tile, side, Beyond.EMPTY] += [(label % ROW, 1), (partner[label] % ROW, 1)]


def _unpaired_labels(rules: Rules, edges: Sequence[Sequence[int]], partner: Sequence[int]) -> Tallies:
    """Where pieces do not turn, a label that is at more bottoms than there are tops to fit it needs the rim.

    The first row has that surplus for each label, and its limit is the bottom rim that is still empty. The
    second row does the same for right and left.
    """
    gains = [(-(BOTTOM in rim), -(RIGHT in rim)) for rim in rules.geometry.rim]
    tallies = Tallies([0] * 2 * ROW, (rules.cols, rules.rows), gains)
    for tile in range(0, len(edges), 4):
        for row, side in ((0, BOTTOM), (ROW, RIGHT)):
            shown, needed = row + edges[tile][side] % ROW, row + partner[edges[tile][side ^ 2]] % ROW
            tallies.counters[shown] += 1
            tallies.counters[needed] -= 1
            tallies.changes[tile, side, Beyond.RIM].append((shown, -1))
            tallies.changes[tile, side ^ 2, Beyond.RIM].append((needed, 1))
    # No limit is near this, so a board that is cut short here is hopeless before and after.
    tallies.counters[:] = [max(-_MOST, min(counter, _MOST)) for counter in tallies.counters]
    return tallies
