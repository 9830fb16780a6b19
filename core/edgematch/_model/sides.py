"""The names of sides, and the order in which an input gives the four labels of a square.

order    the side of each label, as the labels come: (0, 3, 1, 2) is top, left, right, bottom
letters  the same as users write it: "TLRB", or "NWES"
"""

from collections.abc import Sequence
from typing import TypeVar

from edgematch._model.errors import Choice, InputError, choice, quoted

T = TypeVar("T")
Order = tuple[int, ...]

TOP, RIGHT, BOTTOM, LEFT = range(4)
SIDE_NAMES = ("top", "right", "bottom", "left")
CLOCKWISE: Order = (0, 1, 2, 3)


def side_name(side: int, sides: int) -> str | int:
    """A square's sides have names, and others are numbered from 0."""
    return SIDE_NAMES[side] if sides == len(SIDE_NAMES) else side


def edge_name(side: int, sides: int) -> str:
    return f"the {SIDE_NAMES[side]} edge" if sides == len(SIDE_NAMES) else f"edge {side}"


def checked_order(letters: object) -> Order:
    for alphabet in ("TRBL", "NESW"):
        if isinstance(letters, str) and sorted(letters.upper()) == sorted(alphabet):
            return tuple(map(alphabet.index, letters.upper()))
    raise InputError(
        f"sides must be the letters of TRBL or of NESW in some order, such as TLRB, not {quoted(letters)}"
    )


def letters_of(order: Order) -> str:
    return "".join("TRBL"[side] for side in order)


def order_choice(order: Order) -> Choice:
    return choice(f"the labels run {', '.join(SIDE_NAMES[side] for side in order)}", sides=letters_of(order))


def clockwise(labels: Sequence[T], order: Order) -> tuple[T, T, T, T]:
    top, right, bottom, left = (labels[order.index(side)] for side in CLOCKWISE)
    return top, right, bottom, left


USUAL_ORDERS = tuple(map(checked_order, ("TRBL", "TBLR", "TBRL", "TLRB", "TRLB", "LRTB", "LTRB")))
"""Those that published files use."""
