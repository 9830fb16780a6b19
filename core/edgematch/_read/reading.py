"""Reading problems: the one path that the library, the commands and the API share."""

from collections.abc import Callable
from dataclasses import dataclass

from edgematch._model.batch import Batch
from edgematch._model.errors import InputError
from edgematch._model.listing import flipped
from edgematch._model.puzzle import BoardName, Problem
from edgematch._read.collector import Collector
from edgematch._read.judge import read_judge
from edgematch._read.options import (
    CheckedOptions,
    FixedOption,
    FrameOption,
    Limits,
    Options,
    PairsOption,
    checked_options,
)
from edgematch._read.recognise import Format, recognise
from edgematch._read.settle import note_idle_wilds
from edgematch._read.text import Cursor, Text

__all__ = ["Input", "Limits", "Options", "read", "read_input"]

_NO_OPTIONS, _DEFAULT_LIMITS = Options(), Limits()


@dataclass(frozen=True, slots=True)
class Input:
    """`notes` names what reading worked out, in a few short lines."""

    batch: Batch
    format: Format
    notes: list[str]


def read(
    data: str | bytes,
    *,
    rows: int | None = None,
    cols: int | None = None,
    match: str | None = None,
    pairs: PairsOption | None = None,
    border: str | int | None = None,
    rotate: bool | None = None,
    sides: str | None = None,
    on_note: Callable[[str], object] | None = None,
    fixed: FixedOption | None = None,
    wild: str | int | None = None,
    board: BoardName | None = None,
    frame: FrameOption | None = None,
    spare: bool | None = None,
    flip: bool | None = None,
) -> list[Problem]:
    """The problems in judge text, a list of pieces or JSON. Raises `InputError` at a fault or a doubt.

    The options supply what the input leaves out; `match` is "halves" or "equal", and `sides` the order of
    a piece's labels, such as "TLRB". `fixed` is a list of `Fixed`, or text such as "7@2:3:0,1@1:1".
    `on_note` is told of what was worked out, such as the pairs or a title that was skipped.
    """
    options = Options(rows, cols, match, pairs, border, rotate, sides, fixed, wild, board, frame, spare, flip)
    given = read_input(data, options)
    if on_note is not None:
        for note in given.notes:
            on_note(note)
    return list(given.batch)


def read_input(
    data: str | bytes,
    options: Options = _NO_OPTIONS,
    limits: Limits = _DEFAULT_LIMITS,
    *,
    as_it_stands: bool = False,
) -> Input:
    """`as_it_stands` is for a caller that expects puzzles without a solution, and does not doubt them."""
    found = Collector(limits)
    rules = checked_options(options, found.max_label_length)
    text = text_of(data)
    if text.is_a_guess:
        found.note(f"the input is not UTF-8: read it as {text.encoding.title()}")
    kind = _read_problems(text, rules, found)
    found.raise_faults()
    if not found.batch:
        raise InputError("the input holds no problems")
    if kind != "judge":
        # Judge text has labels, pairs and an order of its own, so it leaves nothing in doubt.
        from edgematch._read.doubts import bear_out

        bear_out(found, rules, text, is_list=kind == "list", may_search=not as_it_stands)
    note_idle_wilds(found)
    return Input(found.batch, kind, found.notes)


def text_of(data: str | bytes) -> Text:
    if isinstance(data, bytes | bytearray) and data.startswith(b"PK\x03\x04"):
        from edgematch._read.workbook import workbook_text

        return Text(workbook_text(bytes(data)))
    return Text(data)


def _read_problems(text: Text, options: CheckedOptions, found: Collector) -> Format:
    cursor = Cursor(text)
    kind = recognise(cursor, options.wild, found)
    # The other readers are imported on demand: loading them takes longer than 1,000 judge problems do.
    if kind == "judge":
        read_judge(cursor, options, found)
        if options.flip:
            found.batch.listings = list(map(flipped, found.batch.listings))
    elif kind == "json":
        from edgematch._read.json.problems import read_json

        read_json(cursor, options, found)
    else:
        from edgematch._read.list.other_formats import other_formats_named
        from edgematch._read.list.reader import read_list

        # From the very start: what was passed over as comments may be colours, or name the sides.
        with other_formats_named(Cursor(text)):
            read_list(Cursor(text), options, found)
    return kind
