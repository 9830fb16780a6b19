"""What a picture shows of a board's faults. Each has a shape of its own, so none relies on colour."""

from edgematch._model.best import Best
from edgematch._model.puzzle import pack
from edgematch._model.rules import partners
from edgematch._model.sides import edge_name
from edgematch._write.outlines import Polygon, outline_of
from edgematch._write.svg.polygons import number, on_side, points

_RED = "#d81e3f"
_CROSS = (
    f'<circle cy="-1" r="15" fill="{_RED}" stroke="#fff" stroke-width="2.5"/>'
    '<path d="M-6-7L6 5M6-7L-6 5" stroke="#fff" stroke-width="3.5" stroke-linecap="round"/>'
)


def empty_cell(polygon: Polygon) -> str:
    dashes = 'stroke="#ff8095" stroke-width="4" stroke-dasharray="14 10" stroke-linejoin="round"'
    return f'<title>Empty</title><polygon points="{points(polygon, 12)}" fill="none" {dashes}/>'


def misfit_marks(best: Best) -> list[tuple[Polygon, str]]:
    """A bar with a cross on each seam whose labels do not fit."""
    rules, cells = pack(best.puzzle)[0], [cell for row in best.grid for cell in row]
    geometry, partner, outline = rules.geometry, partners(rules.pairs), outline_of(rules.geometry)
    reach = number(outline.cells[0].side_length / 2 - 10)
    bar = f'<path d="M-{reach}-1H{reach}" stroke="{_RED}" stroke-width="11" stroke-linecap="round"/>{_CROSS}'
    marks = []
    for seam in geometry.seams:
        if (one := cells[seam.cell]) and (other := cells[seam.other]):
            label, facing = one.edges[seam.side], other.edges[seam.facing]
            if partner.get(label, label) != facing and rules.wild not in (label, facing):
                for cell, side in (seam[:2], seam[2:])[: 1 + (seam in outline.cuts)]:
                    (row, col), polygon = geometry.places[cell], outline.cells[cell]
                    edge = edge_name(side, geometry.sides).capitalize()
                    title = f"<title>{edge} in row {row}, column {col} does not fit</title>"
                    marks.append((polygon, title + on_side(polygon, side, bar)))
    return marks
