"""`edgematch best`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any, get_args

import click

from edgematch import Best, Fault, InputError, Problem, find_best
from edgematch._engine import (
    Goal,
    Options,
    best_json,
    best_judge,
    best_summary,
    best_svg,
    check_has_best,
    json_list,
    limits,
)
from edgematch_service.cli import inputs
from edgematch_service.cli.interruption import interruptible
from edgematch_service.cli.terminal import emit, tell
from edgematch_service.cores import core_count


@click.command(short_help="Find the board that comes closest to a solution.")
@inputs.file_argument
@click.option(
    "--goal",
    type=click.Choice(get_args(Goal)),
    default="pieces",
    help="Place the most pieces with no mismatch, or place all and fit the most seams.",
)
@click.option(
    "--format",
    type=click.Choice(["judge", "json", "svg"]),
    default="judge",
    help="Text, JSON with counts, or a picture of one problem.",
)
@inputs.problem_option
@inputs.reading_options
@inputs.time_limit_option(default=limits.DEFAULT_BEST_TIME_LIMIT)
@inputs.threads_option
@click.option("--seed", type=int, default=0, metavar="N", help="Another seed tries other boards.")
def best(
    file: str,
    goal: Goal,
    format: str,
    only: str | None,
    time_limit: float,
    threads: int | None,
    seed: int,
    **reading: Any,
) -> None:
    """Find the best board of each puzzle in FILE, or on standard input, whether or not it has a solution.

    The search ends once no board can be better, or else at the time limit.
    """
    problems = inputs.read_problems(file, Options(**reading), only)
    if format == "svg":
        inputs.check_one_to_draw(len(problems))
    if faults := list(_refusals(problems, goal, time_limit)):
        raise InputError(*faults)
    with interruptible() as interrupted:

        def best_of(problem: Problem) -> Best:
            seconds, cores = problem.time_limit or time_limit, threads or core_count()
            found = find_best(problem.puzzle, goal, seconds, stop=interrupted, threads=cores, seed=seed)
            return replace(found, name=problem.name)

        def as_json(board: Best) -> list[str]:
            stopped = {"stopped_by": "interrupted"} if interrupted() and not board.complete else {}
            return [json.dumps(best_json(board) | stopped, ensure_ascii=False)]

        boards = map(best_of, takewhile(lambda _: not interrupted(), problems))
        if format == "json":
            emit(json_list("results", map(as_json, boards)))
        else:
            emit(map(best_svg, boards) if format == "svg" else _as_judge(boards))


def _refusals(problems: Iterable[Problem], goal: Goal, time_limit: float) -> Iterator[Fault]:
    """They are all known before the first search, so that no output breaks off half way."""
    for problem in problems:
        try:
            check_has_best(problem.puzzle, goal, problem.time_limit or time_limit)
        except InputError as error:
            yield Fault(str(error), problem=problem.name)


def _as_judge(boards: Iterable[Best]) -> Iterator[str]:
    for board in boards:
        # Judge text has no place for a score.
        tell(f"problem {board.name}: {best_summary(board)}")
        yield best_judge(board)
