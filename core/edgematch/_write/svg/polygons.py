"""Markup for the cells of a board, which the solution, the cards and the page all draw with."""

from collections.abc import Callable, Iterator
from itertools import count, product
from string import ascii_lowercase

from edgematch._model.rules import Rules
from edgematch._write.outlines import Polygon, outline_of

FRAME_DEPTH = 66
_CUT_DEPTH = 24
_ROUNDING = 9


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def points(polygon: Polygon, inset: float = 0) -> str:
    """Around (0, 0)."""
    return " ".join(f"{number(x)},{number(y)}" for x, y in polygon._replace(x=0, y=0).corners(inset))


def blank(polygon: Polygon, colour: str) -> str:
    """A wide stroke rounds its corners."""
    stroke = f'stroke="{colour}" stroke-width="{2 * _ROUNDING}" stroke-linejoin="round"'
    return f'<polygon points="{points(polygon, 1 + _ROUNDING)}" fill="{colour}" {stroke}/>'


def in_cell(polygon: Polygon, drawing: str, margin: int = 0) -> str:
    return (
        f'<g transform="translate({number(polygon.x + margin)} {number(polygon.y + margin)})">{drawing}</g>\n'
    )


def on_side(polygon: Polygon, side: int, drawing: str, inset: int = 1) -> str:
    """The drawing hangs from the line y = 0, and comes to hang inwards from the side."""
    place = f"rotate({number(polygon.facing(side))}) translate(0 {inset - polygon.apothem})"
    return f'<g transform="{place}">{drawing}</g>'


def legible(polygon: Polygon, side: int, depth: float, drawing: str, *, along: bool) -> str:
    """The drawing so far inwards from a side. It stands upright, or lies `along` it but never upside down."""
    x, y = polygon._replace(x=0, y=0).towards(side, polygon.apothem - depth)
    angle = polygon.facing(side)
    angle -= 360 if angle >= 270 else 180 if angle > 90 else 0
    turn = f" rotate({number(angle)})" if along and angle else ""
    return f'<g transform="translate({number(x)} {number(y)}){turn}">{drawing}</g>'


def margin_of(rules: Rules) -> int:
    """What `surroundings` takes up."""
    return FRAME_DEPTH if rules.frame else _CUT_DEPTH if outline_of(rules.geometry).cuts else 0


def surroundings(
    rules: Rules, frame_side: Callable[[Polygon, int, str], str], colour: str, size: float = 22
) -> Iterator[tuple[Polygon, str]]:
    """The frame, and a letter at both halves of each seam that the picture cuts open."""
    outline = outline_of(rules.geometry)
    for (cell, side), label in zip(rules.geometry.rim_loop, rules.frame, strict=False):
        beyond = outline.cells[cell].glued(side, 0)
        yield beyond, frame_side(beyond, 0, label)
    names = ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))
    font = f'y="{number(size / 3)}" font-size="{number(size)}" font-style="italic" fill="{colour}"'
    for seam, name in zip(outline.cuts, names, strict=False):
        for cell, side in (seam[:2], seam[2:]):
            letter = legible(
                outline.cells[cell], side, -0.65 * size, f"<text {font}>{name}</text>", along=False
            )
            yield outline.cells[cell], letter
