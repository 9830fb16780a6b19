"""The manual's pictures of boards come from the product's own outlines. Run this file to write them again."""

from pathlib import Path

import pytest

from edgematch._model.choosing import named_geometry
from edgematch._model.rules import Rules
from edgematch._write.outlines import outline_of
from edgematch._write.svg.polygons import in_cell, legible, on_side, points, surroundings

FOLDER = Path(__file__).parents[1] / "docs/images/boards"
BOARDS = {
    "triangle-triangles": ("triangle:3", 3),
    "triangle-hexagons": ("triangle:3", 6),
    "hexagon-triangles": ("hexagon:2", 3),
    "hexagon-hexagons": ("hexagon:2", 6),
    "rectangle": ("rectangle:2x3", 4),
    "cylinder": ("cylinder:2x3", 4),
    "torus": ("torus:2x3", 4),
    "cube": ("cube:2", 4),
    "octahedron": ("octahedron", 3),
    "dodecahedron": ("dodecahedron", 5),
    "cells": ('{"cells":[[null,1,null,null],[null,null,2,1],[2,null,null,null]]}', 4),
}


def picture(board, sides):
    geometry = named_geometry(board, sides)
    outline, margin = outline_of(geometry), 90
    parts = [
        (polygon, f'<polygon points="{points(polygon)}" fill="#fffdf7" stroke="#555" stroke-width="3"/>'
        + on_side(polygon, 0, '<path d="M-20 0L0 26L20 0Z" fill="#0072b2"/>')
        + f'<text y="20">{row}:{col}</text>')
        for polygon, (row, col) in zip(outline.cells, geometry.places, strict=True)
    ]  # fmt: skip
    frame = [] if outline.cuts else [str(at) for at, _ in enumerate(geometry.rim_loop, 1)]

    def frame_side(polygon, side, label):
        text = f'<text y="16" font-size="44" fill="#d55e00">{label}</text>'
        return legible(polygon, side, 40, text, along=False)

    parts += surroundings(Rules(geometry, frame=frame), frame_side, "#555", 44)
    size = f"{outline.width + 2 * margin:.0f} {outline.height + 2 * margin:.0f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" font-family="sans-serif"'
        ' font-size="56" text-anchor="middle">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        f"{''.join(in_cell(polygon, drawing, margin) for polygon, drawing in parts)}</svg>\n"
    )


@pytest.mark.parametrize("name", BOARDS)
def test_the_manual_shows_each_board_as_it_is(name):
    assert (FOLDER / f"{name}.svg").read_text() == picture(*BOARDS[name]), f"run `python {__file__}`"


if __name__ == "__main__":
    for name, board in BOARDS.items():
        (FOLDER / f"{name}.svg").write_text(picture(*board))
