"""Puzzles and problems. docs/architecture.md has the glossary.

A puzzle is its rules and its listing, so `Piece` objects are made only for a caller who looks at them.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

from edgematch._model.checks import checked_flag, checked_list, checked_text
from edgematch._model.choosing import checked_board, geometry_for
from edgematch._model.errors import InputError, quoted
from edgematch._model.geometry import Geometry
from edgematch._model.kinds import Kinds
from edgematch._model.limits import MAX_PIECES
from edgematch._model.listing import Edges, Piece, faces_of, listing_of
from edgematch._model.rules import (
    Fixed,
    Pair,
    Rules,
    check_fixed,
    check_rules,
    checked_fixed,
    checked_frame,
    checked_pairs,
)

Label = str | int
BoardName = str | Mapping[str, Any]


class _Packed:
    __slots__ = ("_listing", "_rules")

    _rules: Rules
    _listing: str


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Puzzle(_Packed):
    """Pieces to be placed on a `board`, on `rows` and `cols`, or else on the board that they fill.

    A piece is its labels clockwise, a `Piece`, or `{"id": ..., "edges": [...]}`.
    `pairs` lists the labels that fit each other; a label in no pair fits itself.
    `border` is a label that every outer edge must show, and `wild` one that fits every label.
    `frame` is what each outer edge must fit. `fixed` puts pieces in cells of their own.
    `spare` allows more pieces than cells. `backs` are second faces, which `flip` makes by reversal.

    A rectangle has `rows` and `cols`, and every other puzzle has a `board`.
    """

    pieces: tuple[Piece, ...]
    rows: int | None
    cols: int | None
    pairs: tuple[Pair, ...]
    rotate: bool
    border: str | None
    fixed: tuple[Fixed, ...]
    wild: str | None
    board: BoardName | None
    frame: tuple[str, ...] | None
    spare: bool
    backs: tuple[Edges, ...] | None

    def __init__(
        self,
        pieces: Iterable[Piece | Sequence[Label] | Mapping[str, object]],
        *,
        rows: int | None = None,
        cols: int | None = None,
        pairs: Iterable[Sequence[Label]] | None = None,
        rotate: bool = True,
        border: Label | None = None,
        fixed: Iterable[Fixed | Mapping[str, object]] | None = None,
        wild: Label | None = None,
        board: BoardName | None = None,
        frame: Iterable[Label] | None = None,
        spare: bool = False,
        backs: Iterable[Sequence[Label]] | None = None,
        flip: bool = False,
    ) -> None:
        checked = _checked_pieces(pieces)
        sides = usual_sides([len(piece.edges) for piece in checked])
        for number, piece in enumerate(checked, 1):
            check_sides(len(piece.edges), sides, f"piece {number}")
        wanted = None if board is None else checked_board(board)
        geometry = geometry_for(len(checked), sides, wanted, rows, cols, checked_flag(spare, "spare"))
        check_flip(checked_flag(flip, "flip"), checked_flag(rotate, "rotate"), backs is not None)
        backs = [edges[::-1] for _, edges in checked] if flip else backs
        rules = Rules(
            geometry,
            checked_pairs(() if pairs is None else pairs),
            rotate,
            None if border is None else checked_text(border, "the border label"),
            checked_fixed(() if fixed is None else fixed),
            None if wild is None else checked_text(wild, "the wild label"),
            checked_frame(() if frame is None else frame),
            spare,
            1 if backs is None else 2,
        )
        check_rules(rules, len(checked))
        check_fixed(rules, {piece.id for piece in checked})
        object.__setattr__(self, "_rules", rules)
        object.__setattr__(
            self, "_listing", listing_of(checked if backs is None else with_backs(checked, backs))
        )
        if backs is not None:
            Kinds(rules, self._listing).check_countable()

    def __eq__(self, other: object) -> bool:
        return pack(self) == pack(other) if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(pack(self))

    def __setstate__(self, state: list[Any]) -> None:
        """A pickle holds the fields in order."""
        Puzzle.__init__(self, state[0], **dict(zip(Puzzle.__match_args__[1:], state[1:], strict=True)))

    # Hidden from type checkers, which would take it to mean that any name is an attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """Fills in a field when it is first looked at."""
            if name not in Puzzle.__match_args__:
                raise AttributeError(f"'Puzzle' object has no attribute {name!r}")
            value = _field(self._rules, self._listing, name)
            object.__setattr__(self, name, value)
            return value


@dataclass(frozen=True, slots=True)
class Problem:
    """A named puzzle. The limits, `analyse` and `count` are the problem's own, where its input gave them."""

    name: str
    puzzle: Puzzle
    time_limit: float | None = None
    max_solutions: int | None = None
    analyse: bool | None = None
    count: bool | None = None
    _any_case: bool = field(default=False, compare=False, repr=False, kw_only=True)
    """Whether its input wrote the labels in another case, as an answer then may too."""


def pack(puzzle: Puzzle) -> tuple[Rules, str]:
    """The puzzle's rules and its listing."""
    return puzzle._rules, puzzle._listing


def unpack(rules: Rules, listing: str) -> Puzzle:
    """A puzzle from parts that are known to be sound."""
    puzzle = object.__new__(Puzzle)
    object.__setattr__(puzzle, "_rules", rules)
    object.__setattr__(puzzle, "_listing", listing)
    return puzzle


def board_name(geometry: Geometry) -> BoardName | None:
    """As a puzzle and its JSON give it. A rectangle has rows and cols instead."""
    if geometry.is_rectangle:
        return None
    return json.loads(geometry.name) if geometry.name.startswith("{") else geometry.name


def rows_and_cols(geometry: Geometry) -> tuple[int, int] | tuple[None, None]:
    return (len(geometry.rows), geometry.cols) if geometry.is_rectangle else (None, None)


def usual_sides(counts: Sequence[int]) -> int:
    """The sides that most pieces have, so that the odd one out is blamed. Squares win a tie."""
    return max((4, 3, 5, 6), key=counts.count)


def check_sides(count: int, sides: int, what: str) -> None:
    if count != sides:
        raise InputError(f"{what} needs {sides} labels, but has {count}")


def check_flip(flip: bool, rotate: bool, has_backs: bool) -> None:
    if flip and has_backs:
        raise InputError("flip makes each back the reverse of its front: leave out flip, or the backs")
    if flip and not rotate:
        raise InputError("a piece that is flipped is turned too: leave out flip, or rotate")


def with_backs(pieces: Sequence[Piece], backs: object) -> list[Piece]:
    faces = list(islice(checked_list(backs, "backs"), MAX_PIECES + 1))
    if len(faces) != len(pieces):
        raise InputError(f"there are {len(pieces)} pieces, but {len(faces)} backs: each piece needs one")
    both = []
    for number, ((piece_id, front), face) in enumerate(zip(pieces, faces, strict=True), 1):
        what = f"the back of piece {number}"
        back = tuple(checked_text(label, f"a label of {what}") for label in checked_list(face, what))
        check_sides(len(back), len(front), what)
        both.append(Piece(piece_id, front + back))
    return both


def _field(rules: Rules, listing: str, name: str) -> object:
    match name:
        case "pieces":
            return faces_of(listing, rules.geometry.sides)[:: rules.faces]
        case "backs":
            backs = faces_of(listing, rules.geometry.sides)[1::2] if rules.faces == 2 else ()
            return tuple(edges for _, edges in backs) or None
        case "rows" | "cols":
            return rows_and_cols(rules.geometry)[name == "cols"]
        case "board":
            return board_name(rules.geometry)
        case "frame":
            return rules.frame or None
    return getattr(rules, name)


def _checked_pieces(pieces: object) -> tuple[Piece, ...]:
    by_id: dict[str, Piece] = {}
    for number, given in enumerate(checked_list(pieces, "pieces"), 1):
        if number > MAX_PIECES:
            raise InputError(f"a puzzle may have at most {MAX_PIECES} pieces")
        piece = _checked_piece(given, number)
        if piece.id in by_id:
            raise InputError(f"two pieces have the id {quoted(piece.id)}")
        by_id[piece.id] = piece
    return tuple(by_id.values())


def _checked_piece(piece: object, number: int) -> Piece:
    piece_id: object = number
    if isinstance(piece, Piece):
        piece_id, piece = piece
    elif isinstance(piece, Mapping):
        for key in piece:
            if key not in ("id", "edges"):
                raise InputError(f"piece {number} has the unknown key {quoted(key)}; use id and edges")
        piece_id, piece = piece.get("id", number), piece.get("edges")
    labels = checked_list(piece, f"the edges of piece {number}")
    edges = tuple([checked_text(label, f"a label of piece {number}") for label in labels])
    return Piece(checked_text(piece_id, f"the id of piece {number}"), edges)
