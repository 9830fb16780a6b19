"""Lists of triangles and hexagons."""

import json
import re
from pathlib import Path

import pytest

import edgematch

TYPED = Path(__file__).parents[2] / "cases" / "boards" / "typed"
INDEX = list(map(json.loads, (TYPED / "index.jsonl").read_text().splitlines()))
TRIANGLES = [["aL", "bL", "cR"], ["aR", "cL", "bR"], ["bR", "aL", "aL"], ["cL", "cR", "bL"]]
FLOWER = ["154623", "143562", "124635", "142635", "142536", "132564", "135246"]


def counts(text, flags):
    options = {name.lstrip("-"): value for name, value in zip(flags[::2], flags[1::2], strict=True)}
    result = edgematch.solve(edgematch.read(text, **options)[0].puzzle)
    return {"solution_count": result.solution_count, "distinct_count": result.distinct_count}


def edges(text, **options):
    (problem,) = edgematch.read(text, **options)
    return [list(piece.edges) for piece in problem.puzzle.pieces]


def lines(pieces, line):
    return "".join(line.format(*piece, n=n) + "\n" for n, piece in enumerate(pieces, 1))


@pytest.mark.parametrize("case", INDEX, ids=lambda case: case["file"])
def test_a_published_shape_of_file_is_read_or_refused_with_its_cause(case):
    text = (TYPED / case["file"]).read_text()
    if "sure_with" in case:
        with pytest.raises(edgematch.InputError, match=case["or_says"]):
            counts(text, case["flags"])
    assert counts(text, case["flags"] + case.get("sure_with", [])) == case["expect"]


@pytest.mark.parametrize(
    "text",
    [
        lines(TRIANGLES, "{} {} {}"),
        "My four triangles\n\n" + lines(TRIANGLES, "{};{};{}"),
        lines(TRIANGLES, "Piece {n}: {}, {}, {}"),
        "side 1,side 2,side 3\n" + lines(TRIANGLES, '"{}","{}","{}"'),
        "Left\tRight\tBottom\n" + lines(TRIANGLES, "{2}\t{0}\t{1}"),
        "id,bottom,left,right\n" + lines(TRIANGLES, "{n},{1},{2},{0}"),
        "left right bottom\n" + lines(TRIANGLES, "{n} {2} {0} {1}"),
        "# counter-clockwise\n" + lines(TRIANGLES, "{0} {2} {1}"),
        f"tiles = {TRIANGLES}",
        json.dumps([dict(zip(("right", "bottom", "left"), piece, strict=True)) for piece in TRIANGLES]),
    ],
)
def test_triangles_as_people_write_them(text):
    assert edges(text) == TRIANGLES


@pytest.mark.parametrize(
    "line", ["{}{}{}{}{}{}", "{n} {}{}{}{}{}{}", "{},{},{},{},{},{}", "T{n}\t{}\t{}\t{}\t{}\t{}\t{}"]
)
@pytest.mark.parametrize("title", ["", "Drive Ya Nuts\n", "7\n", "# hexagon:2\n"])
def test_hexagons_as_people_write_them(title, line):
    assert edges(title + lines(FLOWER, line)) == list(map(list, FLOWER))


def test_the_board_that_was_worked_out_is_noted():
    notes = []
    (problem,) = edgematch.read("\n".join(FLOWER), on_note=notes.append)
    assert problem.puzzle.board == "hexagon:2"
    assert "read 7 hexagons, and took the board to be hexagon:2" in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b c d\nb c d a\nc d a\nd a b c\n", "line 3.*expected 4 labels"),
        ("a b c\nb c a\nc a\na a b\n", "line 3.*expected 3 labels"),
        ("tpo,right,bottom,left\n" + "a,b,c,d\nb,c,d,a\n" * 2, "must name four sides"),
        ("right,bottom,left\n" + "a,b,c,d\nb,c,d,a\n" * 2, "must name four sides"),
        (lines(TRIANGLES, "{n} {} {} {}"), "board=triangle:2 if they are numbered triangles"),
        (lines(FLOWER, "{n},{},{},{},{},{}"), "first column counts the lines"),
        ("links,unten,rechts\n" + lines(TRIANGLES, "{},{},{}"), "line 1.*may be a header"),
        ("\n".join([*FLOWER, "", *FLOWER]), "2 puzzles.*board=hexagon:2"),
    ],
)
def test_a_doubtful_list_is_refused(text, cause):
    with pytest.raises(edgematch.InputError) as refusal:
        edgematch.read(text)
    assert re.search(cause, str(refusal.value))


def test_the_options_reach_a_list_and_judge_text():
    text = lines(TRIANGLES, "{} {} {}")
    (problem,) = edgematch.read(text, board="triangle:1", spare=True, flip=True, frame="aR, bR, cL")
    rules = {"pairs": problem.puzzle.pairs, "spare": True, "flip": True, "frame": ["aR", "bR", "cL"]}
    assert problem.puzzle == edgematch.Puzzle(TRIANGLES, board="triangle:1", **rules)
    judged = edgematch.read((TYPED.parents[1] / "judge-sample.in").read_text(), flip=True)[0].puzzle
    assert judged.backs == tuple(piece.edges[::-1] for piece in judged.pieces)
    assert len(edgematch.read("\n".join([*FLOWER, "", *FLOWER]), board="hexagon:2")) == 2
