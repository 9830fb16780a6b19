import re
from random import Random
from xml.etree import ElementTree

import pytest

from edgematch import Fixed, Puzzle, generate, solve
from edgematch._model.listing import turned
from edgematch._write.svg.deal import deal
from edgematch._write.svg.sheet import sheet_svg
from tests.harness.puzzles import named, puzzle_of

PLANES = puzzle_of(named("Planes"))


def sheet(puzzle, name="name"):
    return ElementTree.fromstring(sheet_svg(name, puzzle).svg)


def cards(root):
    return list(root.find("{*}g[@aria-label='Cards']"))


def sides(card):
    return [side for side in card if side.get("transform", "").startswith("rotate")]


def in_grey(side):
    """All that shows of an edge without its colours."""
    return tuple((each.tag, each.get("d"), each.text) for each in side.iter())


def kinds(pieces):
    return sorted(min(turned(edges, turns) for turns in range(4)) for edges in pieces)


def in_solved_order(puzzle, **rules):
    pieces = [cell.edges for row in next(solve(puzzle).solutions()).grid for cell in row]
    return Puzzle(pieces, rows=puzzle.rows, pairs=puzzle.pairs, **rules)


@pytest.mark.parametrize(("side", "pictures"), [(3, 4), (3, 8), (3, 9), (16, 400)])
def test_every_piece_is_drawn_and_every_label_has_one_look_of_its_own_even_in_grey(side, pictures):
    [problem] = generate(rows=side, cols=side, pictures=pictures, seed=1)
    drawn = cards(sheet(problem.puzzle))
    columns = len({card.get("transform").split()[0] for card in drawn})
    dealt = [card.edges for card in deal(problem.puzzle, columns)]
    assert kinds(dealt) == kinds(piece.edges for piece in problem.puzzle.pieces)
    looks = {
        (label, in_grey(edge))
        for labels, card in zip(dealt, drawn, strict=True)
        for label, edge in zip(labels, sides(card), strict=True)
    }
    assert len(looks) == len({label for label, _ in looks}) == len({look for _, look in looks})


def test_the_halves_of_a_picture_share_its_shape_and_colour():
    [card] = cards(sheet(Puzzle([list("aAaA")], pairs=[("a", "A")])))
    one, other = sides(card)[:2]
    assert one.find(".//{*}path").attrib == other.find(".//{*}path").attrib
    assert {len(side.findall(".//{*}circle")) for side in (one, other)} == {0, 4}


def test_plain_colours_the_border_and_the_wild_label_differ_and_are_explained():
    root = sheet(Puzzle([["red", "green", "rim", "?"]], border="rim", wild="?"))
    assert len({in_grey(side) for side in sides(cards(root)[0])}) == 4
    words = "".join(root.itertext())
    assert all(each in words for each in ("without a face", "round the outside", "fits any edge"))
    assert "Eyes" not in words


def test_the_sheet_keeps_nothing_of_the_order_the_turns_or_the_ids():
    random = Random(1)
    pieces = [
        {"id": f"piece {piece.id}", "edges": turned(piece.edges, random.randrange(4))}
        for piece in random.sample(PLANES.pieces, 9)
    ]
    versions = (PLANES, in_solved_order(PLANES), Puzzle(pieces, pairs=PLANES.pairs))
    assert len({sheet_svg("name", puzzle).svg for puzzle in versions}) == 1
    assert not any("".join(card.itertext()) for card in cards(sheet(PLANES)))


@pytest.mark.parametrize("rotate", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 3), (2, 2), (3, 3)])
def test_the_cards_are_never_dealt_solved(rows, cols, rotate):
    for problem in generate(20, rows=rows, cols=cols, seed=1):
        dealt = deal(in_solved_order(problem.puzzle, rotate=rotate), 2)
        fixed = [Fixed(str(at + 1), at // cols + 1, at % cols + 1, 0) for at in range(rows * cols)]
        laid = Puzzle([card.edges for card in dealt], rows=rows, pairs=problem.puzzle.pairs, fixed=fixed)
        assert solve(laid).outcome == "unsolvable"


def test_pieces_that_may_not_turn_are_not_turned_and_have_an_arrow():
    puzzle = in_solved_order(PLANES, rotate=False)
    assert sorted(card.edges for card in deal(puzzle, 3)) == sorted(piece.edges for piece in puzzle.pieces)
    assert [len(card.findall("{*}path")) for card in cards(sheet(puzzle))] == [1] * 9
    assert [len(card.findall("{*}path")) for card in cards(sheet(PLANES))] == [0] * 9


def test_fixed_pieces_say_where_they_go_and_which_way_up_if_that_is_fixed():
    puzzle = Puzzle(PLANES.pieces, pairs=PLANES.pairs, fixed=[Fixed("1", 2, 3, 1), Fixed("2", 1, 1)])
    marks = {" ".join(card.itertext()): len(card.findall("{*}path")) for card in cards(sheet(puzzle))}
    assert marks == {"": 0, "row 2 col 3": 1, "row 1 col 1": 0}
    [pinned] = [card for card in deal(puzzle, 3) if card.place == (2, 3)]
    assert pinned.edges == turned(PLANES.pieces[0].edges, 1)


@pytest.mark.parametrize(
    ("rows", "cols", "size"), [(1, 1, 60), (3, 3, 60), (1, 9, 60), (4, 4, 45), (6, 6, 29), (16, 16, 11)]
)
def test_cards_are_as_large_as_fits_both_papers_with_a_note_if_that_is_too_small(rows, cols, size):
    svg, note = sheet_svg("name", Puzzle([list("abcd")] * (rows * cols), rows=rows))
    root = ElementTree.fromstring(svg)
    width, height = (int(root.get(key).removesuffix("mm")) for key in ("width", "height"))
    assert root.get("viewBox") == f"0 0 {width} {height}"
    assert width <= 210 - 25.4
    assert height <= 279.4 - 25.4
    place = root.find("{*}g[@aria-label='Cards']").get("transform")
    middle, top, scale, left, above = map(float, re.findall(r"-?[\d.]+", place))
    assert 200 * scale == pytest.approx(size)
    for card in cards(root):
        x, y = map(float, re.findall(r"-?[\d.]+", card.get("transform")))
        assert size / 2 <= middle + scale * (left + x) <= width - size / 2
        assert top + scale * (above + y) <= height - size / 2
    assert (note is not None) == (size < 25)


def test_text_stays_text_and_nothing_needs_a_looser_policy():
    markup = "</text><script>&amp;\"'"
    root = sheet(Puzzle([[markup] * 4]), markup)
    assert root.findtext("{*}title") == markup
    assert ["".join(text.itertext()) for text in root.findall(".//{*}text")].count(markup) == 2
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert tags == {"svg", "title", "g", "rect", "path", "polygon", "text", "tspan"}
    assert not {"style", "class", "href", "id"} & {key for each in root.iter() for key in each.attrib}
