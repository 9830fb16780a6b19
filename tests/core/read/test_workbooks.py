"""Excel workbooks."""

import io
import subprocess
import sys
import zipfile

import pytest
from openpyxl import Workbook

import edgematch
from edgematch._engine import TooLargeError
from tests.harness.puzzles import ROOT

PLANES = edgematch.read((ROOT / "examples/planes.txt").read_text())
HEADER = ["Card", "Top", "Right", "Bottom", "Left"]
ROWS = [[int(piece.id), *piece.edges] for piece in PLANES[0].puzzle.pieces]


def saved(change=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "sheets",
    [
        {"cards": ROWS},
        {"cards": [["My planes"], [], HEADER, *ROWS]},
        {"cards": [[], *([None, None, *row] for row in [HEADER, *ROWS])]},
        {"cards": [[*HEADER, "Note"], *([*row, 'a "bent",\ncard'] for row in ROWS)]},
        {"cards": [[" ".join(row[1:])] for row in ROWS]},
        {"notes": [["bought in May"]], "cards": ROWS, "empty": []},
    ],
    ids=["bare", "titled", "indented", "with notes", "one column", "among other sheets"],
)
def test_a_sheet_is_read_as_its_csv_would_be(sheets):
    assert edgematch.read(saved(**sheets)) == PLANES


def test_merged_names_and_numbers_of_any_type_are_read():
    rows = [["Puzzle", *HEADER[1:]], *([name, 1, 2.0, "1", "2"] for name in ["a"] * 4 + ["b"] * 4)]

    def merge(sheet):
        sheet.merge_cells("A2:A5")
        sheet.merge_cells("A6:A9")

    problems = edgematch.read(saved(merge, cards=rows))
    assert [(each.name, set(each.puzzle.pieces[3].edges)) for each in problems] == [
        ("a", {"1", "2"}),
        ("b", {"1", "2"}),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: saved(cards=[[], HEADER, *ROWS[:3], [4, "b", None, "G", "W"]]), "line 6, .* an empty cell"),
        (lambda: saved(owls=ROWS, cats=ROWS), "the sheets 'owls' and 'cats' may both hold pieces"),
        (lambda: saved(empty=[]), "there are no pieces"),
        (lambda: saved(cards=ROWS)[:-200], "no sound .xlsx workbook"),
        (lambda: zipped("cards.txt", "a b c d"), "a ZIP archive"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(edgematch.InputError, match=cause):
        edgematch.read(data())


@pytest.mark.parametrize(
    "data",
    [
        lambda: zipped("xl/sharedStrings.xml", bytes(17 << 20)),
        lambda: saved(lambda sheet: [sheet.cell(row, 16_000, "x") for row in range(1, 200)], cards=ROWS),
    ],
    ids=["unpacked", "wide"],
)
def test_a_small_file_cannot_cost_much(data):
    with pytest.raises(TooLargeError, match="save it as CSV"):
        edgematch.read(data())


def test_the_library_loads_only_for_a_workbook():
    program = "import sys, edgematch; edgematch.read('a b c d'); print('openpyxl' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
