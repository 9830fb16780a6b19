"""`edgematch photo`."""

import json
from pathlib import Path

import click

from edgematch import solve
from edgematch._engine import open_photo, read_pixels, reading_json, reading_list, solved_picture
from edgematch_service.cli.inputs import read_file
from edgematch_service.cli.terminal import emit, tell
from edgematch_service.errors import ServiceError

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


@click.command(short_help="Read a puzzle from a photograph of its nine cards.")
@click.argument("image")
@click.option(
    "--format",
    type=click.Choice(["list", "json"]),
    default="list",
    help="Pieces as input for `solve`, or JSON with the cards' corners and the doubtful edges.",
)
@click.option(
    "--picture",
    metavar="OUT",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the solved board, made of the photograph's cards, as .png, .jpg or .webp.",
)
def photo(image: str, format: str, picture: Path | None) -> None:
    """Read the nine cards in IMAGE, a JPEG, PNG, WebP or HEIC file, or - for standard input.

    The cards are numbered row by row as they lie. A reading can be wrong: look at the edges that it doubts.
    """
    if picture and picture.suffix.lower() not in _PICTURE_FORMATS:
        raise click.BadParameter("the name must end in .png, .jpg or .webp.", param_hint="--picture")
    if picture and picture.resolve() == Path(image).resolve():
        raise click.BadParameter("that would overwrite the photograph.", param_hint="--picture")
    pixels = open_photo(read_file(image))
    reading = read_pixels(pixels)
    emit([json.dumps(reading_json(reading)), "\n"] if format == "json" else [reading_list(reading)])
    if reading.doubtful:
        tell("look at these doubtful edges: " + ", ".join(f"{e.piece} {e.side}" for e in reading.doubtful))
    if picture:
        solution = next(solve(reading.problem.puzzle, max_solutions=1).solutions(), None)
        if solution is None:
            raise ServiceError(
                "no picture: the cards as they were read have no solution; try `edgematch fix`"
            )
        picture.write_bytes(
            solved_picture(pixels, reading, solution, _PICTURE_FORMATS[picture.suffix.lower()])
        )
