"""Lines of the table, and checks of answers."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def row(work: str, measured: str, ratio: str = "") -> None:
    print(f"| {work} | {measured} | {ratio} |", flush=True)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def spent(work: Callable[..., T], *args: object, **kwargs: object) -> tuple[float, T]:
    """Processor time, for work that this process does."""
    started = time.process_time()
    value = work(*args, **kwargs)
    return time.process_time() - started, value


def timed(work: Callable[..., T], *args: object, **kwargs: object) -> tuple[float, T]:
    """Time on the clock, which is what a client of the service waits."""
    started = time.perf_counter()
    value = work(*args, **kwargs)
    return time.perf_counter() - started, value


def agree(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"wrong answer from {what}: {str(found)[:200]} instead of {str(expected)[:200]}")
