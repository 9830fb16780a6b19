"""A search as a value: a part of it that is still to do, and what a run of one gives.

A route makes a tree. A *node* of it is a partial board that fits so far, and its *path* is its tiles in the
order of the route. Paths are ordered as tuples are, so two of them bound a stretch of the tree.
"""

import json
from enum import IntEnum
from typing import NamedTuple

from edgematch._model.limits import MAX_TILES
from edgematch._model.rules import Rules
from edgematch._solver.routes import Route, usual_route

Path = tuple[int, ...]

END: Path = (MAX_TILES,)
"""Comes after every path."""

MOST_PIECES_WITHOUT_STAGES = 16
"""So small a board gains nothing from another route or from restarts."""

# Of stored parts. It must change whenever a path, a route or a stage comes to mean something else.
_VERSION = 1


class Stage(IntEnum):
    """A search goes through these in order. Most end in the first."""

    BEYOND = -1
    """Goes on with the tree of the usual route, after the board that is its `start`."""
    OPENING = 0
    RACE = 1
    RESTARTS = 2
    TREE = 3
    SIGNS = 4
    """No search, but the blocks from `start` up to `stop` of a count by inclusion and exclusion."""


class Part(NamedTuple):
    """The solutions whose paths along `route` are from `start` and before `stop`."""

    stage: Stage
    route: Route
    start: Path = ()
    stop: Path = END
    left: int = 0
    """The nodes that are left of the opening, or the restarts that are left."""
    found: int = 0
    """The boards that the opening has found."""

    @property
    def tallied(self) -> bool:
        """An opening is too short to repay the making of tallies."""
        return self.stage is not Stage.OPENING

    def as_text(self) -> str:
        return json.dumps([_VERSION, self.stage, self.route.hex(), *self[2:]], separators=(",", ":"))

    @staticmethod
    def from_text(text: str) -> "Part":
        version, stage, route, start, stop, left, found = json.loads(text)
        if version != _VERSION:
            raise ValueError(f"the part was stored by version {version} of the search")
        return Part(Stage(stage), bytes.fromhex(route), tuple(start), tuple(stop), left, found)

    @staticmethod
    def after(rules: Rules, board: bytes) -> "Part":
        """What is left of a search along the usual route whose last board is this, or all of it for none."""
        start = tuple(memoryview(board).cast("H"))
        return Part(Stage.BEYOND, whole(rules).route, start) if board else whole(rules)


class Run(NamedTuple):
    boards: bytes
    """One for each distinct solution, as 16-bit tiles, unless it only counts."""
    distinct_count: int
    solution_count: int
    nodes: int
    """The work that was done."""
    seconds: float
    rest: tuple[Part, ...]
    """What is left of the part, in order."""


Walked = tuple[bytes, int, int, Path | None]
"""Boards, the solutions that they stand for, nodes, and where to go on unless the part is done."""

Counted = tuple[int, int, Path]
"""Partial boards, the full ones among them, and the last that was counted unless all were."""


def whole(rules: Rules) -> Part:
    route = usual_route(rules.geometry, rules.is_bordered)
    if len(route) <= MOST_PIECES_WITHOUT_STAGES:
        return Part(Stage.TREE, route)
    return Part(Stage.OPENING, route, left=opening_nodes(len(route)))


def opening_nodes(size: int) -> int:
    """A few milliseconds' worth. Changing it changes the order of solutions."""
    return max(size, 32) << 12


def after(path: Path) -> Path:
    """The least path that comes after this one and all that begin with it."""
    return (*path[:-1], path[-1] + 1)
