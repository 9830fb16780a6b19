"""Searching a part for a time: the one call behind the library, its threads and the service's workers.

The search of a large board has four stages. They are measured in nodes and never in seconds, so that the
order of solutions depends on the puzzle alone.

opening   The usual route, for long enough to finish any ordinary puzzle.
race      Other routes are tried by estimate, and the best is taken.
restarts  While nothing has been found, short searches from random places. A bad first choice can hide all
          of a board's many solutions for hours.
tree      The whole tree of the chosen route, without what the earlier stages found.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable
from time import monotonic

from edgematch._model.board import Board
from edgematch._solver.part import Part, Path, Run, Stage, Walked, after, whole
from edgematch._solver.plan import Plan, tiles_in
from edgematch._solver.race import race
from edgematch._solver.reference import looks_by_turn
from edgematch._solver.routes import Route, mirrored
from edgematch._solver.survey import POPULATION, Survey
from edgematch._solver.tree import Tree

STEP_SECONDS = 0.01
"""How long the tree is searched between looks at the clock."""

# A board whose opening finds this many needs no help in finding more, and keeps its route.
_MANY_BOARDS = 16
_NODES_WORTH_A_RACE = 1 << 20

# The usual sample is now and then wrong by more than a factor of two, so a large part gets a larger one.
# It is shared out among the levels, so that a large board does not take longer to measure.
_NODES_WORTH_A_CLOSER_LOOK = 1 << 24
_CLOSER_SAMPLE = 1 << 16

_RESTART_NODES = 1 << 18
_RESTART_POPULATION = 128
_MOST_RESTARTS = 1 << 15
# So restarts add about a twentieth to a search that they do not help.
_NODES_FOR_EACH_RESTART = 32 * _RESTART_NODES

_Step = tuple[bytes, int, int, Iterable[Part]]


class Search:
    """For one thread at a time."""

    def __init__(self, plan: Plan, races: bool = True) -> None:
        """Without `races`, solutions come in the order of the usual route."""
        self.plan, self._races = plan, races
        self.tree = Tree(plan)
        self.step_nodes = 1 << 13
        """What this machine searches in a step, once it has been measured."""

    def run(self, part: Part, seconds: float, wanted: int, stopped: Callable[[], bool]) -> Run:
        """Goes on until the part is done, has given `wanted` boards, has had `seconds`, or is stopped.

        A part of restarts goes no further than they do, because what follows them can be divided.
        """
        parts, boards, solution_count, nodes, spent = deque([part]), bytearray(), 0, 0, 0.0
        while True:
            began = monotonic()
            missing = wanted - len(boards) // (2 * len(part.route))
            found, solutions, work, rest = self._step(parts.popleft(), missing, stopped)
            parts.extendleft(reversed(list(rest)))
            boards += found
            solution_count += solutions
            nodes += work
            spent += monotonic() - began
            is_done = not parts or (part.stage is Stage.RESTARTS and parts[0].stage is Stage.TREE)
            if is_done or len(boards) == wanted * 2 * len(part.route) or spent >= seconds or stopped():
                return Run(bytes(boards), solution_count, nodes, spent, tuple(parts))

    def size(self, part: Part) -> int:
        """About how many nodes a part has."""
        restarts = part.left * _RESTART_NODES if part.stage is Stage.RESTARTS else 0
        tree, population = part._replace(stage=Stage.TREE), _CLOSER_SAMPLE // len(part.route)
        nodes = Survey(self.tree, tree).nodes
        if nodes > _NODES_WORTH_A_CLOSER_LOOK and population > POPULATION:
            nodes = Survey(self.tree, tree, population).nodes
        return nodes + restarts

    def divide(self, part: Part, least_nodes: int) -> tuple[Part, ...]:
        """The part in two halves, unless it cannot be shared or they would be smaller than that."""
        if part.stage is not Stage.TREE:
            return (part,)
        survey = Survey(self.tree, part)
        return survey.cut(survey.nodes // 2) if survey.nodes >= 2 * least_nodes else (part,)

    def beyond(self, board: Board) -> Part:
        """What is left of a search along the usual route once it has found this board."""
        route = whole(self.plan.rules).route
        return Part(Stage.TREE, route, after(self._path(route, board)))

    def _step(self, part: Part, wanted: int, stopped: Callable[[], bool]) -> _Step:
        if part.stage is Stage.RACE:
            return b"", 0, 0, self._choose_route(part, stopped)
        if part.stage is Stage.RESTARTS:
            return self._restart(part)
        began = monotonic()
        if part.stage is Stage.OPENING:
            walked = self.tree.walk(part, min(part.left, self.step_nodes), wanted)
        else:
            walked = self.tree.sweep(part, self.step_nodes, wanted)
        if walked[2] >= self.step_nodes:
            self.step_nodes = (
                int(self.step_nodes * STEP_SECONDS / max(monotonic() - began, STEP_SECONDS / 8)) + 1
            )
        return *walked[:3], rest_of(part, walked)

    def _choose_route(self, part: Part, stopped: Callable[[], bool]) -> list[Part]:
        going_on = Part(Stage.TREE, part.route, part.start)
        if (
            not self._races
            or part.found >= _MANY_BOARDS
            or (nodes := Survey(self.tree, going_on).nodes) < _NODES_WORTH_A_RACE
        ):
            return [going_on]
        route = race(self.tree, self.plan.rules, part.route, nodes, stopped)
        if route is None:
            return [part]
        first, *others = self._by_least_corner(route) or [
            going_on if route == part.route else Part(Stage.TREE, route)
        ]
        if part.found:
            # They are found again, to keep parts small.
            boards = self.tree.walk(
                whole(self.plan.rules)._replace(stop=part.start), sys.maxsize, part.found
            )[0]
            return [stretch for each in (first, *others) for stretch in self._without(each, boards)]
        restarts = min(Survey(self.tree, first).nodes // _NODES_FOR_EACH_RESTART, _MOST_RESTARTS)
        return [first._replace(stage=Stage.RESTARTS, left=restarts) if restarts else first, *others]

    def _by_least_corner(self, route: Route) -> list[Part]:
        """An oblong frame with four corner pieces has the least of them on one diagonal or the other.

        Starting with that piece, once from each of two corners, takes a third less than trying them all.
        """
        plan, rules = self.plan, self.plan.rules
        if rules.border is None or len(rules.symmetries) != 2 or min(rules.rows, rules.cols) < 2:
            return []
        corners = sorted({tile // 4 for tile in tiles_in(plan.allowed[route[0]])})
        if len(corners) != 4 or any(plan.look[4 * piece] // 4 == corners[0] for piece in corners[1:]):
            return []
        return [
            Part(Stage.TREE, each, stop=(4 * corners[0] + 4,))
            for each in (route, mirrored(route, rules.cols))
        ]

    def _restart(self, part: Part) -> _Step:
        """Goes down the tree at random as far as a few dives reach, and searches on from there."""
        survey = Survey(self.tree, part, _RESTART_POPULATION, seed=part.left)
        start = survey.path(len(survey.widths) - 1, 0.5) if survey.widths else part.start
        attempt = part._replace(start=max(start, part.start))
        board, solution_count, _, _ = self.tree.sweep(attempt, _RESTART_NODES, 1)
        if board:
            # How far a sweep goes depends on the solver, so it counts only if a walk comes as far.
            board, solution_count, _, _ = self.tree.walk(attempt, _RESTART_NODES, 1)
        if not board and part.left > 1:
            return b"", 0, _RESTART_NODES, [part._replace(left=part.left - 1)]
        rest = self._without(part._replace(stage=Stage.TREE, left=0), board)
        return board, solution_count, _RESTART_NODES, rest

    def _without(self, part: Part, boards: bytes) -> list[Part]:
        """The stretches of a part between the boards that are listed already."""
        tiles, size = memoryview(boards).cast("H"), len(part.route)
        paths = sorted(self._path(part.route, tiles[at : at + size]) for at in range(0, len(tiles), size))
        paths = [path for path in paths if part.start <= path < part.stop]
        bounds = zip([part.start, *map(after, paths)], [*paths, part.stop], strict=True)
        return [part._replace(start=start, stop=stop) for start, stop in bounds]

    def _path(self, route: Route, board: Board) -> Path:
        """Where a route comes upon the solution that looks like this board."""
        unused, path = self.plan.unused, []
        for look in min(looks_by_turn(self.plan, route, board)):
            path.append(next(tile for tile in tiles_in(unused) if self.plan.look[tile] == look))
            unused ^= self.plan.taking[path[-1] // 4]
        return tuple(path)


def rest_of(part: Part, walked: Walked) -> tuple[Part, ...]:
    """What is left of an opening or of a tree after some of it has been walked."""
    boards, _, nodes, start = walked
    if start is None:
        return ()
    if part.stage is Stage.TREE:
        return (part._replace(start=start),)
    found = part.found + len(boards) // (2 * len(part.route))
    # An opening ends where a walk would pause, however often a count of boards has stopped it before.
    if nodes >= part.left and start[-1] == 0:
        return (Part(Stage.RACE, part.route, start, found=found),)
    return (part._replace(start=start, left=max(part.left - nodes, 1), found=found),)
