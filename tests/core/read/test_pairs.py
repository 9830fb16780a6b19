import json

import pytest

import edgematch
from edgematch._read.reading import read_input


def showing(labels):
    """A row of pieces that shows these comma-separated labels, one a piece."""
    return json.dumps({"rows": 1, "pieces": [[label] * 4 for label in labels.split(",")]})


def pairs_of(labels, **options):
    (problem,) = edgematch.read(showing(labels), **options)
    return {frozenset(pair) for pair in problem.puzzle.pairs}


def pairs(text):
    return {frozenset(pair.split(":")) for pair in text.split(",") if pair}


@pytest.mark.parametrize(
    "expected",
    [
        "a:A,b:B",
        "owl:Owl,cat:CAT",
        "1:-1,2:-2,10:-10",
        "+1:-1,+2:-2",
        "0:-0,1:-1",
        "owl:-owl,cat:-cat",
        "+a:-a,+b:-b",
        "a+:a-,b+:b-",
        "a:a',b:b'",
        "1:1-,2:2-",
        "BL:BR,CL:CR",
        "AL:AR,BL:BR",
        "BT:BB,WT:WB,GT:GB,YT:YB",
        "A1:A2,B1:B2,C1:C2",
        "1a:1b,2a:2b,3a:3b",
        "1H:1T,2H:2T",
        "red_head:red_tail,blue_head:blue_tail",
        "owl head:owl tail,snow cat head:snow cat tail",
        "head-owl:tail-owl,head-cat:tail-cat",
        "owlHead:owlTail,catHead:catTail",
        "owlhead:owltail,cathead:cattail",
        "owl/head:owl/tail",
        "eule/kopf:eule/fuss,hund/kopf:hund/fuss,maus/kopf:maus/fuss",
        "dark/head:dark/tail,light/head:light/tail",
    ],
)
def test_halves_are_paired(expected):
    assert pairs_of(expected.replace(":", ",")) == pairs(expected)


@pytest.mark.parametrize(
    "labels",
    [
        "red,green,blue,yellow",
        "teal,silver,coral,amber",
        "gray,grey,pink,mink",
        "cat,car,bat,bar",
        "light blue,dark blue,light green,dark green",
        "lightblue,darkblue,lightred,darkred",
        "LightBlue,DarkBlue,LightRed,DarkRed",
        "#ff0001,#ff0002,#00ff01,#00ff02",
        "0,1,2,3",
        "c1,c2,c3,c4,c5",
        "R,G,B,L,T",
    ],
)
def test_plain_colours_are_not_paired(labels):
    assert pairs_of(labels) == set()


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("a,A,b,B,c", "'c' has no other half"),
        ("1,-1,2,-2,0", "'0' is no half"),
        ("1,-1,2,-2,3", "'3' has no other half"),
        ("red,Red,green,blue", "'green'"),
        ("owl/head,owl/tail,cat/head,cat/tail,cat/tial", "'cat/tial' is no half"),
        ("blue/head,blue/tail,red/head,red/tail,bleu/tail", "'bleu/tail' has no other half"),
        ("owl/head,owl/tail,red,green,blue", "'red' is no half"),
        ("TL,TR,BL,BR", "two ways"),
        ("A1,A2,B1,B2", "two ways"),
        ("a,A,-a,-A", "two ways"),
        ("aL,aR,AL,AR", "two ways"),
    ],
)
def test_doubt_is_refused_with_the_way_out(labels, cause):
    with pytest.raises(edgematch.InputError, match="pairs") as caught:
        pairs_of(labels)
    assert cause in str(caught.value)
    assert pairs_of(labels, match="equal") == set()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("a,A,b,B,c", "a:A,b:B,c:C"),
        ("1,-1,0", "1:-1"),
        ("owl/head,owl/tail,sky,sea,sun", "owl/head:owl/tail"),
    ],
)
def test_match_halves_settles_a_doubt(labels, expected):
    assert pairs_of(labels, match="halves") == pairs(expected)


def test_match_halves_needs_halves():
    with pytest.raises(edgematch.InputError, match="show no halves"):
        pairs_of("red,green", match="halves")


def test_a_marked_half_without_its_other_half_does_not_fit_itself():
    reading = read_input(showing("BL,BR,CL,CR,KL"))
    assert ("KL", "KR") in reading.batch[0].puzzle.pairs
    assert reading.notes[-1] == "no piece shows the other half of 'KL'"


def test_the_border_takes_no_part():
    assert pairs_of("1,-1,2,-2,0", border=0) == pairs("1:-1,2:-2")


def test_minus_zero_in_json_is_not_zero():
    (problem,) = edgematch.read('{"pieces": [[0, -0, 1, -1]]}')
    assert problem.puzzle.pairs == (("0", "-0"), ("1", "-1"))


def test_pairs_come_from_the_whole_file_and_each_puzzle_keeps_its_own():
    problems = edgematch.read("\n".join(map(showing, ["a,b", "A", "B,c,C"])))
    assert [problem.puzzle.pairs for problem in problems] == [
        (("a", "A"), ("b", "B")),
        (("a", "A"),),
        (("b", "B"), ("c", "C")),
    ]


def test_a_long_pairs_option_is_cut_down_to_the_pairs_in_use():
    assert pairs_of("1,2", pairs="1:9, 2:8, 3:7") == pairs("1:9,2:8,3:7")
    assert pairs_of("1,2", pairs=[(n, n + 1000) for n in range(500)]) == pairs("1:1001,2:1002")


def test_notes_stay_short():
    labels = ",".join(f"{'x' * 50}{number}/{mark}" for number in range(100) for mark in ("head", "tail"))
    assert sum(map(len, read_input(showing(labels)).notes)) <= 300
