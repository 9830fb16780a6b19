"""From bytes to text, a window at a time.

Python stores a text with one emoji in it at four bytes a character, and no other thread runs while it
searches one. So the readers never hold the whole input as a string: they move a `Cursor` over it.
"""

import codecs
import io
import re
from collections.abc import Iterator

from edgematch._errors import Fault, InputError, quoted

# A reader sees at least this many characters ahead, which is room for the largest problem.
WINDOW = 1 << 20

STRIPPED_LINE_ENDS = "; if curl -d stripped the line ends, use --data-binary"
LONG_LINE = "this line is far too long: write one piece a line"
WINDOWS_1252 = "cp1252"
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
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (
    (b"PK\x03\x04", "a ZIP archive or an Office document: unpack it, or save it as CSV or plain text"),
    (b"\xd0\xcf\x11\xe0", "an Office document: save it as CSV or plain text"),
    (b"\x1f\x8b", "compressed with gzip: unpack it first"),
    (b"%PDF-", "a PDF: copy the pieces into a plain text file"),
    (b"{\\rtf", "rich text (RTF): save it as plain text"),
    (b"\x89PNG", "a picture, not text: type the pieces' labels"),
    (b"\xff\xd8\xff", "a picture, not text: type the pieces' labels"),
)


class Text:
    """An input whose encoding is known."""

    def __init__(self, data: str | bytes) -> None:
        if isinstance(data, str):
            self._data, self.encoding = _utf_8(data), "utf-8-sig"
        elif isinstance(data, bytes | bytearray | memoryview):
            self._data = bytes(data)
            self.encoding = _encoding(self._data)
        else:
            raise InputError(f"the input must be text or bytes, not {quoted(data)}")

    def blocks(self) -> Iterator[str]:
        """The text in parts, with every kind of line end as a line feed."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)(), translate=True)
        line = 1
        for start in range(0, len(self._data), _BLOCK):
            try:
                block = decoder.decode(self._data[start : start + _BLOCK], start + _BLOCK >= len(self._data))
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                cause = "the input is binary, or text in a broken or unknown encoding: save it as UTF-8"
                raise InputError(Fault(cause, line)) from None
            for line_end in "\x0b\x0c\x85\u2028\u2029":
                block = block.replace(line_end, "\n")
            if "\0" in block:
                line += block.count("\n", 0, block.index("\0"))
                raise InputError(Fault("the input is binary, not text: it holds a NUL character", line))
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

    def lines(self) -> Iterator[tuple[int, str]]:
        """The remaining lines that are not empty, with their numbers."""
        while True:
            self.fill()
            if self.at == len(self.text):
                return
            end = self.text.find("\n", min(self.at + _BLOCK // 8, len(self.text) - 1))
            if end < 0:
                end = self.text.rfind("\n", self.at)
            if end < 0:
                raise InputError(Fault(LONG_LINE, self.line()))
            for number, line in enumerate(self.text[self.at : end].split("\n"), self.line()):
                if line:
                    yield number, line
            self.at = end + 1


def decode(data: str | bytes) -> str:
    return "".join(Text(data).blocks())


def _utf_8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        cause = f"{quoted(text[error.start])} is not a character"
        raise InputError(Fault(cause, text.count("\n", 0, error.start) + 1)) from None


def _encoding(data: bytes) -> str:
    for start, kind in _NOT_TEXT:
        if data.startswith(start):
            raise InputError(f"the input is {kind}")
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Without its mark, UTF-16 shows in the zero that goes with each Latin letter.
    even, odd = data[:400:2], data[1:400:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) // 2 > low.count(0) * 8 and len(data) % 2 == 0:
            return encoding
    return "utf-8" if _is_utf_8(data) else WINDOWS_1252


def _is_utf_8(data: bytes) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _BLOCK):
            decoder.decode(data[start : start + _BLOCK], start + _BLOCK >= len(data))
    except UnicodeDecodeError:
        return False
    return True
