"""The quick way through JSON, for problems as programs write them: no inner objects, and no new label.

It refuses nothing. At any doubt it stops, and `problems.py` reads that problem or names its fault.
"""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import msgspec

from edgematch._model.checks import checked_text
from edgematch._model.choosing import PIECE_NAMES
from edgematch._model.errors import InputError
from edgematch._model.sides import clockwise
from edgematch._read.collector import Collector, blank_listing
from edgematch._read.json.settings import SETTING_KEYS, Settings, read_settings
from edgematch._read.json.values import DECODER, TYPED_MINUS
from edgematch._read.options import CheckedOptions
from edgematch._read.text import Cursor

_Label = str | int

_MAX_LENGTH = 20_000
_MINUS_ZERO = re.compile(r'-0(?!\w*")')  # a label of its own, which msgspec would read as 0
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_pieces = msgspec.json.Decoder(list[list[_Label]]).decode
_name = msgspec.json.Decoder(_Label).decode


class QuickProblems:
    def __init__(self, cursor: Cursor, options: CheckedOptions, found: Collector) -> None:
        self._cursor, self._options, self._found = cursor, options, found
        self._labels: set[_Label] = set()
        self._settings = lru_cache(maxsize=4096)(self._read_settings)

    def take(self, separator: re.Pattern[str], number: int) -> int:
        """Reads the next problems that `separator` follows, numbered from `number`, and counts them."""
        text, at, first = self._cursor.text, self._cursor.at, number
        with suppress(msgspec.DecodeError, InputError, RecursionError):
            while end := text.find("}", at, at + _MAX_LENGTH) + 1:
                following = separator.match(text, end)
                if following is None or not self._add(text[at:end], number):
                    break
                at, number = following.end(), number + 1
        self._cursor.at = at
        return number - first

    def _add(self, source: str, number: int) -> bool:
        members, found = _members(source), self._found
        # More colons than members may mean a key that is given twice.
        colons = len(members) + (bytes(members["board"]).count(b":") if "board" in members else 0)
        if source.count(":") != colons or "pieces" not in members:
            return False
        if "-" in source and _MINUS_ZERO.search(source):
            return False
        if not source.isascii() and TYPED_MINUS.search(source):
            return False
        pieces, name = _pieces(members.pop("pieces")), members.pop("name", None)
        options, own = self._settings(msgspec.json.encode(members))
        order, counts = options.order, set(map(len, pieces))
        if len(counts) != 1 or (sides := counts.pop()) not in ((4,) if order else PIECE_NAMES):
            return False
        labels = tuple(chain.from_iterable((clockwise(each, order) for each in pieces) if order else pieces))
        if len(pieces) > found.max_pieces or not (self._labels.issuperset(labels) or self._learn(labels)):
            return False
        checked = (
            str(number) if name is None else checked_text(_name(name), "the name", found.max_name_length)
        )
        found.add(checked, blank_listing(len(pieces), 1, sides) % labels, options, own, sides)
        return True

    def _learn(self, labels: tuple[_Label, ...]) -> bool:
        are_checked = all(str(label) in self._found.labels for label in labels)
        if are_checked:
            self._labels.update(labels)
        return are_checked

    def _read_settings(self, source: bytes) -> Settings:
        given = DECODER.decode(source.decode())
        if given.keys() - SETTING_KEYS:
            raise InputError("a key is unknown")
        return read_settings(given, self._options, self._found)
