"""What a caller may say about an input: the rules that it leaves out, and how large it may be."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from edgematch._model.checks import checked_count, checked_flag, checked_text
from edgematch._model.choosing import Wanted, checked_board
from edgematch._model.errors import InputError, quoted
from edgematch._model.limits import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, MAX_PIECES
from edgematch._model.puzzle import BoardName, check_flip
from edgematch._model.rules import Fixed, Pair, checked_fixed, checked_frame, checked_pairs
from edgematch._model.sides import Order, checked_order

PairsOption = str | Iterable[Sequence[str | int]]
FixedOption = str | Iterable[Fixed | Mapping[str, object]]
FrameOption = str | Iterable[str | int]

_FIXED = re.compile(r"(.+)@\s*([0-9]{1,9}):([0-9]{1,9})(?::([0-9]{1,9}))?")


@dataclass(frozen=True, slots=True)
class Options:
    """None is "not given". `pairs`, `fixed` and `frame` are lists, or text: "1:9,2:8", "7@2:3:0" and "a,b,c".

    An empty `border` says that there is none.
    """

    rows: int | None = None
    cols: int | None = None
    match: str | None = None
    pairs: PairsOption | None = None
    border: str | int | None = None
    rotate: bool | None = None
    sides: str | None = None
    fixed: FixedOption | None = None
    wild: str | int | None = None
    board: BoardName | None = None
    frame: FrameOption | None = None
    spare: bool | None = None
    flip: bool | None = None


@dataclass(frozen=True, slots=True)
class Limits:
    """A limit above the model's own has no effect."""

    max_problems: int | None = None
    max_pieces: int = MAX_PIECES
    max_label_length: int = MAX_LABEL_LENGTH
    max_name_length: int = MAX_NAME_LENGTH


# Compared by identity, so that looking up the rules that they give costs nothing.
@dataclass(frozen=True, slots=True, eq=False)
class CheckedOptions:
    """Without `pairs` they are worked out, and `halves` insists that there are some."""

    rows: int | None
    cols: int | None
    pairs: tuple[Pair, ...] | None
    paired: frozenset[str]
    halves: bool
    border: str | None
    border_is_stated: bool
    rotate: bool
    order: Order | None
    fixed: tuple[Fixed, ...]
    wild: str | None
    board: Wanted | None
    frame: tuple[str, ...]
    spare: bool
    flip: bool

    @property
    def piece_sides(self) -> Collection[int]:
        """How many sides a piece may have, without saying what it is."""
        if self.board:
            return self.board.ways.keys()
        return (4,) if self.rows or self.cols or self.order else (4, 3, 6)


def checked_options(options: Options, max_label_length: int) -> CheckedOptions:
    if options.match not in (None, "halves", "equal"):
        raise InputError(f"match must be halves or equal, not {quoted(options.match)}")
    rotate, spare, flip = (
        default if (given := getattr(options, name)) is None else checked_flag(given, name)
        for name, default in (("rotate", True), ("spare", False), ("flip", False))
    )
    check_flip(flip, rotate, False)
    frame = checked_frame(
        _split_frame(options.frame)
        if isinstance(options.frame, str)
        else ()
        if options.frame is None
        else options.frame,
        max_label_length,
    )
    pairs = None
    if options.pairs is not None:
        pairs = checked_pairs(
            _split_pairs(options.pairs) if isinstance(options.pairs, str) else options.pairs
        )
        if options.match == ("equal" if pairs else "halves"):
            raise InputError(f"match={options.match} contradicts the pairs given: leave one of them out")
        for pair in pairs:
            for label in pair:
                checked_text(label, "a label of the pairs", max_label_length)
    border, wild = options.border, options.wild
    fixed = _split_fixed(options.fixed) if isinstance(options.fixed, str) else options.fixed
    return CheckedOptions(
        rows=None if options.rows is None else checked_count(options.rows, "rows"),
        cols=None if options.cols is None else checked_count(options.cols, "cols"),
        pairs=() if options.match == "equal" else pairs,
        paired=frozenset(label for pair in pairs or () for label in pair),
        halves=options.match == "halves",
        border=None if border in (None, "") else checked_text(border, "the border label", max_label_length),
        border_is_stated=border is not None or bool(frame),
        rotate=rotate,
        order=None if options.sides is None else checked_order(options.sides),
        fixed=() if fixed is None else checked_fixed(fixed),
        wild=None if wild is None else checked_text(wild, "the wild label", max_label_length),
        board=None if options.board is None else checked_board(options.board),
        frame=frame,
        spare=spare,
        flip=flip,
    )


def _split_pairs(text: str) -> list[list[str]]:
    pairs = [[label.strip() for label in pair.split(":")] for pair in text.split(",") if pair.strip()]
    for pair in pairs:
        if len(pair) != 2:
            raise InputError(f"pairs are written like 1:9,2:8, but one of them is {quoted(':'.join(pair))}")
    return pairs


def _split_frame(text: str) -> list[str]:
    return [label.strip() for label in text.split(",")] if "," in text else text.split()


def _split_fixed(text: str) -> list[Fixed]:
    fixed = []
    for entry in filter(None, map(str.strip, text.split(","))):
        match = _FIXED.fullmatch(entry)
        if match is None:
            shape = "piece@row:col or piece@row:col:turns, as in 7@2:3:0,1@1:1"
            raise InputError(f"fixed pieces are written {shape}, but one of them is {quoted(entry)}")
        piece, row, col, turns = match.groups()
        fixed.append(Fixed(piece.strip(), int(row), int(col), None if turns is None else int(turns)))
    return fixed
