"""One puzzle, spelt as people do: each spelling is read right, or says what was assumed, or is refused."""

import json

import pytest

import edgematch
from edgematch._read.reading import Options, read_input

WORDS = ["bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG"]
COLOURS = {"b": "blue", "g": "green", "w": "white", "y": "yellow"}


def planes(line="{0} {1} {2} {3}", capital="{C}", small="{c}"):
    def label(letter):
        c = letter.lower()
        spelling = small if letter == c else capital
        return spelling.format(c=c, C=c.upper(), name=COLOURS[c], k="bgwy".index(c) + 1)

    return "".join(line.format(*map(label, word), n=n) + "\n" for n, word in enumerate(WORDS, 1))


COMMAS = "{0}, {1}, {2}, {3}"
TOP_BOTTOM = planes("{0} {2} {1} {3}")


def counts(text):
    (problem,) = edgematch.read(text)
    result = edgematch.solve(problem.puzzle)
    return result.solution_count, result.distinct_count


def notes(text, **options):
    return "\n".join(read_input(text, Options(**options)).notes)


@pytest.mark.parametrize(
    ("capital", "small"),
    [
        ("{name}[head]", "{name}[tail]"),
        ("{name}(head)", "{name}(tail)"),
        ("{name} (head)", "{name} (tail)"),
        ("{C}[0]", "{C}[1]"),
        ("{C}{{h}}", "{C}{{t}}"),
        ("Top({name})", "Bottom({name})"),
        ("heads{name}", "tails{name}"),
        ("{name} top half", "{name} bottom half"),
        ("the front of {name}", "the back of {name}"),
        ("{C} +", "{C} -"),
        ("[{k}]", "[-{k}]"),
    ],
)
def test_marks_make_halves(capital, small):
    assert counts(planes(COMMAS, capital, small)) == (4, 2)


@pytest.mark.parametrize(
    "line",
    [
        "top: {0} bottom: {2} left: {3} right: {1}",
        '{{top: "{0}", bottom: "{2}", left: "{3}", right: "{1}"}},',
        "Square {n}: {0} {1} {2} {3}",
        "Karte {n}: {0}, {1}, {2}, {3}",
        "#{n} {0} {1} {2} {3}",
        "#{n}: {0}, {1}, {2}, {3}",
        "[{n}] {0} {1} {2} {3}",
        "{0}, {1}, {2}, and {3}",
    ],
)
def test_ids_keys_and_a_last_and_are_no_part_of_the_labels(line):
    assert edgematch.read(planes(line)) == edgematch.read(planes())


@pytest.mark.parametrize(
    "line",
    [
        "# N S E W",
        "# order: N, S, E, W",
        "Order: N S E W",
        "# id N S E W",
        "# T/B/R/L",
        "# NSEW",
        "# top edge, bottom edge, right edge, left edge",
        "# top_edge bottom_edge right_edge left_edge",
        "# the top, the bottom, the right and the left",
        "# 1=top 2=bottom 3=right 4=left",
        "/* top bottom right left */",
    ],
)
def test_a_line_of_side_names_gives_the_order(line):
    assert edgematch.read(f"{line}\n{TOP_BOTTOM}") == edgematch.read(planes())


@pytest.mark.parametrize(
    "line",
    [
        "# cards as they lie in the box, left-right, top-bottom",
        "# cards in photo: left-right, top-bottom",
    ],
)
def test_prose_gives_no_order(line):
    assert edgematch.read(f"{line}\n{planes()}") == edgematch.read(planes())


@pytest.mark.parametrize(
    ("text", "options", "note"),
    [
        (planes(), {"pairs": "b:B,g:G,w:W,y:V"}, "name 'V', which no piece shows, but leave out 'Y'"),
        (planes(capital="{C}+", small="{C}-"), {"pairs": "B :B-"}, "%2B"),
        (json.dumps({"pieces": [list("aAbB")], "pairs": [["a", "A"], ["b", "V"]]}), {}, "name 'V'"),
        (json.dumps({"pieces": [list("aAbB")], "border": "x"}), {}, "border label 'x'"),
        ("a,b,c,d\n" * 3 + "a,b,c,d)", {"sides": "TRBL"}, "left out a ) that closes nothing"),
        ("# top bottom right left\n" + json.dumps({"pieces": list(map(list, WORDS))}), {}, "names sides"),
        ("red green blue pink", {}, "each fits only itself"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_likely_slip_is_noted(text, options, note):
    assert note in notes(text, **options)


def test_spare_pairs_get_no_note():
    assert notes(planes(), pairs="b:B,g:G,w:W,y:Y,r:R") == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (planes(small="({C})"), "line 1, problem 1: the label '(B)' is in brackets"),
        (planes(small="[{C}]"), "line 1, problem 1: the label '[B]' is in brackets"),
        ("# N S E W\n# top right bottom left\n" + planes(), "line 2: this line and line 1"),
        ("1 2 3 4\n5 6 7 8\n", "2 pieces"),
        ("red green blue pink\ncyan gold grey teal\n", "2 pieces"),
        ("# planes" + planes().replace("\n", ""), "--data-binary"),
        (
            "\n".join(map(str.capitalize, planes(COMMAS, "{name} head", "{name} tail").splitlines())),
            "differ only by letter case",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_refuses_with_the_true_cause(text, cause):
    with pytest.raises(edgematch.InputError) as caught:
        edgematch.read(text)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "# counter-clockwise from the top\n" + planes("{0} {3} {2} {1}"),
        "Anticlockwise\n" + planes("{0} {3} {2} {1}"),
        "// clockwise, starting at the left\n" + planes("{3} {0} {1} {2}"),
        "# clockwise\n# left top right bottom\n" + planes("{3} {0} {1} {2}"),
        "# ↑ ↓ → ←\n" + TOP_BOTTOM,
        "# top → bottom → right → left\n" + TOP_BOTTOM,
        "Planes puzzle (top, bottom, right, left)\n" + TOP_BOTTOM,
        "Cards from left to right, top to bottom\n" + planes(),
        "Top (N),Bottom (S),Right (E),Left (W)\n" + planes("{0},{2},{1},{3}"),
        "edgeN,edgeS,edgeE,edgeW\n" + planes("{0},{2},{1},{3}"),
        planes("INSERT INTO tiles (n, s, e, w) VALUES ('{0}','{2}','{1}','{3}');"),
        "df = pd.DataFrame([\n"
        + planes('["{0}","{2}","{1}","{3}"],')
        + '], columns=["top","bottom","right","left"])',
    ],
    ids=lambda text: text.partition("\n")[0],
)
def test_each_way_to_say_the_order_is_honoured(text):
    assert edgematch.read(text) == edgematch.read(planes())


@pytest.mark.parametrize(
    "text",
    [
        planes("- {0} {1} {2} {3}", "-{k}", "{k}"),
        planes("• {0} {1} {2} {3}", "-{k}", "{k}"),
        planes(COMMAS, "- {name}", "+ {name}"),
        planes(COMMAS, "{c}⬇\ufe0f", "{c}⬆\ufe0f"),
    ],
    ids=range(4),
)
def test_signs_and_bullets_are_told_apart(text):
    assert counts(text) == (4, 2)


def test_the_end_mark_of_old_editors_is_passed_over():
    assert edgematch.read(planes() + "\x1a") == edgematch.read(planes())
