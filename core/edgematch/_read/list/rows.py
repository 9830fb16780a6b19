"""From the lines of a list to its rows: comments, quotes and the code around the pieces are taken off.

Inside quotes and the cells of CSV, each character that could be taken for syntax is masked.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from edgematch._read.findings import Findings
from edgematch._read.list.columns import PIECE_NOUNS
from edgematch._read.list.csv import find_table
from edgematch._read.list.masks import BRACKET_MASK, MASK, Row, unmasked
from edgematch._read.text import (
    DOUBLE_QUOTES,
    INVISIBLE,
    LIST_COMMENT_MARK,
    LONG_LINE,
    MINUS_SIGNS,
    SINGLE_QUOTES,
    Cursor,
)

_MAX_DEPTH = 20
_MAX_LINE_LENGTH = 100_000  # room for the largest puzzle as one line of code
_MAX_REMARKS = 100
_SAMPLE_LINES = 300
# Lines of code without a piece are slow to pass over, and nothing that people write has this many.
_MAX_PADDING = 30_000

_PLAIN = str.maketrans(
    dict.fromkeys(DOUBLE_QUOTES, '"')
    | dict.fromkeys(SINGLE_QUOTES, "'")
    | dict.fromkeys(MINUS_SIGNS, "-")
    | dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " ")
    | dict.fromkeys(INVISIBLE, "")
    | {chr(0xFEE0 + code): chr(code) for code in range(ord("!"), ord("~") + 1)}  # full-width forms
    | {"\u3001": ","}
)

_SYNTAX = re.compile(r"[][(){}#=\"'`]")
_QUOTED = re.compile(
    r"""(?<![\w"'`\\])(?:"(?:[^"\\]|""|\\.){0,400}"|'(?:[^']|''){0,400}'|`[^`]{1,400}`)(?![\w"'`])"""
)
# A spreadsheet's cell with line ends in it, and the rest of its row.
_CELL_OF_LINES = re.compile(r'(?<=[\w"][,;\t])"\w[^"\n]{0,400}+\n[^"]{1,400}+"(?![^,;\t\n])[^\n]*+')
_LONG_QUOTE = re.compile(r"(?:\"\"\"|''')\\?|`;?$")
# Not the # that heads a column of ids. SQL's -- counts only after a row in brackets.
_COMMENT = re.compile(rf"(?<![^\s,;)\]}}])(?!# ?[,;|]\s?\w){LIST_COMMENT_MARK}|(?:(?<=\))|(?<=\)[,;])) ++-- ")
# Such as "#face up", whose first word could be a colour, but which is too short for a piece.
_SHORT_COMMENT = re.compile(r"\s*+#(?=\w{3,4}(?: ++\w++){0,2}\s*+$)")
# As in "Card #1" and "#1 a b c d". Longer numbers pass for colours, and so are kept too.
_NUMBER_SIGN = re.compile(rf"^(\s*+(?:{PIECE_NOUNS}) (?=#\d)|\s*+(?=#\d\d?[:.)]?[\s,;]++\S))#", re.IGNORECASE)
_BLOCK_COMMENT = re.compile(r"/\*(.{0,200}?)\*/")
_RULE = re.compile(r"(?=.*(?:---|===|:-|-:))[-=+|: ]{5,}|---|===")
_SQL = re.compile(r"^\s*+insert\s++into\s++[^\s(]++|\bvalues\s*+(?=\(|$)", re.IGNORECASE)
_NAMED_PIECE = re.compile(r"\s*+\w++\s*+=\s*+[\[({](?:[^][(){},]*+,){3}[^][(){},]*+[\])}][\s,;]*+")
_ASSIGNMENT = re.compile(r"^[^=(){}]{1,200}(?:=|<-)\s*+(?=[\w.:!<> ]{0,60}(?:[\[({]|\"\"\"|'''|`)|$)")
_BEFORE_OPENING = re.compile(r"^[\w :]++(?=[\[({\s]++$)")
_CALL = re.compile(r"(?<![\w.:!<>])(?:new )?[^\W\d][\w.:!<>]*+(?:\[\])*+(?=[\[({])")
_WORD_IN_BRACKETS = re.compile(r"(?<!\w)(\w*+)[\[({]([^][(){}\s,;]++)[\])}](?!\s*+[:=])")
_BRACKET = re.compile(r"([][(){}])")
_FIELD = re.compile(r"[^\s,;]+")
_FILLER = " \t,;|"
# The start of a line that is a comment whatever the rest of the file holds: no colour, id, header or cell.
_SURE_COMMENT = rf"[ \t]*+(?=//|```|#(?! ?[,;|]|\d|\S(?:[^,;\t\n]*+[,;\t]){{3}})){LIST_COMMENT_MARK}"
_COMMENT_LINE = re.compile(_SURE_COMMENT)
_NOTHING_BUT_COMMENTS = re.compile(rf"(?:{_SURE_COMMENT}[^\n]*+|[\s,;|]++)*+")


class Rows:
    """The rows that hold anything. `remarks` gathers the first comments, which may name the sides."""

    def __init__(self, cursor: Cursor, found: Findings) -> None:
        self.remarks: list[Row] = []
        self.couples_line: int | None = None  # where four brackets in a row have held two fields each
        # Offered each paragraph outside brackets, with its first line. Says whether it read it.
        self.take_quickly: Callable[[int, str], bool] = lambda line, paragraph: False
        self._cursor, self._found = cursor, found
        self._padding = 0
        self._open: list[int] = []  # for each open bracket, how many rows have ended directly inside it
        self._held: list[Row] = []  # what may be one piece, written over several lines
        self._list_ended = False
        self._couples = 0  # how many brackets in a row have held just two fields

    def __iter__(self) -> Iterator[Row]:
        lines = self._lines()
        sample = list(islice(lines, _SAMPLE_LINES))
        table = find_table([row.text for row in sample])
        for line, as_typed in chain(sample, lines):
            text = as_typed
            if '"' in text or "'" in text or "`" in text:
                text = _QUOTED.sub(_masked, text)
            is_bare = len(self._open) < 2 and _is_bare(text)
            has_other_separator = table and table.delimiter == "," and (";" in text or "\t" in text)
            needs_masks = not self._open and (not is_bare or has_other_separator)
            cells = table.masked(as_typed) if table and needs_masks else None
            if cells or is_bare:
                yield Row(line, cells or text)
                continue
            self._pad(line)
            text = self._without_comment(line, text)
            if not _RULE.fullmatch(text.strip()):
                yield from self._split(line, _without_code(text))
        yield from self._release()
        if self._open:
            self._found.note("a bracket is never closed: check that no pieces were cut off")

    def _lines(self) -> Iterator[Row]:
        """The lines that hold more than a comment, with a word processor's characters made plain."""
        for first, paragraph in self._cursor.paragraphs():
            if not paragraph.isascii() or "\x1a" in paragraph:
                paragraph = paragraph.translate(_PLAIN)
            if not self._open and self.take_quickly(first, paragraph):
                continue
            wants_remarks = len(self.remarks) < _MAX_REMARKS and ("#" in paragraph or "/" in paragraph)
            if not wants_remarks and _NOTHING_BUT_COMMENTS.fullmatch(paragraph):
                continue
            if '"' in paragraph:
                paragraph = _CELL_OF_LINES.sub(_on_one_line, paragraph)
            for line, text in enumerate(paragraph.split("\n"), first):
                if len(text) > _MAX_LINE_LENGTH and text.strip(_FILLER):
                    self._found.refuse(LONG_LINE, line)
                if comment := _COMMENT_LINE.match(text):
                    self._remark(line, text[comment.end() :])
                elif text.replace('""', "").strip(_FILLER):
                    yield Row(line, text)

    def _pad(self, line: int) -> None:
        self._padding += 1
        if self._padding > _MAX_PADDING:
            self._found.refuse("there are very many comments and brackets, but few pieces", line)

    def _without_comment(self, line: int, text: str) -> str:
        if "/*" in text:
            for remark in _BLOCK_COMMENT.findall(text):
                self._remark(line, remark)
            text = _BLOCK_COMMENT.sub(" ", text)
        if "#" in text:
            text = _NUMBER_SIGN.sub(r"\1", text)
        comment = _COMMENT.search(text) or _SHORT_COMMENT.match(text)
        if comment is None:
            return text
        self._remark(line, text[comment.end() :])
        return text[: comment.start()]

    def _remark(self, line: int, text: str) -> None:
        if len(self.remarks) < _MAX_REMARKS:
            self.remarks.append(Row(line, unmasked(text[:300])))

    def _split(self, line: int, text: str) -> Iterator[Row]:
        """A row ends with its line, or with the bracket around its labels."""
        row = inside = ""
        for part in _BRACKET.split(text):
            if part in ("[", "(", "{"):
                yield from self._release()
                self._enter(line)
                row, inside = f"{row[:1000]} ", ""
            elif part not in ("]", ")", "}"):
                row, inside = row + part, part
            elif not self._open:
                self._pad(line)
                if is_stray := len(_FIELD.findall(row, 0, 1000)) > 2:
                    self._found.note(
                        f"left out a {part} that closes nothing; put it in quotes if it is a label's"
                    )
                row += ": " if part == ")" and not is_stray else " "  # as in "1) a b c d"
            elif self._held or len(_FIELD.findall(inside, 0, 1000)) > 1:
                self._held.append(Row(line, row))
                self._count_couples(inside)
                yield from self._release()
                self._leave(ends_row=True)
                row = inside = ""
            else:
                self._leave(ends_row=False)
                row, inside = f"{row[:1000]} ", ""
        if row.strip(_FILLER + ".:"):
            self._held.append(Row(line, row))
        if len(self._open) < 2 or len(self._held) > 5:
            yield from self._release()

    def _count_couples(self, inside: str) -> None:
        fields = sum(
            len(_FIELD.findall(text, 0, 1000)) for text in [inside, *(row.text for row in self._held[:-1])]
        )
        self._couples = self._couples + 1 if fields == 2 else 0
        if self._couples == 4 and self.couples_line is None:
            self.couples_line = self._held[0].line

    def _enter(self, line: int) -> None:
        self._pad(line)
        self._open.append(0)
        if len(self._open) > _MAX_DEPTH:
            self._found.refuse("the brackets are nested too deeply", line)

    def _leave(self, *, ends_row: bool) -> None:
        self._list_ended |= self._open.pop() > 1
        if ends_row and self._open:
            self._open[-1] += 1

    def _release(self) -> Iterator[Row]:
        if not self._held:
            return
        rows = [Row(line, text.strip(_FILLER)) for line, text in self._held if text.strip(_FILLER)]
        self._held = []
        if len(rows) > 1 and sum(len(_FIELD.findall(row.text, 0, 1000)) for row in rows) <= 5:
            rows = [Row(rows[0].line, ",".join(row.text for row in rows))]
        for row in rows:
            if self._list_ended and self._open:
                cause = "a second list of pieces starts here, but a file is one puzzle"
                self._found.refuse(f"{cause}: join the lists, or use JSON or a puzzle column", row.line)
            self._padding -= 4
            yield row


def _is_bare(text: str) -> bool:
    """Whether the line is free of comments and code, as most are."""
    if "//" in text or "/*" in text or "--" in text or ":-" in text:
        return False
    return not _SYNTAX.search(text) and text.strip(_FILLER).lower() not in ("", "values")


def _on_one_line(row: re.Match[str]) -> str:
    """The rows below keep the numbers of their lines."""
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")


def _masked(quoted: re.Match[str]) -> str:
    quote, text = quoted[0][0], quoted[0][1:-1]
    if quote == '"' and "\\" in text:
        with suppress(ValueError):
            # An escaped half of a surrogate pair must not pass for a mask.
            text = json.loads(quoted[0]).encode().decode()
    return text if text.isalnum() else text.replace(quote * 2, quote).strip().translate(MASK)


def _without_code(text: str) -> str:
    if "=" in text or "<-" in text:
        text = text if _NAMED_PIECE.fullmatch(text) else _ASSIGNMENT.sub("", text)
    text = _SQL.sub("", _LONG_QUOTE.sub("", text))
    if not _BRACKET.search(text):
        return text
    text = _with_label_brackets_masked(text)
    return _CALL.sub("", _BEFORE_OPENING.sub("", text))


def _with_label_brackets_masked(text: str) -> str:
    """Brackets around one word belong to a label, as in `owl[head]`, unless they hold an id or a piece."""
    words = list(_WORD_IN_BRACKETS.finditer(text))
    if not words or len(_FIELD.findall(text, 0, 1000)) < 4:
        return text
    callers = {word[1] for word in words}
    are_pieces = all(4 in (len(word[2]), len(unmasked(word[2]).split())) for word in words)
    if len(words) > 4 and len(callers) == 1 and are_pieces:
        return text  # Tile("bwBY"), Tile("ygBW"), ...
    between = _WORD_IN_BRACKETS.sub("", text[words[0].start() :]).strip(_FILLER + "])}")
    if len(words) > 3 and callers == {""} and not between:
        return text  # [b] [w] [B] [Y]
    start = 0
    if not text[: words[0].start()].strip(_FILLER + "-*[({"):
        rest = text[words[0].end() :].strip(_FILLER)
        if len(re.split("[,;]", rest) if re.search("[,;]", rest) else rest.split()) >= 4:
            start = words[0].end()  # (1) b w B Y
    return text[:start] + _WORD_IN_BRACKETS.sub(lambda word: word[0].translate(BRACKET_MASK), text[start:])
