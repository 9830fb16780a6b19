"""`edgematch fix`."""

import json
from collections.abc import Iterator
from typing import Any

import click

from edgematch import Fixes, Problem, find_fixes
from edgematch._engine import Options, fixes_json, json_list
from edgematch_service.cli import inputs
from edgematch_service.cli.terminal import emit


@click.command(short_help='Find the mistyped edge behind a "No Solution".')
@inputs.file_argument
@click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="How to print the changes."
)
@inputs.problem_option
@inputs.reading_options
@inputs.time_limit_option()
def fix(file: str, format: str, only: str | None, time_limit: float, **reading: Any) -> None:
    """List each change of one edge that would make a puzzle in FILE, or on standard input, solvable."""
    problems = inputs.read_problems(file, Options(**reading), only)
    found = ((each, find_fixes(each.puzzle, time_limit=each.time_limit or time_limit)) for each in problems)
    if format == "json":
        emit(json_list("results", ([_json(problem, fixes)] for problem, fixes in found)))
    else:
        emit(f"{line}\n" for problem, fixes in found for line in _lines(problem, fixes))


def _json(problem: Problem, fixes: Fixes) -> str:
    return json.dumps(
        {"name": problem.name, "outcome": fixes.outcome} | fixes_json(fixes), ensure_ascii=False
    )


def _lines(problem: Problem, fixes: Fixes) -> Iterator[str]:
    yield f"problem {problem.name}: {_summary(fixes)}"
    pairs = set(map(frozenset, problem.puzzle.pairs))
    for fix in fixes.items:
        remark = " (the other half)" if {fix.old, fix.new} in pairs else ""
        side = (fix.side if isinstance(fix.side, str) else f"side {fix.side}") + " of the back" * fix.back
        yield f"  piece {fix.piece}, {side}: {fix.old} -> {fix.new}{remark}"
    if fixes.sides:
        yield f"  Or the labels as read may be in another order of sides: {' or '.join(fixes.sides)}."
    if not fixes.complete:
        yield "  The time limit passed before every change was tried; raise --time-limit."


def _summary(fixes: Fixes) -> str:
    if fixes.outcome == "solved":
        return "already solvable, so there is nothing to fix"
    if fixes.outcome == "unknown":
        return "it is not known whether there is a solution"
    if len(fixes.items) > 1:
        return f"no solution; any one of these {len(fixes.items)} changes gives one, likeliest first"
    if fixes.items:
        return "no solution; this change gives one"
    if fixes.complete:
        return (
            "no solution, and no change of one edge gives one; check the pairs, and that edges go clockwise"
        )
    return "no solution, and no change found so far gives one"
