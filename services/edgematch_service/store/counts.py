"""The counts of a search, which jobs and puzzles both show and are filtered by."""

from typing import NamedTuple

from edgematch._result import Outcome, StoppedBy, outcome_of
from edgematch_service.store.tables import UNKNOWN, UNSOLVABLE

COUNT_COLUMNS = ("stopped_by", "solution_count", "distinct_count")
_HIGHEST = 2**31 - 1


class Counts(NamedTuple):
    stopped_by: StoppedBy | None
    solution_count: int
    distinct_count: int

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.distinct_count, self.stopped_by is None)


def stored_counts(
    stopped_by: StoppedBy | None, solution_count: str | None, distinct_count: int
) -> Counts | None:
    return None if solution_count is None else Counts(stopped_by, int(solution_count), distinct_count)


def grades(
    outcome: Outcome | None = None, min_distinct: int | None = None, max_distinct: int | None = None
) -> range:
    """The values of the `grade` column that pass these filters."""
    low, high = {
        None: (UNKNOWN, _HIGHEST),
        "unknown": (UNKNOWN, UNKNOWN),
        "unsolvable": (UNSOLVABLE, UNSOLVABLE),
        "solved": (1, _HIGHEST),
    }[outcome]
    if min_distinct:
        low = max(low, min_distinct)
    if max_distinct is not None:
        high = min(high, max_distinct)
    return range(low, high + 1)
