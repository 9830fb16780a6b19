"""Analysing a puzzle for a time: the one call behind the library, the commands and the service's workers."""

import json
import zlib
from binascii import a2b_base64, b2a_base64
from time import monotonic
from typing import Any, NamedTuple

from edgematch._model.rules import Rules

# Of `rest`. It must change whenever the notes of a fingerprint or the path of a count mean something else.
_VERSION = "1:"

# However short the step, each value gets so long, which is enough for a small puzzle.
_LEAST_SECONDS = 0.005


class Step(NamedTuple):
    fingerprint: str | None
    difficulty: float | None
    rest: str | None
    """None when nothing is left to do. Otherwise ASCII text from which to go on, with all that is known."""


def analyse_listing(
    rules: Rules, listing: str, seconds: float, with_difficulty: bool, rest: str | None = None
) -> Step:
    """Works for about `seconds`, of which the fingerprint gets half while the difficulty is wanting too.

    Each call makes progress. A `rest` of another version is ignored, and the work starts again.
    """
    # Imported on first use, so that a program that only solves starts sooner.
    from edgematch._analysis import difficulty, fingerprint, shape

    began, pieces = monotonic(), shape.shape_of(rules, listing)
    found, notes, so_far = _loaded(rest) if rest and rest.startswith(_VERSION) else (None, {}, None)
    count = difficulty.Count(*so_far) if so_far and with_difficulty else None
    is_counting = with_difficulty and (count is None or bool(count.path))

    if found is None:
        share = max(seconds / 2 if is_counting else seconds, _LEAST_SECONDS)
        found = fingerprint.fingerprint(rules, pieces, notes, began + share)
    if is_counting:
        deadline = max(began + seconds, monotonic() + max(seconds / 2, _LEAST_SECONDS))
        count = difficulty.counted_on(rules, pieces, count or difficulty.Count(0, 0, []), deadline)

    is_done = found and not (count and count.path)
    rest = None if is_done else _stored([found, {} if found else notes, count])
    return Step(found, count.difficulty if count else None, rest)


def _stored(state: list[Any]) -> str:
    return _VERSION + b2a_base64(zlib.compress(json.dumps(state).encode()), newline=False).decode()


def _loaded(rest: str) -> Any:
    return json.loads(zlib.decompress(a2b_base64(rest.removeprefix(_VERSION))))
