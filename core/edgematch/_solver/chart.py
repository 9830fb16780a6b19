"""A board's geometry as the bytes that the kernel reads."""

from array import array
from functools import lru_cache
from typing import NamedTuple

from edgematch._model.geometry import Geometry
from edgematch._model.rules import Rules
from edgematch._solver.routes import Route, usual_route


class Chart(NamedTuple):
    sides: int
    span: int
    route: Route
    across: bytes
    """By cell and side, in 16 bits: `sides * cell + side` of the edge that it touches, or -1."""
    moves: bytes
    """For each symmetry: the source of every cell, then the turns of every cell."""


def chart_of(rules: Rules) -> Chart:
    geometry, sides = rules.geometry, rules.geometry.sides
    edges = (edge for own in geometry.across for edge in own)
    across = array("h", [sides * edge.cell + edge.side if edge else -1 for edge in edges]).tobytes()
    moves = b"".join(bytes(move.source + move.turns) for move in rules.symmetries)
    return Chart(sides, rules.span, usual_route(geometry, rules.is_bordered), across, moves)


@lru_cache(256)
def plain_chart(geometry: Geometry, rotate: bool, bordered: bool) -> Chart | None:
    """For a puzzle with no other rules. None if only a plan knows what the board allows."""
    rules = Rules(geometry, rotate=rotate, border="" if bordered else None)
    return None if geometry.self_seams else chart_of(rules)
