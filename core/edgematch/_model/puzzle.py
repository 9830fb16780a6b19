"""Pieces, puzzles and problems. docs/architecture.md has the glossary.

A puzzle is its rules and its *listing*: for each piece a line end, then its id and labels with tabs between.
Readers, the solver and the store work on the listing, so `Piece` objects are made only for who asks.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from edgematch._model.checks import checked_list, checked_text
from edgematch._model.errors import InputError, quoted
from edgematch._model.limits import MAX_PIECES
from edgematch._model.rules import Fixed, Pair, Rules, board_size, check_rules, checked_fixed, checked_pairs

Edges = tuple[str, str, str, str]

TOP, RIGHT, BOTTOM, LEFT = range(4)
SIDE_NAMES = ("top", "right", "bottom", "left")


class Piece(NamedTuple):
    id: str
    edges: Edges


class _Packed:
    __slots__ = ("_listing", "_rules")

    _rules: Rules
    _listing: str


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Puzzle(_Packed):
    """Pieces to be placed on a board, which is square unless `rows` or `cols` says otherwise.

    A piece is four labels clockwise from the top, a `Piece`, or `{"id": ..., "edges": [...]}`.
    `pairs` lists the labels that fit each other; a label in no pair fits itself.
    `border` is a label that every outer edge must show, and `wild` one that fits every label.
    `fixed` puts pieces in cells of their own.
    """

    pieces: tuple[Piece, ...]
    rows: int
    cols: int
    pairs: tuple[Pair, ...]
    rotate: bool
    border: str | None
    fixed: tuple[Fixed, ...]
    wild: str | None

    def __init__(
        self,
        pieces: Iterable[Piece | Sequence[str | int] | Mapping[str, object]],
        *,
        rows: int | None = None,
        cols: int | None = None,
        pairs: Iterable[Sequence[str | int]] | None = None,
        rotate: bool = True,
        border: str | int | None = None,
        fixed: Iterable[Fixed | Mapping[str, object]] | None = None,
        wild: str | int | None = None,
    ) -> None:
        checked = _checked_pieces(pieces)
        if not isinstance(rotate, bool):
            raise InputError(f"rotate must be true or false, not {quoted(rotate)}")
        rules = Rules(
            *board_size(len(checked), rows, cols),
            checked_pairs(() if pairs is None else pairs),
            rotate,
            None if border is None else checked_text(border, "the border label"),
            checked_fixed(() if fixed is None else fixed),
            None if wild is None else checked_text(wild, "the wild label"),
        )
        check_rules(rules, {piece.id for piece in checked})
        object.__setattr__(self, "_rules", rules)
        object.__setattr__(self, "_listing", listing_of(checked))

    def __eq__(self, other: object) -> bool:
        return pack(self) == pack(other) if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(pack(self))

    def __setstate__(self, state: list[Any]) -> None:
        """A pickle holds the fields in order."""
        Puzzle.__init__(self, state[0], **dict(zip(Rules._fields, state[1:], strict=True)))

    # Hidden from type checkers, which would take it to mean that any name is an attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """Fills in a field when it is first looked at."""
            if name not in Puzzle.__match_args__:
                raise AttributeError(f"'Puzzle' object has no attribute {name!r}")
            value = pieces_of(self._listing) if name == "pieces" else getattr(self._rules, name)
            object.__setattr__(self, name, value)
            return value


@dataclass(frozen=True, slots=True)
class Problem:
    """A named puzzle. The limits and `analyse` are the problem's own, where its input gave them."""

    name: str
    puzzle: Puzzle
    time_limit: float | None = None
    max_solutions: int | None = None
    analyse: bool | None = None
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


def listing_of(pieces: Iterable[Piece]) -> str:
    return "".join([f"\n{id}\t{top}\t{right}\t{bottom}\t{left}" for id, (top, right, bottom, left) in pieces])


def fields_of(listing: str) -> list[str]:
    """Five for each piece: its id, then its labels. No id or label holds a tab or a line end."""
    return listing[1:].replace("\n", "\t").split("\t")


def pieces_of(listing: str) -> tuple[Piece, ...]:
    fields = fields_of(listing)
    edges = zip(fields[1::5], fields[2::5], fields[3::5], fields[4::5], strict=True)
    return tuple(map(Piece, fields[::5], edges))


def turned(edges: Edges, turns: int) -> Edges:
    return edges[-turns], edges[1 - turns], edges[2 - turns], edges[3 - turns]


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
    labels = list(checked_list(piece, f"the edges of piece {number}"))
    if len(labels) != 4:
        raise InputError(f"piece {number} needs 4 labels, but has {len(labels)}")
    top, right, bottom, left = (checked_text(label, f"a label of piece {number}") for label in labels)
    return Piece(checked_text(piece_id, f"the id of piece {number}"), (top, right, bottom, left))
