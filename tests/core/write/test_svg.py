import re
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from edgematch import InputError, Puzzle, solve
from edgematch._model.result import boards_of, solution_of
from edgematch._write.svg.board import svg_text
from edgematch._write.svg.edges import edge_drawings
from edgematch._write.svg.lettering import ems

SVG = "{http://www.w3.org/2000/svg}"
PLANES = Puzzle(
    map(list, ["bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG"]),
    pairs=[(label, label.upper()) for label in "bgwy"],
)


def first_board(puzzle):
    return next(boards_of(solve(puzzle, max_solutions=1)))


def picture(puzzle, name="name", hint=None):
    return ElementTree.fromstring(svg_text(name, puzzle, first_board(puzzle), hint))


def cells(root):
    return root.findall(f"{SVG}g[@transform]")


def texts(element):
    return ["".join(text.itertext()) for text in element.iter(f"{SVG}text")]


def halves(cell):
    """For each side: the shape, its colour, and whether it is hollow."""
    sides = [group for group in cell if group.get("transform", "").startswith("rotate") and len(group)]
    return [(side[0].get("d"), side[0].get("fill"), len(side) == 2) for side in sides]


def test_each_cell_shows_its_labels_id_and_turn():
    placements = [placement for row in solution_of(PLANES, first_board(PLANES)).grid for placement in row]
    for cell, placement in zip(cells(picture(PLANES)), placements, strict=True):
        assert texts(cell) == [*placement.edges, placement.piece, f"{90 * placement.turns}°"]
        assert cell.find(f"{SVG}path").get("transform") == f"rotate({90 * placement.turns})"


def test_touching_edges_are_the_solid_and_the_hollow_half_of_one_shape():
    drawn = [halves(cell) for cell in cells(picture(PLANES))]
    touching = [(drawn[cell][1], drawn[cell + 1][3]) for cell in range(9) if cell % 3 < 2]
    touching += [(drawn[cell][2], drawn[cell + 3][0]) for cell in range(6)]
    for (shape, colour, hollow), other in touching:
        assert other == (shape, colour, not hollow)


def test_a_label_that_fits_itself_is_solid_on_both_sides():
    left, right = map(halves, cells(picture(Puzzle([["a"] * 4] * 2, rows=1))))
    assert left[1] == right[3]
    assert not left[1][2]


def test_cells_of_an_oblong_board_lie_in_rows():
    root = picture(Puzzle([["a"] * 4] * 6, rows=2))
    places = [tuple(map(int, re.findall(r"\d+", cell.get("transform")))) for cell in cells(root)]
    xs, ys = (sorted(set(axis)) for axis in zip(*places, strict=True))
    assert (len(xs), len(ys)) == (3, 2)
    assert places == [(x, y) for y, x in product(ys, xs)]


def test_eight_pictures_differ_in_both_colour_and_shape():
    drawings = edge_drawings(Puzzle([list("abcd"), list("efgh")], rows=1)).values()
    paths = [ElementTree.fromstring(drawing) for drawing in drawings]
    assert len({path.get("fill") for path in paths}) == len({path.get("d") for path in paths}) == 8


def test_pictures_still_differ_when_the_colours_run_out():
    puzzle = Puzzle([range(start, start + 4) for start in range(0, 192, 4)], rows=6)
    assert len(set(edge_drawings(puzzle).values())) == 192


def test_a_picture_named_after_a_colour_is_drawn_in_it():
    drawings = edge_drawings(Puzzle([["ant", "Red/head", "green", "hundred"]]))
    assert "#d55e00" in drawings["Red/head"]
    assert "#009e73" in drawings["green"]
    assert len(set(drawings.values())) == 4


def test_the_border_is_no_picture():
    drawings = edge_drawings(Puzzle([["0", "a", "a", "a"]], border="0"))
    assert drawings["a"] == edge_drawings(Puzzle([["a"] * 4]))["a"] != drawings["0"]


@pytest.mark.parametrize(("hint", "shown"), [(0, []), (1, [4]), (2, [1, 4]), (99, list(range(9)))])
def test_a_hint_shows_the_centre_first(hint, shown):
    drawn = cells(picture(PLANES, hint=hint))
    assert [number for number, cell in enumerate(drawn) if texts(cell) != ["?"]] == shown


def test_a_hint_says_nothing_of_the_pieces_that_it_hides():
    board = list(first_board(PLANES))
    other = [*board[:4:-1], board[4], *board[3::-1]]
    assert svg_text("name", PLANES, board, 1) == svg_text("name", PLANES, other, 1)
    assert svg_text("name", PLANES, board, 2) != svg_text("name", PLANES, other, 2)


def test_a_negative_hint_is_refused():
    with pytest.raises(InputError, match="hint"):
        picture(PLANES, hint=-1)


def test_nothing_needs_a_looser_content_security_policy():
    elements = list(picture(PLANES, hint=5).iter())
    tags = {element.tag.removeprefix(SVG) for element in elements}
    assert tags == {"svg", "title", "g", "rect", "circle", "path", "polygon", "text", "tspan"}
    assert not {"style", "class", "href", "id"} & {key for element in elements for key in element.attrib}


awkward = st.text("<>&\"'/]!-= aW猫😀\u0301", min_size=1, max_size=64)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(label=awkward, piece_id=awkward, name=awkward)
def test_any_text_stays_text_and_stays_in_its_box(label, piece_id, name):
    assume(label.strip() and piece_id.strip())
    root = picture(Puzzle([{"id": piece_id, "edges": [label] * 4}]), name)
    assert root.findtext(f"{SVG}title") == name
    (cell,) = cells(root)
    assert texts(cell) == [label] * 4 + [piece_id, "0°"]
    for text in list(cell.iter(f"{SVG}text"))[:5]:
        size = float(text.get("font-size"))
        assert 0 < size * len(text) <= 27
        assert all(ems(line.text) * size < 84.01 for line in text)


def test_letters_are_colours_only_if_all_are_initials_of_colours():
    drawings = edge_drawings(PLANES)
    colours = {"b": "#0072b2", "g": "#009e73", "w": "#b4b8bf", "y": "#f0e442"}
    assert all(
        colour in drawings[label] and colour in drawings[label.upper()] for label, colour in colours.items()
    )
    assert colours["y"] not in edge_drawings(Puzzle([list("bgxy")]))["y"]


def test_a_border_that_is_named_after_a_colour_has_it():
    assert "#d55e00" in edge_drawings(Puzzle([["red"] * 4], border="red"))["red"]


def test_the_wild_label_takes_no_picture_from_the_others():
    lost = Puzzle([*PLANES.pieces[:8], list("????")], pairs=PLANES.pairs, wild="?")
    drawings = edge_drawings(lost)
    assert drawings.pop("?") not in drawings.values()
    assert drawings == edge_drawings(PLANES)
