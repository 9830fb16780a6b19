"""The weight of all boards that fit, as sums of products that a kernel can run.

Each kind has a weight, a board weighs the product of its cells' weights, and a kind may be laid any number
of times. So all that the rest of a board needs of a part is the labels on the seams between them. Each
quarter of the board becomes a matrix, from the labels towards the quarter before it to those towards the
next, and the whole is the trace of the four matrices' product.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from edgematch._model.geometry import Edge
from edgematch._solver.counting.layers import Layer, Seams

Row = Sequence[tuple[int, int]]
"""The slots whose products it sums."""

ONE = 0
"""The slot that holds 1. Those of the kinds' weights follow it."""

# The kernel multiplies matrices in blocks, and may read this many rows and columns past their ends.
_OVERHANG = 3


class Region(NamedTuple):
    layers: Sequence[Layer]
    before: Sequence[Edge] = ()
    after: Sequence[Edge] = ()
    """Both are edges of the region that comes earlier, clockwise."""
    order: int = 1
    """How many seams a symmetry gives the same label."""


class Circuit:
    def __init__(self, seams: Seams, regions: Sequence[Region], slot_of: Mapping[int, int]) -> None:
        """Of four regions, one that is the same object as an earlier one is computed only once."""
        self._seams = seams
        self.steps, self.ends, self.terms, self.products = (array("I") for _ in range(4))
        """A step is its first slot and its number of rows. `ends` says where each row's terms end."""
        self.slots = 1 + len(slot_of)
        self._weights: dict[tuple[int, ...], int] = {}
        own = list({id(region): region for region in regions}.values())
        for kinds in {tuple(kinds) for each in own for layer in each.layers for kinds in layer.ways.values()}:
            self._weights[kinds] = self._add(
                self._reserve(1), [[(ONE, slot_of[kind]) for kind in kinds if kind in slot_of]]
            )
        self._buffers = [range(0), range(0)]
        matrices = {id(region): self._matrix(region) for region in own}

        halves: dict[tuple[int, int], int] = {}
        for left, right in (regions[:2], regions[2:]):
            if (key := (matrices[id(left)], matrices[id(right)])) not in halves:
                rows, inner, cols = map(seams.count, (left.before, left.after, right.after))
                halves[key] = self._reserve(rows * cols)
                self.products.extend((*key, halves[key], rows, inner, cols))
        top, bottom = min(halves.values()), max(halves.values())
        self.trace = top, bottom, seams.count(regions[0].before), seams.count(regions[2].before)

    def _reserve(self, count: int) -> int:
        self.slots += count
        return self.slots - count

    def _buffer(self, which: int, count: int) -> int:
        """Steps take turns in two, so that what they work on stays in the processor's cache."""
        if len(self._buffers[which]) < count:
            self._buffers[which] = range(self._reserve(count), self.slots)
        return self._buffers[which].start

    def _add(self, first: int, rows: Iterable[Row]) -> int:
        before = len(self.ends)
        for row in rows:
            self.terms.extend(slot for term in row for slot in term)
            self.ends.append(len(self.terms))
        self.steps.extend((first, len(self.ends) - before))
        return first

    def _matrix(self, region: Region) -> int:
        opened: list[Edge] = []
        slots: dict[tuple[int, ...], int] = {(): ONE}
        rows: dict[tuple[int, ...], list[tuple[int, int]]] = {(): [(ONE, ONE)]}
        for depth, layer in enumerate(region.layers):
            if depth:
                first = self._add(self._buffer(depth % 2, len(rows)), rows.values())
                slots = {labels: first + at for at, labels in enumerate(rows)}
            opened, rows = self._laid(layer, opened, slots)
        arms = [self._seams.named(edge) for edge in (*region.before, *region.after)]
        places = [opened.index(seam) for seam in arms]
        ordered = (
            rows.get(tuple(label for _, label in sorted(zip(places, labels, strict=True))), ())
            for labels in self._seams.every_labelling((*region.before, *region.after))
        )
        height, width = self._seams.count(region.before), self._seams.count(region.after)
        return self._add(self._reserve((height + _OVERHANG) * width + _OVERHANG), ordered)

    def _laid(
        self, layer: Layer, opened: list[Edge], slots: Mapping[tuple[int, ...], int]
    ) -> tuple[list[Edge], dict[tuple[int, ...], list[tuple[int, int]]]]:
        """The seams that are open after one more layer, and the terms for each of their labellings."""
        closed = [at for at, seam in enumerate(opened) if seam in layer.seams]
        kept = [at for at in range(len(opened)) if at not in closed]
        fresh = [at for at, seam in enumerate(layer.seams) if seam not in opened]
        fitting = defaultdict(list)
        for labels, kinds in layer.ways.items():
            met = tuple(labels[layer.seams.index(opened[at])] for at in closed)
            fitting[met].append((tuple(labels[at] for at in fresh), self._weights[tuple(kinds)]))
        rows = defaultdict(list)
        for labels, slot in slots.items():
            rest = tuple([labels[at] for at in kept])
            for new, weight in fitting[tuple([labels[at] for at in closed])]:
                rows[rest + new].append((slot, weight))
        return [*(opened[at] for at in kept), *(layer.seams[at] for at in fresh)], rows


def size_of(seams: Seams, regions: Sequence[Region]) -> tuple[int, int]:
    """About how many terms the circuit has, and how many products its matrices take."""
    terms = 0
    for region in {id(region): region for region in regions}.values():
        opened = set[Edge]()
        for layer in region.layers:
            terms += round(seams.count(opened.difference(layer.seams)) ** (1 / region.order)) * len(
                layer.ways
            )
            opened.symmetric_difference_update(layer.seams)
    halves = {(id(left), id(right)): (left, right) for left, right in (regions[:2], regions[2:])}.values()
    return terms, sum(
        prod(map(seams.count, (left.before, left.after, right.after))) for left, right in halves
    )
