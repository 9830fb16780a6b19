"""Choosing the route that makes the smallest tree."""

from collections.abc import Callable

from edgematch._solver.part import Part, Stage
from edgematch._solver.plan import Plan
from edgematch._solver.routes import Route, most_open_seams, other_routes
from edgematch._solver.survey import Survey
from edgematch._solver.tree import Tree

_FIRST_POPULATION = 32
_LAST_POPULATION = 2048
_FEWEST_ROUTES = 8

# A sampled node costs as much as twenty searched ones, so this is a few hundredths of the search.
_NODES_FOR_EACH_SAMPLED = 500
_MOST_SAMPLED = 1 << 20

# Estimates are rough, and the least of many is likely to be too low.
_WORTH_CHANGING_PERCENT = 85

# A sweep keeps a node in this many bytes. A route that needs more is walked, which is this much slower.
_STATE_BYTES = 32
_WALKING_COST = 4


def race(tree: Tree, plan: Plan, usual: Route, nodes: int, stopped: Callable[[], bool]) -> Route | None:
    """Surveys the routes in heats, each of fewer routes and larger samples. `nodes` is for the usual one.

    What it spends is counted in nodes, so the winner depends on the puzzle alone. None if it was stopped.
    """
    if nodes * _cost(plan, usual) < _NODES_FOR_EACH_SAMPLED * _FIRST_POPULATION * len(usual) * _FEWEST_ROUTES:
        return usual
    routes = other_routes(plan.rules)
    population, sampled, winner = _FIRST_POPULATION, 0, usual
    while routes and population <= _LAST_POPULATION:
        sizes = {}
        for route in (usual, *routes):
            if stopped():
                return None
            survey = Survey(tree, Part(Stage.TREE, route), population, seed=population)
            sizes[route] = survey.nodes * _cost(plan, route)
            sampled += population * len(survey.widths)
        routes = sorted(routes, key=sizes.__getitem__)[: max(2, len(routes) // 6)]
        winner = routes[0] if 100 * sizes[routes[0]] < _WORTH_CHANGING_PERCENT * sizes[usual] else usual
        # The first heat is too rough to trust a narrow win.
        is_close = population == _FIRST_POPULATION and sizes[winner] < sizes[usual] < 4 * sizes[winner]
        population *= 6
        next_heat = population * len(usual) * len(routes)
        if not is_close and sampled + next_heat > min(
            sizes[winner] // _NODES_FOR_EACH_SAMPLED, _MOST_SAMPLED
        ):
            break
    return winner


def _cost(plan: Plan, route: Route) -> int:
    state_bytes = len(plan.taking) // 8 + 1 + most_open_seams(route, plan.rules.geometry)
    return 1 if state_bytes <= _STATE_BYTES else _WALKING_COST
