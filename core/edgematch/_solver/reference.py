"""The tree in plain Python: the explanation, the tests' reference, and the fallback without a compiler."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edgematch._model.board import Board, moved
from edgematch._solver.part import Part, Path, Walked, after
from edgematch._solver.plan import Plan, set_of, tiles_in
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
        course = _Course(self.plan, part)
        boards, solution_count, visited = array("H"), 0, 0
        for node, has_candidates in course.below(course.root, course.candidates(course.root)):
            # The way back to where a search was paused has been counted before.
            visited += node.path != part.start[:-1][: len(node.path)]
            if has_candidates and visited >= nodes:
                return boards.tobytes(), solution_count, visited, (*node.path, 0)
            if len(node.path) < len(part.route):
                continue
            board = [tile for _, tile in sorted(zip(part.route, node.path, strict=True))]
            looks = looks_by_turn(self.plan, part.route, board)
            # Of the turns of a whole board, only the least is kept.
            if looks[0] == min(looks):
                boards.extend(board)
                solution_count += self.plan.rearrangements // looks.count(looks[0])
                if len(boards) == wanted * len(board):
                    return boards.tobytes(), solution_count, visited, after(node.path)
        return boards.tobytes(), solution_count, visited, None

    sweep = walk
    """As `walk`, but free to pause later than it. The kernel makes use of that."""

    def sample(self, part: Part, population: int, seed: int) -> list[tuple[int, bytes]]:
        """Goes down the tree with an even sample of each level.

        Gives for each level how many children the sample above it has, and those of them that were kept: as
        32-bit numbers, with the parent's place in its sample above the tile's 16 bits.
        """
        course = _Course(self.plan, part)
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


def looks_by_turn(plan: Plan, route: bytes, board: Board) -> list[list[int]]:
    boards = (moved(board, move) for move in plan.rules.symmetries)
    return [[plan.look[each[cell]] for cell in route] for each in boards]


class _Course:
    """The nodes of one part."""

    def __init__(self, plan: Plan, part: Part) -> None:
        self.plan, self.part, self.route = plan, part, part.route
        self.tallies = plan.tallies if part.tallied else None
        self.root = _Node((), plan.unused, self.tallies.counters if self.tallies else ())
        self.kind = [look // 4 for look in plan.look[::4]]
        # Where the first piece comes to lie when the whole board is turned.
        self.images = {move.source[self.route[0]] for move in plan.rules.symmetries[1:]}
        self.beyond: list[list[Beyond]] = []
        self.neighbours: list[list[tuple[int, int]]] = []
        self.limits = [self.tallies.limits if self.tallies else (0, 0)]
        for depth, cell in enumerate(self.route):
            edges = plan.rules.geometry.across[cell]
            filled = [edge for edge in edges if edge and edge.cell in self.route[:depth]]
            self.beyond.append(
                [Beyond.FILLED if edge in filled else Beyond.EMPTY if edge else Beyond.RIM for edge in edges]
            )
            self.neighbours.append([(self.route.index(other), side) for other, side in filled])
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
        return _Node((*node.path, tile), node.unused ^ self.plan.taking[tile // 4], counters)

    def candidates(self, node: _Node) -> int:
        """The tiles that the next cell can take."""
        plan, path, depth = self.plan, node.path, len(node.path)
        tiles = node.unused & plan.allowed[self.route[depth]]
        for at, side in self.neighbours[depth]:
            tiles &= plan.fitting[4 * plan.edges[path[at]][side] + side]
        if not tiles or (self.tallies and depth and self._is_hopeless(node)):
            return 0
        if self.images and (not depth or self.route[depth] in self.images):
            tiles = set_of(tile for tile in tiles_in(tiles) if self._may_be_least_turn(path, tile))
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

    def _may_be_least_turn(self, path: Path, tile: int) -> bool:
        """The first cell mostly decides which turn of a board is the least, so no other is searched."""
        kind = self.kind[tile // 4]
        if path:
            return kind >= self.kind[path[0] // 4]
        if self.route[0] in self.images:
            return tile % 4 < 4 // len(self.plan.rules.symmetries)
        # The first cell and its images take a piece each, of this kind or a later one.
        pieces = {each // 4 for each in tiles_in(self.plan.allowed[self.route[0]])}
        return sum(self.kind[piece] >= kind for piece in pieces) > len(self.images)
