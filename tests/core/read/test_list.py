import json

import pytest

import edgematch
from edgematch._read.reading import Options, read_input

WORDS = ["bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG"]
PLANES = [tuple(word) for word in WORDS]


def each(pattern, join="\n"):
    """The nine pieces, each written by a pattern in which {0} to {3} are labels and {n} counts from 1."""
    return join.join(pattern.format(*word, n=number) for number, word in enumerate(WORDS, 1))


SPACED = each("{0} {1} {2} {3}")
TUPLES = each("    ('{0}', '{1}', '{2}', '{3}'),")


def edges(text, **options):
    (problem,) = edgematch.read(text, **options)
    return [piece.edges for piece in problem.puzzle.pieces]


def refusal(text, **options):
    with pytest.raises(edgematch.InputError) as caught:
        edgematch.read(text, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "pattern",
    [
        "{0},{1},{2},{3}",
        "{0}, {1}, {2}, {3},",
        "{0},\t{1},\t{2},\t{3}",
        "{0};{1};{2};{3};;",
        ",,{n},{0},{1},{2},{3}",
        "{0}\t{1}\t\t{2}\t{3}",
        "{0}\xa0{1}\u2003{2} {3}\u200b",
        '"{n}","{0}","{1}","{2}","{3}"',
        '"{0},{1},{2},{3}"',
        '"{0} {1} {2} {3}",',
        "\u201c{0}\u201d, \u2018{1}\u2019, `{2}`, {3}",
        "{0} {1} {2} {3}  # piece {n}, it's [fine]",
        "{0},{1},{2},{3}, // {n}",
        "{n} {0}{1}{2}{3}",
        "{n},{0}{1}{2}{3}",
        "{n}: {0}{1}{2}{3}",
        "'{0}{1}{2}{3}',",
        "{n}. {0} {1} {2} {3}",
        "{n}) {0}, {1}, {2}, {3}",
        "{n}.) {0} {1} {2} {3}",
        "({n}) {0},{1},{2},{3}",
        "{n}:{0},{1},{2},{3}",
        "{n} {0},{1},{2},{3}",
        "{n}\t{0}, {1}, {2}, {3}",
        "{n}\t{0} {1} {2} {3}",
        "{n} - {0} {1} {2} {3}",
        "{n} | {0} {1} {2} {3}",
        "{n} = {0} {1} {2} {3}",
        "Piece {n}: {0}, {1}, {2}, {3}",
        "Tile #{n}: {0} {1} {2} {3}",
        "card {n} {0} {1} {2} {3}",
        "- {0} {1} {2} {3}",
        "- [{0}, {1}, {2}, {3}]",
        "* {n}: {0} {1} {2} {3}",
        "{n}: [{0}, {1}, {2}, {3}],",
        "({n}, ['{0}', '{1}', '{2}', '{3}']),",
        "{{'{0}', '{1}', '{2}', '{3}'}}, /* {n} */",
        'tiles.add(new Tile({n}, "{0}", "{1}", "{2}", "{3}"));',
        'tiles[{n}] = new Tile("{0}", "{1}", "{2}", "{3}");',
        'Tile("{0}{1}{2}{3}"),',
        "tile({n}, {0}, {1}, {2}, {3}).",
        "Piece(left='{3}', top='{0}', right='{1}', bottom='{2}'),",
        "N:{0} S:{2} E:{1} W:{3}",
        "INSERT INTO tiles (id, west, north, east, south) VALUES ({n}, '{3}', '{0}', '{1}', '{2}'); -- ok",
    ],
)
def test_reads_a_piece_a_line_however_it_is_spelt(pattern):
    (problem,) = edgematch.read(each(pattern))
    assert problem.puzzle == edgematch.Puzzle(PLANES, pairs=map(list, ["bB", "gG", "wW", "yY"]))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(PLANES),
        json.dumps(PLANES, indent=2),
        json.dumps(WORDS),
        json.dumps(WORDS, indent=2),
        repr(PLANES),
        f"PIECES = {PLANES!r}",
        f"pieces: list[Piece] = [\n{TUPLES}\n]",
        f"import numpy as np\npieces = np.array([\n{TUPLES}\n])",
        f"const char pieces[9][4] = {{\n{TUPLES}\n}};",
        f"insert into tiles\nvalues\n{TUPLES}",
        f'data = """\n{SPACED}\n"""',
        f"```text\n{SPACED}\n```",
        f"pieces:\n{each('  - [{0}, {1}, {2}, {3}]')}",
        f"Planes\n======\n\n{SPACED}",
        f"My puzzle of nine pieces\n{SPACED}",
        f"Bob's puzzle (from 1998)\nTyped on Monday\n{SPACED}",
        f"9\n{SPACED}",
        f"My puzzle of nine pieces\nbought on the flea market\n{SPACED}",
        SPACED.replace("\n", "\n#face up\n#2024\n", 1),
        "[\n" + each("['{0}', '{1}',\n '{2}', '{3}'],") + "\n]",
        f"-- Planes (1998)\n{SPACED}",
        f"Cats\n{each('{0}{1}{2}{3}')}",
        f"# pieces go left to right, top to bottom\n{SPACED}",
        f"Edges are top, right, bottom and left\n{SPACED}",
        f"Order: left right top bottom\n{each('{3} {1} {0} {2}')}",
        f"# north south east west\n{each('{0} {2} {1} {3}')}",
        f"sep=;\r\nid;left;top;right;bottom\r\n{each('{n};{3};{0};{1};{2}')}",
        f"#,Left edge,Top edge,Right edge,Bottom edge\n{each('{n},{3},{0},{1},{2}')}",
        f",west,north,east,south\n{each('{n},{3},{0},{1},{2}')}",
        f"left,top,right,bottom,id\n{each('{3},{0},{1},{2},{n}')}",
        f"id,top,right,notes,bottom,left,more\n{each('{n},{0},{1},,{2},{3},')}",
        f"N S E W\n{each('{0} {2} {1} {3}')}",
        f"id L T R B\n{each('{n} {3} {0} {1} {2}')}",
        "| # | Left | Top | Right | Bottom |\n|:-:|---|---|---|---|\n"
        + each("| {n} | {3} | {0} | {1} | {2} |"),
    ],
)
def test_reads_the_pieces_under_titles_headers_and_code(text):
    assert edges(text) == PLANES


def test_keeps_the_ids_that_were_given():
    for pattern in ("p{n} {0} {1} {2} {3}", "p{n} = [{0}, {1}, {2}, {3}]", "p{n}) {0},{1},{2},{3}"):
        (problem,) = edgematch.read(each(pattern))
        assert [piece.id for piece in problem.puzzle.pieces] == [f"p{n}" for n in range(1, 10)]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("#ff0000 #00ff00 #00f #ff0000 # red", ("#ff0000", "#00ff00", "#00f", "#ff0000")),
        ("sky blue, sea green, red, red", ("sky blue", "sea green", "red", "red")),
        ('"a, b";"c # d";"say ""e""";f', ("a, b", "c # d", 'say "e"', "f")),
        ("owl: head, owl: tail, cat: head, cat: tail", ("owl: head", "owl: tail", "cat: head", "cat: tail")),
        ("1:head 1:tail 2:head 2:tail", ("1:head", "1:tail", "2:head", "2:tail")),
        ("owl(head) owl(tail) cat(head) cat(tail)", ("owl(head)", "owl(tail)", "cat(head)", "cat(tail)")),
        (
            "owl (head), owl (tail), cat (head), cat (tail)",
            ("owl (head)", "owl (tail)", "cat (head)", "cat (tail)"),
        ),
        ("a' b' a b", ("a'", "b'", "a", "b")),
        ("\u22121 \u20132 1 2", ("-1", "-2", "1", "2")),
        ("-- a b c", ("--", "a", "b", "c")),
        ("\uff11\uff0c-\uff11\uff0c2\uff0c-2", ("1", "-1", "2", "-2")),
        ("- - a b", ("-", "-", "a", "b")),
        ("1 - a b c", ("-", "a", "b", "c")),
        ("T R B L", ("T", "R", "B", "L")),
        ('[["\\u00e9", "e\u0301", "x", "y"]]', ("é", "é", "x", "y")),
        ("blue pink cyan gold", ("blue", "pink", "cyan", "gold")),
    ],
)
def test_labels_keep_their_own_punctuation(text, labels):
    assert edges(text) == [labels]


def test_a_puzzle_column_makes_a_problem_of_each_name():
    text = "puzzle,id,top,right,bottom,left\nowls,1,a,b,c,d\ncats,1,A,B,C,D\nowls,2,a,a,a,a\n"
    problems = edgematch.read(text, rows=1)
    assert [(problem.name, problem.puzzle.cols) for problem in problems] == [("owls", 2), ("cats", 1)]
    assert ("a", "A") in problems[1].puzzle.pairs


def test_a_header_makes_a_list_of_what_would_be_judge_text():
    rows = "".join(f"7 {number} BL BR CL CR\n" for number in range(1, 10))
    reading = read_input("puzzle id top right bottom left\n" + rows)
    assert (reading.format, reading.batch[0].name) == ("list", "7")


def test_a_skipped_title_and_an_ignored_column_are_noted():
    notes = read_input("Planes\nid,top,right,bottom,left,weight\n" + each("{n},{0},{1},{2},{3},5")).notes
    assert notes[:2] == ["skipped the title at line 1: 'Planes'", "ignored the column 'weight'"]


def test_rows_or_cols_make_an_oblong_board():
    puzzle = read_input("\n".join(WORDS[:6]), Options(cols=3, match="halves")).batch[0].puzzle
    assert (puzzle.rows, puzzle.cols) == (2, 3)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (SPACED.replace("w G B y", "w G B"), "line 3", "3 fields"),
        (SPACED.replace("w G B y", "w,G,B,y"), "line 3", "another separator"),
        (SPACED.replace("w G B y", "w, G, B, y"), "line 3", "another separator"),
        (SPACED.replace("w G B y", "3 w G B y"), "line 3", "5 fields"),
        (SPACED.replace("w G B y", "wGBy"), "line 3", "separated by spaces"),
        (each("{0},{1},{2},{3}").replace("w,G,B,y", "w G B y"), "line 3", "separated by commas"),
        (each("{0},{1},{2},{3}").replace("w,G,B,y", "w,,B,y"), "line 3", "an empty cell"),
        (each("{n} {0} {1} {2} {3}").replace("3 w G B y", "3 w G B"), "line 3", "an id and 4 labels"),
        (each("{n} {0} {1} {2} {3}").replace("3 w", "2 w"), "line 3", "used twice"),
        (each("{n} {0} {1} {2}"), "line 1", "only 3 labels"),
        (each("{0} {1} {2} {3}", join=""), "line 1", "--data-binary"),
        ("b w B\n" + SPACED, "line 1", "3 fields"),
        ("b,w,B,Y\n" + SPACED, "line 1", "another separator"),
        ("bwB\n" + "\n".join(WORDS), "line 1", "4 letters"),
        ("b w B Y\n" + SPACED, "line 1", "10 pieces"),
        (SPACED + "\nThe end", "line 10", "2 fields"),
        ("top rihgt left bottom\n" + SPACED, "line 1", "four sides"),
        ("top,top,right,bottom,left\n" + SPACED, "line 1", "twice"),
        ("id,top,right,bottom,left\n" + each("{n},{0},{1},{2}"), "line 2", "5 columns"),
        ("b w B Y\ntop right bottom left\n" + SPACED, "line 1", "above the header"),
        ("top right bottom left\n", "line 1", "no pieces"),
        (TUPLES.replace("'G', 'B'", "'G, 'B'"), "line 3", "quote"),
        (json.dumps([PLANES] * 4), "line 1", "second list"),
        ("".join(f"{n} -{n + 1} {n + 20} -{n + 40}\n" for n in range(2, 12)), "line 1", "10 pieces"),
        ("this is not a puzzle", "line 1", "not a puzzle"),
        (each("{0},{1}"), "line 1", "separated by commas"),
        ("1,(4),1,3", "line 1", "negative number"),
        ("id,top,right,bottom,left,notes\n1,a,b,c,d,\n,a,b,c,d,worn", "line 3", "an empty cell"),
        ("a b c d\n" * 300, "line 257", "at most 256"),
        ("a b c " + "d" * 65, "line 1", "longer than 64"),
        ("a b c d\x07", "line 1", "control character"),
        ("[" * 100_000, "line 1", "nested too deeply"),
        ("a " * 1_000_000, "line 1", "too long"),
    ],
    ids=lambda value: value[:30],
)
def test_refuses_with_place_and_cause(text, place, cause):
    first = refusal(text).splitlines()[0]
    assert first.startswith((f"{place}:", f"{place},"))
    assert cause in first


def test_names_each_faulty_line_up_to_twenty():
    with pytest.raises(edgematch.InputError) as caught:
        edgematch.read("a b c d\n" * 50 + "a b c\n" * 30)
    assert [fault.line for fault in caught.value.errors] == list(range(51, 71))
