import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgematch._model.limits import MAX_PIECES
from edgematch._model.listing import listing_of
from edgematch._write.layout import HIDDEN, layout
from tests.harness.servers import needs_kernel

TEXT = st.text(st.characters(min_codepoint=32, max_codepoint=126), min_size=1, max_size=6)
ONE_PIECE = "\n1\ta\tb\tc\td"


def compiled(*arguments):
    needs_kernel()
    from edgematch._write.ascii_layout import ascii_layout

    return ascii_layout(*arguments)


@st.composite
def boards(draw):
    cols = draw(st.integers(1, 3))
    size = cols * draw(st.integers(1, 3))
    pieces = draw(st.lists(st.tuples(TEXT, st.tuples(*[TEXT] * 4)), min_size=size, max_size=size))
    board = draw(st.lists(st.integers(HIDDEN, 4 * size - 1), min_size=size, max_size=size))
    return listing_of(pieces), cols, board


@settings(derandomize=True, max_examples=200, deadline=None)
@given(boards())
def test_the_compiled_layout_is_the_plain_one(board):
    assert compiled(*board) == layout(*board)


def test_the_compiled_layout_takes_the_largest_board():
    largest = ONE_PIECE * MAX_PIECES, 1, range(0, 4 * MAX_PIECES, 4)
    assert compiled(*largest) == layout(*largest)


@pytest.mark.parametrize(
    ("listing", "cols", "board", "cause"),
    [
        (ONE_PIECE, 1, [4], "no piece"),
        (ONE_PIECE, 1, [-2], "no piece"),
        (ONE_PIECE, 1, [0, 0], "a cell for each"),
        (ONE_PIECE, 0, [0], "a cell for each"),
        (ONE_PIECE + "é", 1, [0], "not ASCII"),
        (ONE_PIECE * (MAX_PIECES + 1), 1, [0] * (MAX_PIECES + 1), "too many"),
    ],
    ids=range(6),
)
def test_the_compiled_layout_stays_inside_its_memory(listing, cols, board, cause):
    with pytest.raises((ValueError, IndexError), match=cause):
        compiled(listing, cols, board)
