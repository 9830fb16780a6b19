"""What the edges of printed cards show: our shapes, the labels as text, or the user's own images."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from edgematch._model.errors import InputError
from edgematch._model.listing import labels_of
from edgematch._model.puzzle import Puzzle, pack
from edgematch._write.outlines import Polygon
from edgematch._write.svg.card import printed_edges
from edgematch._write.svg.edges import SHAPE_COUNT, pictures_of
from edgematch._write.svg.lettering import LINE_HEIGHT, line_count, text_markup
from edgematch._write.svg.polygons import number

# In the units of a card's drawing.
_CLEARANCE = 5
_MOST_LINES = 5
# A further line must gain this much in size.
_GAIN_FOR_A_LINE = 1.2
_ART_SHARE = 0.96


class Art(NamedTuple):
    uri: str
    aspect: float
    """Its width over its height."""


class Design(NamedTuple):
    edges: Mapping[str, str]
    """Markup for each label, hanging from the line y = 0."""
    fitting: str
    """In words, what fits."""
    has_key: bool = False
    """Whether the sheet has a key to the edges. For words, a key would give the answers away."""
    defs: str = ""
    smallest_text: float | None = None


def shapes_design(puzzle: Puzzle, polygon: Polygon) -> Design:
    pictures = pictures_of(puzzle)
    ways = {2: "Eyes fit the mouth of the same shape and colour.", 1: "A shape without a face fits its like."}
    fitting = [way for halves, way in ways.items() if halves in map(len, pictures)]
    fitting += ["The letters must be the same too."] * (len(pictures) > SHAPE_COUNT)
    return Design(printed_edges(puzzle, polygon), " ".join(fitting), has_key=True)


def text_design(puzzle: Puzzle, polygon: Polygon) -> Design:
    """Every word stands on its edge, so none says which way up its card goes."""
    edges, sizes = dict.fromkeys([puzzle.border] if puzzle.border else (), ""), []
    for label in {*labels_of(pack(puzzle)[1]), *(puzzle.frame or ())}.difference(edges):
        size, width, depth = _largest_text(label, polygon)
        edges[label] = (
            f'<g transform="rotate(180)">{text_markup(label, 0, -_CLEARANCE - depth / 2, width, size)}</g>'
        )
        sizes.append(size)
    fitting = "Edges fit where their words belong together." + " Blank edges lie outside." * bool(
        puzzle.border
    )
    return Design(edges, fitting, smallest_text=min(sizes, default=None))


def art_design(puzzle: Puzzle, polygon: Polygon, images: Sequence[Art]) -> Design:
    """Each image lies across a seam, as large as the two cards' other edges allow."""
    pairs = [picture for picture in pictures_of(puzzle) if len(picture) == 2]
    if len(images) != len(pairs):
        raise InputError(f"the puzzle has {len(pairs)} pairs, and needs an image for each, not {len(images)}")
    edges, defs = printed_edges(puzzle, polygon), ""
    for at, ((upper, lower), (uri, aspect)) in enumerate(zip(pairs, images, strict=True)):
        depth = _ART_SHARE / (2 * aspect / polygon.side_length + 1 / polygon.apothem)
        box = f'x="{number(-aspect * depth)}" width="{number(2 * aspect * depth)}"'
        defs += f'<image id="art{at}" {box} y="{number(-depth)}" height="{number(2 * depth)}" href="{uri}"/>'
        defs += f'<clipPath id="half{at}"><rect {box} height="{number(depth)}"/></clipPath>\n'
        for label, turn in ((upper, 180), (lower, 0)):
            edges[label] = (
                f'<g clip-path="url(#half{at})"><use href="#art{at}" transform="rotate({turn})"/></g>'
            )
    return Design(edges, "Edges fit where they make a whole picture.", defs=defs)


def _largest_text(text: str, polygon: Polygon) -> tuple[float, float, float]:
    """The size, and the box. A side has the triangle from its ends to the centre, which narrows inwards."""

    def in_lines(lines: int) -> tuple[float, float, float]:
        size = polygon.apothem / 4
        while True:
            depth = lines * size * LINE_HEIGHT
            width = polygon.side_length * (1 - (depth + _CLEARANCE) / polygon.apothem) - _CLEARANCE
            if width > size and (used := line_count(text, width, size)) <= lines:
                return size, width, used * size * LINE_HEIGHT
            size = round(0.95 * size, 2)

    ways = {lines: in_lines(lines) for lines in range(1, _MOST_LINES + 1)}
    return ways[max(ways, key=lambda lines: ways[lines][0] / _GAIN_FOR_A_LINE**lines)]
