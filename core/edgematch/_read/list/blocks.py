"""Several puzzles in a list without a puzzle column: blocks of pieces that each fill a board."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import isqrt

from edgematch._model.choosing import boards_of_size
from edgematch._model.errors import Fault, InputError, choice, doubt
from edgematch._model.limits import MAX_PIECES
from edgematch._read.list.layout import Layout, fills
from edgematch._read.list.masks import Row
from edgematch._read.list.size import numbers_of
from edgematch._read.options import CheckedOptions

_LEAST_PIECES = 9


def blocks_of(rows: Iterable[Row], layout: Layout) -> Iterator[tuple[list[int], list[Row]]]:
    """Each run of pieces, after the numbers on the line above it. A gap, a title or the first id ends one."""
    columns, fields = layout.columns, layout.splitter.fields
    step = min((later.line - earlier.line for earlier, later in pairwise(layout.pieces)), default=1)
    size, block, first_id = numbers_of(layout.titles[-1]) if layout.titles else [], list[Row](), None
    for row in rows:
        own = fields(row.text)
        is_piece = len(own) >= columns.needed and not (layout.header and row.text == layout.header.text)
        piece_id = own[columns.id] if is_piece and columns.id is not None else row
        if block and (not is_piece or row.line > block[-1].line + max(step, 1) or piece_id == first_id):
            yield size, block
            size, block = [], []
        if is_piece:
            first_id = first_id if block else piece_id
            block.append(row)
        else:
            size = numbers_of(row) or size
    if block:
        yield size, block


def stated_pieces(layout: Layout, options: CheckedOptions) -> int:
    """How many a puzzle has by the options alone, or 0."""
    if options.board:
        return 0 if options.spare else options.board.ways.get(layout.sides, [0])[0]
    return 0 if options.spare else (options.rows or 0) * (options.cols or 0)


def holds_several(layout: Layout, options: CheckedOptions) -> bool:
    """True if the options give the board of each block. If they do not, several blocks are refused."""
    blocks, stated = list(blocks_of(layout.pieces, layout)), stated_pieces(layout, options)
    if options.spare or (options.board and stated == sum(len(block) for _, block in blocks)):
        return False
    counts = [len(block) for size, block in blocks if _is_a_puzzle(len(block), size, layout, options)]
    if len(blocks) == 1 and len(size := blocks[0][0]) == 1 and size[0] > 1:
        # A first line may say how many puzzles follow.
        each, rest = divmod(len(blocks[0][1]), size[0])
        counts = [each] * size[0] if not rest and each >= 4 and isqrt(each) ** 2 == each else []
        if len(layout.pieces) > MAX_PIECES:  # only the top of the list has been read
            if stated:
                return True
            cause = f"this seems to be {size[0]} puzzles: state both the rows and the cols of each"
            raise InputError(Fault(cause, layout.titles[-1].line))
    if len(counts) < 2:
        return False
    if set(counts) == {stated}:
        return True
    total, side = sum(len(block) for _, block in blocks), isqrt(counts[0])
    cause = (
        f"this seems to be {len(counts)} puzzles, the first of {counts[0]} pieces. Name each in a puzzle "
        "column, or put each in a file of its own. If it is one after all, state both its rows and its cols"
    )
    is_square = set(counts) == {side * side}
    several = (
        choice(f"they are several puzzles of {side}×{side}", rows=side, cols=side) if is_square else None
    )
    whole = isqrt(total)
    one = choice(f"they are one of {whole}×{whole}", rows=whole, cols=whole) if whole**2 == total else None
    if layout.sides != 4:
        cause = cause.replace("both its rows and its cols", "its board")
        several, one = (
            next((choice(f"they are {what} {each.name}", board=each.name) for each in boards), None)
            for what, count in (("several puzzles, each a", counts[0]), ("one", total))
            for boards in [boards_of_size(count, layout.sides)]
        )
    line = blocks[-1][1][0].line if len(blocks) < 2 else blocks[1][1][0].line
    raise InputError(doubt(cause, several, one, line=line))


def _is_a_puzzle(count: int, size: list[int], layout: Layout, options: CheckedOptions) -> bool:
    is_a_strip = count in (options.rows, options.cols)
    has_own_size = 0 < len(size) < 3 and size[0] * size[-1] == count > 1
    is_the_board = count == stated_pieces(layout, options)
    return (
        has_own_size
        or is_the_board
        or (
            count >= (6 if layout.sides == 6 else _LEAST_PIECES)
            and fills(count, options, layout.sides)
            and not is_a_strip
        )
    )
