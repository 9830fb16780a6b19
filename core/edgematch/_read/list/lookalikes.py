"""Rows that have the shape of pieces but may be something else, in a list without a header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from edgematch._model.choosing import boards_of_size
from edgematch._model.errors import choice, doubt, quoted
from edgematch._model.listing import Piece
from edgematch._read.findings import Findings
from edgematch._read.list.shape import is_counting
from edgematch._read.list.sides import INITIAL_SETS, count_sides
from edgematch._read.options import CheckedOptions

_FOREIGN_COMMENT = re.compile(r"(?:^|(?<=[\s|;]))(?:%|--)\s*\w")


def check_lookalikes(
    pieces: Sequence[Piece], lines: Sequence[int], options: CheckedOptions, found: Findings
) -> None:
    if len(pieces) == 1 and pieces[0].id.isalpha() and len(pieces[0].id) > 1:
        found.fault("these five words are not a puzzle: a piece is 4 labels", lines[0], "1")
    elif len(pieces) == 1:
        found.note(f"read line {lines[0]} as a puzzle of one piece")
    counts = Counter(label for piece in pieces for label in piece.edges)
    for piece, line in zip(pieces, lines, strict=True):
        if counts[last := piece.edges[-1]] == 1 and len(pieces) > 1 and _FOREIGN_COMMENT.search(last):
            found.fault(f"{quoted(last)} seems to end in a comment, but only # and // start one", line, "1")
    if len(pieces) < 4:
        return
    ids = [piece.id for piece in pieces]
    if len(ids) == 4 and (count_sides(" ".join(ids)) == 4 or set(map(str.lower, ids)) in INITIAL_SETS):
        found.fault("each line is one side of all the pieces: write one piece a line", lines[0], "1")
    if is_counting([piece.edges[-1] for piece in pieces]) and not is_counting(ids):
        found.refuse(
            "the last column counts the lines; if it holds the ids, put it first or add a header",
            lines[0],
            "1",
        )
    is_square = len(pieces[0].edges) == 4
    is_stated = options.order if is_square else options.board
    if not is_stated and (cause := _suspicion(pieces, counts, options.wild, lines[0], found)):
        boards = ({"board": each.name} for each in boards_of_size(len(pieces), len(pieces[0].edges)))
        ways = [{"sides": "TRBL"}] if is_square else list(boards)
        found.suspicions.append(
            doubt(cause, *(choice("each line is a piece", **way) for way in ways), line=lines[0])
        )


def is_a_header_of_numbers(pieces: Sequence[Piece]) -> bool:
    """Whether the first line counts the others, as `8 3 5 5` or `1 0 4 2` does above 8 pieces."""
    numbers = [int(label) for label in pieces[0].edges if label.isdecimal()]
    counts = [*numbers, *(one * other for one, other in combinations(numbers, 2))]
    return len(numbers) == 4 and len(pieces) - 1 in counts


def _suspicion(
    pieces: Sequence[Piece], counts: Counter[str], wild: str | None, line: int, found: Findings
) -> str | None:
    first = pieces[0].edges
    is_new = [label != wild and counts[label] == first.count(label) for label in first]
    # Each label may be a piece that is one word, or has a separator of its own.
    if (len(first) == 3 or len(counts) > 2.5 * len(pieces)) and all(
        4 in (len(each), len(re.split("[ ./:-]+", each))) for each in counts
    ):
        return "there is no solution, and few labels are alike. If each is a piece, write one piece a line"
    if all(is_new) or (is_a_header_of_numbers(pieces) and (any(is_new) or not found.order_is_stated)):
        return f"there is no solution, and line {line} may be no piece. If it is a header, remove it"
    return None
