"""Showing and telling how far a long search has come."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from edgematch import Progress

if TYPE_CHECKING:
    from rich.live import Live

_UNITS = (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
_AGE_OF_THE_UNIVERSE = 14e9 * 365 * 86400


def how_far(progress: Progress, cores: int = 1) -> str:
    return f"it searched {_share(progress)}, and the rest would take {_time_left(progress, cores)}"


def how_many(summary: Mapping[str, Any]) -> str:
    counts = "{solution_count:,} solutions, {distinct_count:,} distinct".format(**summary)
    if summary["complete"]:
        return counts
    if estimate := summary.get("progress", {}).get("estimate"):
        middle, low, high = (f"{Decimal(estimate[key]):.3g}" for key in ("distinct_count", "low", "high"))
        return f"at least {counts}; about {middle} distinct, and with 95% confidence {low} to {high}"
    return f"at least {counts}; the sample is too thin for an estimate"


def so_far(progress: Progress, cores: int = 1) -> str:
    found = f", {progress.distinct_count:,} found" if progress.distinct_count else ""
    return f"{_share(progress)}{found}, {_time_left(progress, cores)} left"


class SearchBar:
    """Appears on a terminal once a search has proved long, and makes way for its answer."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._live: Live | None = None

    def show(self, progress: Progress) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        if self._live is None:
            console = Console(stderr=True, markup=False, emoji=False, highlight=False)
            self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(1, progress.fraction, width=20), so_far(progress, self._cores))
        self._live.update(row, refresh=True)

    def making_way(self, chunks: Iterable[str]) -> Iterator[str]:
        try:
            for chunk in chunks:
                self._hide()
                yield chunk
        finally:
            self._hide()

    def _hide(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


def _share(progress: Progress) -> str:
    return "under 1%" if progress.fraction < 0.01 else f"about {min(progress.fraction, 0.99):.0%}"


def _time_left(progress: Progress, cores: int) -> str:
    if progress.seconds_left is None or progress.seconds_left / cores > _AGE_OF_THE_UNIVERSE:
        return "more than the age of the universe"
    seconds = progress.seconds_left / cores
    for name, unit in _UNITS:
        if seconds >= 1.5 * unit:
            # An estimate is not good for more than two digits.
            return f"about {float(f'{seconds / unit:.2g}'):,.0f} {name}"
    return "about a second"
