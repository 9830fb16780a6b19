"""All of a puzzle but its pieces: the board, which labels fit, and which pieces are fixed."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from edgematch._model.checks import checked_count, checked_list, checked_text
from edgematch._model.choosing import PIECE_NAMES
from edgematch._model.errors import InputError, quoted
from edgematch._model.geometry import Edge, Geometry, Move
from edgematch._model.limits import MAX_LABEL_LENGTH, MAX_TILES

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Fixed:
    """The piece with this id lies in this cell, counted from 1. Without `turns` it may lie in any way."""

    piece: str
    row: int
    col: int
    turns: int | None = None


class Rules(NamedTuple):
    """Already checked, with every default filled in. The puzzles of a batch mostly share one."""

    geometry: Geometry
    pairs: tuple[Pair, ...] = ()
    rotate: bool = True
    border: str | None = None
    fixed: tuple[Fixed, ...] = ()
    wild: str | None = None
    frame: tuple[str, ...] = ()
    spare: bool = False
    faces: int = 1
    """Of each piece: 2 if they have backs."""

    @property
    def size(self) -> int:
        return self.geometry.size

    @property
    def span(self) -> int:
        """The tiles that are set aside for the turns of one face. A power of two makes that a shift."""
        return 4 if self.geometry.sides <= 4 else 8

    @property
    def stride(self) -> int:
        return self.span * self.faces

    @property
    def is_bordered(self) -> bool:
        return self.border is not None or bool(self.frame)

    @property
    def is_classic(self) -> bool:
        """Whether it is a rectangle that takes every piece, face up, with no frame."""
        return self.geometry.is_rectangle and self.faces == 1 and not (self.frame or self.spare)

    @property
    def symmetries(self) -> list[Move]:
        """The moves of the whole board that give the same solution."""
        if self.fixed:
            return [Move(tuple(range(self.size)), (0,) * self.size)]
        return _symmetries(self.geometry, self.rotate, self.frame)

    def cell_of(self, fixed: Fixed) -> int:
        return self.geometry.rows[fixed.row - 1].start + fixed.col - 1  # type: ignore[no-any-return]

    def rim_labels(self) -> dict[Edge, str]:
        """What each edge of the rim must show, unless it shows the wild label."""
        if self.border is not None:
            return dict.fromkeys(self.geometry.rim_edges, self.border)
        partner = partners(self.pairs) if self.frame else {}
        framed = zip(self.geometry.rim_loop, self.frame, strict=False)
        return {edge: partner.get(label, label) for edge, label in framed if label != self.wild}


@lru_cache(64)
def _symmetries(geometry: Geometry, rotate: bool, frame: tuple[str, ...]) -> list[Move]:
    framed = dict(zip(geometry.rim_loop, frame, strict=False))
    return [
        move
        for move in geometry.symmetries
        if (rotate or not any(move.turns))
        and all(framed[move.before(edge, geometry.sides)] == label for edge, label in framed.items())
    ]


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


def checked_frame(given: object, max_length: int = MAX_LABEL_LENGTH) -> tuple[str, ...]:
    labels = enumerate(checked_list(given, "the frame"), 1)
    return tuple(checked_text(label, f"label {at} of the frame", max_length) for at, label in labels)


def checked_fixed(given: object) -> tuple[Fixed, ...]:
    """Sorted by cell. `check_fixed` holds them against the board and the pieces."""
    fixed = sorted(map(_checked_fixed, checked_list(given, "fixed")), key=lambda each: (each.row, each.col))
    for one, other in pairwise(fixed):
        if (one.row, one.col) == (other.row, other.col) and one.piece != other.piece:
            pieces = f"the pieces {quoted(one.piece)} and {quoted(other.piece)}"
            raise InputError(f"{pieces} are both fixed in row {quoted(one.row)}, column {quoted(one.col)}")
    for one_id, other_id in pairwise(sorted(each.piece for each in fixed)):
        if one_id == other_id:
            raise InputError(f"the piece {quoted(one_id)} is fixed twice")
    return tuple(fixed)


def check_rules(rules: Rules, count: int) -> None:
    """Refuses rules that contradict each other, or the number of pieces."""
    geometry = rules.geometry
    if rules.wild is not None and rules.wild == rules.border:
        raise InputError(f"the wild label {quoted(rules.wild)} cannot be the border too")
    if rules.wild is not None and any(rules.wild in pair for pair in rules.pairs):
        raise InputError(f"the wild label {quoted(rules.wild)} fits every label, so it cannot be in a pair")
    if geometry.must_turn and not rules.rotate:
        raise InputError(
            f"the cells of {geometry.name} do not lie parallel, so its pieces must turn: leave out rotate"
        )
    if count * rules.stride > MAX_TILES:
        pieces = PIECE_NAMES[geometry.sides] + " with backs" * (rules.faces == 2)
        most = MAX_TILES // rules.stride
        raise InputError(f"a puzzle may have at most {most} {pieces}, but this one has {count}")
    if not rules.frame:
        return
    if rules.border is not None:
        raise InputError("a frame and a border both say what the rim shows: give only one of them")
    if not geometry.rim_loop or len(geometry.rim_loop) < len(geometry.rim_edges):
        has = "more than one" if geometry.rim_loop else "no rim"
        raise InputError(f"a frame needs a rim of one loop, but this board has {has}")
    if len(rules.frame) != len(geometry.rim_loop):
        raise InputError(
            f"the frame has {len(rules.frame)} labels, but the rim has {len(geometry.rim_loop)} sides"
        )


def check_fixed(rules: Rules, ids: Collection[str]) -> None:
    geometry = rules.geometry
    for fixed in rules.fixed:
        piece = f"the fixed piece {quoted(fixed.piece)}"
        if fixed.piece not in ids:
            raise InputError(f"{piece} is not one of the puzzle's pieces")
        if (fixed.row, fixed.col) not in geometry.places:
            cell = f"row {quoted(fixed.row)}, column {quoted(fixed.col)}"
            raise InputError(f"{piece} is in {cell}, which is off the {geometry.title} board")
        if fixed.turns is not None and not 0 <= fixed.turns < geometry.sides:
            most = geometry.sides - 1
            raise InputError(f"the turns of {piece} must be 0 to {most}, not {quoted(fixed.turns)}")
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
    if turns is not None and type(turns) is not int:
        what = f"the turns of the fixed piece {quoted(piece)}"
        raise InputError(f"{what} must be a whole number, not {quoted(turns)}")
    return Fixed(piece, row, col, turns)
