"""The pieces of a problem: lists of labels, `{"id": ..., "edges": [...]}`, or labels under sides' names."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from edgematch._model.errors import InputError, quoted
from edgematch._model.listing import Piece
from edgematch._model.puzzle import check_sides, usual_sides, with_backs
from edgematch._model.sides import Order, clockwise
from edgematch._read.collector import Collector
from edgematch._read.list.columns import Columns, header_columns

_MAX_KEYS = 50


def read_pieces(
    given: object, backs: object, order: Order | None, line: int, found: Collector
) -> tuple[str, int]:
    """Their listing, and how many sides they have."""
    if not isinstance(given, list):
        raise InputError(f"pieces must be a list, not {quoted(given)}")
    found.check_piece_count(len(given))
    pieces = [_read_piece(piece, number, order, found) for number, piece in enumerate(given, 1)]
    sides, listing, ids = usual_sides([len(labels) for _, labels in pieces]), "", set[str]()
    for number, (_, labels) in enumerate(pieces, 1):
        check_sides(len(labels), sides, f"piece {number}")
    if backs is not None:
        both = with_backs([Piece(piece_id, tuple(labels)) for piece_id, labels in pieces], backs)
        pieces = [(piece_id, [*edges[:sides], *_in_order(edges[sides:], order)]) for piece_id, edges in both]
    for number, (piece_id, labels) in enumerate(pieces, 1):
        try:
            listing += found.piece(piece_id, labels, number, line)
        except InputError as error:
            if any(isinstance(label, list | dict) and len(label) == 2 for label in labels):
                raise InputError(f'{error}; write a label in two parts as one, such as "owl/head"') from None
            raise
        if piece_id in ids:
            raise InputError(f"two pieces have the id {quoted(str(piece_id))}")
        ids.add(piece_id)
    return listing, sides


def _read_piece(
    piece: object, number: int, order: Order | None, found: Collector
) -> tuple[Any, Sequence[Any]]:
    piece_id, labels = (str(number), piece) if isinstance(piece, list) else _id_and_labels(piece, str(number))
    return piece_id, _named_labels(labels, number, found) if isinstance(labels, dict) else _in_order(
        labels, order
    )


def _in_order(labels: Sequence[Any], order: Order | None) -> Sequence[Any]:
    return clockwise(labels, order) if order and len(labels) == len(order) else labels


def names_sides(value: object) -> bool:
    return isinstance(value, dict) and "pieces" not in value and _columns(tuple(value)) is not None


@lru_cache(maxsize=16)
def _columns(keys: tuple[str, ...]) -> Columns | None:
    """Keys are read as the header of a list is."""
    try:
        return header_columns(keys, initials=True) if 3 <= len(keys) <= _MAX_KEYS else None
    except InputError:
        return None


def _id_and_labels(piece: object, number: str) -> tuple[Any, Any]:
    if not isinstance(piece, dict):
        raise InputError(f"piece {number} must be a list of labels, not {quoted(piece)}")
    if columns := _columns(tuple(piece)):
        return number if columns.id is None else list(piece.values())[columns.id], piece
    for key in piece:
        if key not in ("id", "edges"):
            raise InputError(
                f"piece {number} has the unknown key {quoted(key)}; use id and edges, "
                "or name each side once: top, right, bottom and left"
            )
    if not (isinstance(piece.get("edges"), list) or names_sides(piece.get("edges"))):
        raise InputError(f"the edges of piece {number} must be a list, not {quoted(piece.get('edges'))}")
    return piece.get("id", number), piece["edges"]


def _named_labels(piece: dict[str, object], number: int, found: Collector) -> list[object]:
    columns, values = _columns(tuple(piece)), list(piece.values())
    if columns is None or columns.puzzle is not None:
        raise InputError(f'piece {number} names a puzzle: give each puzzle its own {{"pieces": [...]}}')
    if columns.refusal:
        raise InputError(columns.refusal)
    if columns.ignored:
        found.note(f"ignored the key {', '.join(columns.ignored)}")
    return [values[side] for side in columns.sides]
