"""Formats that puzzles are published in and that we do not read. A refusal names them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from edgematch._model.errors import Fault, InputError, TooLargeError
from edgematch._read.text import Cursor

_HEAD = 1 << 16
_INSTEAD = "which edgematch does not read: write one piece a line, as four labels"

_TAG = r"""<[A-Za-z][\w:.-]*+(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>"""
# A line that holds nothing but markup. A label that merely looks like a tag stands beside three others.
_MARKUP = re.compile(
    rf"^[ \t]*+(?:(?P<prolog><\?xml|<!DOCTYPE)|(?:{_TAG}){{2}}[^,;\t\n]*+$"
    rf"|{_TAG}(?:[^<\n]*+</[\w:.-]++>)?[ \t]*+(?:<!--.*)?$)",
    re.MULTILINE,
)
_MINIZINC = re.compile(
    r"=\s*+(?:\[\s*+\||array[123]d\s*+\()|^\w++ *+= *+\d++ *+;\s*+^\w++ *+= *+\[", re.MULTILINE
)
_COMMENT_OR_BAR = re.compile(r"%|\w[ \t,]*+\|[ \t]*+[-\w]")
_ARROW = re.compile(
    r"""^[^\w\n]*+\w++["']? *+(=>|-+>|→|:=) *+(?:[\[({]|(?:[^\s,]++[ ,]++){3}\S|\W?\w{4}[^\w\n]*+$)""",
    re.MULTILINE,
)
_FOREIGN_COMMENT = re.compile(r"(?:^|(?<=[\s,;\])}]))(%|--(?= )|;;|\(\*)[^\w\n]{0,20}+\w", re.MULTILINE)


class _Suspicion(NamedTuple):
    start: int
    cause: str
    is_sure: bool
    """If not, it is raised only when the text is no sound list."""


@contextmanager
def other_formats_named(cursor: Cursor) -> Iterator[None]:
    """Wraps the list reader, which would misread these formats or blame the wrong thing."""
    cursor.fill()
    head = cursor.text[:_HEAD]
    suspicion = _xml(head) or _minizinc(head) or _foreign_code(head)
    if suspicion is None:
        yield
        return
    start, cause, is_sure = suspicion
    error = InputError(Fault(cause, head.count("\n", 0, start) + 1))
    if is_sure:
        raise error
    try:
        yield
    except TooLargeError:
        raise
    except InputError:
        raise error from None


def _xml(head: str) -> _Suspicion | None:
    markup = _MARKUP.search(head)
    if markup is None:
        return None
    # One line of markup with more under it may be a title, such as `<untitled>`.
    below = head[markup.end() :]
    is_sure = bool(markup["prolog"] or _MARKUP.search(below) or not below.strip())
    return _Suspicion(
        markup.start(), f"this is XML or HTML, {_INSTEAD}, and give pairs if labels fit others", is_sure
    )


def _minizinc(head: str) -> _Suspicion | None:
    array = _MINIZINC.search(head)
    if array is None:
        return None
    # A plain array, one piece a line, is a list like any pasted code. Its comments and bars are not ours.
    is_sure = bool(_COMMENT_OR_BAR.search(head[array.end() :].partition("]")[0]))
    return _Suspicion(
        array.start(), f"this is MiniZinc data, {_INSTEAD}, and give sides if they are not clockwise", is_sure
    )


def _foreign_code(head: str) -> _Suspicion | None:
    arrows = list(islice(_ARROW.finditer(head), 3))
    if len(arrows) == 3:
        cause = f"{arrows[0][1]} stands between an id and its labels: take it out, as in 1 a b c d"
        return _Suspicion(arrows[0].start(1), cause, True)
    if comment := _FOREIGN_COMMENT.search(head):
        return _Suspicion(
            comment.start(), f"{comment[1]} seems to start a comment, but only # and // start one", False
        )
    return None
