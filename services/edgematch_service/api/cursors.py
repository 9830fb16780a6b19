"""Cursors: a place in a list, as text that a client sends back for the next page."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, TypeVar

import msgspec

from edgematch import InputError

T = TypeVar("T")
# A cursor comes back from the client, so its numbers are held to what the database's columns take.
StoredInt = Annotated[int, msgspec.Meta(ge=0, lt=2**30)]


def write_cursor(list_name: str, position: object) -> str:
    return urlsafe_b64encode(msgspec.json.encode([list_name, position])).decode().rstrip("=")


def read_cursor(list_name: str, cursor: str, shape: type[T]) -> T:
    try:
        name, position = msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=tuple[str, msgspec.Raw])
        if name == list_name:
            return msgspec.json.decode(position, type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError):
        pass
    raise InputError("cursor: is not a next_cursor that this list gave")
