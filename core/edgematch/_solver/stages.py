"""What a search of a large board does between its opening and its tree. `search.py` names the stages."""

import sys
from collections.abc import Callable, Iterable

from edgematch._model.board import Board
from edgematch._model.result import unpacked_boards
from edgematch._solver.part import Part, Path, Stage, after, whole
from edgematch._solver.plan import Plan, tiles_in
from edgematch._solver.race import race
from edgematch._solver.rectangle_routes import mirrored
from edgematch._solver.reference import looks_by_move
from edgematch._solver.routes import Route
from edgematch._solver.survey import Survey
from edgematch._solver.tree import Tree

# A board whose opening finds this many needs no help in finding more, and keeps its route.
_MANY_BOARDS = 16
_NODES_WORTH_A_RACE = 1 << 20

RESTART_NODES = 1 << 18
_RESTART_POPULATION = 128
_MOST_RESTARTS = 1 << 15
# So restarts add about a twentieth to a search that they do not help.
_NODES_FOR_EACH_RESTART = 32 * RESTART_NODES

Stepped = tuple[bytes, int, int, Iterable[Part]]
"""Boards, the solutions that they stand for, nodes, and what is left of the part."""


def choose_route(plan: Plan, tree: Tree, part: Part, stopped: Callable[[], bool]) -> list[Part]:
    going_on = Part(Stage.TREE, part.route, part.start)
    if part.found >= _MANY_BOARDS or (nodes := Survey(tree, going_on).nodes) < _NODES_WORTH_A_RACE:
        return [going_on]
    route = race(tree, plan, part.route, nodes, stopped)
    if route is None:
        return [part]
    first, *others = _by_least_corner(plan, route) or [
        going_on if route == part.route else Part(Stage.TREE, route)
    ]
    if part.found:
        # A part does not store the opening's boards, so they are searched for again.
        boards = tree.walk(whole(plan.rules)._replace(stop=part.start), sys.maxsize, sys.maxsize)[0]
        return [stretch for each in (first, *others) for stretch in _without(plan, each, boards)]
    restarts = min(Survey(tree, first).nodes // _NODES_FOR_EACH_RESTART, _MOST_RESTARTS)
    return [first._replace(stage=Stage.RESTARTS, left=restarts) if restarts else first, *others]


def restart(plan: Plan, tree: Tree, part: Part) -> Stepped:
    """Searches briefly from a node on the deepest level that a small random sample reaches."""
    survey = Survey(tree, part, _RESTART_POPULATION, seed=part.left)
    start = survey.path(len(survey.widths) - 1, 0.5) if survey.widths else part.start
    attempt = part._replace(start=max(start, part.start))
    board, solution_count, _, _ = tree.sweep(attempt, RESTART_NODES, 1)
    if board:
        # How far a sweep goes depends on the solver, so it counts only if a walk comes as far.
        board, solution_count, _, _ = tree.walk(attempt, RESTART_NODES, 1)
    if not board and part.left > 1:
        return b"", 0, RESTART_NODES, [part._replace(left=part.left - 1)]
    return (
        board,
        solution_count,
        RESTART_NODES,
        _without(plan, part._replace(stage=Stage.TREE, left=0), board),
    )


def path_of(plan: Plan, route: Route, board: Board) -> Path:
    """Where a route comes upon the solution that looks like this board."""
    unused, path = plan.unused, []
    for look in min(looks_by_move(plan, route, board)):
        path.append(next(tile for tile in tiles_in(unused) if plan.kinds.look[tile] == look))
        unused ^= plan.taking[path[-1] // plan.rules.span]
    return tuple(path)


def _by_least_corner(plan: Plan, route: Route) -> list[Part]:
    """An oblong with a border and four corner pieces has the least of them on one diagonal or the other.

    Starting with that piece, once from each of two corners, takes a third less than trying them all.
    """
    rules, cols = plan.rules, plan.rules.geometry.cols
    if not rules.is_classic or rules.border is None or len(rules.symmetries) != 2 or cols in (1, rules.size):
        return []
    corners = sorted({tile // 4 for tile in tiles_in(plan.allowed[route[0]])})
    if len(corners) != 4 or any(plan.kinds.kind[piece] == corners[0] for piece in corners[1:]):
        return []
    return [Part(Stage.TREE, each, stop=(4 * corners[0] + 4,)) for each in (route, mirrored(route, cols))]


def _without(plan: Plan, part: Part, boards: bytes) -> list[Part]:
    """The stretches of a part between the boards that are listed already."""
    paths = sorted(path_of(plan, part.route, board) for board in unpacked_boards(boards, len(part.route)))
    paths = [path for path in paths if part.start <= path < part.stop]
    bounds = zip([part.start, *map(after, paths)], [*paths, part.stop], strict=True)
    return [part._replace(start=start, stop=stop) for start, stop in bounds]
