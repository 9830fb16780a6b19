import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch import Fixed, Piece, Problem, Puzzle, check, solve, to_judge
from tests.harness.puzzles import CASES

INPUT = (CASES / "judge-sample.in").read_text()
OUTPUT = (CASES / "judge-sample.out").read_text()
ONE, TWO, THREE = OUTPUT[: OUTPUT.index("2:")], "2:\nNo Solution\n\n", OUTPUT[OUTPUT.index("3:") :]


def faults(problems, output, **limits):
    report = check(problems, output, **limits)
    found = [(verdict.name, verdict.reason) for verdict in report.problems if not verdict.accepted]
    assert report.accepted == (not found)
    return found


def layout(name, grid):
    """Judge text for rows of (id, edges), written without our own writer."""
    words = [f"{name}:"]
    for row in grid:
        words += [edges[0] for _, edges in row]
        words += [word for piece, edges in row for word in (edges[3], piece, edges[1])]
        words += [edges[2] for _, edges in row]
    return " ".join(words) + "\n"


def first_grid():
    solution = next(solve(edgematch.read(INPUT)[0].puzzle).solutions())
    return [[(cell.piece, cell.edges) for cell in row] for row in solution.grid]


def quarter_turn(edges):
    return (edges[3], *edges[:3])


def test_the_sample_is_accepted_with_a_verdict_for_each_problem():
    verdicts = tuple(edgematch.Verdict(name, True, None) for name in "123")
    assert check(INPUT, OUTPUT) == edgematch.Report(True, verdicts)


@pytest.mark.parametrize(
    "output",
    [
        " ".join(OUTPUT.split()),
        "\r\n".join(OUTPUT.split()),
        OUTPUT.replace(" ", "\t"),
        OUTPUT.encode("utf-16"),
    ],
    ids=["one line", "a word a line", "tabs", "utf-16"],
)
def test_white_space_and_encoding_do_not_matter(output):
    assert faults(INPUT, output) == []


@pytest.mark.parametrize("file", ["real-puzzles.jsonl", "corner-cases.jsonl"])
def test_any_solution_of_any_board_is_accepted(file):
    for line in (CASES / file).read_text().splitlines():
        [problem] = edgematch.read(json.dumps(json.loads(line)["problem"]))
        result = solve(problem.puzzle, max_solutions=20)
        for answer in [result, *islice(result.solutions(), 20)]:
            assert faults([problem], to_judge(answer, name=problem.name)) == []


AWKWARD = st.sampled_from(
    ["a", "b", "a b", "a  b", "b a", "a a", "1", "1:", "a 1:", "No", "Solution", "鳥", "?"]
)


@st.composite
def awkward_problems(draw):
    """Solvable, with labels, ids and names that run into each other and look like headings."""
    rows, cols = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    across = [[draw(AWKWARD) for _ in range(cols + 1)] for _ in range(rows)]
    down = [[draw(AWKWARD) for _ in range(cols)] for _ in range(rows + 1)]
    ids = iter(draw(st.lists(AWKWARD, min_size=rows * cols, max_size=rows * cols, unique=True)))
    pieces = [
        Piece(next(ids), (down[row][col], across[row][col + 1], down[row + 1][col], across[row][col]))
        for row in range(rows)
        for col in range(cols)
    ]
    return Problem(draw(AWKWARD), Puzzle(pieces, rows=rows))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(awkward_problems(), min_size=1, max_size=3))
def test_labels_and_names_with_spaces_and_colons_are_read_back(problems):
    output = "".join(to_judge(solve(each.puzzle, max_solutions=1), name=each.name) for each in problems)
    assert faults(problems, output) == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(0, len(OUTPUT.split()) - 1), st.sampled_from(["", "BL", "KR", "5", "2:", "No", "x y"]))
def test_no_word_of_the_sample_can_be_changed(position, replacement):
    words = OUTPUT.split()
    changed = [*words[:position], replacement, *words[position + 1 :]]
    assert check(INPUT, " ".join(changed)).accepted == (changed == words)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (
            ("6", ("PR", "CL", "BR", "PL")),
            "row 1, column 1: the right edge 'CL' does not fit 'BL' in row 1, column 2",
        ),
        (("6", ("PL", "BR", "CL", "PR")), "row 1, column 1: piece 6 is mirrored"),
        (("6", ("KL", "BR", "PL", "PR")), "row 1, column 1: piece 6 is altered"),
        (("2", ("KR", "CL", "PR", "BL")), "row 1, column 2: piece 2 is used twice, first in row 1, column 1"),
        (("0", ("CL", "BR", "PL", "PR")), "row 1, column 1: the puzzle has no piece '0'"),
    ],
)
def test_a_wrong_piece_is_named_by_problem_and_cell(cell, reason):
    grid = first_grid()
    grid[0][0] = cell
    [(name, found)] = faults(INPUT, layout("1", grid) + TWO + THREE)
    assert name == "1"
    assert found.startswith(reason)


def test_a_turned_centre_is_rejected():
    grid = [
        [(id_, quarter_turn(edges)) for id_, edges in row] for row in zip(*first_grid()[::-1], strict=True)
    ]
    [(_, reason)] = faults(INPUT, layout("1", grid) + TWO + THREE)
    assert reason.startswith("row 2, column 2: piece 4 is turned")


def test_a_board_without_a_centre_may_lie_either_way_up_unless_pieces_may_not_turn():
    pieces = [list("axbc"), list("defx")]
    upside_down = layout("1", [[("2", "fxde"), ("1", "bcax")]])
    assert faults([Problem("1", Puzzle(pieces, rows=1))], upside_down) == []
    [(_, reason)] = faults([Problem("1", Puzzle(pieces, rows=1, rotate=False))], upside_down)
    assert reason == "row 1, column 1: piece 2 is turned, which this puzzle does not allow"


def test_every_outer_edge_must_show_the_border():
    problem = Problem("1", Puzzle([list("0x00"), list("000x")], rows=1, border="0"))
    [(_, reason)] = faults([problem], layout("1", [[("2", "000x"), ("1", "0x00")]]))
    assert reason == "row 1, column 1: the left edge 'x' is not the border label '0'"


def test_a_misfit_between_labels_with_spaces_is_rejected():
    problem = Problem("1", Puzzle([["a", "a b", "a", "b"], ["a", "b", "a", "a b"]], rows=1, border="a"))
    grid = [[(piece.id, piece.edges) for piece in problem.puzzle.pieces]]
    assert [name for name, _ in faults([problem], layout("1", grid))] == ["1"]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("1:\nNo Solution\n" + TWO + THREE, [("1", 'the answer is "No Solution"')]),
        (ONE + THREE, [("2", "missing")]),
        (ONE + TWO, [("3", "missing")]),
        ("", [("1", "missing"), ("2", "missing"), ("3", "missing")]),
        (OUTPUT + "4:\nNo Solution\n", [("4", "extra: the input has no such problem")]),
        (ONE + ONE + TWO + THREE, [("1", "extra: this problem is answered twice")]),
        (TWO + ONE + THREE, [("1", "missing"), ("1", "extra")]),
        ("Answers\n" + OUTPUT, [("Answers", "expected a problem's name")]),
        (ONE + "BL" + "\n" + TWO + THREE, [("1", 'expected "No Solution" or the 45')]),
        (OUTPUT[:-30], [("3", 'expected "No Solution" or the 45')]),
    ],
)
def test_a_false_missing_or_extra_answer_leaves_the_others_accepted(output, expected):
    found = faults(INPUT, output)
    assert [name for name, _ in found] == [name for name, _ in expected]
    assert all(reason.startswith(start) for (_, reason), (_, start) in zip(found, expected, strict=True))


def test_binary_output_is_a_wrong_answer_and_not_bad_input():
    assert [name for name, _ in faults(INPUT, b"\x7fELF\x02\x01\x00\x00\x00\x03" * 9)] == ["1", "2", "3"]


def test_a_flood_of_extra_answers_gives_a_short_report():
    assert len(faults(INPUT, OUTPUT + "9: " * 10_000)) == 20


def test_no_solution_is_not_accepted_unverified():
    assert faults(INPUT, OUTPUT, time_limit=1e-12) == [
        ("2", '"No Solution" could not be verified within the time limit')
    ]


def test_bad_input_is_refused():
    with pytest.raises(edgematch.InputError):
        check(INPUT.replace("BR", "XX", 1), OUTPUT)


def test_numeric_names_are_compared_by_value_unless_two_have_the_same():
    assert faults("00" + INPUT, "00" + ONE + "0" + TWO + THREE) == []
    puzzle = edgematch.read(INPUT)[1].puzzle
    assert faults([Problem("02", puzzle)], TWO) == []
    twins = [Problem("2", puzzle), Problem("02", puzzle)]
    assert faults(twins, TWO + "0" + TWO) == []
    assert faults(twins, TWO + TWO) != []


def test_a_misspelt_no_solution_is_quoted():
    [(_, reason)] = faults(INPUT, OUTPUT.replace("No Solution", "No solution"))
    assert reason.endswith("but found 'No solution'")


@pytest.mark.parametrize("name", "123")
def test_a_space_before_the_colon_is_blamed_on_that_problem_alone(name):
    found = faults(INPUT, OUTPUT.replace(f"{name}:", f"{name} :"))
    assert {each for each, _ in found} == {name}
    assert found[0][1].endswith(f"not '{name} :'")


def test_no_problems_are_refused():
    with pytest.raises(edgematch.InputError, match="no problems"):
        check([], "")


def test_a_puzzle_in_place_of_a_problem_is_a_type_error():
    with pytest.raises(TypeError, match="not a Puzzle"):
        check([Puzzle([list("abcd")])], "")


def test_a_runaway_output_is_refused_for_its_length():
    found = faults(INPUT, OUTPUT + "again " * 1_000_100)
    assert [name for name, _ in found] == ["1", "2", "3"]
    assert "far longer than the 138 words" in found[0][1]


STRIP = [list("0a0w"), list("0b0a"), list("0w0b")]
STRIP_AS_GIVEN = layout("1", [list(zip("123", STRIP, strict=True))])


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"fixed": [Fixed("2", 1, 2), Fixed("3", 1, 3, 0)]}, None),
        ({"fixed": [Fixed("3", 1, 1)]}, "row 1, column 1: piece 3 is fixed here, not piece 1"),
        (
            {"fixed": [Fixed("2", 1, 2, 2)]},
            "row 1, column 2: piece 2 is fixed in the turn that shows '0' 'a' '0' 'b'",
        ),
        ({"border": "0", "wild": "w"}, None),
        ({"border": "0", "wild": "a"}, "row 1, column 1: the left edge 'w' is not the border label '0'"),
    ],
)
def test_fixed_pieces_and_a_wild_rim_are_judged(rules, reason):
    problem = Problem("1", Puzzle(STRIP, rows=1, **rules))
    assert faults([problem], STRIP_AS_GIVEN) == ([("1", reason)] if reason else [])


@pytest.mark.parametrize(("wild", "accepted"), [("b", True), ("h", True), ("a", False), (None, False)])
def test_the_wild_label_fits_from_either_side(wild, accepted):
    problem = Problem("1", Puzzle([list("abcd"), list("efgh")], rows=1, wild=wild))
    assert check([problem], layout("1", [[("1", "abcd"), ("2", "efgh")]])).accepted == accepted


@pytest.mark.parametrize(("fixed", "accepted"), [([], False), ([Fixed("1", 1, 1)], True)])
def test_the_centre_may_be_turned_once_a_piece_is_fixed(fixed, accepted):
    problem = Problem("1", Puzzle([list("abcd")], fixed=fixed))
    assert check([problem], layout("1", [[("1", "dabc")]])).accepted == accepted


@pytest.mark.parametrize("spelt", [str.lower, str.title], ids=["small", "mixed"])
@pytest.mark.parametrize("between", ["\n", " # a comment\n"], ids=["in runs", "piece by piece"])
def test_an_answer_may_spell_labels_as_its_input_does(spelt, between):
    given = spelt(INPUT).replace("\n", between)
    echo = spelt(ONE) + TWO + spelt(THREE)
    assert faults(given, echo) == faults(given, OUTPUT) == faults(edgematch.read(given), echo) == []
    assert [name for name, _ in faults(INPUT, echo)] == ["1", "3"]
    assert [name for name, _ in faults(given, echo.replace(spelt("CL"), spelt("CR"), 1))] == ["1"]
