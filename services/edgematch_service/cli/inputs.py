"""The arguments and flags that several commands share, and the reading of a file with them."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from edgematch import InputError, Problem
from edgematch._engine import (
    SLOW_SOLVER_WARNING,
    SOLVER,
    Batch,
    Options,
    limits,
    quoted,
    read_input,
)
from edgematch_service.cli.terminal import tell

STANDARD_INPUT = "-"


class _Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(self, value: str | float, param: click.Parameter | None, ctx: click.Context | None) -> float:
        with suppress(ValueError):
            if float(value) > 0:
                return float(value)
        raise click.BadParameter(f"{quoted(value)} is not a number of seconds above 0.", ctx, param)


SECONDS = _Seconds()
_Command = Callable[..., None]

file_argument = click.argument("file", default=STANDARD_INPUT)
problem_option = click.option("--problem", "only", metavar="NAME", help="Take only the problem of this name.")

board_option = click.option(
    "--board",
    metavar="BOARD",
    help="triangle:N, hexagon:N, rectangle:RxC, cylinder:RxC, torus:RxC, cube:N, octahedron or dodecahedron.",
)


def number_option(flag: str, help: str, least: int, **more: Any) -> Callable[[_Command], _Command]:
    return click.option(flag, type=click.IntRange(min=least), metavar="N", help=help, **more)


solutions_option = number_option("--solutions", "How many solutions JSON lists for a problem.", 0, default=10)


def time_limit_option(
    help: str = "How long to search for each problem.", default: float | None = limits.DEFAULT_TIME_LIMIT
) -> Callable[[_Command], _Command]:
    variable = "EDGEMATCH_TIME_LIMIT"
    return click.option(
        "--time-limit", type=SECONDS, default=default, envvar=variable, show_envvar=True, help=help
    )


class _Limit(click.IntRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(sys.maxsize if str(value).lower() == "inf" else value, param, ctx)


def max_solutions_option(default: int | None) -> Callable[[_Command], _Command]:
    return click.option(
        "--max-solutions",
        type=_Limit(min=1),
        metavar="N",
        default=default,
        envvar="EDGEMATCH_MAX_SOLUTIONS",
        show_envvar=True,
        help="Stop listing at this many distinct solutions, or never for inf.",
    )


count_option = click.option(
    "--count", is_flag=True, default=None, help="Go on counting once --max-solutions are listed."
)
threads_option = number_option(
    "--threads", "How many threads a long search takes up. By default, one for each core.", 1
)


def reading_options(command: _Command) -> _Command:
    """A flag for each field of `Options`."""
    options = (
        number_option("--rows", "Rows, if the board is not square.", 1),
        number_option("--cols", "Columns, if the board is not square.", 1),
        board_option,
        click.option("--frame", metavar="A,B,...", help="What a frame shows to the rim, clockwise."),
        click.option("--spare", is_flag=True, default=None, help="There are more pieces than cells."),
        click.option("--flip", is_flag=True, default=None, help="Each back shows its front in reverse."),
        click.option(
            "--match",
            type=click.Choice(["halves", "equal"]),
            help="Whether labels are halves of pictures, or fit their equals. Worked out if not given.",
        ),
        click.option("--pairs", metavar="A:B,C:D", help="The labels that fit each other."),
        click.option(
            "--sides",
            metavar="ORDER",
            help="The order of a square's labels, in the letters TRBL (the default) or NESW.",
        ),
        click.option(
            "--border", metavar="LABEL", help="The label that every outer edge must show; '' for none."
        ),
        click.option(
            "--rotate/--no-rotate", default=None, help="Whether pieces may turn. By default they may."
        ),
        click.option(
            "--fixed",
            metavar="ID@ROW:COL[:TURNS],...",
            help="Pieces that must lie in these cells, counted from 1. Without TURNS, in any turn.",
        ),
        click.option("--wild", metavar="LABEL", help="A label that fits every label, and the border."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def read_file(file: str) -> bytes:
    if file == STANDARD_INPUT:
        if sys.stdin.isatty():
            tell("reading standard input: paste it, then press Ctrl-D")
        return sys.stdin.buffer.read()
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None


def read_problems(file: str, options: Options, only: str | None = None) -> list[Problem]:
    """For the commands that are meant for puzzles without a solution too."""
    return list(chosen(batch_of(file, options, as_it_stands=True), only))


def batch_of(file: str, options: Options, *, as_it_stands: bool = False) -> Batch:
    """The problems of a file, to be searched on this machine."""
    # Problems hold no cycles and live to the end, so the collector would only walk over them again and again.
    gc.disable()
    given = read_input(read_file(file), options, as_it_stands=as_it_stands)
    gc.freeze()
    gc.enable()
    for note in given.notes:
        tell(note)
    warn_of_slow_solver()
    return given.batch


def chosen(batch: Batch, only: str | None) -> Batch:
    if only is None:
        return batch
    if only not in batch.names:
        raise InputError(f"the input has no problem named {quoted(only)}")
    return Batch.of(batch[position] for position, name in enumerate(batch.names) if name == only)


def check_one_to_draw(count: int) -> None:
    if count != 1:
        raise InputError(f"a picture shows one problem, but there are {count}: choose with --problem NAME")


def warn_of_slow_solver() -> None:
    if SOLVER == "python":
        tell(SLOW_SOLVER_WARNING)
