"""The puzzles of a list while it is read. Their rows may come in any order, so none ends before the list."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

from edgematch._model.checks import checked_text
from edgematch._read.collector import Collector


@dataclass(slots=True)
class Draft:
    listing: str
    lines: "array[int]"
    """The line of each piece."""
    pinned: tuple[int, ...] = ()
    """The positions of the pieces that have an `@`."""


class Drafts(dict[str, Draft]):
    """By name. A new name starts an empty one."""

    def __init__(self, found: Collector) -> None:
        self._found = found
        self.latest = ""
        """The name of the puzzle that the last row belonged to."""

    def __missing__(self, name: str) -> Draft:
        self._found.check_problem_count(len(self) + 1)
        checked_text(name, "the puzzle's name", self._found.max_name_length)
        draft = self[name] = Draft("", array("I"))
        return draft

    def extend(self, name: str, listing: str, lines: Iterable[int]) -> None:
        draft, most = self[name], self._found.max_pieces
        self.latest = name
        draft.listing += listing
        draft.lines.extend(lines)
        if len(draft.lines) > most:
            self._found.refuse(f"a puzzle may have at most {most} pieces", draft.lines[most], name)
