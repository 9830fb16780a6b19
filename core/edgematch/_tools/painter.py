"""Looking for one puzzle with a chosen number of distinct solutions.

A board is painted so that its edges fit, and cut up. If the puzzle is not what was wished, edges are
repainted a few at a time, and the changes that bring it nearer are kept.

half      a label as a number: 2 * picture, plus 1 for the right half, so `half ^ 1` fits `half`
edge      sides * cell + side
painting  a half for each edge, or `_BORDER`
"""

from collections import Counter
from itertools import product
from math import inf, log
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from edgematch._model.geometry import Geometry
from edgematch._model.listing import Piece, listing_of, turned
from edgematch._model.puzzle import Puzzle, pack, unpack
from edgematch._model.rules import Rules
from edgematch._solver.deadline import Deadline
from edgematch._solver.solve import solve

Painting = list[int]

# The contest's four pictures come first, so that a 3×3 can be written as judge input.
_PICTURES = list(
    dict.fromkeys([*"BCKP", *ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))])
)
_BORDER = -1
_STALE_STEPS, _STALE_STEPS_FOR_DIFFICULTY = 400, 3000
# Counts far above the one wanted are all taken to be equally bad, which keeps each search short.
_MOST_COUNTED = 20_000
# As in simulated annealing, a step that is worse by about this much may be taken, to leave a local minimum.
_TEMPERATURE = 0.1


class Wish(NamedTuple):
    pictures: int
    distinct: int
    border: str | None
    difficulty: tuple[float, float] | None
    """The least and the most."""

    def __str__(self) -> str:
        band = " and a difficulty from {:g} to {:g}".format(*self.difficulty) if self.difficulty else ""
        advice = "more pictures make solutions rarer and searches shorter"
        return f"with pictures={self.pictures} and distinct={self.distinct}{band}; {advice}"


class Painter:
    def __init__(self, geometry: Geometry, wish: Wish, random: Random) -> None:
        pictures, self.distinct, border, self.band = wish
        self.random = random
        self.size, self.sides = size, sides = geometry.size, geometry.sides
        pairs = ((f"{picture}L", f"{picture}R") for picture in _PICTURES)
        self.pairs = tuple(pair for pair in pairs if border not in pair)[:pictures]
        self.rules = Rules(geometry, self.pairs, border=border)
        self.labels = dict(enumerate(label for pair in self.pairs for label in pair))
        # What a seed gives depends on this order.
        seams = sorted(self.rules.geometry.seams, key=lambda seam: seam.side)
        joins = [(sides * cell + side, sides * other + facing) for cell, side, other, facing in seams]
        self.facing = dict(joins) | {two: one for one, two in joins}
        rim = [edge for edge in range(sides * size) if edge not in self.facing]
        self.free_rim = rim if border is None else []
        self.places = [one for one, _ in joins] + self.free_rim
        self.free_edges = sorted([*self.facing, *self.free_rim])
        outer_cells = {edge // sides for edge in rim}
        self.inner_joins = [join for join in joins if outer_cells.isdisjoint(edge // sides for edge in join)]
        if border is not None:
            self.labels[_BORDER] = border

    def search(self, deadline: Deadline, is_strict: bool) -> Puzzle | None:
        """One local search from a fresh painting. None if it gets stuck or the time runs out.

        A strict one allows no twins and no symmetric piece, if there are enough other pieces to be had.
        """
        order = self.random.sample(range(self.size), self.size)
        cuts = [(cell, self.random.randrange(self.sides)) for cell in order]
        painting = candidate = self._fresh()
        is_strict = is_strict and self._has_enough_kinds()
        distance = least = inf
        stale, found = 0, _MOST_COUNTED
        while (
            stale < (_STALE_STEPS_FOR_DIFFICULTY if self.band else _STALE_STEPS) and not deadline.has_passed()
        ):
            stale += 1
            allowed = distance + _TEMPERATURE * min(1, least) * self.random.expovariate(1)
            gap: float = self._blemishes(candidate, is_strict)
            if gap <= allowed and len({candidate[edge] // 2 for edge in self.free_edges}) == len(self.pairs):
                puzzle = self._cut(candidate, cuts)
                count, miss = self._miss(
                    puzzle, 2 * max(self.distinct, min(found, _MOST_COUNTED)) + 200, deadline
                )
                if (gap := gap + miss) == 0:
                    return puzzle
                if gap < least:
                    least, stale = gap, 0
                if gap <= allowed:
                    painting, distance, found = candidate, gap, count
            alike = (
                found < self.distinct and (self.free_rim or self.inner_joins) and self.random.random() < 0.5
            )
            candidate = self._with_alike_pieces(painting) if alike else self._repainted(painting)
        return None

    def _miss(self, puzzle: Puzzle, most: int, deadline: Deadline) -> tuple[int, float]:
        """Its distinct solutions, and the logarithm of how far they and its difficulty are from the wish."""
        result = solve(
            puzzle, time_limit=max(deadline.seconds_left, 1e-9), max_solutions=most, stop=deadline.stop
        )
        miss = abs(log((result.distinct_count + 1) / (self.distinct + 1)))
        if result.stopped_by not in (None, "max_solutions"):
            return result.distinct_count, inf
        if not self.band:
            return result.distinct_count, miss
        # While the count is far from the wish, the difficulty does not matter, and is slow to work out.
        least, greatest = self.band
        difficulty = _difficulty(puzzle, deadline) if miss < 2 else 1
        if difficulty is None:
            return result.distinct_count, inf
        return result.distinct_count, miss + log(max(1, least / difficulty, difficulty / greatest))

    def _blemishes(self, painting: Painting, is_strict: bool) -> int:
        count = 0
        if is_strict:
            pieces = (tuple(painting[at : at + self.sides]) for at in range(0, len(painting), self.sides))
            looks = [{turned(piece, turns) for turns in range(self.sides)} for piece in pieces]
            count += self.size - len({min(each) for each in looks if len(each) == self.sides})
        if self.band:
            # A puzzle is made hard most cheaply by putting one label everywhere, which is dull to play.
            twice_the_share = max(len(self.free_edges) // len(self.pairs), 1)
            halves = Counter(map(painting.__getitem__, self.free_edges))
            count += sum(max(shown - twice_the_share, 0) for shown in halves.values())
        return count

    def _has_enough_kinds(self) -> bool:
        """By an upper bound on the pieces that look different in every turn."""
        halves, has_border = 2 * len(self.pairs), self.rules.border is not None
        outer = Counter(len(sides) * has_border for sides in self.rules.geometry.rim)
        return all(
            count <= (halves ** (self.sides - rim) if rim else (halves**self.sides - halves) // self.sides)
            for rim, count in outer.items()
        )

    def _fresh(self) -> Painting:
        """Pictures are dealt evenly, as in the puzzles that shops sell."""
        painting = [_BORDER] * (self.sides * self.size)
        for number, edge in enumerate(self.random.sample(self.places, len(self.places))):
            self._paint(painting, edge, 2 * (number % len(self.pairs)) + self.random.randrange(2))
        return painting

    def _repainted(self, painting: Painting) -> Painting:
        painting = painting.copy()
        edge = self.random.choice(self.free_edges)
        half = self.random.randrange(2 * len(self.pairs))
        if self.distinct:
            self._paint(painting, edge, half)
        else:
            # Without its other half, so that the painted solution is lost and the puzzle is a near miss.
            painting[edge] = half
        return painting

    def _with_alike_pieces(self, painting: Painting) -> Painting:
        """Two rim pieces that differ only outwards can swap. On a large board, chance makes none.

        Within a border, neighbours can swap if they differ only where they touch.
        """
        painting = painting.copy()
        source, target = (
            self.random.choices(self.free_rim, k=2) if self.free_rim else self.random.choice(self.inner_joins)
        )
        for step in range(1, sides := self.sides):
            half = painting[source - source % sides + (source + step) % sides]
            self._paint(painting, target - target % sides + (target + step) % sides, half)
        return painting

    def _paint(self, painting: Painting, edge: int, half: int) -> None:
        painting[edge] = half
        if edge in self.facing:
            painting[self.facing[edge]] = half ^ 1

    def _cut(self, painting: Painting, cuts: list[tuple[int, int]]) -> Puzzle:
        pieces = []
        for number, (cell, turns) in enumerate(cuts, 1):
            halves = painting[self.sides * cell : self.sides * (cell + 1)]
            pieces.append(Piece(str(number), turned(tuple(map(self.labels.__getitem__, halves)), turns)))
        return unpack(self.rules, listing_of(pieces))


def _difficulty(puzzle: Puzzle, deadline: Deadline) -> float | None:
    # Imported on first use, so that a program that only solves starts sooner.
    from edgematch._analysis.difficulty import Count, counted_on

    count = Count(0, 0, [])
    while (
        count := counted_on(*pack(puzzle), count, deadline.share(1, 0.1).at)
    ).path and not deadline.has_passed():
        pass
    return count.difficulty
