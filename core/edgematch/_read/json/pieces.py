"""The pieces of a JSON problem: four labels, `{"id": ..., "edges": [...]}`, or labels under sides' names."""

from functools import lru_cache
from typing import Any

from edgematch._model.errors import InputError, quoted
from edgematch._model.puzzle import fields_of
from edgematch._model.sides import Order, clockwise
from edgematch._read.collector import Collector
from edgematch._read.list.columns import Columns, header_columns

_MAX_KEYS = 50


def read_pieces(given: object, order: Order | None, line: int, found: Collector) -> str:
    """Their listing."""
    if not isinstance(given, list):
        raise InputError(f"pieces must be a list, not {quoted(given)}")
    found.check_piece_count(len(given))
    listing = "".join(
        [_read_piece(piece, number, order, line, found) for number, piece in enumerate(given, 1)]
    )
    seen: set[str] = set()
    for piece_id in fields_of(listing)[::5]:
        if piece_id in seen:
            raise InputError(f"two pieces have the id {quoted(piece_id)}")
        seen.add(piece_id)
    return listing


def _read_piece(piece: object, number: int, order: Order | None, line: int, found: Collector) -> str:
    piece_id, labels = (str(number), piece) if isinstance(piece, list) else _id_and_labels(piece, str(number))
    if isinstance(labels, dict):
        labels = _named_labels(labels, number, found)
    elif order is not None and len(labels) == 4:
        labels = clockwise(labels, order)
    try:
        return found.piece(piece_id, labels, number, line)
    except InputError as error:
        if any(isinstance(label, list | dict) and len(label) == 2 for label in labels):
            raise InputError(f'{error}; write a label in two parts as one, such as "owl/head"') from None
        raise


def names_sides(value: object) -> bool:
    return isinstance(value, dict) and "pieces" not in value and _columns(tuple(value)) is not None


@lru_cache(maxsize=16)
def _columns(keys: tuple[str, ...]) -> Columns | None:
    """Keys are read as the header of a list is."""
    try:
        return header_columns(keys, initials=True) if 4 <= len(keys) <= _MAX_KEYS else None
    except InputError:
        return None


def _id_and_labels(piece: object, number: str) -> tuple[Any, Any]:
    if not isinstance(piece, dict):
        raise InputError(f"piece {number} must be a list of 4 labels, not {quoted(piece)}")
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
