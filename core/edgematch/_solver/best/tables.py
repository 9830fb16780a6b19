"""A puzzle and a goal as the small integers that every search for a best board works on."""

from collections import Counter
from dataclasses import dataclass

from edgematch._model.best import Goal
from edgematch._model.board import Board
from edgematch._model.geometry import Geometry, Move
from edgematch._model.kinds import Kinds
from edgematch._model.puzzle import BOTTOM, LEFT, RIGHT, TOP, Puzzle, pack
from edgematch._model.rules import partners
from edgematch._solver.plan import allowed_by_fixed, set_of

# Three labels that every puzzle has. As a want, WILD takes any tile. All labels that have no partner in
# the puzzle are LONELY, and what they want is MISSING, which no tile shows.
WILD, LONELY, MISSING = range(3)


@dataclass(frozen=True, slots=True)
class Tables:
    goal: Goal
    rows: int
    cols: int
    geometry: Geometry
    symmetries: list[Move]
    labels: list[list[int]]
    """For each tile and side."""
    partner: list[int]
    """For each label, what it wants of its neighbour."""
    rim: list[int]
    """For each side, what the rim wants."""
    showing: list[list[int]]
    """For each side and want, the tiles that meet it."""
    allowed: list[int]
    """For each cell, the tiles that the border and the fixed pieces let lie there."""
    fixed: frozenset[int]
    """The cells of the fixed pieces."""
    twin_before: list[int]
    """For each piece, the last one before it that looks the same, or -1. Twins are laid in order."""

    def want(self, side: int, neighbour: int) -> int:
        """What the tile `neighbour`, which lies on that side of a cell, wants of the cell."""
        return self.partner[self.labels[neighbour][side ^ 2]]

    def fitting(self, side: int, neighbour: int) -> int:
        return self.showing[side][self.want(side, neighbour)]

    def faults(self, board: Board) -> list[tuple[int, ...]]:
        """The cells of each fault."""
        if self.goal == "pieces":
            return [(cell,) for cell, tile in enumerate(board) if tile < 0]
        return [
            (cell, other)
            for cell, side, other, _ in self.geometry.seams
            if not self.fitting(side, board[other]) >> board[cell] & 1
        ]


def tables_of(puzzle: Puzzle, goal: Goal) -> Tables:
    rules, kinds = pack(puzzle)[0], Kinds(puzzle)
    labels, partner, rim = _numbered_labels(puzzle)
    showing = [_showing([edges[side] for edges in labels], len(partner)) for side in range(4)]
    tiles = set_of(kinds.tiles())
    allowed = [each & tiles for each in allowed_by_fixed(puzzle)]
    for cell, sides in enumerate(rules.geometry.rim):
        for side in sides:
            allowed[cell] &= showing[side][rim[side]]
    twin_before, latest = [], dict[int, int]()
    for piece, kind in enumerate(kinds.kind):
        twin_before.append(latest.get(kind, -1))
        latest[kind] = piece
    return Tables(
        goal=goal,
        rows=rules.rows,
        cols=rules.cols,
        geometry=rules.geometry,
        symmetries=rules.symmetries,
        labels=labels,
        partner=partner,
        rim=rim,
        showing=showing,
        allowed=allowed,
        fixed=frozenset(map(rules.cell_of, rules.fixed)),
        twin_before=twin_before,
    )


def _numbered_labels(puzzle: Puzzle) -> tuple[list[list[int]], list[int], list[int]]:
    """The `labels`, `partner` and `rim` of the tables.

    Where pieces do not turn, red on top can only meet red at the bottom. So each side then has labels of
    its own, which makes every count of labels sharper.
    """
    places = (TOP,) * 4 if puzzle.rotate else (TOP, RIGHT, BOTTOM, LEFT)
    paired = partners(puzzle.pairs)
    pieces = [list(zip(piece.edges, places, strict=True)) for piece in puzzle.pieces]
    counts = Counter(label for piece in pieces for label in piece if label[0] != puzzle.wild)
    wants = {(text, side): (paired.get(text, text), places[side ^ 2]) for text, side in counts}
    # A label that fits itself must be there twice.
    joinable = [label for label, want in wants.items() if counts[want] > (want == label)]
    border = [] if puzzle.border is None else [(puzzle.border, side) for side in places]
    number = {label: at for at, label in enumerate(dict.fromkeys(joinable + border), MISSING + 1)}
    partner = [WILD, MISSING, MISSING] + [MISSING] * len(number)
    for label in joinable:
        partner[number[label]] = number[wants[label]]
    numbered = [
        [WILD if label[0] == puzzle.wild else number.get(label, LONELY) for label in piece]
        for piece in pieces
    ]
    labels = [piece[-turns:] + piece[:-turns] for piece in numbered for turns in range(4)]
    return labels, partner, [number[label] for label in border] or [WILD] * 4


def _showing(labels: list[int], label_count: int) -> list[int]:
    """For each want, the tiles that meet it, given the label of each tile on one side."""
    showing = [0] * label_count
    for tile, label in enumerate(labels):
        showing[label] |= 1 << tile
    return [(1 << len(labels)) - 1] + [tiles | showing[WILD] for tiles in showing[1:]]
