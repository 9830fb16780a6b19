"""`edgematch cards`."""

from typing import Any

import click

from edgematch._engine import Options, sheet_svg
from edgematch_service.cli import inputs
from edgematch_service.cli.terminal import emit, tell


@click.command(short_help="Draw a puzzle as cards to print and cut out.")
@inputs.file_argument
@inputs.problem_option
@inputs.reading_options
def cards(file: str, only: str | None, **reading: Any) -> None:
    """Write the puzzle in FILE, or on standard input, as an SVG sheet of cards to print and cut out.

    The cards are shuffled and turned. Printed at 100%, the sheet fits A4 and Letter.
    """
    problems = inputs.read_problems(file, Options(**reading), only)
    inputs.check_one_to_draw(len(problems))
    [problem] = problems
    title = f"Problem {problem.name}" if problem.name.isdecimal() else problem.name
    svg, note = sheet_svg(title, problem.puzzle)
    if note:
        tell(note)
    emit([svg])
