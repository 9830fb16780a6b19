"""`edgematch cards`."""

from typing import Any

import click

from edgematch import Fault, InputError
from edgematch._engine import Deadline, Options, first_board, read_art, sheet_svg
from edgematch_service.cli import inputs
from edgematch_service.cli.terminal import emit, tell
from edgematch_service.errors import ServiceError

_IMAGES = (".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".gif", ".svg")


class _Cards(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """One --art may be followed by several images, as a shell's pattern gives them."""
        spelt_out: list[str] = []
        for argument in args:
            is_further = spelt_out[-2:-1] == ["--art"] and argument.lower().endswith(_IMAGES)
            spelt_out += ["--art", argument] if is_further else [argument]
        return super().parse_args(ctx, spelt_out)


@click.command(cls=_Cards, short_help="Draw a puzzle as cards to print and cut out.")
@inputs.file_argument
@click.option("--text", is_flag=True, help="Print each label along its edge.")
@click.option(
    "--art", metavar="IMAGE ...", multiple=True, help="Cut these in two, one for each pair in order."
)
@click.option("--answer", is_flag=True, help="Draw the same cards, solved.")
@inputs.problem_option
@inputs.reading_options
@inputs.time_limit_option("How long --answer searches.")
def cards(
    file: str,
    text: bool,
    art: tuple[str, ...],
    answer: bool,
    only: str | None,
    time_limit: float,
    **reading: Any,
) -> None:
    """Write the puzzle in FILE, or on standard input, as an SVG sheet of cards to print and cut out.

    The cards are shuffled and turned. Printed at 100%, the sheet fits A4 and Letter.
    """
    if text and art:
        raise InputError("--text and --art both say what the edges show: leave one out")
    problems = inputs.read_problems(file, Options(**reading), only)
    inputs.check_one_to_draw(len(problems))
    [problem] = problems
    images, board = [], None
    for path in art:
        try:
            images.append(read_art(inputs.read_file(path)))
        except InputError as error:
            raise InputError(Fault(f"--art {path}: {error}")) from None
    if answer:
        outcome, board = first_board(problem.puzzle, Deadline.after(time_limit))
        if outcome != "solved":
            why = (
                "it has no solution"
                if outcome == "unsolvable"
                else "none was found in time; raise --time-limit"
            )
            raise ServiceError(f"problem {problem.name}: there is no answer to draw: {why}")
    title = f"Problem {problem.name}" if problem.name.isdecimal() else problem.name
    svg, note = sheet_svg(title, problem.puzzle, text=text, art=images, answer=board)
    if note:
        tell(note)
    emit([svg])
