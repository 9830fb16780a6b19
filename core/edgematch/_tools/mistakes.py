"""What is wrong with a full board that someone gives as a solution, each fault with its cell."""

from collections.abc import Iterator, Sequence

from edgematch._model.board import has_upright_centre
from edgematch._model.errors import quoted
from edgematch._model.geometry import Edge
from edgematch._model.listing import Edges, faces_of, turned
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.rules import Rules, partners
from edgematch._model.sides import edge_name
from edgematch._tools.answers import Cell


def mistakes(puzzle: Puzzle, cells: Sequence[Cell]) -> Iterator[str]:
    """Wrong pieces come before edges that do not fit, which they would explain."""
    rules, listing = pack(puzzle)
    faces: dict[str, list[Edges]] = {}
    for piece, edges in faces_of(listing, rules.geometry.sides):
        faces.setdefault(piece, []).append(edges)
    first_use: dict[str, int] = {}
    for cell, (piece, shown) in enumerate(cells):
        if piece not in faces:
            yield f"{_place(rules, cell)}: the puzzle has no piece {quoted(piece)}"
        elif first_use.setdefault(piece, cell) != cell:
            before = _place(rules, first_use[piece])
            yield f"{_place(rules, cell)}: piece {piece} is used twice, first in {before}"
        elif mistake := _wrong_look(rules, cell, faces[piece], shown):
            yield f"{_place(rules, cell)}: piece {piece} {mistake}"
    # Judge text gives no turns, so a fixed piece has its turn if it shows the labels of that turn.
    for fixed in rules.fixed:
        cell = rules.cell_of(fixed)
        piece, shown = cells[cell]
        if piece != fixed.piece:
            yield f"{_place(rules, cell)}: piece {fixed.piece} is fixed here, not piece {piece}"
        elif fixed.turns is not None and shown != (wanted := turned(faces[piece][0], fixed.turns)):
            yield f"{_place(rules, cell)}: piece {piece} is fixed in the turn that shows {_listed(wanted)}"
    yield from _misfits(rules, cells)


def _wrong_look(rules: Rules, cell: int, faces: list[Edges], shown: Edges) -> str | None:
    if shown in faces:
        return None
    looks = [turned(edges, turns) for edges in faces for turns in range(len(edges))]
    if shown not in looks:
        fault, has = "mirrored" if shown[::-1] in looks else "altered", " or ".join(map(_listed, faces))
        return f"is {fault}: clockwise it shows {_listed(shown)}, but it has {has}"
    if not rules.rotate:
        return "is turned, which this puzzle does not allow"
    if has_upright_centre(rules) and 2 * cell + 1 == rules.size:
        return "is turned, but the centre piece must lie as the input gives it"
    return None


def _misfits(rules: Rules, cells: Sequence[Cell]) -> Iterator[str]:
    partner, geometry, rim = partners(rules.pairs), rules.geometry, rules.rim_labels()
    for cell, (_, shown) in enumerate(cells):
        for side in sorted(geometry.rim[cell]):
            wanted = rim.get(Edge(cell, side), shown[side])
            if shown[side] not in (wanted, rules.wild):
                framed = f"does not fit {quoted(partner.get(wanted, wanted))} on the frame"
                fault = framed if rules.frame else f"is not the border label {quoted(wanted)}"
                yield f"{_edge(rules, cell, side, shown[side])} {fault}"
        for side, edge in enumerate(geometry.across[cell]):
            if edge and edge > (cell, side):
                label, other = shown[side], cells[edge.cell].edges[edge.side]
                if other != partner.get(label, label) and rules.wild not in (label, other):
                    beyond = f"{quoted(other)} in {_place(rules, edge.cell)}"
                    yield f"{_edge(rules, cell, side, label)} does not fit {beyond}"


def _place(rules: Rules, cell: int) -> str:
    return "row {}, column {}".format(*rules.geometry.places[cell])


def _edge(rules: Rules, cell: int, side: int, label: str) -> str:
    return f"{_place(rules, cell)}: {edge_name(side, rules.geometry.sides)} {quoted(label)}"


def _listed(edges: Edges) -> str:
    return " ".join(map(quoted, edges))
