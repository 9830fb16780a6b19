"""Python values as the body, query, path and headers of a request."""

import json
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from edgematch import Fixed, InputError, Problem, Puzzle, to_input
from edgematch._engine import quoted

Data = (
    str
    | bytes
    | PathLike[str]
    | dict[str, Any]
    | Sequence[dict[str, Any]]
    | Problem
    | Puzzle
    | Iterable[Problem | Puzzle]
)


def body_of(data: Data) -> bytes:
    match data:
        case bytes():
            return data
        case str():
            return data.encode()
        case PathLike():
            return Path(data).read_bytes()
        case Problem() | Puzzle():
            return to_input([data]).encode()
        case dict() | [dict(), *_]:
            return json.dumps(data).encode()
    items: list[Any] = list(data) if isinstance(data, Iterable) else [data]
    if all(isinstance(item, Problem | Puzzle) for item in items):
        return to_input(items).encode()
    raise TypeError('data must be text, bytes, a path, problems such as {"pieces": [...]}, or puzzles')


def query_of(options: Mapping[str, Any]) -> dict[str, str]:
    """The server checks the names and values, so a client can use a later server's options."""
    return {name: _parameter(name, value) for name, value in options.items() if value is not None}


def batch_path(batch_id: str) -> str:
    if not isinstance(batch_id, str):
        raise TypeError(f"""a batch's id is text, as in batch["id"], not {quoted(batch_id)}""")
    # Even escaped, these would lead to another route: servers decode a path before they follow it.
    if "/" in batch_id or not batch_id.strip("."):
        raise InputError(f"{quoted(batch_id)} is not the id of a batch")
    return f"/v1/batches/{quote(batch_id, safe='')}"


def idempotency_header(key: str | None) -> dict[str, str]:
    """If a reply is lost, sending again with the same key finds the first batch, and makes no second."""
    if key is not None and not re.fullmatch("[!-~]([ -~]*[!-~])?", key):
        raise InputError(f"idempotency_key must be printable ASCII with no outer space, not {quoted(key)}")
    return {"Idempotency-Key": key or secrets.token_hex(16)}


def _parameter(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if name in ("pairs", "fixed") and not isinstance(value, str):
        value = ",".join(map(_pair if name == "pairs" else _fixed, value))
    elif name == "frame" and not isinstance(value, str):
        value = ",".join(_word(label, "frame", ",") for label in value)
    elif isinstance(value, Mapping):
        value = json.dumps(value)
    if re.search("[\ud800-\udfff]", text := str(value)):
        raise InputError(f"{name} is not valid Unicode: {quoted(text)}")
    return text


def _pair(pair: object) -> str:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise InputError(f"each of pairs must be a list of 2 labels, not {quoted(pair)}")
    return ":".join(_word(label, "pairs", ",:") for label in pair)


def _fixed(given: Fixed | Mapping[str, Any]) -> str:
    try:
        fixed = given if isinstance(given, Fixed) else Fixed(**given)
    except TypeError:
        raise InputError("a fixed piece has the keys piece, row and col, and may have turns") from None
    turns = "" if fixed.turns is None else f":{fixed.turns}"
    return f"{_word(fixed.piece, 'fixed', ',')}@{fixed.row}:{fixed.col}{turns}"


def _word(value: object, option: str, separators: str) -> str:
    """The parameter has no escapes, so a word that the server would split or trim cannot go in it."""
    text = str(value)
    if type(value) is bool or not isinstance(value, str | int):
        raise InputError(f"{option} must hold text or whole numbers, not {quoted(value)}")
    if text != text.strip() or any(separator in text for separator in separators):
        raise InputError(f"the option {option} cannot hold {quoted(text)}: make it a key of a JSON problem")
    return text
