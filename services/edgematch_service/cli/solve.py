"""`edgematch solve`."""

import sys
from collections.abc import Iterator
from typing import Any

import click

from edgematch import InputError, Progress
from edgematch._engine import Answers, Options, Sieve, limits
from edgematch_service.cli import inputs
from edgematch_service.cli.interruption import interruptible
from edgematch_service.cli.progress import SearchBar, how_far, how_many
from edgematch_service.cli.screening import FILTERS, screening_options, tell_undecided
from edgematch_service.cli.terminal import results, tell
from edgematch_service.cores import core_count
from edgematch_service.errors import ServiceError

UNKNOWN = "unknown: the time limit passed before a solution was found or ruled out; raise --time-limit"


@click.command(short_help="Solve puzzles on this machine.")
@inputs.file_argument
@click.option(
    "--format",
    type=click.Choice(["judge", "json", "ndjson", "csv", "svg"]),
    default="judge",
    help="Text, JSON with counts, the same a line each, only the counts, or a picture of one problem.",
)
@click.option("--all", "every", is_flag=True, help="Print every solution.")
@click.option("--distinct", is_flag=True, help="With --all or JSON, list only solutions that look different.")
@inputs.number_option("--hint", "Show only the fixed pieces and N more, centre first.", 0)
@inputs.solutions_option
@inputs.problem_option
@inputs.reading_options
@screening_options
@inputs.time_limit_option()
@inputs.max_solutions_option(limits.DEFAULT_MAX_SOLUTIONS)
@inputs.count_option
@inputs.threads_option
def solve(
    file: str,
    format: str,
    every: bool,
    distinct: bool,
    hint: int | None,
    solutions: int,
    only: str | None,
    time_limit: float,
    max_solutions: int,
    threads: int | None,
    analyse: bool | None,
    count: bool | None,
    **options: Any,
) -> None:
    """Solve the puzzles in FILE, or on standard input, with no server.

    FILE holds judge text, JSON, or one piece a line: its labels, clockwise. A square starts at the
    top unless --sides says otherwise.
    """
    sieve = Sieve(**{name: options.pop(name) for name in FILTERS})
    if format == "svg" and (every or sieve != Sieve()):
        raise InputError(f"a picture shows one solution: leave out {'--all' if every else 'the filters'}")
    batch = inputs.chosen(inputs.batch_of(file, Options(**options)), only)
    if format == "svg":
        inputs.check_one_to_draw(len(batch))
    cores = min(threads or core_count(), core_count())
    bar = SearchBar(cores) if sys.stderr.isatty() else None
    show = bar.show if bar else None
    analyse = sieve.needs_analysis or (bool(analyse) and format != "judge")
    with interruptible() as interrupted:
        with results() as output:
            limited = batch, time_limit, max_solutions
            answers = Answers(
                *limited,
                distinct,
                hint,
                threads or cores,
                show,
                analyse,
                sieve,
                bool(count),
                interrupted,
                output.flush,
            )
            chunks = _written(answers, format, None if every else solutions)
            output.writelines(bar.making_way(chunks) if bar else chunks)
        for summary in answers.counted:
            tell(f"problem {summary['name']}: {how_many(summary)}")
        stops = "\n".join(_why_stopped(*stopped, cores) for stopped in answers.stopped)
        if interrupted():
            tell(stops or "interrupted")

    tell_undecided(answers.undecided)
    if answers.any_unsolvable:
        if format == "svg":
            reason = (
                "there is no solution to draw; `edgematch fix` may say why, and `edgematch best` comes close"
            )
            raise ServiceError(f"problem {batch.names[0]}: {reason}")
        if sys.stderr.isatty() and format == "judge":
            tell("if a puzzle should have a solution, `edgematch fix` looks for a mistyped edge")
            tell("`edgematch best` finds the board that comes closest")
    if stops:
        raise ServiceError(stops)


def _written(answers: Answers, format: str, solutions: int | None) -> Iterator[str]:
    """`solutions` is None for all of them."""
    match format:
        case "svg":
            return answers.first_as_svg()
        case "json":
            return answers.as_json(solutions)
        case "ndjson":
            return answers.as_ndjson(solutions)
        case "csv":
            return answers.as_csv()
    return answers.all_as_judge() if solutions is None else answers.first_as_judge()


def _why_stopped(name: str, limit: str, progress: Progress, cores: int) -> str:
    if limit == "interrupted":
        why = f"interrupted, with {progress.distinct_count} distinct solutions found"
    elif not progress.distinct_count:
        why = UNKNOWN
    else:
        why = (
            "these are not all solutions: the search stopped at "
            f"{progress.distinct_count} distinct ones; raise --{limit.replace('_', '-')}"
        )
    return f"problem {name}: {why}\nproblem {name}: {how_far(progress, cores)}"
