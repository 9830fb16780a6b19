"""Whether the pieces of a list are squares, triangles or hexagons. Its rows decide that by their majority."""

from collections import Counter

from edgematch._model.choosing import PIECE_NAMES, boards_of_size
from edgematch._model.errors import InputError, choice, doubt
from edgematch._read.list.columns import Splitter, choose_splitter, filled
from edgematch._read.list.masks import Row, unmasked
from edgematch._read.list.sides import count_sides
from edgematch._read.options import CheckedOptions


def sides_of(rows: list[Row], options: CheckedOptions) -> int:
    """A piece is its labels, after an id if there is one more field. Squares win where that is a tie."""
    texts, kinds = [row.text for row in rows], list(options.piece_sides)
    if len(kinds) == 1:
        return kinds[0]
    if 4 in kinds and any(count_sides(unmasked(text)) == 4 for text in texts):
        return 4

    def votes(sides: int) -> int:
        splitter, _ = choose_splitter(texts, sides)
        widths = Counter(
            len(filled(splitter.fields(text))) for text in texts if not splitter.is_foreign(text)
        )
        return max(widths[sides], widths[sides + 1])

    counts = dict(zip(kinds, map(votes, kinds), strict=True))
    best = max(kinds, key=counts.__getitem__)
    # Without a board, it takes more than a line or two of prose to say that these are no squares.
    return best if 4 not in kinds or counts[best] > max(2, len(rows) // 2) else 4


def refuse_numbered(rows: list[Row], splitter: Splitter, has_ids: bool, options: CheckedOptions) -> None:
    """A first column that counts the rows may be ids, and then the pieces have one side fewer."""
    if has_ids or len(options.piece_sides) == 1 or options.board or splitter.sides == 3 or len(rows) < 3:
        return
    if not are_numbered(rows, splitter):
        return
    count, sides = len(rows), splitter.sides
    boards = [(each.name, kind) for kind in (sides - 1, sides) for each in boards_of_size(count, kind)]
    boards += [(f"rectangle:{n}x{n}", 4) for n in range(17) if n * n == count and sides == 4]
    boards += [("dodecahedron", 5)] * (count == 12 and sides == 6)
    choices = (
        choice(f"they are {'numbered ' * (kind < sides)}{PIECE_NAMES[kind]}", board=name)
        for name, kind in boards
    )
    cause = (
        f"the first column counts the lines, so each may be an id with only {sides - 1} labels, "
        f"or they may be {PIECE_NAMES[sides]}: state the board, or add the label that is missing"
    )
    raise InputError(doubt(cause, *choices, line=rows[0].line))


def are_numbered(rows: list[Row], splitter: Splitter) -> bool:
    return is_counting([next(iter(splitter.fields(row.text)), "") for row in rows])


def is_counting(column: list[str]) -> bool:
    numbers = [cell.rstrip(".:") for cell in column]
    return any(numbers == [str(first + at) for at in range(len(column))] for first in (0, 1))
