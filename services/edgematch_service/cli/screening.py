"""The flags with which `solve` and `submit` analyse puzzles and filter their results."""

from collections.abc import Callable
from math import isfinite
from typing import Any

import click

from edgematch_service.cli.inputs import number_option
from edgematch_service.cli.terminal import tell

FILTERS = (
    "state",
    "outcome",
    "complete",
    "min_distinct",
    "max_distinct",
    "min_difficulty",
    "max_difficulty",
    "unique",
)
"""Each is None unless it is given, and is named as its query parameter."""


def screening_options(command: Callable[..., None]) -> Callable[..., None]:
    """`--analyse`, and a flag for each of `FILTERS`."""
    states = click.Choice(["queued", "running", "done", "failed", "cancelled"])
    difficulty: dict[str, Any] = {"type": float, "metavar": "X", "callback": _checked_difficulty}
    options = (
        click.option(
            "--analyse", is_flag=True, default=None, help="Add each puzzle's fingerprint and difficulty."
        ),
        click.option("--state", type=states, help="Only jobs in this state."),
        click.option(
            "--outcome", type=click.Choice(["solved", "unsolvable", "unknown"]), help="Only this outcome."
        ),
        click.option(
            "--complete/--no-complete", default=None, help="Only searches that ended, or only stopped ones."
        ),
        number_option("--min-distinct", "Only puzzles with at least N distinct solutions.", 0),
        number_option("--max-distinct", "Only complete searches with at most N distinct solutions.", 0),
        click.option("--min-difficulty", help="Only puzzles that are at least this hard.", **difficulty),
        click.option("--max-difficulty", help="Only puzzles that are at most this hard.", **difficulty),
        click.option("--unique", is_flag=True, default=None, help="Only the first of each fingerprint."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def tell_undecided(count: int) -> None:
    if count:
        tell(f"time ran out for {count:,} of the problems that were left out; raise --time-limit")


def _checked_difficulty(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    if value is not None and not (isfinite(value) and value >= 0):
        raise click.BadParameter("it must be a number from 0 up.")
    return value
