"""The last step of reading: what is evident is read, and a doubt is refused with what settles it."""

import json
import random
import re

import pytest

import edgematch
from edgematch import InputError, solve
from tests.harness.puzzles import CASES, ROOT, SAMPLE_IN, cases, lines, named, planted

PLANES = ["bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG"]
FRAMED = ["0ab0", "00ba", "bc00", "b00c"]
STRIP = ["sky eagle mud daisy", "sky brick mud apple", "sky daisy mud cloud", "sky cloud mud brick"]
COLOURS = ["red", "blue", "pink", "grey"]
THINGS = ["star", "dot", "moon", "cross", "ring", "bar", "leaf", "sun"]
HEADER = "top right bottom left\n"


def planes(spell):
    """`spell` is given a picture, from 1, and a half, 0 or 1."""
    return "# clockwise\n" + lines(
        [[spell("bgwy".index(each.lower()) + 1, each.isupper()) for each in word] for word in PLANES], ","
    )


def counts(text, **options):
    results = [solve(problem.puzzle) for problem in edgematch.read(text, **options)]
    return [(result.solution_count, result.distinct_count) for result in results]


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        edgematch.read(text, **options)
    return caught.value.errors[0]


def options_of(choice):
    return {name: int(value) if name in ("rows", "cols") else value for name, value in choice.options.items()}


def ways(text, **options):
    """The counts that each choice of a refusal leads to, by its options. The message must name them too."""
    fault = refusal(text, **options)
    assert all(str(choice) in fault.message for choice in fault.choices)
    return {
        " ".join(map("=".join, choice.options.items())): counts(text, **options | options_of(choice))
        for choice in fault.choices
    }


# What is evident is read.


@pytest.mark.parametrize("order", ["TRBL", "TBLR"])
def test_a_label_that_covers_exactly_the_rim_is_the_border_unless_there_is_none(order):
    text = lines(FRAMED, order=["TRBL".index(side) for side in order])
    notes = []
    assert edgematch.read(text, sides=order, on_note=notes.append)[0].puzzle.border == "0"
    assert "took '0' as the border" in notes[0]
    assert edgematch.read(text, sides=order, border="")[0].puzzle.border is None


def test_a_lost_card_does_not_hide_the_border_and_halves_need_no_rule_for_it():
    pieces = planted(random.Random(1), 3, 3, 3, border=99)
    signed = [[0 if label == 99 else (label // 2 + 1) * (-1) ** label for label in piece] for piece in pieces]
    assert edgematch.read(lines(signed))[0].puzzle.border == "0"
    assert edgematch.read(lines([*signed[1:], "????"]), wild="?")[0].puzzle.border == "0"


def test_each_puzzle_of_a_table_has_its_own_border_and_a_mix_is_refused():
    def table(*puzzles):
        return (
            "puzzle "
            + HEADER
            + "".join(f"p{at} {' '.join(each)}\n" for at, own in enumerate(puzzles) for each in own)
        )

    other = [piece.replace("0", "x") for piece in FRAMED]
    assert [problem.puzzle.border for problem in edgematch.read(table(FRAMED, other))] == ["0", "x"]
    assert list(ways(table(FRAMED, ["abca"] * 3 + ["dddd"]))) == ["border=0", "border="]


def test_json_and_judge_text_state_their_own_border_and_order():
    assert edgematch.read(json.dumps({"pieces": list(map(list, FRAMED))}))[0].puzzle.border is None
    misordered = [[word[side] for side in (0, 2, 3, 1)] for word in PLANES]
    assert counts(json.dumps({"pieces": misordered})) == [(0, 0)]
    assert counts(b"".join(SAMPLE_IN.splitlines(keepends=True)[10:20])) == [(0, 0)]


@pytest.mark.parametrize(
    "labels",
    [
        "owl_head owl_tail cat_head cat_tail ant_left ant_right eel_top eel_bottom",
        "TOUR_HAUT TOUR_BAS PONT_HAUT PONT_BAS CHAT_GAUCHE CHAT_DROITE LOUP_GAUCHE LOUP_DROITE",
        "head-owl tail-owl left-cat right-cat top-ant bottom-ant front-eel back-eel",
        "owl(beak) owl(claw) cat(ear) cat(paw) ant(leg) ant(jaw) eel(fin) eel(eye)",
        "AL AR BL BR CT CB DH DT",
        "owlHead owlTail catLeft catRight antTop antBottom eelHead eelTail",
    ],
)
def test_a_picture_with_two_marks_is_a_pair_whichever_marks_the_others_have(labels):
    labels = labels.split()
    (problem,) = edgematch.read(planes(lambda picture, half: labels[2 * picture - 2 + half]))
    assert set(map(frozenset, problem.puzzle.pairs)) == set(
        map(frozenset, zip(labels[::2], labels[1::2], strict=True))
    )


@pytest.mark.parametrize(("separator", "point"), [(",", ".0"), (";", ",00"), ("\t", ".0")])
def test_two_point_zero_is_two(separator, point):
    rows = [[1, at, *("bgwy".index(c.lower()) + 1 for c in word)] for at, word in enumerate(PLANES, 1)]
    signed = [
        [*row[:2], *(n * (-1) ** c.isupper() for n, c in zip(row[2:], word, strict=True))]
        for row, word in zip(rows, PLANES, strict=True)
    ]
    header = separator.join(["puzzle", "id", *HEADER.split()]) + "\n"
    saved = [[f"{cell}{point * (at < 4)}" for at, cell in enumerate(row)] for row in signed]
    assert edgematch.read(header + lines(saved, separator, range(6))) == edgematch.read(
        header + lines(signed, separator, range(6))
    )


def test_a_number_keeps_its_point_beside_fractions_or_where_an_option_names_it():
    assert edgematch.read("1.0 1.5 2.0 7.25")[0].puzzle.pieces[0].edges == ("1.0", "1.5", "2.0", "7.25")
    assert edgematch.read("1.0 2.0 1.0 2.0", pairs="1.0:2.0")[0].puzzle.pieces[0].edges[0] == "1.0"


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("column", [0, 1, 5])
def test_a_name_may_stand_only_in_the_first_row_of_its_puzzle(separator, column):
    def row(name, cells):
        return separator.join(
            ["", *cells[:column], name, *cells[column:], ""][separator != "|" : 7 + (separator == "|")]
        )

    rows = [
        row(name * (at == 1), [str(at), *word])
        for name in ("owl", "cat")
        for at, word in enumerate(PLANES, 1)
    ]
    text = "\n".join([row("puzzle", ["id", *HEADER.split()]), *rows])
    assert [problem.name for problem in edgematch.read(text)] == ["owl", "cat"]
    assert counts(text) == [(4, 2)] * 2


@pytest.mark.parametrize(
    "cell",
    ["@", "", "x", "(a bit) bent", '"a, b"', "3", "see #4", "a // b", "a\tb", "4x4", "top left bottom"],
)
@pytest.mark.parametrize("column", [0, 3, 5])
@pytest.mark.parametrize("others", ["", "fine"])
def test_an_ignored_column_has_no_effect(cell, column, others):
    rows = [["id", *HEADER.split()], *([str(at), *word] for at, word in enumerate(PLANES, 1))]
    for at, row in enumerate(rows):
        row.insert(column, "remark" if at == 0 else cell if at in (1, 5) else others)
    assert edgematch.read(lines(rows, ",", range(6))) == edgematch.read(lines(PLANES))


def test_a_cell_may_hold_line_ends_and_the_rows_below_keep_their_numbers():
    rows = [
        [*HEADER.split(), "remark"],
        *([*word, '"bent,\nand torn"' * (word == "ygBW")] for word in PLANES),
    ]
    assert edgematch.read(text := lines(rows, ",", range(5))) == edgematch.read(lines(PLANES))
    assert refusal(text.replace("w,y,B,G", "w,,B,G")).line == 11


def test_a_slip_in_a_puzzles_name_is_named_and_its_accents_may_be_typed_either_way():
    def table(name):
        return f"puzzle {HEADER}" + lines(
            [[name if word == "gyGW" else "caf\xe9", *word] for word in PLANES], order=range(5)
        )

    assert counts(table("cafe\u0301")) == [(4, 2)]
    assert "nearly one name" in refusal(table("Caf\xe9.")).message


def test_a_column_for_fixed_pieces_takes_only_an_at_sign():
    def table(mark):
        return lines(
            [[*HEADER.split(), "Fixed"], *([*word, mark * (at == 4)] for at, word in enumerate(PLANES))],
            ",",
            range(5),
        )

    assert edgematch.read(table("@"))[0].puzzle.fixed == (edgematch.Fixed("5", 2, 2, 0),)
    assert "only @ fixes" in refusal(table("yes")).message


@pytest.mark.parametrize(
    "size", ["# rows=1 cols=4", "rows: 1", "// width 4, height 1", "1 row, 4 columns", "n_rows = 1"]
)
def test_a_size_that_names_its_direction_is_read(size):
    assert counts("\n".join([size, *STRIP]), rotate=False) == [(1, 1)]


@pytest.mark.parametrize("size", ["Board 1x4", "# a 4 by 1 strip", "1\n4", "Puzzle (1×4)"])
def test_a_bare_size_is_read_where_pieces_turn_and_refused_where_its_direction_counts(size):
    text = "\n".join([size, *STRIP])
    (problem,) = edgematch.read(text)
    assert {problem.puzzle.rows, problem.puzzle.cols} == {1, 4}
    assert ways(text, rotate=False, sides="TRBL") == {
        "rows=1 cols=4": [(1, 1)],
        "rows=4 cols=1": [(0, 0)],
        "rows=2 cols=2": [(0, 0)],
    }


@pytest.mark.parametrize(
    "title",
    [
        "A 3x3 puzzle",
        "# cards of 8x8 cm",
        "# 9 pieces, 1999",
        "# rows 1-3 as in the box",
        "# 1 row per piece",
        "# 9 rows, 4 columns",
        "# rows 1 to 9",
        "# 9 cards, 1 solution",
    ],
)
def test_a_title_that_gives_no_other_size_is_skipped(title):
    assert counts(f"{title}\n{lines(PLANES)}", sides="TRBL") == [(4, 2)]


@pytest.mark.parametrize("title", ["The Crazy Turtle Game", "Side1 Side2 Side3 Side4"])
def test_four_words_that_name_no_sides_are_skipped(title):
    assert counts(f"{title}\n{lines(PLANES)}") == [(4, 2)]


# What is open is refused.


@pytest.mark.parametrize(
    "size",
    ["# 2 Zeilen, 8 Spalten", "# grid (2, 8)", "# R=2 C=8", "# size 2,8", "Two rows of eight", "# 8 columns"],
)
def test_numbers_that_multiply_to_the_count_may_be_the_size(size):
    offered = [options_of(choice) for choice in refusal(f"{size}\n{lines(['aaaa'] * 16)}").choices]
    assert sorted(each["rows"] for each in offered) == [2, 4, 8]


def test_a_column_is_refused_by_its_values_where_they_are_counts_or_name_puzzles():
    counted = [["in box", *HEADER.split()], *([count, *"abab"] for count in (1, 2, 4, 2))]
    assert "the column 'in box' seems to be a count" in refusal(lines(counted, ",", range(5))).message
    assert "seems to be a count" in refusal("1x a a a a\n2x a b a b\n4x b b b b\n9x a a b b").message
    assert "'x3' seems to be a count" in refusal("a a a a # x3\n" + "a b a b # x2\n" * 3).message
    sets = [["Set", "id", *HEADER.split()], *([at // 9, at, *word] for at, word in enumerate(PLANES * 4))]
    assert "the column 'Set' seems to divide" in refusal(lines(sets, ",", range(6))).message
    assert len(edgematch.read(lines(sets, ",", range(6)), rows=6, cols=6)) == 1
    assert "if they are 2 puzzles of 9" in refusal(lines(PLANES * 2)).message


@pytest.mark.parametrize(
    ("text", "cause", "choices"),
    [
        (
            planes(lambda picture, half: f"{picture}{int(half)}"),
            "a picture and its half",
            ["pairs=10:11,20:21,30:31,40:41", "match=equal"],
        ),
        (
            planes(lambda picture, half: f"{half + 1}{picture}"),
            "a picture and its half",
            ["pairs=11:21,12:22,13:23,14:24", "match=equal"],
        ),
        (
            planes(lambda picture, half: f"{picture}.{int(half)}"),
            "a picture and its half",
            ["pairs=1.0:1.1,2.0:2.1,3.0:3.1,4.0:4.1", "match=equal"],
        ),
        (
            planes(lambda picture, half: f"{picture}{'*' * half}"),
            "'1' and '1*'",
            ["pairs=1:1*,2:2*,3:3*,4:4*", "match=equal"],
        ),
        (
            planes(lambda picture, half: 9 - picture if half else picture),
            "no solution as it",
            ["pairs=1:8,2:7,3:6,4:5", "match=equal"],
        ),
        (
            "Nr;Oben;Links;Rechts;Unten\n"
            + lines([[at, *word] for at, word in enumerate(PLANES)], ";", (0, 1, 4, 2, 3)),
            "may be a header",
            ["sides=TLRB", "sides=TRBL"],
        ),
        (
            "# haut,bas,gauche,droite\n" + lines(PLANES, ",", (0, 2, 3, 1)),
            "may be a header",
            ["sides=TBLR", "sides=TRBL"],
        ),
        ("Hore vpravo dole vlavo\n" + lines(PLANES), "may be a header", ["sides=TRBL"]),
        (
            "# column 1: top\n# column 2: bottom\n# column 3: right\n" + lines(PLANES, order=(0, 2, 1, 3)),
            "names sides",
            ["sides=TBRL"],
        ),
        (lines(PLANES, order=(0, 2, 1, 3)) + "# order: top bottom right left", "names sides", ["sides=TBRL"]),
        ("# I think that they go round counter-clockwise\n" + lines(PLANES), "names sides", ["sides=TRBL"]),
        (lines(PLANES, order=(0, 2, 3, 1)), "no solution as it", ["sides=TBLR", "sides=TRBL"]),
        ("4 4\n" + lines(PLANES), "may give the size", ["rows=3 cols=3"]),
        ("# 4x4\n" + lines(PLANES), "may give the size", ["rows=3 cols=3"]),
        ("# oben rechts unten links\n" + lines(PLANES), "names sides", ["sides=TRBL"]),
        ("# a strip of nine\n" + lines(PLANES), "may give the size", ["rows=3 cols=3", "rows=1 cols=9"]),
        (
            planes(lambda picture, half: picture + 10 * half),
            "no solution as it",
            ["pairs=1:11,2:12,3:13,4:14"],
        ),
        (
            planes(lambda picture, half: f"{COLOURS[picture - 1]} {THINGS[2 * picture - 1 - half]}"),
            "two halves, or two pictures",
            ["match=halves", "match=equal"],
        ),
    ],
    ids=range(18),
)
def test_a_doubt_names_the_true_reading_and_every_choice_settles_it(text, cause, choices):
    found = ways(text)
    assert cause in refusal(text).message
    assert (found[choices[0]], set(choices) <= found.keys()) == ([(4, 2)], True), found


@pytest.mark.parametrize("slip", ["Red", "red.", "red ", "\uff52ed", "r-ed", '"red"'])
def test_labels_that_are_nearly_the_same_are_refused_while_pairs_are_worked_out(slip):
    text = json.dumps({"pieces": [["red", slip, "tan", "sky"], *[["ash", "fig", "oak", "elm"]] * 3]})
    assert "spell them alike" in refusal(text).message
    assert "match=equal" in ways(text)


def test_numbers_and_symbols_that_only_look_alike_are_not_doubted():
    assert len(edgematch.read(json.dumps({"pieces": [["1-12", "11-2", "<", ">"]]}))) == 1


@pytest.mark.parametrize("slip", ["Rim", "rim.", " rim", "\uff52im"])
def test_a_misspelt_border_is_refused_whatever_the_options_but_only_where_it_is_missed(slip):
    pieces = [[label.replace("0", "rim") for label in piece] for piece in FRAMED]
    pieces[0][1] = slip
    problem = {"border": "rim", "pairs": [], "sides": "TRBL", "pieces": pieces}
    assert len(edgematch.read(json.dumps(problem))) == 1
    pieces[0][0] = slip
    assert f"{slip!r} differs from the border 'rim'" in refusal(json.dumps(problem)).message


NUMBERED = "".join(f"{at} {' '.join(word)}\n" for at, word in enumerate(PLANES, 1))


@pytest.mark.parametrize(
    "written",
    [
        lambda count: "\n".join([lines(PLANES)] * count),
        lambda count: "".join(f"# set {at}\n{lines(PLANES)}" for at in range(count)),
        lambda count: "".join(f"Set {at}\n{HEADER}{lines(PLANES)}" for at in range(count)),
        lambda count: f"3\n{lines(PLANES)}" * count + "0\n",
        lambda count: f"{count}\n{lines(PLANES) * count}",
        lambda count: NUMBERED * count,
        lambda count: "\n\n".join([lines(PLANES).replace("\n", "\n\n")] * count),
    ],
    ids=["blank lines", "comments", "tables", "sizes", "a count", "ids", "double spacing"],
)
@pytest.mark.parametrize("count", [2, 4, 40])
def test_blocks_that_each_fill_a_board_are_several_puzzles_only_once_that_is_said(written, count):
    fault = refusal(written(count))
    assert re.search(r"\d+ puzzles|several puzzles", fault.message)
    assert "give rows or cols" not in fault.message
    assert counts(written(count), rows=3, cols=3) == [(4, 2)] * count


def test_blocks_are_one_puzzle_once_that_is_said_and_a_short_block_is_a_fault():
    text = "\n".join([lines(PLANES)] * 4)
    assert [options_of(choice) for choice in refusal(text).choices] == [
        {"rows": 3, "cols": 3},
        {"rows": 6, "cols": 6},
    ]
    assert len(edgematch.read(text, rows=6, cols=6)) == len(edgematch.read(text, rows=6)) == 1
    assert "has 8 pieces, and needs 9" in refusal(text[:-8], rows=3, cols=3).message
    by_rows = "\n".join([lines(["abab"] * 12)] * 12)
    assert len(edgematch.read(by_rows)) == len(edgematch.read(by_rows, rows=12)) == 1


@pytest.mark.parametrize(
    "heading", ["count", "Qty", "No. of copies", "how many", "Anzahl", "number of tiles"]
)
@pytest.mark.parametrize("column", [0, 4])
def test_a_column_of_counts_is_refused_by_its_heading(heading, column):
    rows = [HEADER.split(), *(list(piece) for piece in ("aaaa", "abab", "bbbb", "aabb"))]
    for row, cell in zip(rows, [heading, 1, 2, 4, 2], strict=True):
        row.insert(column, cell)
    assert f"the column {heading!r} seems to be a count" in refusal(lines(rows, ",", range(5))).message


def test_unsolvable_labels_in_a_guessed_encoding_are_refused():
    letters = str.maketrans("bgwyBGWY", "ąłśżĄŁŚŻ")
    assert (
        "save it as UTF-8" in refusal(lines(PLANES).translate(letters).encode("cp1250"), sides="TRBL").message
    )
    assert counts(lines(PLANES).translate(str.maketrans("bB", "éÉ")).encode("cp1252")) == [(4, 2)]


def test_no_solution_is_given_for_a_stated_reading_or_where_no_other_would_help():
    assert counts((ROOT / "examples/mistyped.txt").read_text()) == [(0, 0)]
    assert counts("a b c d\ne f g h\ni j k l\nm n o a", sides="TRBL") == [(0, 0)]
    assert counts("a a a a\na a a a\nb b b b\nc c c c") == [(0, 0)]
    assert edgematch.check(lines(PLANES, order=(0, 2, 3, 1)), "1: No Solution").accepted


def test_a_board_that_is_too_hard_for_a_short_search_is_read():
    problem = named("META'10 16x16")
    assert edgematch.read(lines(problem["pieces"]))[0].puzzle.border == "0"
    assert "may have one" in refusal(lines(problem["pieces"], order=(0, 2, 3, 1))).message


@pytest.mark.parametrize("case", cases("real-puzzles"), ids=lambda case: case["problem"]["name"])
def test_a_real_puzzle_that_has_a_solution_raises_no_doubt_as_a_list(case):
    problem, expected = case["problem"], case["expect"]
    options = {key: problem[key] for key in ("rows", "pairs", "rotate") if key in problem}
    sides = None if expected["solution_count"] else "TRBL"
    found = counts(lines(problem["pieces"], ","), sides=sides, border=problem.get("border"), **options)
    assert found == [(expected["solution_count"], expected["distinct_count"])]


@pytest.mark.parametrize("path", sorted(CASES.glob("typed/planes-*")), ids=lambda path: path.name)
def test_a_typed_file_raises_no_doubt(path):
    assert counts(path.read_bytes()) == [(4, 2)]
