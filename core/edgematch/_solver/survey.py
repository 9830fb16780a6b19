"""How large a part is, and where to cut it, from a sample of each of its levels.

This is Knuth's estimate of a tree's size, from many random paths in place of one. It is all in whole
numbers, so it comes out the same on every machine, and the order of solutions may depend on it.
"""

from edgematch._solver.part import Part, Path
from edgematch._solver.tree import Tree

POPULATION = 256

# A cut is made between members of the sample, so a smaller share would be a poor estimate.
_LEAST_SHARE = 1 / 32


class Survey:
    def __init__(self, tree: Tree, part: Part, population: int = POPULATION, seed: int = 0) -> None:
        self.part = part
        self.widths: list[int] = []
        """The nodes at each level."""
        self._links: list[bytes] = []
        width = members = 1
        for children, links in tree.sample(part, population, seed):
            width, members = width * children // members, min(children, population)
            self.widths.append(width)
            self._links.append(links)
        self.nodes = sum(self.widths)

    def cut(self, nodes: int) -> tuple[Part, ...]:
        """Two parts, the first of about `nodes` but at least `_LEAST_SHARE`; or one, if no cut is found."""
        if nodes >= self.nodes:
            return (self.part,)
        widest = self.widths.index(max(self.widths))
        path = self.path(widest, max(nodes / self.nodes, _LEAST_SHARE))
        if path == self.path(widest, 0):
            return (self.part,)
        return self.part._replace(stop=path), self.part._replace(start=path)

    def path(self, level: int, share: float) -> Path:
        """Of the node that has this share of its level before it."""
        at = int(share * (len(self._links[level]) // 4 - 1) + 0.5)
        tiles = []
        for links in self._links[level::-1]:
            at, tile = divmod(memoryview(links).cast("I")[at], 1 << 16)
            tiles.append(tile)
        return tuple(reversed(tiles))
