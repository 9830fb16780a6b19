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

from edgematch._model.errors import MAX_FAULTS, InputError, quoted
from edgematch._model.listing import Edges, faces_of, labels_of, turned
from edgematch._model.puzzle import Problem, Puzzle, pack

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
    labels = {label.upper(): label for label in labels_of(pack(puzzle)[1])}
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
    while at < len(words) and len(fields) <= field_count(puzzle):
        runs = (words[at : at + length] for length in lengths)
        run = next((run for run in runs if run in known), words[at : at + 1])
        fields.append(known.get(run, run[0]))
        at += len(run)
    return fields


def field_count(puzzle: Puzzle) -> int:
    """Of a full board."""
    geometry = pack(puzzle)[0].geometry
    return geometry.size * (5 if geometry.cols else geometry.sides + 2)


def stray_place(puzzle: Puzzle, fields: Sequence[str]) -> str | None:
    """What is wrong, if a board has a line for each cell and one does not start with its cell."""
    given = fields[:: pack(puzzle)[0].geometry.sides + 2]
    wrong = ((place, word) for place, word in zip(_places(puzzle), given, strict=False) if place != word)
    return next(
        (f"expected the line of the cell {place}, but found {quoted(word)}" for place, word in wrong), None
    )


def cells_of(puzzle: Puzzle, fields: Sequence[str]) -> list[Cell]:
    """Each row of pieces is a line of tops, a line of left, id and right, and a line of bottoms."""
    geometry, cells = pack(puzzle)[0].geometry, []
    if not (cols := geometry.cols):
        starts = range(1, len(fields), geometry.sides + 2)
        return [Cell(fields[at], tuple(fields[at + 1 : at + 1 + geometry.sides])) for at in starts]
    for tops in range(0, len(fields), 5 * cols):
        for col in range(cols):
            middle = tops + cols + 3 * col
            left, piece, right = fields[middle : middle + 3]
            cells.append(Cell(piece, (fields[tops + col], right, fields[tops + 4 * cols + col], left)))
    return cells


def every_reading(puzzle: Puzzle, words: Words, interrupted: Callable[[], bool]) -> Iterator[list[Cell]]:
    """Every way to read the words as the puzzle's own pieces, when "dark red" may be one label or two."""
    rules, listing = pack(puzzle)
    faces, places = faces_of(listing, rules.geometry.sides), _places(puzzle)
    looks = list(
        dict.fromkeys(Cell(id_, turned(edges, turns)) for id_, edges in faces for turns in range(len(edges)))
    )

    def read_lines(cells: list[Cell], at: int) -> Iterator[list[Cell]]:
        if len(cells) == rules.size and at == len(words):
            yield cells
        for cell in () if len(cells) == rules.size or interrupted() else looks:
            line = _words(" ".join([places[len(cells)], cell.piece, *cell.edges]))
            if words[at : at + len(line)] == line:
                yield from read_lines([*cells, cell], at + len(line))

    return read_lines([], 0) if places else _readings_of_rows(puzzle, looks, words, interrupted)


def _readings_of_rows(
    puzzle: Puzzle, looks: list[Cell], words: Words, interrupted: Callable[[], bool]
) -> Iterator[list[Cell]]:
    longest = max(len(field.split()) for field in _fields(puzzle))
    geometry = pack(puzzle)[0].geometry
    cols = geometry.cols
    lines = [
        (cell, _words(cell.edges[0]), _words(f"{cell.edges[3]} {cell.piece} {cell.edges[1]}"))
        for cell in looks
    ]

    def read_rows(cells: list[Cell], top: int) -> Iterator[list[Cell]]:
        if len(cells) < geometry.size:
            for middle in range(top + cols, top + cols * longest + 1):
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
            if len(placed) % cols:
                yield from read_row(placed, next_top, tops_end, next_middle)
            elif next_top == tops_end:
                below = _words(" ".join(each.edges[2] for each in placed[-cols:]))
                if words[next_middle : next_middle + len(below)] == below:
                    yield from read_rows(placed, next_middle + len(below))

    return read_rows([], 0)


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
    own, end = Counter(" ".join(_fields(puzzle)).split()), start
    while end < len(words) and own[words[end]]:
        own[words[end]] -= 1
        end += 1
    if end - start >= field_count(puzzle):
        return end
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
    return pack(puzzle)[1][1:].replace("\n", "\t").split("\t") + _places(puzzle)


def _places(puzzle: Puzzle) -> list[str]:
    geometry = pack(puzzle)[0].geometry
    return [] if geometry.cols else [f"{row}:{col}" for row, col in geometry.places]


def _words(text: str) -> Words:
    return tuple(text.split())
