"""Random puzzles on any board, and a judge of them that shares no code with the solver.

The judge takes only which sides touch from the product. It tries every placement, and finds the symmetries
by trying every image of one edge.
"""

import random
from functools import cache
from itertools import product

from hypothesis import strategies as st

import edgematch
from edgematch._model.puzzle import pack

NAMED = [
    *(("triangle:1", 3), ("triangle:2", 3), ("hexagon:1", 3), ("octahedron", 3)),
    *(("triangle:2", 6), ("hexagon:1", 6), ("triangle:3", 6), ("hexagon:2", 6), ("cube:1", 4)),
    *(
        (f"{kind}:{size}", 4)
        for kind in ("rectangle", "cylinder", "torus")
        for size in ("1x1", "1x3", "2x1", "2x2", "2x3")
    ),
]
SIZES = {
    ("triangle:2", 3): 4,
    ("hexagon:1", 3): 6,
    ("octahedron", 3): 8,
    ("triangle:2", 6): 3,
    ("triangle:3", 6): 6,
}
SIZES |= {("hexagon:2", 6): 7, ("cube:1", 4): 6, ("triangle:1", 3): 1, ("hexagon:1", 6): 1}
MOST_NODES = 4000


class TooManyError(Exception):
    pass


def puzzle_from(problem):
    return edgematch.Puzzle(**{key: value for key, value in problem.items() if key != "name"})


def random_cells(rng):
    """A tree of cells with some further seams, which may join two cells twice or a cell to itself."""
    sides, size = rng.randint(3, 6), rng.randint(1, 5)
    cells, free = [[None] * sides for _ in range(size)], [(0, side) for side in range(sides)]

    def join(*edges):
        for cell, side in edges:
            cells[cell][side] = "{}/{}".format(*edges[0])
            free.remove((cell, side))

    for cell in range(1, size):
        earlier = rng.choice(free)
        free += [(cell, side) for side in range(sides)]
        join(earlier, (cell, rng.randrange(sides)))
    for _ in range(rng.randint(0, len(free) // 2)):
        join(*rng.sample(free, 2))
    return {"cells": cells}, sides, size


def random_problem(rng):
    """Cut from a painted board, with so few labels that twins and symmetric pictures are common."""
    if rng.random() < 0.25:
        board, sides, size = random_cells(rng)
    else:
        board, sides = rng.choice(NAMED)
        size = SIZES.get((board, sides)) or int(board[-1]) * int(board[-3])
    geometry = pack(edgematch.Puzzle([["a"] * sides] * size, board=board))[0].geometry
    pairs = rng.choice([[], [], [["a", "b"]], [["a", "b"], ["c", "d"]]])
    labels = "abcdef"[: rng.choice([1, 2, 2, 3] if size < 5 else [3, 4, 6])]
    problem = {"board": board, "pairs": pairs}
    other = dict(pairs) | {two: one for one, two in pairs}
    painted = [rng.choices(labels, k=sides) for _ in range(size)]
    for cell, side, beyond, facing in geometry.seams:
        painted[beyond][facing] = other.get(painted[cell][side], painted[cell][side])
    if rng.random() < 0.25:
        problem["border"] = rng.choice("ax")
        for cell, side in geometry.rim_edges:
            painted[cell][side] = problem["border"]
    elif rng.random() < 0.3 and 0 < len(geometry.rim_loop) == len(geometry.rim_edges):
        problem["frame"] = [
            other.get(painted[cell][side], painted[cell][side]) for cell, side in geometry.rim_loop
        ]
    _add_pieces(problem, painted, labels, geometry, rng)
    return problem


def _add_pieces(problem, pieces, labels, geometry, rng):
    sides = geometry.sides
    problem["rotate"] = geometry.must_turn or rng.random() < 0.8

    def any_face():
        return list(rng.choice(pieces)) if rng.random() < 0.5 else rng.choices(labels, k=sides)

    if rng.random() < 0.3:
        problem["spare"] = True
        pieces += [any_face() for _ in range(rng.randint(1, 2))]
    if rng.random() < 0.15:
        rng.choice(pieces)[0] = rng.choice(labels)
    if rng.random() < 0.2:
        problem["wild"] = rng.choice(pieces)[rng.randrange(sides)] = "?"
        if "frame" in problem and rng.random() < 0.5:
            problem["frame"][0] = "?"
    order = rng.sample(range(len(pieces)), len(pieces))
    turns = [rng.randrange(sides if problem["rotate"] else 1) for _ in pieces]
    problem["pieces"] = [turn(pieces[at], -turns[at]) for at in order]
    if rng.random() < 0.2:
        cell = rng.randrange(geometry.size)
        place = dict(zip(("row", "col"), geometry.places[cell], strict=True))
        problem["fixed"] = [
            {"piece": str(order.index(cell) + 1), **place, "turns": rng.choice([None, turns[cell]])}
        ]
    if rng.random() < 0.15 and problem["rotate"]:
        problem["flip"] = True
    elif rng.random() < 0.25:
        faces = [rng.sample([front, any_face()], 2) for front in problem["pieces"]]
        problem["pieces"], problem["backs"] = map(list, zip(*faces, strict=True))


ANY_BOARD = st.integers().map(lambda seed: random_problem(random.Random(seed)))


def turn(edges, turns):
    return [edges[(side - turns) % len(edges)] for side in range(len(edges))]


class Judge:
    """A placement has (id, back, turns) for each cell, or None for an empty one."""

    def __init__(self, problem):
        self.problem, geometry = problem, pack(puzzle_from(problem))[0].geometry
        self.across, self.sides = geometry.across, geometry.sides
        backs = [front[::-1] for front in problem["pieces"]] if problem.get("flip") else problem.get("backs")
        self.faces = {(str(at), False): face for at, face in enumerate(problem["pieces"], 1)}
        self.faces |= {(str(at), True): face for at, face in enumerate(backs or (), 1)}
        self.fixed = {
            geometry.places.index((pin["row"], pin["col"])): pin for pin in problem.get("fixed", ())
        }
        self.frame = dict(zip(self._rim_in_order(), problem.get("frame", ()), strict=False))
        self.symmetries = list(self._symmetries())
        self.edges, self.fits = cache(self._edges), cache(self._fits)
        self._allowed = [list(self._allowed_in(cell)) for cell in range(len(self.across))]

    def _edges(self, laid):
        return turn(self.faces[laid[:2]], laid[2])

    def _fits(self, one, two):
        pairs, wild = self.problem.get("pairs", ()), self.problem.get("wild")
        is_paired = any(one in pair for pair in pairs)
        return wild in (one, two) or ([one, two] in pairs or [two, one] in pairs if is_paired else one == two)

    def choices(self, cell, used):
        return (laid for laid in self._allowed[cell] if laid[0] not in used)

    def _allowed_in(self, cell):
        """What the rim and the fixed pieces let lie there."""
        pin, problem = self.fixed.get(cell), self.problem
        taken = {each["piece"] for each in self.fixed.values() if each is not pin}
        for (piece, back), turns in product(
            self.faces, range(self.sides if problem.get("rotate", True) else 1)
        ):
            if piece in taken or (pin and piece != pin["piece"]):
                continue
            if pin and pin.get("turns") is not None and (back, turns) != (False, pin["turns"]):
                continue
            shown = self.edges((piece, back, turns))
            rim = [side for side, other in enumerate(self.across[cell]) if other is None]
            if problem.get("border") and not {shown[side] for side in rim} <= {
                problem["border"],
                problem.get("wild"),
            }:
                continue
            if not self.frame or all(self.fits(shown[side], self.frame[cell, side]) for side in rim):
                yield piece, back, turns

    def misfits(self, placement):
        """Of the seams of its last cell."""
        cell, shown = len(placement) - 1, self.edges(placement[-1])
        return sum(
            not self.fits(shown[side], self.edges(placement[other[0]])[other[1]])
            for side, other in enumerate(self.across[cell])
            if other and other < (cell, side) and placement[other[0]]
        )

    def placements(self, faults=0, goal="edges"):
        """Each with at most so many faults: seams that do not fit, or for the goal "pieces" empty cells."""
        found, nodes = [], iter(range(MOST_NODES))

        def extend(placement, left):
            if next(nodes, None) is None:
                raise TooManyError
            if len(placement) == len(self.across):
                found.append(placement)
                return
            for laid in self.choices(len(placement), [each[0] for each in placement if each]):
                misfits = self.misfits((*placement, laid))
                if misfits <= (left if goal == "edges" else 0):
                    extend((*placement, laid), left - misfits)
            if goal == "pieces" and left and len(placement) not in self.fixed:
                extend((*placement, None), left - 1)

        extend((), faults)
        return found

    def solution(self, placement):
        """The same for all that the symmetries take into each other."""
        return min(self._moves(placement))

    def picture(self, placement):
        return min(tuple(tuple(self.edges(laid)) for laid in each) for each in self._moves(placement))

    def _moves(self, placement):
        for images in self.symmetries:
            moved = {}
            for cell, (piece, back, turns) in enumerate(placement):
                target, side = images[cell, 0]
                moved[target] = piece, back, (turns + side) % self.sides
            yield tuple(moved[cell] for cell in range(len(placement)))

    def _next(self, edge):
        return edge[0], (edge[1] + 1) % self.sides

    def _beyond(self, edge):
        return self.across[edge[0]][edge[1]]

    def _rim_in_order(self):
        rim = [edge for edge in product(range(len(self.across)), range(self.sides)) if not self._beyond(edge)]
        edge = rim[0] if rim else None
        for _ in rim:
            yield edge
            edge = self._next(edge)
            while self._beyond(edge):
                edge = self._next(self._beyond(edge))

    def _symmetries(self):
        edges = list(product(range(len(self.across)), range(self.sides)))
        for start in edges[:1] if self.fixed else edges:
            images, todo = {}, [((0, 0), start)]
            while todo:
                edge, image = todo.pop()
                if edge not in images and bool(self._beyond(edge)) == bool(self._beyond(image)):
                    images[edge] = image
                    todo.append((self._next(edge), self._next(image)))
                    todo += [(self._beyond(edge), self._beyond(image))] if self._beyond(edge) else []
                elif images.get(edge) != image:
                    break
            else:
                keeps_frame = all(self.frame[images[edge]] == label for edge, label in self.frame.items())
                if keeps_frame and (
                    self.problem.get("rotate", True)
                    or all(edge[1] == image[1] for edge, image in images.items())
                ):
                    yield images


def placement_of(grid):
    return tuple(cell and (cell.piece, cell.back, cell.turns) for row in grid for cell in row)
