"""What the searches for a best board need beyond the plan: the goal, and labels that can be counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from edgematch._model.best import Goal
from edgematch._model.board import Board
from edgematch._model.geometry import Edge, Geometry
from edgematch._model.puzzle import Puzzle, pack
from edgematch._solver.plan import Plan, all_tiles, bare_plan, fitting_itself

# Three labels that every puzzle has. As a want, WILD takes any tile. All labels that have no partner in
# the puzzle are LONELY, and what they want is MISSING, which no tile shows.
WILD, LONELY, MISSING = range(3)


@dataclass(frozen=True, slots=True)
class Tables:
    goal: Goal
    plan: Plan
    geometry: Geometry
    stride: int
    labels: list[list[int]]
    """For each tile and side."""
    partner: list[int]
    """For each label, what it wants of its neighbour."""
    rim: dict[Edge, int]
    """What the rim wants, where that is not WILD."""
    showing: list[list[int]]
    """For each side and want, the tiles that meet it."""
    allowed: Sequence[int]
    """For each cell, the tiles that the rim and the fixed pieces let lie there."""
    fixed: frozenset[int]
    """The cells of the fixed pieces."""
    twin_before: list[int]
    """For each piece, the last one before it that looks the same, or -1. Twins are laid in order."""

    @property
    def every_tile(self) -> int:
        return all_tiles(0, len(self.labels))

    def want(self, neighbour: int, facing: int) -> int:
        """What a side of the tile `neighbour` wants of the side that it touches."""
        return self.partner[self.labels[neighbour][facing]]

    def fitting(self, board: Board, cell: int, side: int) -> int:
        """The tiles of a cell that fit what lies beyond one side, which may be the tile itself."""
        other = self.geometry.across[cell][side]
        if other and other.cell == cell:
            return fitting_itself(self.plan, side, other.side)
        if other is None or board[other.cell] < 0:
            return -1
        return self.showing[side][self.want(board[other.cell], other.side)]

    def faults(self, board: Board) -> list[tuple[int, ...]]:
        """The cells of each fault."""
        if self.goal == "pieces":
            return [(cell,) for cell, tile in enumerate(board) if tile < 0]
        return [
            (cell, other)
            for cell, side, other, facing in self.geometry.seams
            if not self.showing[side][self.want(board[other], facing)] >> board[cell] & 1
        ]


def tables_of(puzzle: Puzzle, goal: Goal) -> Tables:
    plan = bare_plan(*pack(puzzle))
    rules, (labels, partner, rim) = plan.rules, _countable_labels(plan)
    twin_before, latest = [], dict[frozenset[int], int]()
    for piece, kinds in enumerate(map(frozenset, plan.kinds.of_piece)):
        twin_before.append(latest.get(kinds, -1))
        latest[kinds] = piece
    return Tables(
        goal=goal,
        plan=plan,
        geometry=rules.geometry,
        stride=rules.stride,
        labels=labels,
        partner=partner,
        rim=rim,
        showing=[_showing(shown, len(partner)) for shown in zip(*labels, strict=True)],
        allowed=plan.allowed if goal == "pieces" else plan.placeable,
        fixed=frozenset(map(rules.cell_of, rules.fixed)),
        twin_before=twin_before,
    )


def _countable_labels(plan: Plan) -> tuple[list[list[int]], list[int], dict[Edge, int]]:
    """The `labels`, `partner` and `rim` of the tables.

    Where squares in rows do not turn, red on top can only meet red at the bottom. So each side then has
    labels of its own, which makes every count of labels sharper.
    """
    rules, span, sides = plan.rules, plan.rules.span, plan.rules.geometry.sides
    places = range(sides) if rules.geometry.cols and not rules.rotate else [0] * sides
    faces = [tuple(zip(face, places, strict=True)) for face in plan.edges[::span]]
    counts = Counter(label for face in faces for label in face if label[0] != plan.wild)
    wants = {(label, side): (plan.partner[label], places[side - 2]) for label, side in counts}
    # A label that fits itself must be there twice.
    joinable = [label for label, want in wants.items() if counts[want] > (want == label)]
    rim = {edge: (label, places[edge.side]) for edge, label in plan.rim.items()}
    number = {label: at for at, label in enumerate(dict.fromkeys([*joinable, *rim.values()]), MISSING + 1)}
    partner = [WILD, MISSING, MISSING] + [MISSING] * len(number)
    for label in joinable:
        partner[number[label]] = number[wants[label]]
    numbered = [
        [WILD if label[0] == plan.wild else number.get(label, LONELY) for label in face] for face in faces
    ]
    labels = [face[-turns:] + face[:-turns] for face in numbered for turns in range(span)]
    return labels, partner, {edge: number[label] for edge, label in rim.items()}


def _showing(labels: Sequence[int], label_count: int) -> list[int]:
    """For each want, the tiles that meet it, given the label of each tile on one side."""
    showing = [0] * label_count
    for tile, label in enumerate(labels):
        showing[label] |= 1 << tile
    return [(1 << len(labels)) - 1] + [tiles | showing[WILD] for tiles in showing[1:]]
