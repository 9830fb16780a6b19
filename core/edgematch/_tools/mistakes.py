"""What is wrong with a full board that someone gives as a solution, each fault with its cell."""

from collections.abc import Iterator, Sequence

from edgematch._model.board import has_upright_centre
from edgematch._model.errors import quoted
from edgematch._model.puzzle import SIDE_NAMES, Edges, Puzzle, pack, turned
from edgematch._model.rules import partners
from edgematch._tools.answers import Cell


def mistakes(puzzle: Puzzle, cells: Sequence[Cell]) -> Iterator[str]:
    """Wrong pieces come before edges that do not fit, which they would explain."""
    pieces = dict(puzzle.pieces)
    first_use: dict[str, int] = {}
    for cell, (piece, shown) in enumerate(cells):
        if piece not in pieces:
            yield f"{_place(puzzle, cell)}: the puzzle has no piece {quoted(piece)}"
        elif first_use.setdefault(piece, cell) != cell:
            before = _place(puzzle, first_use[piece])
            yield f"{_place(puzzle, cell)}: piece {piece} is used twice, first in {before}"
        elif mistake := _wrong_look(puzzle, cell, pieces[piece], shown):
            yield f"{_place(puzzle, cell)}: piece {piece} {mistake}"
    yield from _moved(puzzle, cells)
    yield from _misfits(puzzle, cells)


def _wrong_look(puzzle: Puzzle, cell: int, edges: Edges, shown: Edges) -> str | None:
    if shown == edges:
        return None
    looks = [turned(edges, turns) for turns in range(4)]
    if shown not in looks:
        top, right, bottom, left = shown
        fault = "mirrored" if (top, left, bottom, right) in looks else "altered"
        return f"is {fault}: clockwise it shows {_listed(shown)}, but it has {_listed(edges)}"
    if not puzzle.rotate:
        return "is turned, which this puzzle does not allow"
    if has_upright_centre(pack(puzzle)[0]) and 2 * cell + 1 == len(puzzle.pieces):
        return "is turned, but the centre piece must lie as the input gives it"
    return None


def _moved(puzzle: Puzzle, cells: Sequence[Cell]) -> Iterator[str]:
    """Judge text gives no turns, so a fixed piece has its turn if it shows the labels of that turn."""
    rules, _ = pack(puzzle)
    for fixed in rules.fixed:
        cell = rules.cell_of(fixed)
        piece, shown = cells[cell]
        if piece != fixed.piece:
            yield f"{_place(puzzle, cell)}: piece {fixed.piece} is fixed here, not piece {piece}"
        elif fixed.turns is not None and shown != (wanted := turned(dict(puzzle.pieces)[piece], fixed.turns)):
            yield f"{_place(puzzle, cell)}: piece {piece} is fixed in the turn that shows {_listed(wanted)}"


def _misfits(puzzle: Puzzle, cells: Sequence[Cell]) -> Iterator[str]:
    partner, geometry = partners(puzzle.pairs), pack(puzzle)[0].geometry
    for cell, (_, shown) in enumerate(cells):
        for side in () if puzzle.border is None else sorted(geometry.rim[cell]):
            if (label := shown[side]) not in (puzzle.border, puzzle.wild):
                yield f"{_edge(puzzle, cell, side, label)} is not the border label {quoted(puzzle.border)}"
        for side, edge in enumerate(geometry.across[cell]):
            if edge is None or edge.cell < cell:
                continue
            label, other = shown[side], cells[edge.cell].edges[edge.side]
            if other != partner.get(label, label) and puzzle.wild not in (label, other):
                yield (
                    f"{_edge(puzzle, cell, side, label)} does not fit {quoted(other)} "
                    f"in {_place(puzzle, edge.cell)}"
                )


def _place(puzzle: Puzzle, cell: int) -> str:
    return f"row {cell // puzzle.cols + 1}, column {cell % puzzle.cols + 1}"


def _edge(puzzle: Puzzle, cell: int, side: int, label: str) -> str:
    return f"{_place(puzzle, cell)}: the {SIDE_NAMES[side]} edge {quoted(label)}"


def _listed(edges: Edges) -> str:
    return " ".join(map(quoted, edges))
