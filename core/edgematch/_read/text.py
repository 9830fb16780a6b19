"""From bytes to text, a window at a time.

Python stores a text with one emoji in it at four bytes a character, and no other thread runs while it
searches one. So the readers never hold the whole input as a string: they move a `Cursor` over it.
"""

import codecs
import io
import json
import logging
import re
from collections.abc import Iterator

from edgematch._model.errors import Fault, InputError, quoted
from edgematch._model.images import image_format

# A reader sees at least this many characters ahead, which is room for the largest problem.
WINDOW = 1 << 20

STRIPPED_LINE_ENDS = "; if curl -d stripped the line ends, use --data-binary"
LONG_LINE = "this line is far too long: write one piece a line"
INVISIBLE = "\u200b\u2060\ufeff\xad\u200e\u200f\ufe0e\ufe0f\x1a"
MINUS_SIGNS = "\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d"
DOUBLE_QUOTES = "\u201c\u201d\u201e\u201f\xab\xbb"
SINGLE_QUOTES = "\u2018\u2019\u201a\u201b"

_COMMENT_MARK = "(?:#|//|```)"  # Markdown's code fences count as comments
# Where a list may stand, a colour such as #ff0000 is a label.
LIST_COMMENT_MARK = rf"(?!#(?:[0-9a-fA-F]{{3,4}}|[0-9a-fA-F]{{6}}|[0-9a-fA-F]{{8}})\b){_COMMENT_MARK}"
# Space and comments. The bound keeps each call short.
GAP = rf"(?:[\s{INVISIBLE}]{{1,999}}|{_COMMENT_MARK}.*\n){{0,999}}"
_GAP = re.compile(GAP)

_BLOCK = 1 << 18
_NOT_TEXT = (
    (b"\xd0\xcf\x11\xe0", "an old or protected Office document: save it as .xlsx, CSV or plain text"),
    (b"\x1f\x8b", "compressed with gzip: unpack it first"),
    (b"%PDF-", "a PDF: copy the pieces into a plain text file"),
    (b"{\\rtf", "rich text (RTF): save it as plain text"),
)


_BINARY = "the input is binary, or text in a broken or unknown encoding"

# The library logs a warning for a lone byte order mark, which gets a better message from the readers.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Text:
    """An input whose encoding is known."""

    def __init__(self, data: str | bytes) -> None:
        if isinstance(data, str):
            self._data, self.encoding = _utf_8(data), "utf-8-sig"
        elif isinstance(data, bytes | bytearray | memoryview):
            self._data, self.encoding = _with_encoding(bytes(data))
        else:
            raise InputError(f"the input must be text or bytes, not {quoted(data)}")

    @property
    def is_a_guess(self) -> bool:
        return not self.encoding.startswith("utf")

    def blocks(self) -> Iterator[str]:
        """The text in parts, with every kind of line end as a line feed."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)(), translate=True)
        line = 1
        for start in range(0, len(self._data), _BLOCK):
            block = decoder.decode(self._data[start : start + _BLOCK], start + _BLOCK >= len(self._data))
            for line_end in "\x0b\x0c\x85\u2028\u2029":
                block = block.replace(line_end, "\n")
            if "\0" in block:
                line += block.count("\n", 0, block.index("\0"))
                raise InputError(Fault(f"{_BINARY}, as it holds a NUL character: save it as UTF-8", line))
            line += block.count("\n")
            yield block


class Cursor:
    """A place in an input: `text[at:]` is what comes next. The input's last line always has its end."""

    def __init__(self, source: Text) -> None:
        self.text = ""
        self.at = 0
        self.holds_the_end = False
        self._blocks = source.blocks()
        self._counted = 0
        self._line = 1

    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def fill(self) -> None:
        """Brings a whole window into view."""
        if self.holds_the_end or len(self.text) - self.at >= WINDOW:
            return
        self.line()
        parts = [self.text[self.at :]]
        while not self.holds_the_end and sum(map(len, parts)) < WINDOW * 3 // 2:
            block = next(self._blocks, None)
            self.holds_the_end = block is None
            parts.append("\n" if block is None else block)
        self.text, self.at, self._counted = "".join(parts), 0, 0

    def peek(self) -> str:
        """Moves past space and comments, and returns the next character, or "" at the end."""
        while True:
            self.fill()
            if not self.take(_GAP):
                return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> str:
        """Moves past what matches here, and returns it."""
        match = pattern.match(self.text, self.at)
        if match is None:
            return ""
        self.at = match.end()
        return match[0]

    def paragraphs(self) -> Iterator[tuple[int, str]]:
        """The remaining text, some hundreds of whole lines at a time, with the number of the first."""
        while True:
            self.fill()
            if self.at == len(self.text):
                return
            end = self.text.find("\n", min(self.at + _BLOCK // 8, len(self.text) - 1))
            if end < 0:
                end = self.text.rfind("\n", self.at)
            if end < 0:
                raise InputError(Fault(LONG_LINE, self.line()))
            yield self.line(), self.text[self.at : end + 1]
            self.at = end + 1


def decode(data: str | bytes) -> str:
    return "".join(Text(data).blocks())


def _utf_8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        cause = f"{quoted(text[error.start])} is not a character"
        raise InputError(Fault(cause, text.count("\n", 0, error.start) + 1)) from None


def _with_encoding(data: bytes) -> tuple[bytes, str]:
    """The bytes without their byte order mark, and their encoding."""
    for start, kind in _NOT_TEXT:
        if data.startswith(start):
            raise InputError(f"the input is {kind}")
    if image_format(data):
        raise InputError(
            "the input is a picture, not text: read it with `edgematch photo` or POST /v1/photos"
        )
    from bs4.dammit import UnicodeDammit

    # Any bytes are Latin-1, so the library never turns to guessing by statistics.
    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252", "latin-1"])
    if text.original_encoding == "latin-1":
        raise InputError(f"{_BINARY}: save it as UTF-8")
    return text.markup, text.original_encoding or "utf-8"
