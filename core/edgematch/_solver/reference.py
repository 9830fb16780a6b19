"""The tree in plain Python: the explanation, the tests' reference, and the fallback without a compiler."""

from array import array
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from edgematch._model.board import Board, moved
from edgematch._model.geometry import Move
from edgematch._solver.part import Counted, Part, Path, Stage, Walked, after
from edgematch._solver.plan import Plan, set_of, tiles_in
from edgematch._solver.pruning import solutions_among
from edgematch._solver.tallies import ROW, Beyond


class _Node(NamedTuple):
    path: Path
    unused: int
    counters: Sequence[int]


class Tree:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def walk(self, part: Part, nodes: int, wanted: int) -> Walked:
        """Searches depth first, until it has `wanted` boards or has visited about `nodes` nodes."""
        course = _Course(self.plan, part, self.plan.rules.symmetries)
        boards, shares, visited, rest = array("H"), 0, 0, None
        for node, has_candidates in course.below(course.root, course.candidates(course.root)):
            # The way back to where a search was paused has been counted before.
            visited += node.path != part.start[:-1][: len(node.path)]
            if has_candidates and visited >= nodes:
                rest = (*node.path, 0)
                break
            if len(node.path) < len(part.route):
                continue
            board = [tile for _, tile in sorted(zip(part.route, node.path, strict=True))]
            looks = looks_by_move(self.plan, part.route, board)
            # Of the boards that the symmetries take into each other, only the least is kept.
            if looks[0] == min(looks):
                boards.extend(board)
                shares += len(looks) // looks.count(looks[0])
                if len(boards) == wanted * len(board):
                    rest = after(node.path)
                    break
        return *solutions_among(self.plan, boards.tobytes(), shares), visited, rest

    sweep = walk
    """As `walk`, but free to pause later than it. The kernel makes use of that."""

    def sample(self, part: Part, population: int, seed: int) -> list[tuple[int, bytes]]:
        """Goes down the tree with an even sample of each level.

        Gives for each level how many children the sample above it has, and those of them that were kept: as
        32-bit numbers, with the parent's place in its sample above the tile's 16 bits.
        """
        course = _Course(self.plan, part, self.plan.rules.symmetries)
        members, levels = [course.root], []
        for _ in part.route:
            children = [
                at << 16 | tile
                for at, node in enumerate(members)
                for tile in tiles_in(course.candidates(node))
            ]
            if not children:
                break
            seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
            count, kept = len(children), min(len(children), population)
            links = [children[(at * count + (seed >> 33) % count) // kept] for at in range(kept)]
            members = [course.child(members[link >> 16], link & 0xFFFF) for link in links]
            levels.append((count, array("I", links).tobytes()))
        return levels

    def count_layouts(self, last: Path, nodes: int) -> Counted:
        """Visits `nodes` partial boards, cell by cell in order and with no regard to symmetry, after `last`.

        Each stands for all that twins and unseen turns make of it. The plan must be a bare one.
        """
        rules, choices = self.plan.rules, self.plan.choices
        course = _Course(self.plan, Part(Stage.TREE, bytes(range(rules.size)), last), [])
        below = course.below(course.root, course.candidates(course.root))
        layouts = full = 0
        for visited, path in enumerate((node.path for node, _ in below if node.path > last), 1):
            weight = prod(choices[tile // rules.span] for tile in path)
            layouts += weight
            full += weight if len(path) == rules.size else 0
            if visited == nodes:
                return layouts, full, path
        return layouts, full, ()


def looks_by_move(plan: Plan, route: bytes, board: Board) -> list[list[int]]:
    boards = (moved(plan.rules, board, move) for move in plan.rules.symmetries)
    return [[plan.kinds.look[each[cell]] for cell in route] for each in boards]


class _Course:
    """The nodes of one part."""

    def __init__(self, plan: Plan, part: Part, symmetries: Sequence[Move]) -> None:
        self.plan, self.part, self.route, self.span = plan, part, part.route, plan.rules.span
        self.tallies = plan.tallies if part.tallied else None
        self.root = _Node((), plan.unused, self.tallies.counters if self.tallies else ())
        # The cells whose pieces a symmetry brings to the first one, and how many leave it in place.
        sources = [move.source[self.route[0]] for move in symmetries]
        self.images, self.staying = set(sources) - {self.route[0]}, sources.count(self.route[0])
        self.beyond: list[list[Beyond]] = []
        self.neighbours: list[list[tuple[int, int, int]]] = []
        self.limits = [self.tallies.limits if self.tallies else (0, 0)]
        for depth, cell in enumerate(self.route):
            edges = [
                edge if edge and edge.cell != cell else None for edge in plan.rules.geometry.across[cell]
            ]
            filled = {
                side: edge for side, edge in enumerate(edges) if edge and edge.cell in self.route[:depth]
            }
            self.beyond.append(
                [
                    Beyond.FILLED if side in filled else Beyond.EMPTY if edge else Beyond.RIM
                    for side, edge in enumerate(edges)
                ]
            )
            self.neighbours.append(
                [(side, self.route.index(edge.cell), edge.side) for side, edge in filled.items()]
            )
            if self.tallies:
                (one, two), (first, second) = self.limits[-1], self.tallies.gains[cell]
                self.limits.append((one + first, two + second))

    def below(self, node: _Node, candidates: int) -> Iterator[tuple[_Node, bool]]:
        """The nodes below one, in order, each with whether it has children."""
        for tile in tiles_in(candidates):
            child = self.child(node, tile)
            further = self.candidates(child) if len(child.path) < len(self.route) else 0
            yield child, bool(further)
            if further:
                yield from self.below(child, further)

    def child(self, node: _Node, tile: int) -> _Node:
        counters = node.counters
        if self.tallies:
            counters = list(counters)
            for side, beyond in enumerate(self.beyond[len(node.path)]):
                for counter, amount in self.tallies.changes.get((tile, side, beyond), ()):
                    counters[counter] += amount
        return _Node((*node.path, tile), node.unused ^ self.plan.taking[tile // self.span], counters)

    def candidates(self, node: _Node) -> int:
        """The tiles that the next cell can take."""
        plan, path, depth = self.plan, node.path, len(node.path)
        tiles = node.unused & plan.allowed[self.route[depth]]
        for side, at, facing in self.neighbours[depth]:
            tiles &= plan.fitting[side][plan.edges[path[at]][facing]]
        if not tiles or (self.tallies and depth and self._is_hopeless(node)):
            return 0
        if not depth or self.route[depth] in self.images:
            tiles = set_of(tile for tile in tiles_in(tiles) if self._may_be_least(path, tile))
        start, stop = self.part.start, self.part.stop
        if depth < len(start) and path == start[:depth]:
            tiles &= -1 << start[depth]
        if depth < len(stop) and path == stop[:depth]:
            tiles &= (1 << stop[depth] + (depth + 1 < len(stop))) - 1
        return tiles

    def _is_hopeless(self, node: _Node) -> bool:
        rows = node.counters[:ROW], node.counters[ROW:]
        limits = self.limits[len(node.path)]
        return any(
            sum(counter for counter in row if counter > 0) > limit
            for row, limit in zip(rows, limits, strict=True)
        )

    def _may_be_least(self, path: Path, tile: int) -> bool:
        """The first cell mostly decides which move of a board is the least, so no other is searched."""
        kind = self.plan.kinds.kind
        if path:
            return kind[tile // self.span] >= kind[path[0] // self.span]
        if tile % self.span * self.staying >= self.plan.rules.geometry.sides:
            return False
        # The first cell and its images take a face each, of this kind or a later one.
        faces = {each // self.span for each in tiles_in(self.plan.allowed[self.route[0]])}
        return sum(kind[face] >= kind[tile // self.span] for face in faces) > len(self.images)
