"""Files in the shapes that people publish, and marks that are syntax in one file and labels in another."""

import csv
import io
import json
import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch._read.reading import Options, read_input
from tests.harness.puzzles import SAMPLE_IN, planted

WORDS = ["bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG"]
NUMBERS = [[label // 2 + 1 for label in piece] for piece in planted(random.Random(1), 3, 4, 5)]
FRAMED = ["0 a b 0", "0 0 b a", "b c 0 0", "b 0 0 c"]


def lines(pieces, separator=" ", order=range(4)):
    return "".join(separator.join(str(piece[side]) for side in order) + "\n" for piece in pieces)


def only(text, **options):
    """These tests are about what the text says, and most of their pieces have no solution."""
    (problem,) = read_input(text, Options(**options), as_it_stands=True).batch
    return problem.puzzle


def edges(text, **options):
    return [list(piece.edges) for piece in only(text, **options).pieces]


def notes(text, **options):
    return "\n".join(read_input(text, Options(**options), as_it_stands=True).notes)


def refusal(text, **options):
    with pytest.raises(edgematch.InputError) as caught:
        edgematch.read(text, **options)
    return str(caught.value)


PLANES = only(lines(WORDS))


@pytest.mark.parametrize("order", list(permutations(range(4))), ids=str)
def test_sides_gives_the_order_of_lists_and_json(order):
    pieces = [[word[side] for side in order] for word in WORDS]
    for alphabet in ("TRBL", "nesw"):
        sides = "".join(alphabet[side] for side in order)
        assert only(lines(pieces), sides=sides) == PLANES
        assert only(json.dumps({"pieces": pieces}), sides=sides) == PLANES
        own = {"sides": sides, "pieces": [{"edges": piece} for piece in pieces]}
        assert only(json.dumps(own), sides="BLTR") == PLANES


@pytest.mark.parametrize("top", ["north south west east\n", "# N S W E\n"])
def test_sides_must_agree_with_what_the_file_says(top):
    text = top + lines(WORDS, order=(0, 2, 3, 1))
    assert only(text, sides="TBLR") == PLANES
    assert refusal(text, sides="TRBL").startswith("line 1: this line gives the sides as TBLR")


@pytest.mark.parametrize("sides", ["TRB", "TTBL", "TRSW", "top", 4])
def test_sides_is_four_letters(sides):
    assert "TRBL or of NESW" in refusal(lines(WORDS), sides=sides)


def test_judge_text_has_its_own_order():
    assert edgematch.read(SAMPLE_IN, sides="NESW") == edgematch.read(SAMPLE_IN)
    assert "always clockwise" in refusal(SAMPLE_IN, sides="TLRB")


@pytest.mark.parametrize(
    "names", ["top right bottom left", "NORTH East south WEST", "n e s w", "Up Right Down Left"]
)
def test_json_pieces_may_name_their_sides(names):
    pieces = [dict(sorted(zip(names.split(), word, strict=True))) for word in WORDS]
    for value in (pieces, {"pieces": pieces}, {"pieces": [{"edges": piece} for piece in pieces]}):
        assert only(json.dumps(value), sides="LTBR") == PLANES
    numbered = [piece | {"ID": f"p{at}", "weight": 1.5} for at, piece in enumerate(pieces)]
    assert only(json.dumps(numbered)).pieces[8].id == "p8"
    assert "ignored the key 'weight'" in notes(json.dumps(numbered))
    assert [each.name for each in edgematch.read(json.dumps(pieces) * 2)] == ["1", "2"]


@pytest.mark.parametrize(
    ("top", "size"),
    [("4 3", (3, 4)), ("3,4", (4, 3)), ("12\t1", (1, 12)), ("My puzzle\n# size\n2 6", (6, 2))],
)
@pytest.mark.parametrize("header", ["", "top right bottom left\n"])
def test_a_size_line_gives_columns_then_rows(top, size, header):
    text = f"{top}\n{header}{lines(NUMBERS)}"
    assert only(text) == edgematch.Puzzle(NUMBERS, rows=size[0], cols=size[1])
    assert "size of the board" in notes(text)
    assert only(text, cols=12).rows == 1


@pytest.mark.parametrize("top", ["9", "1", "1\n3", "3\n3"])
def test_numbers_that_are_no_size_are_a_title(top):
    assert only(f"{top}\n{lines(WORDS)}") == PLANES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4 4\n" + lines(NUMBERS), "makes 16 pieces, but 12 follow"),
        ("3 3 5\n" + lines(NUMBERS[:9]), "if line 1 is a header"),
        ("1 0 3 3\n" + lines(NUMBERS[:9]), "if line 1 is a header"),
        ("3\n5\n7\n" + lines(NUMBERS[:7] + NUMBERS[:9]), "line 1: a header of several lines"),
        ("<set>\n" + "<p>a b c d</p>\n" * 4 + "</set>", "XML"),
        ('Tiles\n<t n="1" e="2" s="3" w="4"/>', "line 2: this is XML"),
        ('<set><t n="1" e="2" s="3" w="4"/></set>', "XML"),
        ("t = [| 1,2,3,4 | 1,2,3,4 | 1,2,3,4 | 1,2,3,4 |];", "MiniZinc"),
        ("n = 2;\nt = array2d(1..4, 1..4, [\n" + "1,2,3,4, % tile\n" * 4 + "]);", "MiniZinc"),
        ("n = 3;\ntop = [1,2,3,4,5,6,7,8,9];\nleft = [1,2,3,4,5,6,7,8,9];", "MiniZinc"),
        ("".join(f"{side} = [1,2,3,4]\n" for side in ("top", "left", "right", "bottom")), "one piece a line"),
        ("1,2,3,4 % the first\n" + "1,2,3,4\n" * 3, "only # and // start one"),
        ("(G,H) (E,H) (F,H) (F,T)\n" * 4, "two parts"),
        ("G H E H F H F T\n" * 4, "two parts"),
        ("Tile(Edge(RED, 0), Edge(RED, 1), Edge(TAN, 0), Edge(TAN, 1)),\n" * 4, "two parts"),
        (json.dumps([[["G", "H"]] * 4] * 4, indent=1), "two parts"),
        (json.dumps({"pieces": [[["G", "H"]] * 4]}), "two parts"),
        (json.dumps([dict.fromkeys("nesw", {"bird": 1, "half": 0})]), "two parts"),  # noqa: RUF024
        ("bwBY ygBW wGBy\n" * 3, "one piece a line"),
        ("1,2,3,4 1,2,3,4 1,2,3,4\n" * 3, "one piece a line"),
        (json.dumps([{"puzzle": 1, "n": 1, "e": 2, "s": 3, "w": 4}]), "names a puzzle"),
        (json.dumps([{"n": 1, "e": 2, "s": 3, "w": 4}] * 300), "at most 256"),
        ("up right down left\n" + lines(WORDS[:8]), "line 1 was read as a header"),
    ],
    ids=lambda value: value[:25],
)
def test_what_is_not_read_is_refused_with_its_true_cause(text, cause):
    assert cause in refusal(text)


def test_what_is_stated_or_plainly_meant_gets_no_such_note():
    assert "border=" not in notes("\n".join(FRAMED), border=0)
    assert "border=" not in notes("0 a 0 b\n" + "\n".join(FRAMED[1:]), sides="TRBL")
    assert notes(json.dumps({"pieces": [list("aAbB")], "pairs": [list("ab"), list("AB")]})) == ""


@pytest.mark.parametrize(
    "remark", ["#add the rest later", "#bad idea", "#decade old cards here", "#123 is the one"]
)
def test_a_comment_may_start_like_a_colour(remark):
    spaced = lines(WORDS)
    for text in (spaced + remark, f"{remark}\n{spaced}", spaced.replace("\n", f" {remark}\n", 1)):
        assert only(text) == PLANES
    assert len(only(f"#add #f00 red red\n{'red #add #f00 red' + chr(10)}{remark}", rows=1).pieces) == 2


def test_side_names_may_be_labels():
    pieces = [["up", "right", "down", "left"], ["down", "left", "up", "up"]] * 2
    assert edges(lines(pieces)) == edges(lines(pieces[::-1]))[::-1] == pieces
    assert edges("up right down left\n" + lines(pieces[1:2] * 4)) == pieces[1:2] * 4
    assert "give both rows and cols" in refusal(lines(pieces), rows=1)
    assert edges(lines(pieces), rows=1, cols=4) == pieces


MARKED = [
    "a;b",
    "(a)",
    "[x]",
    "#1",
    "#b",
    "{y}",
    "a,b",
    'say "e"',
    "a//b",
    "x=1",
    "c\\",
    "<b>",
    "a|b",
    "p",
    "q",
]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(MARKED), min_size=3, max_size=3), min_size=4, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([[], ["id", "top", "right", "bottom", "left"]]),
    st.integers(0, 3),
)
def test_what_a_csv_writer_writes_is_read_back(rows, delimiter, header, at):
    # One plain label a row: brackets around all four would be syntax, and a lone `#b` first a comment.
    pieces = [[*row[:at], "p", *row[at:]] for row in rows]
    pieces = [["#1" if piece[0] == "#b" else piece[0], *piece[1:]] for piece in pieces]
    file = io.StringIO()
    numbered = [header, *([number, *piece] for number, piece in enumerate(pieces, 1))]
    csv.writer(file, delimiter=delimiter).writerows(numbered if header else pieces)
    assert edges(file.getvalue(), match="equal") == pieces


def test_at_is_still_a_label_where_it_is_one_of_four():
    assert edges("a b c @\n@ a b c\n" * 2) == [list("abc@"), list("@abc")] * 2
    assert edges("".join(f"{number} a b c @\n" for number in range(4))) == [list("abc@")] * 4


@pytest.mark.parametrize("padding", ["#\n", "# a comment\n", "//\n", ",,,\n", "#x,y\n", "\n"])
def test_any_number_of_comments_and_empty_rows_is_passed_over(padding):
    assert only(padding * 1_600_000 + lines(WORDS)) == PLANES


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_is_only_called_empty(data, capfd):
    assert "is empty" in refusal(data)
    assert capfd.readouterr() == ("", "")


def test_an_empty_row_may_be_in_quotes():
    assert only(lines(WORDS, ";") + '"";"";"";""\n') == PLANES


NINE = lines(NUMBERS[:9])
NINE_EDGES = edges(NINE)
COLOURS = [["#f00", "#0f0", "#00f", "#f00"]] * 4


def each(pattern):
    return "".join(pattern.format(*word, n=number) + "\n" for number, word in enumerate(WORDS, 1))


@pytest.mark.parametrize("row", ["(%s)", "[%s],", "{{%s}}", "Tile(%s)"])
def test_brackets_around_a_row_are_no_part_of_its_labels_under_a_header(row):
    assert only("top,right,bottom,left\n" + each(row % "{0},{1},{2},{3}")) == PLANES


@pytest.mark.parametrize("top", ["Colours", "2", "2 2", "My colours"])
def test_a_title_is_no_measure_of_where_a_comment_starts(top):
    pieces = [["red", "#f00", "blue", "red"]] * 3 + [["red", "blue", "#f00", "red"]]
    assert edges(f"{top}\n{lines(pieces)}") == pieces


@pytest.mark.parametrize("top", ["", "9\n", "Planes 3x3\n", "1998\n"])
def test_a_title_that_agrees_with_the_board_is_not_called_a_size(top):
    assert "size" not in notes(top + NINE)


TWO_PART_HEADER = [
    f"{side}_{part}" for side in ("top", "right", "bottom", "left") for part in ("color", "part")
]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            lines([TWO_PART_HEADER], ",", range(8)) + "r,h,b,t,r,t,b,h\n" * 4,
            "line 1: the labels are in two parts",
        ),
        (json.dumps([dict.fromkeys(TWO_PART_HEADER, "a")]), "two parts"),
        ("red,head blue,tail red,tail blue,head\n" * 4, "two parts"),
        ("(owl,head) (cat,tail) (owl,tail) (cat,head)\n" * 4, "two parts"),
        ("N=[1,2,3,4];\nE=[2,3,4,1];\nS=[1,1,2,2];\nW=[4,4,3,3];", "each line is one side"),
        (each("{0} {1} {2} {3} {n}"), "the last column counts the lines"),
        ("4 4\n" + NINE + "The end\n", "makes 16 pieces, but 9 follow"),
        ('<t n="1" e="2" s="3" w="4"/> <!-- a tile -->\n' * 4, "XML"),
        ("<pieces>\na b c\n", "XML"),
    ],
    ids=range(9),
)
def test_a_refusal_blames_the_shape_of_the_file(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("label", [":)", "a)", "(a", "[", "}"])
@pytest.mark.parametrize("at", range(4))
def test_a_lone_bracket_in_csv_is_part_of_its_label(label, at):
    pieces = [list("pqrs"), list("qrsp"), list("rspq"), list("spqr")]
    pieces[0][at] = pieces[2][1] = label
    assert edges(lines(pieces, ","), match="equal") == pieces


def test_a_list_that_spans_lines_keeps_no_brackets():
    assert only("[" + lines(WORDS, ",").replace("\n", ",\n").rstrip(",\n") + "]") == PLANES


@pytest.mark.parametrize(
    "row", ["{0} | {1} | {2} | {3}", "| {0} | {1} | {2} | {3} |", "Piece {n}: {0} {1} {2} {3}"]
)
@pytest.mark.parametrize("words", [["abc@", "abcd", "bcda", "dcb@"], ["abc@"] * 3 + ["abcd"], ["abc@"] * 4])
def test_at_is_a_label_where_a_row_needs_it(row, words):
    text = "\n".join(row.format(*word, n=number) for number, word in enumerate(words, 1))
    assert edges(text) == list(map(list, words))


@pytest.mark.parametrize(
    "text",
    [
        each('Tile({n}, "{0}{1}{2}{3}"),'),
        each('[{n}, "{0}{1}{2}{3}"],'),
        "Planes (big one) (my copy) (no box) (from Ann)\n" + lines(WORDS),
        each("({n}),{0},{1},{2},{3}"),
        each("[{n}]{0},{1},{2},{3}"),
        "<untitled>\n" + lines(WORDS),
        "<b>Owls</b>\n" + lines(WORDS),
    ],
    ids=range(7),
)
def test_brackets_around_ids_and_titles_are_not_mistaken_for_another_format(text):
    assert only(text) == PLANES


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["a b c Ж", "a 一 下 上\n" * 3 + "上 一 下 上"])
def test_utf_16_needs_neither_a_mark_nor_a_last_line_end(text, encoding):
    assert only(text.encode(encoding)) == only(text)


@pytest.mark.parametrize(
    ("pieces", "remarks"),
    [
        (COLOURS, "#add the rest later"),
        ([list("abab")] * 4, "#add a or b"),
        (NINE_EDGES, "#add 2 or 3"),
        (NINE_EDGES, "#add the rest later\n#add the rest tomorrow"),
    ],
    ids=range(4),
)
def test_the_count_of_pieces_tells_a_comment_from_a_piece(pieces, remarks):
    for top in ("", "top right bottom left\n", f"{len(pieces)} 1\n"):
        assert edges(top + lines(pieces) + remarks, border="") == pieces


def test_side_names_are_labels_under_a_size_line_and_in_every_row():
    pieces = [["up", "right", "down", "left"], ["down", "left", "up", "up"]]
    assert only("2 1\n" + lines(pieces)) == edgematch.Puzzle(
        pieces, rows=1, pairs=only(lines(pieces * 2)).pairs
    )
    assert edges("up,right,down,left\n" * 4) == pieces[:1] * 4


def test_a_piece_that_starts_with_a_colour_is_not_dropped_to_make_room_for_a_title():
    pieces = [["#f00", "red", "blue", "red"]] + [["red", "blue", "#f00", "red"]] * 3
    assert edges("My four piece puzzle\n" + lines(pieces), sides="TRBL") == pieces
