"""The page draws with the picture writer's own shapes. Run this file to write them out again."""

from pathlib import Path

from edgematch import Puzzle
from edgematch._write.svg.board import BLANK_PIECE, on_side
from edgematch._write.svg.edges import COLOURS, edge_drawings, half_shape
from edgematch_service import web

PARTS = Path(web.__file__).with_name("parts.svg")
LOOKS = 16


def parts():
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg">',
        "<!-- Written by tests/web/test_parts.py. -->",
        f'<g id="piece">{BLANK_PIECE}</g>',
    ]
    special = edge_drawings(Puzzle([["border", "wild"] * 2], border="border", wild="wild"))
    lines += [f'<g id="{label}">{on_side(0, drawing)}</g>' for label, drawing in special.items()]
    for look in range(LOOKS):
        names = " ".join(COLOURS[look][1]) if look < len(COLOURS) else ""
        halves = "".join(on_side(0, half_shape(look, hollow=hollow)) for hollow in (False, True))
        lines.append(f'<g data-names="{names}">{halves}</g>')
    return "\n".join([*lines, "</svg>\n"])


def test_the_page_holds_the_shapes_that_the_writer_draws():
    assert PARTS.read_text() == parts(), "run `python tests/web/test_parts.py`"


if __name__ == "__main__":
    PARTS.write_text(parts())
