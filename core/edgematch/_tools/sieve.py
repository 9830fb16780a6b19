"""The filters of results, for a batch that is solved without a server."""

from dataclasses import dataclass

from edgematch._write.json import Json


@dataclass(frozen=True)
class Sieve:
    """Each is named as the API's query parameter, and None filters nothing."""

    state: str | None = None
    outcome: str | None = None
    complete: bool | None = None
    min_distinct: int | None = None
    max_distinct: int | None = None
    min_difficulty: float | None = None
    max_difficulty: float | None = None
    unique: bool | None = None

    @property
    def needs_analysis(self) -> bool:
        return bool(self.unique) or (self.min_difficulty, self.max_difficulty) != (None, None)

    def passes(self, result: Json, is_repeat: bool) -> bool:
        """`is_repeat` says that an earlier result had its fingerprint."""
        return (
            self.state in (None, "done")
            and self.outcome in (None, result["outcome"])
            and self.complete in (None, result["complete"])
            and _within(result["distinct_count"], self.min_distinct, self.max_distinct)
            # A stopped search has only a lower bound on its count, so it can meet no upper one.
            and (self.max_distinct is None or result["complete"])
            and _within(result.get("difficulty"), self.min_difficulty, self.max_difficulty)
            and not (self.unique and is_repeat)
        )


def _within(value: float | None, least: float | None, most: float | None) -> bool:
    if value is None:
        return least is None and most is None
    return (least is None or value >= least) and (most is None or value <= most)
