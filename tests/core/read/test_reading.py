import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch._model.errors import TooLargeError
from edgematch._read.reading import Limits, Options, read_input
from edgematch._read.text import WINDOW
from edgematch._write.json import problem_json
from tests.harness.puzzles import CASES

SAMPLE = (CASES / "judge-sample.in").read_text()
FIRST = "".join(SAMPLE.splitlines(keepends=True)[:10])
ONE = '{"pieces": [["a", "b", "c", "d"]]}'


def first_fault(data, **options):
    with pytest.raises(edgematch.InputError) as caught:
        edgematch.read(data, **options)
    return caught.value.errors[0]


@pytest.mark.parametrize("path", sorted(CASES.glob("typed/*")), ids=lambda path: path.name)
def test_typed_files_give_their_clean_results(path):
    problems = edgematch.read(path.read_bytes())
    if path.name.startswith("sample"):
        assert problems == edgematch.read(SAMPLE)
    else:
        (result,) = [edgematch.solve(problem.puzzle) for problem in problems]
        assert (result.solution_count, result.distinct_count) == (4, 2)


@pytest.mark.parametrize(
    ("name", "line", "problem", "cause"),
    [
        ("data-after-the-end-line-32", 32, None, "after the 0"),
        ("eight-pieces-in-problem-2", 11, "2", "has 8"),
        ("empty", None, None, "empty"),
        ("line-ends-stripped-by-curl", 1, None, "--data-binary"),
        ("one-label-is-no-half-line-3", 3, "1", "'blue' is no half"),
        ("piece-number-twice-line-8", 8, "1", "6 is used twice"),
        ("ten-pieces-make-no-square", 1, "1", "10 pieces make no square"),
        ("three-edges-line-5", 5, "1", "has 3"),
        ("unknown-label-line-14", 14, "2", "'BX'"),
    ],
)
def test_refused_files_name_place_and_cause(name, line, problem, cause):
    fault = first_fault((CASES / "refused" / f"{name}.txt").read_bytes())
    assert (fault.line, fault.problem) == (line, problem)
    assert cause in fault.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, line_end):
    text = "Café\n\n" + SAMPLE.replace(" ", "\xa0")
    assert edgematch.read(text.replace("\n", line_end).encode(encoding)) == edgematch.read(SAMPLE)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE.replace(" ", " \t "),
        SAMPLE.replace(" ", "\n"),
        SAMPLE.replace("\n", " # 1 BL\n\n"),
        "Sample Input " + SAMPLE.replace("\n", " "),
        "2002\nProblem F\n" + SAMPLE,
        f"```\n{SAMPLE}```",
        SAMPLE + "\x1a",
    ],
)
def test_judge_text_may_be_laid_out_freely(text):
    assert edgematch.read(text) == edgematch.read(SAMPLE)


def test_judge_problems_keep_their_numbers_and_all_four_pairs():
    pieces = "".join(f"{number} BL BL BL BL\n" for number in range(1, 10))
    problems = edgematch.read(f"70\n{pieces}70\n{pieces}5\n{pieces}")
    assert [problem.name for problem in problems] == ["70", "70", "5"]
    assert problems[0].puzzle.pairs == (("BL", "BR"), ("CL", "CR"), ("KL", "KR"), ("PL", "PR"))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (SAMPLE.replace("1 BR KR", "1 XX KR", 1), 2, "'XX'"),
        (FIRST.replace("1 BR KR PL CR", "1 BR"), 2, "has 1"),
        (FIRST.replace("1 BR KR PL CR", "BR KR PL CR"), 2, "piece number"),
        (FIRST.replace("1 BR KR PL CR", "1 BR KR PL CR CR"), 2, "one more"),
        (FIRST.replace("9 KL", "10 KL"), 10, "1 to 9"),
        (FIRST + "9 BL BL BL BL\n", 11, "tenth"),
        (FIRST + "The end\n", 11, "problem number"),
        (SAMPLE.removeprefix("1\n"), 1, "problem number is missing"),
        ("3\n" + SAMPLE, 1, "has 0"),
        ("0\n" + SAMPLE, 2, "after the 0"),
        ("1\n1 BL BR CL CR\n", 1, "has 1"),
        ("9" * 5000 + FIRST, 1, "longer than 200"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_judge_text_is_neither_a_title_nor_a_list(text, line, cause):
    fault = first_fault(text)
    assert fault.line == line
    assert cause in fault.message


def test_options_apply_to_judge_text():
    puzzle = edgematch.read(SAMPLE, rows=3, rotate=False, border="bl", pairs="bl:cr")[0].puzzle
    assert (puzzle.rotate, puzzle.border, puzzle.pairs) == (False, "BL", (("BL", "CR"),))
    assert edgematch.read(SAMPLE, match="equal")[0].puzzle.pairs == ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rows": 1}, "always 3×3"),
        ({"rows": 0}, "1 or more"),
        ({"border": "x"}, "'x'"),
        ({"pairs": "1:9"}, "'1'"),
        ({"pairs": "1-9"}, "written like"),
        ({"pairs": "BL:BR,BL:CR"}, "two pairs"),
        ({"pairs": "BL:BR", "match": "equal"}, "contradicts"),
        ({"match": "same"}, "halves or equal"),
        ({"rotate": "no"}, "true or false"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, cause):
    assert cause in first_fault(SAMPLE, **options).message


@pytest.mark.parametrize(
    "text",
    [
        f'{{"problems": [{ONE}, {ONE}]}}',
        f"[{ONE},\n{ONE}]",
        f"{ONE}\n\n{ONE}\n",
        f"My puzzles [draft]\n# two of them\n[{ONE}, // first\n{ONE}] # done",
        f"```json\nproblems = [{ONE}, {ONE}]\n```",
        "{\xa0\u201cproblems\u201d: [" + f"{ONE}, {ONE}]}}",
        '{"pieces": [ # one\n[\u201ca\u201d,\xa0"b", "c", "d"]]}' + ONE,
        '{"pieces": [{"edges": ["a", "b", "c", "d"], "id": 1}], "rows": null}' + ONE,
    ],
)
def test_json_comes_in_several_wrappings(text):
    puzzle = edgematch.Puzzle([["a", "b", "c", "d"]])
    assert edgematch.read(text) == [edgematch.Problem("1", puzzle), edgematch.Problem("2", puzzle)]


def test_json_numbers_and_typographic_minus_signs_are_labels():
    (problem,) = edgematch.read('{"pieces": [[1, "1", \u22121, "\u22121"]]}')
    assert problem.puzzle.pieces[0].edges == ("1", "1", "-1", "-1")


def test_a_json_problems_own_keys_win_over_options():
    own = {"cols": 2, "match": "equal", "border": None, "rotate": True, "time_limit": 2, "max_solutions": 5}
    bare = {"pieces": [["a", "b", "c", "d"]] * 2}
    first, second = edgematch.read(
        json.dumps([bare | own, bare]), rows=2, pairs="a:b", border="d", rotate=False
    )
    assert first == edgematch.Problem("1", edgematch.Puzzle(bare["pieces"], cols=2), 2, 5)
    assert second.puzzle == edgematch.Puzzle(
        bare["pieces"], rows=2, pairs=[("a", "b")], border="d", rotate=False
    )


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('{"pieces": [[1, 1, 1, 1]], "colour": 1}', "unknown key 'colour'"),
        ('{"pieces": [], "pieces": [[1, 1, 1, 1]]}', "given twice"),
        ('{"name": 2}', '"pieces" is missing'),
        ('{"pieces": []}', "at least one piece"),
        ('{"pieces": ["abcd"]}', "list of labels"),
        ('{"pieces": [[1, 1]]}', "has 2"),
        ('{"pieces": [[1, 1, 1, true]]}', "not True"),
        ('{"pieces": [[1, 1, 1, 1.0]]}', "not 1.0"),
        ('{"pieces": [[1, 1, 1, [1]]]}', "not this list"),
        ('{"pieces": [[1, 1, 1, NaN]]}', "NaN"),
        ('{"pieces": [[1, 1, 1, "\\u0000"]]}', "control character"),
        ('{"pieces": [[1, 1, 1, "\\ud800"]]}', "control character"),
        ('{"pieces": [[1, 1, 1, ' + "9" * 9000 + "]]}", "longer than 64"),
        ('{"pieces": [[1, 1, 1, 1]], "rows": ' + "9" * 9000 + "}", "too large"),
        ('{"pieces": [[1, 1, 1, 1]], "rows": "1"}', "whole number"),
        ('{"pieces": [[1, 1, 1, 1]], "time_limit": 0}', "above 0"),
        ('{"pieces": [[1, 1, 1, 1]], "pairs": [[1, 2], [1, 3]]}', "two pairs"),
        ('{"pieces": [[1, 1, 1, 1], {"id": 1, "edges": [1, 1, 1, 1]}], "rows": 1}', "two pieces have the id"),
        ('{"pieces": [[1, 1, 1, 1],]}', "not valid JSON"),
        ('{"pieces": [[1, 1, 1, 1]]', "ends too early"),
        ('{"pieces": ' + "[" * 100_000, "nested too deeply"),
        ('{"pieces": [' + "[1,1,1,1]," * 300_000, "at most 256"),
    ],
    ids=lambda value: value[:50],
)
def test_broken_json_is_refused_with_line_and_problem(broken, cause):
    fault = first_fault(f"{ONE}\n\n{broken}")
    assert (fault.line, fault.problem) == (3, "2")
    assert cause in fault.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{'pieces': [['a', 'b', 'c', 'd']]}", "double quotes"),
        ('"pieces": [["a", "b", "c", "d"]]}', "not valid JSON"),
        (f"{ONE[1:]}\n{ONE}", "not valid JSON"),
        (f"{ONE}\nthanks", "not valid JSON"),
        (f"[{ONE} {ONE}]", "expected ,"),
        (f'{{"problems": [{ONE}], "rows": 1}}', "unknown key 'rows'"),
        (f'{{"rows": 1, "problems": [{ONE}]}}', "unknown key 'rows'"),
        ('{"problems": []}', "no problems"),
        ("{}", '"pieces" is missing'),
    ],
)
def test_broken_json_is_neither_a_title_nor_a_list(text, cause):
    assert cause in first_fault(text).message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a b c d\n\0", "NUL"),
        (b"PK\x03\x04\x14\0", "ZIP"),
        (bytes(range(255, 0, -1)), "binary"),
        (b"\xff\xfea\0b", "encoding"),
        ("a b c \ud800", "not a character"),
        (Path("puzzle.txt"), "text or bytes"),
    ],
)
def test_what_is_not_text_is_refused(data, cause):
    assert cause in first_fault(data).message


@pytest.mark.parametrize(
    ("unit", "top", "broken"),
    [
        (FIRST, "", "x"),
        (ONE + " # é\r\n", "", "{}"),
        ("{n},a,b,c,d\n", "puzzle,top,right,bottom,left\n", "x"),
    ],
)
def test_inputs_longer_than_a_window_keep_their_count_and_lines(unit, top, broken):
    count = 20_000
    padding = " " * (2 * WINDOW // count)
    text = top + "".join(padding + unit.replace("{n}", str(number)) for number in range(count))
    assert len(edgematch.read(text)) == count
    assert first_fault(text + broken).line == text.count("\n") + 1


@pytest.mark.parametrize(
    "text", [SAMPLE, ONE * 3, "puzzle top right bottom left\nx a b c d\ny a b c d\nz a b c d"]
)
def test_the_limit_on_problems_has_its_own_error(text):
    assert len(read_input(text, Options(), Limits(max_problems=3)).batch) == 3
    with pytest.raises(TooLargeError):
        read_input(text, Options(), Limits(max_problems=2))


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        (SAMPLE, Limits(max_pieces=8)),
        ("10" + FIRST, Limits(max_name_length=2)),
        ("a b c d\n" * 4, Limits(max_pieces=3)),
        ("a b c ddd", Limits(max_label_length=2)),
        ('{"name": "abc", "pieces": [[1, 1, 1, 1]]}', Limits(max_name_length=2)),
        ("a b c d\n" * 289, Limits(max_pieces=1000)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_limits_can_only_tighten(text, limits):
    with pytest.raises(edgematch.InputError, match=r"at most|longer than"):
        read_input(text, Options(), limits)


def test_a_limited_batch_of_ever_new_labels_is_refused_before_it_fills_the_memory():
    pieces = [[f"{number}{side}" for side in "abcd"] for number in range(256 * 200)]
    text = json.dumps([{"pieces": pieces[start : start + 256]} for start in range(0, len(pieces), 256)])
    with pytest.raises(TooLargeError, match="different labels"):
        read_input(text, Options(), Limits(max_problems=1000))


def test_on_note_hears_of_each_guess():
    notes = []
    edgematch.read("Café\na A b B".encode("cp1252"), on_note=notes.append)
    assert notes == [
        "the input is not UTF-8: read it as Windows-1252",
        "skipped the title at line 1: 'Café'",
        "read line 2 as a puzzle of one piece",
        "paired labels by letter case: a:A,b:B",
    ]


SCRAPS = st.sampled_from(
    [
        *"{}[](),;:|=#'\"\n\t -019aA\u201c\u2212",
        "BL ",
        "\n1 ",
        '"pieces":',
        "top,right,bottom,left\n",
        ONE,
        FIRST,
    ]
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.binary() | st.text() | st.lists(SCRAPS, max_size=40).map("".join))
def test_any_input_gives_sound_problems_or_an_input_error(data):
    with suppress(edgematch.InputError):
        problems = edgematch.read(data)
        assert problems
        for problem in problems:
            assert_reads_back(problem)


def assert_reads_back(problem):
    for ensure_ascii in (True, False):
        text = json.dumps(problem_json(problem.name, problem.puzzle), ensure_ascii=ensure_ascii)
        try:
            assert edgematch.read(text.encode()) == [problem]
        except edgematch.InputError as error:
            pytest.fail(f"{text} was refused: {error}")


TEXTS = st.text(
    st.characters(categories=["L", "M", "N", "P", "S", "Zs"])
    | st.sampled_from('#/"\\{\u201c\u2212\xa0\u200b1'),
    min_size=1,
    max_size=6,
).filter(str.strip)


@st.composite
def problems(draw):
    rows, cols = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    labels = draw(st.lists(TEXTS, min_size=1, max_size=6, unique=True))
    ids = draw(st.lists(TEXTS, min_size=rows * cols, max_size=rows * cols, unique=True))
    puzzle = edgematch.Puzzle(
        [edgematch.Piece(piece_id, draw(st.tuples(*[st.sampled_from(labels)] * 4))) for piece_id in ids],
        rows=rows,
        pairs=list(zip(labels[::2], labels[1::2], strict=False))[: draw(st.integers(0, 3))],
        rotate=draw(st.booleans()),
        border=draw(st.none() | st.sampled_from(labels)),
    )
    return edgematch.Problem(draw(TEXTS), puzzle)


@settings(derandomize=True, deadline=None)
@given(problems())
def test_writing_then_reading_changes_nothing(problem):
    assert_reads_back(problem)
