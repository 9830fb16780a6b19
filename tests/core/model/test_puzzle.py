import pickle

import pytest

from edgematch import InputError, Piece, Puzzle

PIECE = ["a", "b", "c", "d"]


def test_pieces_may_be_given_in_any_of_their_forms():
    puzzle = Puzzle([[1, "1", 2, -2], {"id": "x", "edges": PIECE}, Piece("y", tuple(PIECE))], rows=1)
    assert puzzle.pieces == (("1", ("1", "1", "2", "-2")), ("x", tuple(PIECE)), ("y", tuple(PIECE)))
    assert (puzzle.rows, puzzle.cols) == (1, 3)


def test_a_puzzle_is_a_value():
    puzzle = Puzzle([PIECE] * 4, pairs=[["a", "b"]])
    assert {puzzle, pickle.loads(pickle.dumps(puzzle))} == {Puzzle([tuple(PIECE)] * 4, pairs=[("a", "b")])}


@pytest.mark.parametrize(
    ("pieces", "rules", "cause"),
    [
        ([], {}, "at least one piece"),
        ([PIECE] * 257, {"rows": 1}, "at most 256 pieces"),
        ([PIECE] * 2, {}, "no square board"),
        ([PIECE] * 4, {"rows": 3}, "do not fill"),
        ([PIECE] * 4, {"rows": 2, "cols": 4}, "takes 8 pieces"),
        ([PIECE], {"rows": 0}, "rows must be a whole number"),
        ([PIECE[:2]], {}, "piece 1 needs 4 labels"),
        (["abcd"], {}, "must be a list"),
        ([["a", "b", "c", 1.0]], {}, "text or a whole number"),
        ([["a", "b", "c", "\x1b[2J"]], {}, r"control character: '\\x1b"),
        ([["a", "b", "c", "d" * 65]], {}, "longer than 64"),
        ([["a", "b", "c", 10**5000]], {}, "longer than 64"),
        ([PIECE, {"id": 1, "edges": PIECE}], {"rows": 1}, "two pieces have the id '1'"),
        ([PIECE], {"pairs": [["a", "b"], ["b", "c"]]}, "'b' is in two pairs"),
        ([PIECE], {"rotate": "no"}, "true or false"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsound_puzzle_is_refused_with_its_cause(pieces, rules, cause):
    with pytest.raises(InputError, match=cause):
        Puzzle(pieces, **rules)
