"""Walks a JSON input problem by problem, so that no one call parses more than a window of it."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NoReturn

from edgematch._model.errors import InputError, quoted
from edgematch._read.collector import Collector
from edgematch._read.json.pieces import names_sides
from edgematch._read.text import DOUBLE_QUOTES, GAP, INVISIBLE, MINUS_SIGNS, WINDOW, Cursor

_QUOTE = f'["{DOUBLE_QUOTES}]'
_PROBLEMS_KEY = re.compile(rf"\{{(?>{GAP}){_QUOTE}problems{_QUOTE}(?>{GAP}):(?>{GAP})(?=\[)")
_NEXT_KEY = re.compile(r',\s*"([^"\n]*)"')
_SPACE, _COMMA = re.compile(r"\s*+"), re.compile(r"\s*+,\s*+")
TYPED_MINUS = re.compile(f'"[{MINUS_SIGNS}](?=[0-9]+")')

# A run of sound JSON, strings and all, or else one thing that a word processor or a person put in.
_MENDABLE = re.compile(
    rf'(?:"(?:[^"\\\n]++|\\.){{0,999}}"?|[-\w,:.\[\]{{}} \n]{{1,99}}){{1,99}}'
    rf'|(?P<string>[{DOUBLE_QUOTES}][^"{DOUBLE_QUOTES}\n]*(?P<closed>{_QUOTE})?)'
    rf"|(?P<space>(?:#|//|```).*(?=\n)|[^\S\n]+|[{INVISIBLE}]+)"
    rf"|(?P<minus>[{MINUS_SIGNS}])"
    r"|(?:#|//|```).*"
)


class Whole(str):
    """An integer as it was written: as a label 1 is "1", -0 is not 0, and no size is too large to parse."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class Walker:
    """`take_quickly` is offered each problem first. `count` is the number of the last, whoever read it."""

    def __init__(
        self, cursor: Cursor, found: Collector, take_quickly: Callable[[re.Pattern[str], int], int]
    ) -> None:
        self.cursor, self.found, self.take_quickly = cursor, found, take_quickly
        self.count = 0
        self.in_pieces = False
        self.mended = ""

    def values(self) -> Iterator[tuple[int, object]]:
        """Each other value that stands where a problem should, with its first line."""
        cursor = self.cursor
        while following := cursor.peek():
            if following == "[":
                yield from self._bare_list()
            elif following != "{":
                self._refuse_here("a JSON problem, which starts with {")
            elif cursor.take(_PROBLEMS_KEY):
                yield from self._list()
                cursor.peek()
                if key := _NEXT_KEY.match(cursor.text, cursor.at):
                    cause = f'unknown key {quoted(key[1])}: "problems" must be the only key of its object'
                    self.found.refuse(cause, cursor.line())
                self._expect("}")
            elif not self._took_plain(_SPACE):
                yield self._value()

    def _bare_list(self) -> Iterator[tuple[int, object]]:
        """It holds problems, or else the pieces of one."""
        values = self._list()
        line, first = next(values)
        if not names_sides(first):
            yield line, first
            yield from values
            return
        self.in_pieces = True
        pieces = [first, *(piece for _, piece in islice(values, self.found.max_pieces))]
        if len(pieces) > self.found.max_pieces:
            self.found.refuse(
                f"a puzzle may have at most {self.found.max_pieces} pieces", line, str(self.count)
            )
        self.in_pieces = False
        yield line, {"pieces": pieces}

    def _list(self) -> Iterator[tuple[int, object]]:
        self._expect("[")
        if self.cursor.peek() == "]":
            self.found.refuse("the list holds no problems", self.cursor.line())
        is_first = True
        while True:
            self.cursor.peek()
            # The first value tells what the list holds.
            if is_first or self.in_pieces or not self._took_plain(_COMMA):
                yield self._value()
                if self._expect(",]") == "]":
                    return
            is_first = False

    def _took_plain(self, separator: re.Pattern[str]) -> bool:
        taken = self.take_quickly(separator, self.count + 1)
        self.count += taken
        return taken > 0

    def _expect(self, characters: str) -> str:
        following = self.cursor.peek()
        if not following or following not in characters:
            self._refuse_here(" or ".join(characters))
        self.cursor.at += 1
        return following

    def _refuse_here(self, expected: str) -> NoReturn:
        rest = self.cursor.text[self.cursor.at : self.cursor.at + 20].partition("\n")[0]
        cause = f"not valid JSON: expected {expected}, but found {quoted(rest) if rest else 'the end'}"
        self.found.refuse(cause, self.cursor.line() - (not rest))

    def _value(self) -> tuple[int, object]:
        cursor = self.cursor
        line = cursor.line()
        self.count += not self.in_pieces
        try:
            value, end = self._parse()
        except json.JSONDecodeError as error:
            self._refuse_syntax(error, line)
        except RecursionError:
            self.found.refuse("the JSON is nested too deeply", line, str(self.count))
        except InputError as error:
            self.found.refuse(str(error), line, str(self.count))
        # What we write has its pairs, and reads back exactly. Otherwise a typographic minus is "-".
        if isinstance(value, dict) and "pairs" not in value and not cursor.text.isascii():
            source, changes = TYPED_MINUS.subn('"-', cursor.text[cursor.at : end])
            value = DECODER.decode(source) if changes else value
        cursor.at = end
        return line, value

    def _parse(self) -> tuple[object, int]:
        cursor = self.cursor
        try:
            return DECODER.raw_decode(cursor.text, cursor.at)
        except json.JSONDecodeError:
            if cursor.text is self.mended:
                raise
        self.mended = cursor.text = cursor.text[: cursor.at] + _MENDABLE.sub(_mend, cursor.text[cursor.at :])
        return DECODER.raw_decode(cursor.text, cursor.at)

    def _refuse_syntax(self, error: json.JSONDecodeError, line: int) -> NoReturn:
        text, problem = self.cursor.text, str(self.count)
        if error.pos - self.cursor.at > WINDOW - 1000 and not self.cursor.holds_the_end:
            cause = f"a problem may take {WINDOW:,} characters, for at most {self.found.max_pieces} pieces"
            self.found.refuse(f"{cause}, and this one is longer", line, problem)
        rest = text[error.pos : error.pos + 20].partition("\n")[0]
        if error.pos >= len(text) - 1:
            cause = "it ends too early: a closing bracket or quote is missing"
        elif error.msg.startswith(("Unterminated", "Invalid control")):
            cause = "a string lacks its closing quote, is far too long or holds a control character"
        else:
            cause = f"{error.msg[0].lower()}{error.msg[1:]} at {quoted(rest)}"
        line += text[self.cursor.at : error.pos + 1].rstrip().count("\n")
        self.found.refuse(f"not valid JSON: {cause}", line, problem)


def _mend(match: re.Match[str]) -> str:
    """The same number of characters, so that places stay as they were."""
    if match["closed"]:
        return f'"{match[0][1:-1]}"'
    if match["space"]:
        return " " * len(match[0])
    return "-" if match["minus"] else match[0]


def _object(items: list[tuple[str, object]]) -> dict[str, object]:
    value = dict(items)
    if len(value) < len(items):
        seen: set[str] = set()
        for key, _ in items:
            if key in seen:
                raise InputError(f"the key {quoted(key)} is given twice")
            seen.add(key)
    return value


def _constant(name: str) -> NoReturn:
    raise InputError(f"not valid JSON: {name} is not a number")


DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_int=Whole, parse_constant=_constant)
