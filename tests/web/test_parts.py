"""The page draws with the picture writer's own shapes. Run this file to write them out again."""

from math import hypot
from pathlib import Path

from edgematch import Puzzle
from edgematch._write.outlines import Polygon
from edgematch._write.svg.edges import COLOURS, PAPER, edge_drawings, half_shape
from edgematch._write.svg.polygons import blank, points
from edgematch_service import web

PARTS = Path(web.__file__).with_name("parts.svg")
LOOKS = 16


def parts():
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg">',
        "<!-- Written by tests/web/test_parts.py. -->",
    ]
    for polygon in map(Polygon, range(3, 7)):
        # A square fills its box. Any other may lie at any angle in it.
        radius = polygon.apothem if polygon.sides == 4 else round(hypot(*polygon.corners()[0]))
        sizes = (
            f'data-apothem="{polygon.apothem}" data-radius="{radius}" data-side="{polygon.side_length:.0f}"'
        )
        ring = f'<polygon points="{points(polygon, 4)}"/>'
        lines.append(f'<g id="piece-{polygon.sides}" {sizes}>{blank(polygon, PAPER)}{ring}</g>')
    special = edge_drawings(Puzzle([["border", "wild"] * 2], border="border", wild="wild"))
    lines += [f'<g id="{label}"><g>{drawing}</g></g>' for label, drawing in special.items()]
    for look in range(LOOKS):
        names = " ".join(COLOURS[look][1]) if look < len(COLOURS) else ""
        halves = "".join(f"<g>{half_shape(look, hollow=hollow)}</g>" for hollow in (False, True))
        lines.append(f'<g data-names="{names}">{halves}</g>')
    return "\n".join([*lines, "</svg>\n"])


def test_the_page_holds_the_shapes_that_the_writer_draws():
    assert PARTS.read_text() == parts(), "run `python tests/web/test_parts.py`"


if __name__ == "__main__":
    PARTS.write_text(parts())
