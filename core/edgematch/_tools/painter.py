"""Looking for one puzzle with a chosen number of distinct solutions.

A board is painted so that its edges fit, and cut up. If the solver then counts another number of solutions,
edges are repainted a few at a time, and the changes that bring the count nearer are kept.

half      a label as a number: 2 * picture, plus 1 for the right half, so `half ^ 1` fits `half`
edge      sides * cell + side
painting  a half for each edge, or `_BORDER`
"""

from itertools import product
from math import log
from random import Random
from string import ascii_uppercase
from time import monotonic

from edgematch._model.geometry import Geometry
from edgematch._model.listing import Piece, listing_of, turned
from edgematch._model.puzzle import Puzzle, unpack
from edgematch._model.rules import Rules
from edgematch._solver.solve import solve

Painting = list[int]

# The contest's four pictures come first, so that a 3×3 can be written as judge input.
_PICTURES = list(
    dict.fromkeys([*"BCKP", *ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))])
)
_BORDER = -1
_STALE_STEPS = 400
# How far a step may lead away from the count, typically, and still be taken: it leads out of dead ends.
_TEMPERATURE = 0.1


class Painter:
    def __init__(
        self, geometry: Geometry, pictures: int, distinct: int, border: str | None, random: Random
    ) -> None:
        self.distinct, self.random = distinct, random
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

    def search(self, deadline: float) -> Puzzle | None:
        """One climb from a fresh painting. None if it gets stuck or the time runs out."""
        order = self.random.sample(range(self.size), self.size)
        cuts = [(cell, self.random.randrange(self.sides)) for cell in order]
        painting = candidate = self._fresh()
        distance = least = float("inf")
        stale, too_few = 0, False
        while stale < _STALE_STEPS and (remaining := deadline - monotonic()) > 0:
            stale += 1
            if len({candidate[edge] // 2 for edge in self.free_edges}) == len(self.pairs):
                puzzle = self._cut(candidate, cuts)
                # Counts far above the one wanted are all equally bad, which keeps each search short.
                result = solve(puzzle, time_limit=remaining, max_solutions=2 * self.distinct + 200)
                if result.complete and result.distinct_count == self.distinct:
                    return puzzle
                gap = abs(log((result.distinct_count + 1) / (self.distinct + 1)))
                if gap < least:
                    least, stale = gap, 0
                if gap <= distance + _TEMPERATURE * min(1, least) * self.random.expovariate(1):
                    painting, distance, too_few = candidate, gap, result.distinct_count < self.distinct
            alike = too_few and (self.free_rim or self.inner_joins) and self.random.random() < 0.5
            candidate = self._with_alike_pieces(painting) if alike else self._repainted(painting)
        return None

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
