"""When a piece of work must end."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from edgematch._model.checks import allowed_seconds

Stop = Callable[[], bool]


class Deadline(NamedTuple):
    """It passes at a time, or once `stop` returns true."""

    at: float
    stop: Stop | None = None

    @classmethod
    def after(cls, time_limit: float | None, stop: Stop | None = None) -> "Deadline":
        return cls(monotonic() + allowed_seconds(time_limit), stop)

    @property
    def seconds_left(self) -> float:
        return 0 if self.stop and self.stop() else self.at - monotonic()

    def has_passed(self) -> bool:
        return self.seconds_left <= 0

    def share(self, part: float, most_seconds: float = float("inf")) -> "Deadline":
        return Deadline(monotonic() + min(part * self.seconds_left, most_seconds), self.stop)
