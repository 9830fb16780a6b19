"""Judge text: a problem number, then nine numbered pieces; 0 ends the data."""

import re
from dataclasses import dataclass, field

from edgematch._model.contest import HALVES, IDS, LABELS, PAIRS, PICTURES
from edgematch._model.errors import InputError, quoted
from edgematch._model.rules import Rules, check_fixed, check_rules, checked_pairs
from edgematch._model.shapes import rectangle
from edgematch._model.sides import CLOCKWISE
from edgematch._read.collector import Collector, blank_listing
from edgematch._read.options import CheckedOptions
from edgematch._read.text import INVISIBLE, Cursor

LABEL_PATTERN = f"[{PICTURES}{PICTURES.lower()}][{HALVES}{HALVES.lower()}]"
GLUED = "the line ends are missing, so numbers are glued together: with curl, use --data-binary, not -d"

_USE_LABELS = f"use one of {' '.join(LABELS)}"
_NUMBER = r"\s*+[1-9][0-9]{0,%d}+"
# Laid out as the judge does it, a problem's pieces are its listing but for the tabs.
_EXACT_PIECES = "".join(rf"\n{number}" + f" [{PICTURES}][{HALVES}]" * 4 for number in IDS)
_EXACT_PROBLEM = re.compile(r"\s*+([0-9]++)(.{126})", re.DOTALL)
_SPACED_PIECES = "".join(rf"\s++{number}" + rf"\s++{LABEL_PATTERN}" * 4 for number in IDS)
_LISTING = blank_listing(len(IDS))
_WHOLE_PIECE = re.compile(rf"[1-9](?:\s{{1,9}}{LABEL_PATTERN}){{4}}(?=\s)")
_WORD = re.compile(rf"[^\s{INVISIBLE}][^\s#{INVISIBLE}]*")
_GLUED_WORD = re.compile(f"{LABEL_PATTERN}[0-9]+")


@dataclass(slots=True)
class _Draft:
    name: str
    line: int
    pieces: dict[str, str] = field(default_factory=dict)  # the part of the listing, by id
    seen: int = 0  # faulty pieces count too, so that one slip is one fault


def read_judge(cursor: Cursor, options: CheckedOptions, found: Collector) -> None:
    _JudgeReader(cursor, _judge_rules(options, found), found).read()


class _JudgeReader:
    def __init__(self, cursor: Cursor, rules: Rules, found: Collector) -> None:
        self.cursor, self.rules, self.found = cursor, rules, found
        self.labels = {label.upper(): label for label in (*LABELS, rules.wild) if label is not None}
        number = _NUMBER % max(found.max_name_length - 1, 0)
        self.exact_run, self.spaced_run = (
            re.compile(rf"(?:{number}{pieces}(?=\s)){{1,500}}+") for pieces in (_EXACT_PIECES, _SPACED_PIECES)
        )
        self.draft: _Draft | None = None

    def read(self) -> None:
        cursor = self.cursor
        while cursor.peek():
            if self.draft is None and self._read_run():
                continue
            line = cursor.line()
            if self.draft and (text := cursor.take(_WHOLE_PIECE)):
                self._add_piece(self._in_capitals(text).split(), line)
                continue
            word = cursor.take(_WORD)
            if not (word.isascii() and word.isdigit()):
                self._read_stray(word, line)
            elif not word.strip("0") and not (self.draft and self._at_label()):
                self._read_end(line)
            elif self._at_label() and (self.draft or cursor.line() == line):
                self._read_piece(word, line)
            else:
                self._open(word.lstrip("0"), line)
        self._close()

    def _read_run(self) -> bool:
        """Takes hundreds of problems at once, if their pieces are in order and free of comments."""
        if run := self.cursor.take(self.exact_run):
            parts = _EXACT_PROBLEM.split(run.replace(" ", "\t"))
            self._add(parts[1::3], parts[2::3])
        elif run := self.cursor.take(self.spaced_run):
            words = self._in_capitals(run).split()
            names = words[::46]
            del words[::46]
            del words[::5]
            self._add(names, [_LISTING % tuple(words[at : at + 36]) for at in range(0, len(words), 36)])
        return bool(run)

    def _in_capitals(self, text: str) -> str:
        capitals = text.upper()
        self.found.batch.has_small_letters |= capitals != text
        return capitals

    def _add(self, names: list[str], listings: list[str]) -> None:
        batch = self.found.batch
        self.found.check_problem_count(len(batch) + len(names))
        batch.names += names
        batch.listings += listings
        batch.rules += [self.rules] * len(names)

    def _at_label(self) -> bool:
        following = self.cursor.peek()
        return bool(following) and following not in "0123456789"

    def _read_piece(self, number: str, line: int) -> None:
        words: list[str] = []
        while len(words) < 4 and self._at_label():
            word_line, word = self.cursor.line(), self.cursor.take(_WORD)
            words.append(word.upper() if word == self.rules.wild else self._in_capitals(word))
            if _GLUED_WORD.fullmatch(word):
                self.found.refuse(f"{quoted(word)}: {GLUED}", word_line)
            if words[-1] not in self.labels:
                self._fault(f"unknown label {quoted(word)}: {_USE_LABELS}", word_line)
        piece_id = number.lstrip("0")
        if len(piece_id) != 1:
            self._fault(f"a piece number must be 1 to 9, not {quoted(number)}", line)
        elif len(words) != 4:
            self._fault(f"piece {piece_id} needs 4 labels (edges), but has {len(words)}", line)
        elif all(word in self.labels for word in words):
            return self._add_piece([piece_id, *(self.labels[word] for word in words)], line)
        return self._add_piece(None, line)

    def _read_stray(self, word: str, line: int) -> None:
        """Passes over words that follow no number. Four of them are most likely a piece that lacks one."""
        count = 1
        while count < 100 and self._at_label() and self.cursor.line() == line:
            count += bool(self.cursor.take(_WORD))
        if word.upper() in self.labels and count < 4:
            self._fault(f"a piece needs 4 labels (edges), but {quoted(word)} is one more", line)
        else:
            self._fault(f"expected a {'piece' if self.draft else 'problem'} number, not {quoted(word)}", line)
        if self.draft and count >= 4:
            self._add_piece(None, line)

    def _read_end(self, line: int) -> None:
        self._close()
        if self.cursor.peek():
            cause = f"more data after the 0 at line {line} that ends the input: remove that 0, or the data"
            self.found.refuse(cause, self.cursor.line())

    def _add_piece(self, piece: list[str] | None, line: int) -> None:
        """`piece` is an id and four labels, or None for a faulty one."""
        draft = self.draft
        if draft is None:
            if not self.found.batch and not self.found.faults:
                self.found.refuse("the problem number is missing before the first piece", line)
            self.found.refuse(
                "a problem has 9 pieces, but here is a tenth: is a problem number missing?", line
            )
        if piece is not None:
            if piece[0] in draft.pieces:
                self._fault(f"the piece number {piece[0]} is used twice", line)
            draft.pieces[piece[0]] = "\n" + "\t".join(piece)
        draft.seen += 1
        if draft.seen == len(IDS):
            self._close()

    def _open(self, name: str, line: int) -> None:
        self._close()
        if len(name) > self.found.max_name_length:
            self.found.refuse(f"a problem number is longer than {self.found.max_name_length} digits", line)
        self.draft = _Draft(name, line)

    def _close(self) -> None:
        draft = self.draft
        if draft is None:
            return
        if len(draft.pieces) == len(IDS):
            self._add([draft.name], ["".join(sorted(draft.pieces.values()))])
        elif draft.seen < len(IDS):
            missing = ", ".join(number for number in IDS if number not in draft.pieces)
            self._fault(
                f"a problem needs 9 pieces, but this one has {draft.seen}; missing: {missing}", draft.line
            )
        self.draft = None

    def _fault(self, message: str, line: int) -> None:
        self.found.fault(message, line, self.draft.name if self.draft else None)


def _judge_rules(options: CheckedOptions, found: Collector) -> Rules:
    found.check_piece_count(len(IDS))
    if found.max_label_length < 2:
        raise InputError(f"the labels of judge text are longer than {found.max_label_length} character")
    if {options.rows, options.cols} - {None, 3}:
        raise InputError("judge text is always 3×3: leave out rows and cols")
    if options.board and options.board.name != "rectangle:3x3":
        raise InputError("judge text is always 3×3: leave out board")
    if options.order not in (None, CLOCKWISE):
        raise InputError("judge text is always clockwise from the top: leave out sides")
    pairs = (
        PAIRS if options.pairs is None else checked_pairs(map(_option_label, pair) for pair in options.pairs)
    )
    border = None if options.border is None else _option_label(options.border)
    wild = None if options.wild is None else _wild_label(options.wild)
    frame = tuple(label if label == wild else _option_label(label) for label in options.frame)
    rules = Rules(
        rectangle(3, 3),
        pairs,
        options.rotate,
        border,
        options.fixed,
        wild,
        frame,
        options.spare,
        1 + options.flip,
    )
    check_rules(rules, len(IDS))
    check_fixed(rules, set(IDS))
    return rules


def _wild_label(label: str) -> str:
    if label[0].isdigit() or label.startswith(("#", "//", "```")) or not _WORD.fullmatch(label):
        cause = "in judge text the wild label is one word that starts no number or comment, such as ?"
        raise InputError(f"{cause}, and not {quoted(label)}")
    return label.upper() if label.upper() in LABELS else label


def _option_label(label: str) -> str:
    if label.upper() not in LABELS:
        raise InputError(f"an option names the label {quoted(label)}, but this is judge text: {_USE_LABELS}")
    return label.upper()
