"""The counts of a search, which jobs and puzzles both show and are filtered by."""

from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Text, case, cast, func, true, tuple_

from edgematch._engine import Outcome, outcome_of
from edgematch_service.store.tables import HIGHEST, UNKNOWN, UNSOLVABLE

StoppedBy = Literal["time_limit", "max_solutions", "storage_limit"]

COUNT_COLUMNS = ("stopped_by", "solution_count", "distinct_count")


class Counts(NamedTuple):
    stopped_by: StoppedBy | None
    solution_count: int
    distinct_count: int

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.distinct_count, self.stopped_by is None)


def stored_counts(
    stopped_by: StoppedBy | None, solution_count: int | None, distinct_count: int
) -> Counts | None:
    return None if solution_count is None else Counts(stopped_by, solution_count, distinct_count)


class Grades(NamedTuple):
    """Which searches pass a filter: `Grades(range(0, 2), True)` is the complete ones with 0 or 1 solution."""

    values: range
    """Of the `grade` column."""
    complete: bool | None = None
    large: tuple[int, int | None] | None = None
    """The least and the most distinct solutions, if either is past the highest grade."""

    def solved(self) -> "Grades":
        return self._replace(values=range(max(self.values.start, 1), self.values.stop))

    def beyond_grade(self, table: FromClause) -> ColumnElement[bool]:
        """The part of the filter that the grade does not hold, for `jobs` or `puzzles`."""
        return self._by_completeness(table) & self._by_large_count(table)

    def _by_large_count(self, table: FromClause) -> ColumnElement[bool]:
        if self.large is None or "large_count" not in table.c:
            return true()
        # SQLite holds digits, and of two numbers the longer is the larger.
        digits = cast(table.c.large_count, Text)
        size = tuple_(func.length(digits), digits)
        least, most = ((len(str(each)), str(each)) for each in self.large)
        return digits.is_(None) | (size >= least) & (true() if self.large[1] is None else size <= most)

    def _by_completeness(self, table: FromClause) -> ColumnElement[bool]:
        if self.complete is None:
            return true()
        if not self.complete:
            return table.c.stopped_by.is_not(None)
        # With no statistics on a new batch, PostgreSQL takes a bare IS NULL to be rare, and sorts every
        # match for one page. It expects `<>` to pass nearly all rows, so it reads the index in order.
        return case((table.c.stopped_by.is_(None), 1), else_=0) != 0


def grades(
    outcome: Outcome | None = None,
    min_distinct: int | None = None,
    max_distinct: int | None = None,
    complete: bool | None = None,
) -> Grades:
    low, high = {
        None: (UNKNOWN, HIGHEST),
        "unknown": (UNKNOWN, UNKNOWN),
        "unsolvable": (UNSOLVABLE, UNSOLVABLE),
        "solved": (1, HIGHEST),
    }[outcome]
    if min_distinct:
        low = max(low, min(min_distinct, HIGHEST))
    if max_distinct is not None:
        # A stopped search has only a lower bound on its count, so it can meet no upper one.
        if complete is False:
            return Grades(range(0))
        high, complete = min(high, max_distinct), True
    large = (
        (min_distinct or 0, max_distinct) if max(min_distinct or 0, max_distinct or 0) >= HIGHEST else None
    )
    return Grades(range(max(low, UNSOLVABLE) if complete else low, high + 1), complete, large)
