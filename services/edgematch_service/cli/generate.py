"""`edgematch generate`."""

import re
from typing import Literal

import click

import edgematch
from edgematch import GaveUpError, InputError, Problem
from edgematch._engine import limits, quoted
from edgematch_service.cli import inputs
from edgematch_service.cli.terminal import emit, progress_bar, tell
from edgematch_service.errors import ServiceError


@click.command()
@click.option("--size", metavar="ROWSxCOLS", help="The board, if it is a rectangle. By default 3x3.")
@inputs.board_option
@click.option(
    "--shape",
    type=click.Choice(["triangles", "squares", "hexagons"]),
    help="Of the pieces; by default the board's own. With --words and no board, it chooses one.",
)
@inputs.number_option(
    "--pictures", "How many pictures: by default 4, or past 16 pieces one for every two.", 1
)
@inputs.number_option("--distinct", "How many distinct solutions each puzzle has, exactly.", 0, default=1)
@click.option("--border", metavar="LABEL", help="A label for every outer edge, and for no inner one.")
@click.option("--words", metavar="FILE", help="A table of two columns, whose rows become the seams.")
@click.option("--min-difficulty", type=float, metavar="X", help="At least this hard.")
@click.option("--max-difficulty", type=float, metavar="X", help="At most this hard.")
@inputs.number_option("--count", "How many different puzzles to make.", 1, default=1)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same puzzles.")
@click.option(
    "--format",
    type=click.Choice(["judge", "json"]),
    help="By default judge for a 3x3 of up to 4 pictures and no border, and else json.",
)
@click.option(
    "--time-limit",
    type=inputs.SECONDS,
    default=limits.DEFAULT_SECONDS_PER_PUZZLE,
    help="When to give up on a puzzle.",
)
def generate(
    size: str | None,
    board: str | None,
    shape: str | None,
    pictures: int | None,
    distinct: int,
    border: str | None,
    words: str | None,
    min_difficulty: float | None,
    max_difficulty: float | None,
    count: int,
    seed: int | None,
    format: Literal["judge", "json"] | None,
    time_limit: float,
) -> None:
    """Make new puzzles with an exact number of solutions."""
    if size and board:
        raise InputError("--size and --board both give the board: leave one out")
    rows, cols = _board(size) if size else (None, None)
    is_usual = (rows or 3, cols or 3, board, border, words) == (3, 3, None, None, None)
    fits_judge = is_usual and (pictures is None or pictures <= 4)
    if format == "judge" and not fits_judge:
        raise InputError(
            "judge input holds only 3x3 puzzles of up to 4 pictures, with no border and no words: "
            "use --format json"
        )
    problems = edgematch.generate(
        count,
        rows=rows,
        cols=cols,
        pictures=pictures,
        distinct=distinct,
        border=border,
        seed=seed,
        time_limit=time_limit,
        board=board,
        shape=shape,
        min_difficulty=min_difficulty,
        max_difficulty=max_difficulty,
        words=words and inputs.read_file(words),
        on_note=tell,
    )
    inputs.warn_of_slow_solver()
    made: list[Problem] = []
    try:
        with progress_bar("Generating", count) as show:
            for problem in problems:
                made.append(problem)
                show(len(made))
    except GaveUpError as error:
        raise ServiceError(
            f"{error}\nmade {len(made)} of {count}; --time-limit allows a longer search"
        ) from None
    finally:
        # What was made before giving up or Ctrl-C is still sound.
        if made:
            emit([edgematch.to_input(made, format=format or ("judge" if fits_judge else "json"))])


def _board(size: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", size):
        return int(match[1]), int(match[2])
    raise InputError(f"--size must be rows and columns, such as 3x3, not {quoted(size)}")
