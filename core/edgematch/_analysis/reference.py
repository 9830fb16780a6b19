"""The loops in plain Python: the explanation, the tests' reference, and the fallback without a compiler.

Every number that `refined` and `form_of` work out goes into fingerprints, so none of them may ever change.
"""

import struct
from collections import Counter
from collections.abc import Iterator

from edgematch._analysis.shape import BORDER, RIGID, WILD, Ranks, Shape
from edgematch._analysis.ties import has_ties, untied
from edgematch._model.rules import Rules
from edgematch._solver.plan import set_of, tiles_in

_WORD = 2**64 - 1


def refined(shape: Shape, ranks: Ranks, /) -> Ranks:
    """Colour refinement: splits ties by the ranks of a label's partner and of the labels on its pieces.

    Those ranks are summed up in a hash. Two hashes that collide only leave a tie for the search to break.
    """
    while has_ties(ranks):
        hashes = [_mixed(ranks[other]) for other in shape.partner]
        for piece, mark in enumerate(shape.marks):
            for side, word in enumerate(_words(shape, ranks, piece)):
                place = 4 * mark + (side if mark & RIGID else 0)
                hashes[shape.edges[4 * piece + side]] += _mixed(word ^ _mixed(place + 1))
        before, ranks = ranks, untied(ranks, [each & _WORD for each in hashes])
        if ranks == before:
            break
    return ranks


def form_of(shape: Shape, ranks: Ranks, /) -> bytes:
    """Each piece as its mark and four ranks, then each rank with its partner's, all in 16 bits."""
    pieces = []
    for piece, mark in enumerate(shape.marks):
        words = _words(shape, ranks, piece)
        pieces.append(struct.pack(">HQ", mark, words[0] if mark & RIGID else min(words)))
    pairs = [struct.pack(">HH", ranks[label], ranks[other]) for label, other in enumerate(shape.partner)]
    return b"".join(sorted(pieces) + sorted(pairs))


def _words(shape: Shape, ranks: Ranks, piece: int) -> list[int]:
    """For each side, the four ranks clockwise from there, in 64 bits."""
    top, right, bottom, left = (ranks[label] for label in shape.edges[4 * piece : 4 * piece + 4])
    word = top << 48 | right << 32 | bottom << 16 | left
    return [(word << shift | word >> 64 - shift) & _WORD for shift in (0, 16, 32, 48)]


def _mixed(word: int) -> int:
    for _ in range(2):
        word = (word ^ word >> 32) * 0x9E3779B97F4A7C15 & _WORD
    return word ^ word >> 32


def count_layouts(rules: Rules, shape: Shape, path: list[int], nodes: int, /) -> tuple[int, int, list[int]]:
    """Visits `nodes` layouts that look different, going on after the one whose tiles are `path`.

    Gives how many layouts they stand for, how many of those are full, and the last one's path, which is
    empty if it came to the end.
    """
    layouts = full = 0
    table = _Table(rules, shape)
    for visited, weight in enumerate(table.weights_below(1, set_of(table.edges), path), 1):
        layouts += weight
        full += weight if len(table.path) == len(shape.marks) else 0
        if visited == nodes:
            return layouts, full, table.path
    return layouts, full, []


class _Table:
    """Where the pieces are laid. The first piece of each kind stands for all, in its turns that differ."""

    def __init__(self, rules: Rules, shape: Shape) -> None:
        self.across = [*rules.geometry.across, ()]
        self.path: list[int] = []
        self.stock: Counter[int] = Counter()
        self.edges: dict[int, list[int]] = {}
        self.turns_alike: dict[int, int] = {}
        kinds: dict[tuple[int, ...], int] = {}
        for piece, mark in enumerate(shape.marks):
            own = shape.edges[4 * piece : 4 * piece + 4]
            looks = [own[-turns:] + own[:-turns] for turns in range(1 if mark & RIGID else 4)]
            kind = kinds.setdefault((mark, *min(looks)), piece)
            self.stock[kind] += 1
            if kind == piece:
                self.turns_alike[kind] = looks.count(own)
                self.edges.update(enumerate(looks[: len(looks) // looks.count(own)], 4 * piece))
        self.allowed = self._allowed(rules, shape)
        self.fitting = [self._fitting(shape, side) for side in range(4)]

    def weights_below(self, weight: int, unused: int, counted: list[int]) -> Iterator[int]:
        """Lays each longer layout in turn, and gives how many look like it. `counted` is where to go on."""
        cell = len(self.path)
        tiles = unused & self.allowed[cell] & -1 << (counted[0] if counted else 0)
        for side, edge in enumerate(self.across[cell]):
            if edge and edge.cell < cell:
                tiles &= self.fitting[side][self.edges[self.path[edge.cell]][edge.side]]
        for tile in tiles_in(tiles):
            kind = tile // 4
            ways = weight * self.stock[kind] * self.turns_alike[kind]
            self.path.append(tile)
            self.stock[kind] -= 1
            if not counted:
                yield ways
            left = unused if self.stock[kind] else unused & ~(15 << 4 * kind)
            yield from self.weights_below(ways, left, counted[1:])
            self.stock[kind] += 1
            self.path.pop()
            counted = []

    def _allowed(self, rules: Rules, shape: Shape) -> list[int]:
        """By cell, and nothing for one past the last."""
        outer = [
            set_of(tile for tile, edges in self.edges.items() if shape.ranks[edges[side]] >= BORDER)
            for side in range(4)
        ]
        free = set_of(tile for tile in self.edges if shape.marks[tile // 4] <= RIGID)
        fixed = {mark // 2 - 1: 15 << 4 * piece for piece, mark in enumerate(shape.marks) if mark > RIGID}
        allowed = [fixed.get(cell, free) for cell in range(len(shape.marks))]
        for cell, rim in enumerate(rules.geometry.rim if rules.border is not None else ()):
            for side in rim:
                allowed[cell] &= outer[side]
        return [*allowed, 0]

    def _fitting(self, shape: Shape, side: int) -> list[int]:
        """By label: the tiles that fit it with this side."""
        fitting = [0] * len(shape.partner)
        for tile, edges in self.edges.items():
            fitting[shape.partner[edges[side]]] |= 1 << tile
        if WILD not in shape.ranks:
            return fitting
        wild = shape.ranks.index(WILD)
        return [-1 if label == wild else tiles | fitting[wild] for label, tiles in enumerate(fitting)]
