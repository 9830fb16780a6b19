"""Analysing a puzzle for a time: the one call behind the library, the commands and the service's workers."""

from time import monotonic
from typing import NamedTuple

from edgematch._model.rules import Rules

# The fingerprint and the difficulty each get at least this, which is enough for a small puzzle.
_LEAST_SECONDS = 0.005


class Analysed(NamedTuple):
    fingerprint: str | None
    difficulty: float | None
    rest: str | None
    """None when nothing is left to do. Otherwise ASCII text from which to go on, with all that is known."""


def analyse_listing(
    rules: Rules, listing: str, seconds: float, with_difficulty: bool, rest: str | None = None
) -> Analysed:
    """Works for about `seconds`, of which the fingerprint gets half if the difficulty is unfinished too.

    Each call makes progress. A `rest` of another version is ignored, and the work starts again.
    """
    # Imported on first use, so that a program that only solves starts sooner.
    from edgematch._analysis import difficulty, fingerprint, rests, shape

    began = monotonic()
    found, notes, count = rests.state_of(rest)
    count = count if with_difficulty else None
    is_counting = with_difficulty and (count is None or bool(count.path))

    if found is None:
        share = max(seconds / 2 if is_counting else seconds, _LEAST_SECONDS)
        found = fingerprint.fingerprint(rules, shape.shape_of(rules, listing), notes, began + share)
    if is_counting:
        deadline = max(began + seconds, monotonic() + max(seconds / 2, _LEAST_SECONDS))
        count = difficulty.counted_on(rules, listing, count or difficulty.Count(0, 0, []), deadline)

    is_done = found and not (count and count.path)
    rest = None if is_done else rests.rest_text(found, notes, count)
    return Analysed(found, count.difficulty if count else None, rest)
