"""What screening a puzzle tells about it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Analysis:
    """Either is None if the time limit passed first, and `difficulty` also if there is no solution."""

    fingerprint: str | None
    difficulty: float | None
