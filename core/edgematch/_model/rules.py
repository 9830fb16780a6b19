"""All of a puzzle but its pieces: the board, which labels fit, and which pieces are fixed."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from edgematch._model.checks import checked_count, checked_list, checked_text
from edgematch._model.errors import Choice, InputError, choice, quoted
from edgematch._model.geometry import Geometry, Move, rectangle
from edgematch._model.limits import MAX_PIECES

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Fixed:
    """The piece with this id lies in this cell, counted from 1. Without `turns` it may lie in any turn."""

    piece: str
    row: int
    col: int
    turns: int | None = None


class Rules(NamedTuple):
    """Sound and complete. The puzzles of a batch mostly share one."""

    rows: int
    cols: int
    pairs: tuple[Pair, ...] = ()
    rotate: bool = True
    border: str | None = None
    fixed: tuple[Fixed, ...] = ()
    wild: str | None = None

    @property
    def geometry(self) -> Geometry:
        return rectangle(self.rows, self.cols)

    @property
    def symmetries(self) -> list[Move]:
        """The moves of the whole board that give the same solution."""
        return self.geometry.symmetries[: 1 if self.fixed or not self.rotate else None]

    def cell_of(self, fixed: Fixed) -> int:
        return (fixed.row - 1) * self.cols + fixed.col - 1


def partners(pairs: Iterable[Pair]) -> dict[str, str]:
    """The label that each paired label fits."""
    return {label: other for one, two in pairs for label, other in ((one, two), (two, one))}


def checked_pairs(pairs: object) -> tuple[Pair, ...]:
    checked: list[Pair] = []
    seen: set[str] = set()
    for number, pair in enumerate(checked_list(pairs, "pairs"), 1):
        labels = [
            checked_text(label, f"a label of pair {number}") for label in checked_list(pair, f"pair {number}")
        ]
        if len(labels) != 2:
            raise InputError(f"pair {number} needs 2 labels, but has {len(labels)}")
        for label in labels:
            if label in seen:
                raise InputError(f"the label {quoted(label)} is in two pairs")
        seen.update(labels)
        checked.append((labels[0], labels[1]))
    return tuple(checked)


def board_size(count: int, rows: int | None, cols: int | None) -> tuple[int, int]:
    """The rows and columns that `count` pieces fill."""
    if not count:
        raise InputError("a puzzle needs at least one piece")
    if count > MAX_PIECES:
        raise InputError(f"a puzzle may have at most {MAX_PIECES} pieces, but this one has {count}")
    for what, length in (("rows", rows), ("cols", cols)):
        if length is not None and count % checked_count(length, what):
            raise InputError(f"{count} pieces do not fill a board with {what}={quoted(length)}")
    if rows is None and cols is None and isqrt(count) ** 2 != count:
        raise InputError(f"{count} pieces make no square board: check their number, or give rows or cols")
    rows = rows or (count // cols if cols else isqrt(count))
    cols = cols or count // rows
    if rows * cols != count:
        raise InputError(f"a {rows}×{cols} board takes {rows * cols} pieces, but there are {count}")
    return rows, cols


def size_choice(rows: int, cols: int) -> Choice:
    return choice(f"the board is {rows} high and {cols} wide", rows=rows, cols=cols)


def checked_fixed(given: object) -> tuple[Fixed, ...]:
    """Sorted by cell. `check_rules` holds them against the board and the pieces."""
    fixed = sorted(map(_checked_fixed, checked_list(given, "fixed")), key=lambda each: (each.row, each.col))
    for one, other in pairwise(fixed):
        if (one.row, one.col) == (other.row, other.col) and one.piece != other.piece:
            pieces = f"the pieces {quoted(one.piece)} and {quoted(other.piece)}"
            raise InputError(f"{pieces} are both fixed in row {quoted(one.row)}, column {quoted(one.col)}")
    for one_id, other_id in pairwise(sorted(each.piece for each in fixed)):
        if one_id == other_id:
            raise InputError(f"the piece {quoted(one_id)} is fixed twice")
    return tuple(fixed)


def check_rules(rules: Rules, ids: Collection[str]) -> None:
    """Refuses a wild label or a fixed piece that contradicts the other rules, or the ids of the pieces."""
    if rules.wild is not None and rules.wild == rules.border:
        raise InputError(f"the wild label {quoted(rules.wild)} cannot be the border too")
    if rules.wild is not None and any(rules.wild in pair for pair in rules.pairs):
        raise InputError(f"the wild label {quoted(rules.wild)} fits every label, so it cannot be in a pair")
    for fixed in rules.fixed:
        piece = f"the fixed piece {quoted(fixed.piece)}"
        if fixed.piece not in ids:
            raise InputError(f"{piece} is not one of the puzzle's pieces")
        if fixed.row > rules.rows or fixed.col > rules.cols:
            cell = f"row {quoted(fixed.row)}, column {quoted(fixed.col)}"
            raise InputError(f"{piece} is in {cell}, which is off the {rules.rows}×{rules.cols} board")
        if fixed.turns and not rules.rotate:
            raise InputError(f"{piece} is turned, but the pieces of this puzzle may not turn")


def _checked_fixed(given: object) -> Fixed:
    keys = asdict(given) if isinstance(given, Fixed) else given
    if not isinstance(keys, Mapping) or set(keys) - {"turns"} != {"piece", "row", "col"}:
        raise InputError("a fixed piece has the keys piece, row and col, and may have turns")
    piece, turns = checked_text(keys["piece"], "the id of a fixed piece"), keys.get("turns")
    row, col = (
        checked_count(keys[key], f"the {key} of the fixed piece {quoted(piece)}") for key in ("row", "col")
    )
    if turns is not None and (type(turns) is not int or not 0 <= turns <= 3):
        raise InputError(f"the turns of the fixed piece {quoted(piece)} must be 0 to 3, not {quoted(turns)}")
    return Fixed(piece, row, col, turns)
