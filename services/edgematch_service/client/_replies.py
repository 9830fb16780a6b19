"""The server's JSON, for type checkers. At run time each is a plain dict, and may have further keys."""

from typing import Any, Literal, NotRequired, TypedDict


class Batch(TypedDict):
    id: str
    name: str | None
    state: Literal["queued", "running", "done", "cancelled"]
    total: int
    created_at: str
    finished_at: str | None
    counts: dict[str, int]
    outcomes: dict[str, int]
    callback: dict[str, Any] | None


class Result(TypedDict):
    """A job with its puzzle and first solutions. The outcome and the counts are None unless it is done."""

    id: str
    batch_id: str
    index: int
    name: str
    state: Literal["done", "failed", "cancelled"]
    error: str | None
    puzzle_id: str
    outcome: Literal["solved", "unsolvable", "unknown"] | None
    complete: bool | None
    stopped_by: str | None
    solution_count: int | None
    distinct_count: int | None
    progress: dict[str, Any] | None
    fingerprint: NotRequired[str | None]
    difficulty: NotRequired[float | None]
    puzzle: dict[str, Any]
    solutions: list[dict[str, Any]]
