"""Puzzles from a table of words, and their sheets."""

import io
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook

from edgematch import InputError, generate, solve
from edgematch._model.result import boards_of
from edgematch._write.svg.sheet import sheet_svg

SUMS = [(f"{number},5 + 1", f"{number + 1},5") for number in range(8)]
WORDS = [("dog", "Hund"), ("<b>&", "猫"), ("ice cream", "Eis"), ("سلام", "peace"), *SUMS]


def table(separator, rows=WORDS):
    return "".join(f"{one}{separator}{other}\n" for one, other in rows)


def workbook():
    book = Workbook()
    for row in [["My words"], [], [None, "English", "Other"], *([None, *row] for row in WORDS)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def made(words, **options):
    (problem,) = generate(words=words, seed=1, **options)
    return problem.puzzle


@pytest.mark.parametrize(
    "saved",
    [
        lambda: table("\t"),
        lambda: table(" ; ").replace("\n", ";;\r\n\r\n").encode("utf-16"),
        lambda: table(",", [(f'"{one}"', f'"{other}"') for one, other in WORDS]).encode("utf-8-sig"),
        lambda: "Week 3\n\nquestion = answer\n" + table(" = "),
        lambda: "```md\n| a | b |\n|:---|---|\n| " + table(" | ").replace("\n", " |\n") + "```\n",
        workbook,
    ],
)
def test_a_table_as_people_save_it_gives_the_same_puzzle(saved):
    assert made(saved()) == made(WORDS)
    assert made(WORDS).pairs == tuple(WORDS)


@pytest.mark.parametrize(
    ("rows", "options", "pieces"),
    [
        (12, {}, 9),
        (9, {"board": "triangle:3"}, 9),
        (12, {"shape": "hexagons"}, 7),
        (7, {"shape": "squares"}, 6),
    ],
)
def test_it_has_one_solution_within_a_border(rows, options, pieces):
    puzzle = made([("Hotel", "Hotel"), *WORDS[1:rows]], **options)
    assert (len(puzzle.pieces), puzzle.border, solve(puzzle).solution_count) == (pieces, "-", 1)


def test_one_row_too_many_is_a_heading_with_a_note():
    notes = []
    assert made([("English", "German"), *WORDS], on_note=notes.append) == made(WORDS)
    assert notes == ["took the first row, 'English' and 'German', for a heading"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            WORDS[:9],
            "9 rows of words, but a rectangle:3x3 of squares takes 12: they fill a triangle:3 of triangles",
        ),
        ([*WORDS, *((f"a{at}", f"b{at}") for at in range(3))], "17 would fill a rectangle:3x4 of squares"),
        ([*WORDS[:11], ("hound", "Hund")], "rows 1 and 12 share 'Hund'"),
        ([*WORDS[:11], ("minus", "-")], "row 12 has the word '-'"),
        (table("\t") + "alone\n", "row 13 needs two words, but has 1"),
        ([*WORDS[:11], ("x" * 65, "y")], "a word of row 12 is longer"),
        (table(";").replace("\n", ";a note\n"), "the table has 3 columns, but needs two"),
        ("dog\nice cream\ncat\nbird\n", "the table has one column, but needs two"),
        ("7 × 8\n6 × 9\n", "the table has one column"),
        ("English,German\n", "there is one row of words"),
        ("", "there are 0 rows"),
    ],
)
def test_a_table_that_cannot_be_is_refused_with_its_cause(words, cause):
    with pytest.raises(InputError, match=cause):
        generate(words=words)


def test_both_sheets_have_each_word_once_and_nothing_that_pairs_them():
    puzzle = made(WORDS)
    for answer in (None, next(boards_of(solve(puzzle)))):
        sheet = sheet_svg("Words", puzzle, text=True, answer=answer)
        root = ElementTree.fromstring(sheet.svg)
        shown = ["".join(text.itertext()) for text in root.iterfind(".//*[@aria-label='Cards']//{*}text")]
        assert (sorted(shown), sheet.note) == (sorted(word for row in WORDS for word in row), None)
        assert "".join(root.itertext()).count("Hund") == 1
