"""Searching a part for a time: the one call behind the library, its threads and the service's workers.

The search of a large board has four stages. They are measured in nodes and never in seconds, so that the
order of solutions depends on the puzzle alone.

opening   The usual route, for long enough to finish any ordinary puzzle.
race      Other routes are tried by estimate, and the best is taken.
restarts  While nothing has been found, short searches from random places. A bad first choice can hide all
          of a board's many solutions for hours.
tree      The whole tree of the chosen route, without what the earlier stages found.
"""

from collections import deque
from collections.abc import Callable
from time import monotonic, thread_time

from edgematch._model.puzzle import Puzzle
from edgematch._solver.part import Part, Run, Stage, Walked, after
from edgematch._solver.pruning import plan_of
from edgematch._solver.stages import RESTART_NODES, Stepped, choose_route, path_of, restart
from edgematch._solver.survey import POPULATION, Survey
from edgematch._solver.tree import Tree

STEP_SECONDS = 0.01
"""How long the tree is searched between looks at the clock."""

# The usual sample is now and then wrong by more than a factor of two, so a large part gets a larger one.
# It is shared out among the levels, so that a large board does not take longer to measure.
_NODES_WORTH_A_CLOSER_LOOK = 1 << 24
_CLOSER_SAMPLE = 1 << 16

# Counting the solutions behind one board of tangled pieces can take as long as a step.
_TANGLED_BOARDS = 4


class Search:
    """For one thread at a time."""

    def __init__(self, puzzle: Puzzle, races: bool = True, keeps: bool = True) -> None:
        """Without `races`, solutions come in the order of the usual route. Without `keeps`, it counts."""
        self.keeps = keeps
        self.puzzle, self.plan, self._races = puzzle, plan_of(puzzle), races
        self.tree = Tree(self.plan)
        self._is_tangled = self.plan.rules.faces == 2 and bool(self.plan.kinds.stock.tangled)
        self.step_nodes = 1 << 13
        """What this machine searches in a step, once it has been measured."""

    def run(self, part: Part, seconds: float, wanted: int, stopped: Callable[[], bool]) -> Run:
        """Goes on until the part is done, has given `wanted` boards, has had `seconds`, or is stopped.

        The seconds are the processor's, so a busy host does not use them up.
        A part of restarts goes no further than they do, because what follows them can be divided.
        """
        parts, boards, solution_count, nodes, spent = deque([part]), bytearray(), 0, 0, 0.0
        count = 0
        while True:
            began = thread_time()
            found, solutions, work, rest = self._step(parts.popleft(), wanted - count, stopped)
            parts.extendleft(reversed(list(rest)))
            boards += found if self.keeps else b""
            count += len(found) // (2 * len(part.route))
            solution_count += solutions
            nodes += work
            spent += thread_time() - began
            is_done = not parts or (part.stage is Stage.RESTARTS and parts[0].stage is Stage.TREE)
            if is_done or count == wanted or spent >= seconds or stopped():
                return Run(bytes(boards), count, solution_count, nodes, spent, tuple(parts))

    def size(self, part: Part) -> int:
        """About how many nodes a part has."""
        restarts = part.left * RESTART_NODES if part.stage is Stage.RESTARTS else 0
        tree, population = part._replace(stage=Stage.TREE), _CLOSER_SAMPLE // len(part.route)
        nodes = Survey(self.tree, tree).nodes
        if nodes > _NODES_WORTH_A_CLOSER_LOOK and population > POPULATION:
            nodes = Survey(self.tree, tree, population).nodes
        return nodes + restarts

    def divide(self, part: Part, least_nodes: int) -> tuple[Part, ...]:
        """The part in two halves, unless it cannot be shared or they would be smaller than that.

        Restarts go on in the first half, so that the second need not wait for them.
        """
        if part.stage < Stage.RESTARTS:
            return (part,)
        survey = Survey(self.tree, part._replace(stage=Stage.TREE, left=0))
        if survey.nodes < 2 * least_nodes:
            return (part,)
        first, *others = survey.cut(survey.nodes // 2)
        return first._replace(stage=part.stage, left=part.left), *others

    def _step(self, part: Part, wanted: int, stopped: Callable[[], bool]) -> Stepped:
        if part.stage is Stage.BEYOND:
            return (
                b"",
                0,
                0,
                [Part(Stage.TREE, part.route, after(path_of(self.plan, part.route, part.start)))],
            )
        if part.stage is Stage.RACE:
            going_on = [Part(Stage.TREE, part.route, part.start)]
            return b"", 0, 0, choose_route(self.plan, self.tree, part, stopped) if self._races else going_on
        if part.stage is Stage.RESTARTS:
            return restart(self.plan, self.tree, part)
        began, wanted = monotonic(), min(wanted, _TANGLED_BOARDS) if self._is_tangled else wanted
        if part.stage is Stage.OPENING:
            walked = self.tree.walk(part, min(part.left, self.step_nodes), wanted)
        else:
            walked = self.tree.sweep(part, self.step_nodes, wanted)
        if walked[2] >= self.step_nodes:
            self.step_nodes = (
                int(self.step_nodes * STEP_SECONDS / max(monotonic() - began, STEP_SECONDS / 8)) + 1
            )
        return *walked[:3], rest_of(part, walked)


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
