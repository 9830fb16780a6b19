"""The orders in which a search can fill a board's cells.

Which of them makes the smallest tree depends on the pieces, and `race.py` finds out.
"""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import accumulate

from edgematch._model.board import centre_of
from edgematch._model.geometry import Geometry
from edgematch._model.rules import Rules
from edgematch._solver import rectangle_routes

Route = bytes
"""Every cell once."""

TieBreak = Callable[[int, int], float]
"""Takes a cell, and how many were filled when its first neighbour was. The least goes first."""

_MOST_STARTS = 8
_TIE_BREAKS: tuple[TieBreak, ...] = (
    lambda cell, since: since,
    lambda cell, since: -since,
    lambda cell, since: cell,
    lambda cell, since: -cell,
)


@lru_cache(256)
def usual_route(geometry: Geometry, bordered: bool) -> Route:
    """From a corner if there is a border, which stands in for filled neighbours.

    Without one it starts at the centre, where the board's symmetry can be broken at once.
    """
    if geometry.is_rectangle:
        return rectangle_routes.usual(len(geometry.rows), geometry.cols, bordered)
    cells = range(geometry.size)
    first = max(cells, key=lambda cell: len(geometry.rim[cell])) if bordered else centre_of(geometry)
    # A triangle seldom has two filled neighbours, so it does best to go on along the border.
    return bytes(grown(geometry, cells, first, bordered, _TIE_BREAKS[bordered and geometry.sides == 3]))


def other_routes(rules: Rules) -> list[Route]:
    geometry, bordered = rules.geometry, rules.is_bordered
    if geometry.is_rectangle:
        routes = rectangle_routes.others(
            len(geometry.rows), geometry.cols, bordered, len(rules.symmetries) > 1
        )
    else:
        # Cells that a symmetry takes into each other start the same routes.
        cells = range(geometry.size)
        starts = sorted({min(move.source[cell] for move in rules.symmetries) for cell in cells})
        routes = (
            bytes(grown(geometry, cells, first, bordered, tie_break))
            for first in starts[:: -(-len(starts) // _MOST_STARTS)]
            for tie_break in _TIE_BREAKS
        )
    return [route for route in dict.fromkeys(routes) if route != usual_route(geometry, bordered)]


def grown(
    geometry: Geometry, cells: Collection[int], first: int, bordered: bool, tie_break: TieBreak
) -> Iterator[int]:
    """These cells, with all others filled: always one with the most filled neighbours.

    Ties go to a cell at a corner with few empty cells, since the last cell there has two filled neighbours.
    """
    empty = set(cells)
    rings: list[list[set[int]]] = [[] for _ in range(geometry.size)]
    for fan in geometry.corners:
        if bordered or geometry.across[fan[-1].cell][fan[-1].side]:
            ring = empty.intersection(edge.cell for edge in fan)
            for cell in ring if len(fan) > 1 else ():
                rings[cell].append(ring)

    def rank(cell: int) -> tuple[float, ...]:
        closed = sum(bordered if other is None else other not in empty for other in geometry.beside[cell])
        return -closed, min(map(len, rings[cell]), default=geometry.size), tie_break(cell, since[cell])

    since, ranks = {first: 0}, dict[int, tuple[float, ...]]({first: ()})
    while ranks:
        cell = min(ranks, key=ranks.__getitem__)
        yield cell
        del ranks[cell]
        empty.remove(cell)
        changed = [other for other in geometry.beside[cell] if other in empty]
        for other in changed:
            since.setdefault(other, len(cells) - len(empty))
        for ring in rings[cell]:
            ring.discard(cell)
            changed += sorted(ring)
        ranks.update((other, rank(other)) for other in changed if other in since)


def most_open_seams(route: Route, geometry: Geometry) -> int:
    """The most seams that ever lie between a filled cell and an empty one."""
    depths = sorted(range(len(route)), key=route.__getitem__)
    changes = [0] * len(route)
    for one, other in ((depths[seam.cell], depths[seam.other]) for seam in geometry.seams):
        changes[min(one, other)] += 1
        changes[max(one, other)] -= 1
    return max(accumulate(changes))
