"""Judge output read back, for checking. White space only separates words, so its layout does not matter.

answer  the words under one problem's heading
field   a label or an id, which may be several words
cell    a piece's id and the labels that it shows, as the answer gives them
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from edgematch._model.errors import MAX_FAULTS, InputError
from edgematch._model.puzzle import Edges, Problem, Puzzle, turned

Words = tuple[str, ...]
NO_SOLUTION = ("No", "Solution")

# Room for extra answers and chatter, which then get verdicts that say where they are.
_SPARE_WORDS = 1_000_000


class Answer(NamedTuple):
    """Without `words` the output lacks this problem, and without a `puzzle` the input does."""

    name: str
    puzzle: Puzzle | None
    words: Words | None


class Cell(NamedTuple):
    piece: str
    edges: Edges


def words_of(output: str, problems: Sequence[Problem]) -> Words:
    """Equal words are one object, and a runaway output is refused: plain `split` takes 30 times its size."""
    needed = sum(len(_words(" ".join([each.name, *_fields(each.puzzle)]))) for each in problems)
    shared = lru_cache(maxsize=4096)(str)
    found = (shared(word[0]) for word in re.finditer(r"\S+", output))
    words = tuple(islice(found, needed + _SPARE_WORDS))
    if any(found):
        raise InputError(f"it is far longer than the {needed:,} words that answers to this input can have")
    return words


def split_answers(problems: Sequence[Problem], words: Words) -> Iterator[Answer]:
    """An answer for each problem in order, and between them the first few that no problem asked for."""
    headings = [_words(f"{problem.name}:") for problem in problems]
    to_come = Counter(headings)
    lengths = sorted(set(map(len, headings)))
    heading_at = _heading_reader(headings, words)
    at = extras = 0
    # The empty heading after the last problem stands for the end of the output.
    for index, heading in enumerate([*headings, ()]):
        while at < len(words) and not any(to_come[heading_at(at, length)] for length in lengths):
            extras += 1
            end = _next_heading(words, at + 1, heading) if extras < MAX_FAULTS else len(words)
            yield Answer(heading_at(at, 1)[0].removesuffix(":"), None, words[at:end])
            at = end
        if not heading:
            return
        name, puzzle = problems[index].name, problems[index].puzzle
        to_come[heading] -= 1
        if heading_at(at, len(heading)) != heading:
            yield Answer(name, puzzle, None)
            continue
        start = at + len(heading)
        following = headings[index + 1] if index + 1 < len(headings) else ()
        at = _next_heading(words, _past_answer(puzzle, words, start), following)
        yield Answer(name, puzzle, words[start:at])


def respelt(puzzle: Puzzle, words: Words) -> Words:
    """With each label in the letter case that the puzzle has."""
    labels = {label.upper(): label for piece in puzzle.pieces for label in piece.edges}
    return tuple(labels.get(word.upper(), word) for word in words)


def has_spaces(puzzle: Puzzle) -> bool:
    text = "".join(_fields(puzzle))
    return text.split() != [text]


def fields_of(puzzle: Puzzle, words: Words) -> Sequence[str]:
    """Joins the words that make one of the puzzle's labels or ids, the longest first."""
    if not has_spaces(puzzle):
        return words
    known = {_words(field): field for field in set(_fields(puzzle))}
    lengths = sorted(set(map(len, known)), reverse=True)
    fields: list[str] = []
    at = 0
    # One field too many is enough to refuse the answer, however long it is.
    while at < len(words) and len(fields) <= 5 * len(puzzle.pieces):
        runs = (words[at : at + length] for length in lengths)
        run = next((run for run in runs if run in known), words[at : at + 1])
        fields.append(known.get(run, run[0]))
        at += len(run)
    return fields


def cells_of(puzzle: Puzzle, fields: Sequence[str]) -> list[Cell]:
    """Each row of pieces is a line of tops, a line of left, id and right, and a line of bottoms."""
    cols, cells = puzzle.cols, []
    for tops in range(0, len(fields), 5 * cols):
        for col in range(cols):
            middle = tops + cols + 3 * col
            left, piece, right = fields[middle : middle + 3]
            cells.append(Cell(piece, (fields[tops + col], right, fields[tops + 4 * cols + col], left)))
    return cells


def every_reading(puzzle: Puzzle, words: Words, interrupted: Callable[[], bool]) -> Iterator[list[Cell]]:
    """Every way to read the words as the puzzle's own pieces, when "dark red" may be one label or two."""
    longest = max(len(field.split()) for field in _fields(puzzle))
    looks = dict.fromkeys(
        Cell(id_, turned(edges, turns)) for id_, edges in puzzle.pieces for turns in range(4)
    )
    lines = [
        (cell, _words(cell.edges[0]), _words(f"{cell.edges[3]} {cell.piece} {cell.edges[1]}"))
        for cell in looks
    ]

    def read_rows(cells: list[Cell], top: int) -> Iterator[list[Cell]]:
        if len(cells) < len(puzzle.pieces):
            for middle in range(top + puzzle.cols, top + puzzle.cols * longest + 1):
                yield from read_row(cells, top, middle, middle)
        elif top == len(words):
            yield cells

    def read_row(cells: list[Cell], top: int, tops_end: int, middle: int) -> Iterator[list[Cell]]:
        used = {cell.piece for cell in cells}
        for cell, above, beside in () if interrupted() else lines:
            next_top, next_middle = top + len(above), middle + len(beside)
            if cell.piece in used or words[top:next_top] != above or words[middle:next_middle] != beside:
                continue
            placed = [*cells, cell]
            if len(placed) % puzzle.cols:
                yield from read_row(placed, next_top, tops_end, next_middle)
            elif next_top == tops_end:
                below = _words(" ".join(each.edges[2] for each in placed[-puzzle.cols :]))
                if words[next_middle : next_middle + len(below)] == below:
                    yield from read_rows(placed, next_middle + len(below))

    yield from read_rows([], 0)


def _heading_reader(headings: Sequence[Words], words: Words) -> Callable[[int, int], Words]:
    """Reads "001:" as "1:", and the other way round, unless the input spells that number in two ways."""
    spellings: dict[str | None, set[Words]] = {}
    for heading in headings:
        if number := _number(heading):
            spellings.setdefault(number, set()).add(heading)

    def heading_at(at: int, length: int) -> Words:
        run = words[at : at + length]
        meant = spellings.get(_number(run), set())
        return next(iter(meant)) if len(meant) == 1 else run

    return heading_at


def _number(heading: Words) -> str | None:
    is_number = len(heading) == 1 and re.fullmatch("[0-9]+:", heading[0])
    return heading[0].lstrip("0") if is_number else None


def _past_answer(puzzle: Puzzle, words: Words, start: int) -> int:
    """Steps over a sound answer at once, since its labels may look like headings."""
    own = " ".join(_fields(puzzle)).split()
    if sorted(words[start : start + len(own)]) == sorted(own):
        return start + len(own)
    return start + len(NO_SOLUTION) if words[start : start + len(NO_SOLUTION)] == NO_SOLUTION else start


def _next_heading(words: Words, start: int, expected: Words) -> int:
    for at in range(start, len(words)):
        if words[at].endswith(":"):
            # A name of several words starts before its first colon.
            lead = next((count for count, word in enumerate(expected) if word.endswith(":")), 0)
            is_expected = at - lead >= start and words[at - lead : at - lead + len(expected)] == expected
            if is_expected:
                return at - lead
            if words[at] != ":":
                return at
            # A colon on its own belongs to the word before it.
            if at > start:
                return at - 1
    return len(words)


def _fields(puzzle: Puzzle) -> list[str]:
    return [field for piece in puzzle.pieces for field in (piece.id, *piece.edges)]


def _words(text: str) -> Words:
    return tuple(text.split())
