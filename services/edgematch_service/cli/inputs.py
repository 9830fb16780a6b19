"""The arguments and flags that several commands share, and the reading of a file with them."""

import gc
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from edgematch import InputError, Problem
from edgematch._errors import quoted
from edgematch._read import Options, read_input
from edgematch._solve import SLOW_SOLVER_WARNING, SOLVER
from edgematch_service.cli.terminal import tell

STANDARD_INPUT = "-"


def positive_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not seconds > 0:
        raise typer.BadParameter("must be a number of seconds above 0.")
    return seconds


File = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="Judge text, a list of pieces or JSON; - is standard input.", show_default=False
    ),
]
Rows = Annotated[int | None, typer.Option(min=1, metavar="N", help="Rows, if the board is not square.")]
Cols = Annotated[int | None, typer.Option(min=1, metavar="N", help="Columns, if the board is not square.")]
Match = Annotated[
    Literal["halves", "equal"] | None,
    typer.Option(help="Whether labels are halves of pictures or fit their equals. Worked out if not given."),
]
Pairs = Annotated[str | None, typer.Option(metavar="A:B,C:D", help="The labels that fit each other.")]
Border = Annotated[
    str | None, typer.Option(metavar="LABEL", help="The label that every outer edge must show.")
]
Rotate = Annotated[
    bool | None, typer.Option("--rotate/--no-rotate", help="Whether pieces may turn. They may by default.")
]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        envvar="EDGEMATCH_TIME_LIMIT",
        callback=positive_seconds,
        metavar="SECONDS",
        help="How long to search for each problem.",
    ),
]
MaxSolutions = Annotated[
    int | None,
    typer.Option(
        envvar="EDGEMATCH_MAX_SOLUTIONS",
        min=1,
        metavar="N",
        help="Stop a search at this many distinct solutions.",
    ),
]
Solutions = Annotated[
    int, typer.Option(min=0, metavar="N", help="How many solutions JSON lists for a problem.")
]
Only = Annotated[
    str | None, typer.Option("--problem", metavar="NAME", help="Take only the problem of this name.")
]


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
    """The problems of a file, to be searched on this machine."""
    # Problems hold no cycles and live to the end, so the collector would only walk over them again and again.
    gc.disable()
    reading = read_input(read_file(file), options)
    gc.freeze()
    gc.enable()
    for note in reading.notes:
        tell(note)
    warn_of_slow_solver()
    if only is None:
        return reading.problems
    if chosen := [problem for problem in reading.problems if problem.name == only]:
        return chosen
    raise InputError(f"the input has no problem named {quoted(only)}")


def warn_of_slow_solver() -> None:
    if SOLVER == "python":
        tell(SLOW_SOLVER_WARNING)
