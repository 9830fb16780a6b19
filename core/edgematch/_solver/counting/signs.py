"""Counting a rectangle's solutions by inclusion and exclusion, at a cost that is known beforehand.

Its pictures are one `Difference`. By Burnside's lemma the distinct solutions are the mean, over the board's
turns, of the pictures that a turn leaves as they are. Each of those counts is a `Difference` too.
"""

from collections import Counter
from functools import lru_cache
from math import lcm, log2

from edgematch._model.rules import Rules
from edgematch._solver.counting.circuit import Region
from edgematch._solver.counting.differences import Difference, MiscountError
from edgematch._solver.counting.layers import CENTRE, Seams
from edgematch._solver.counting.regions import quarters, symmetric_board
from edgematch._solver.plan import bare_plan

_SECONDS_PER_PRODUCT = 1e-10
_SECONDS_PER_TERM_BUILT = 2e-6
# These bound the memory, and keep every sum within what the kernel can hold.
_MOST_TERMS = 400_000
_MOST_LABELLINGS = 512
_MOST_BITS = 1000


class Signs:
    """Its blocks may be summed in any order, on any thread."""

    def __init__(self, rules: Rules, listing: str) -> None:
        plan = bare_plan(rules, listing)
        seams, twins = Seams(plan), Counter(plan.kinds.kind)
        self._turns, self._rearrangements = len(rules.symmetries), plan.kinds.rearrangements or 1
        regions = quarters(seams)
        self._sums = [Difference(seams, regions, twins)]
        for move in rules.symmetries[1:]:
            order = 2 if move.turns[0] == 2 else 4
            odd = [kind for kind, count in twins.items() if count % order]
            if sum(twins[kind] % order for kind in odd) == rules.size % order:
                orbits = +Counter(
                    {kind: count // order for kind, count in twins.items()} | {CENTRE: len(odd)}
                )
                self._sums.append(
                    Difference(seams, symmetric_board(seams, move, order, min(odd, default=None)), orbits)
                )
        self._divisor = lcm(*(each.divisor for each in self._sums))
        self.blocks = sum(each.blocks for each in self._sums)
        terms = sum(each.terms for each in self._sums)
        self.is_possible = terms <= _MOST_TERMS and _fits_the_kernel(seams, regions, rules.size)
        work = min(sum(each.work for each in self._sums), 10**100)
        self.seconds = work * _SECONDS_PER_PRODUCT + min(terms, _MOST_TERMS) * _SECONDS_PER_TERM_BUILT

    def block(self, number: int) -> tuple[int, int]:
        """What it adds to the two sums that `counts` takes."""
        for each in self._sums:
            if number < each.blocks:
                value = each.block(number) * (self._divisor // each.divisor)
                return value * (each is self._sums[0]), value
            number -= each.blocks
        raise IndexError("there is no such block")

    def counts(self, pictures: int, unmoved: int) -> tuple[int, int]:
        """All solutions and the distinct ones. An error in any term would leave a remainder."""
        divisor = self._divisor * self._turns
        if pictures % self._divisor or pictures * self._rearrangements % divisor or unmoved % divisor:
            raise MiscountError("the count does not come out as a whole number")
        return pictures * self._rearrangements // divisor, unmoved // divisor


@lru_cache(2)
def signs_of(rules: Rules, listing: str) -> Signs | None:
    """None for a puzzle that the method cannot take."""
    geometry = rules.geometry
    is_plain = geometry.is_rectangle and rules.faces == 1 and not rules.spare and rules.wild is None
    signs = Signs(rules, listing) if is_plain and min(len(geometry.rows), geometry.cols) > 1 else None
    return signs if signs and signs.is_possible else None


def _fits_the_kernel(seams: Seams, regions: list[Region], size: int) -> bool:
    """A cell weighs at most four turns of every piece."""
    is_small = all(seams.count(region.before) <= _MOST_LABELLINGS for region in regions)
    return is_small and size * log2(4 * size) < _MOST_BITS
