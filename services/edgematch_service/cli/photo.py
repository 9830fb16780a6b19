"""`edgematch photo`."""

import json
from pathlib import Path

import click

from edgematch import solve
from edgematch._engine import NoBoardError, Photograph, cards_json, reading_input, reading_json
from edgematch_service.cli.inputs import read_file
from edgematch_service.cli.terminal import emit, tell
from edgematch_service.errors import ServiceError

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_NOT_SURE = (
    "this reading is not sure. Look at the likeliest board with --picture, and give its bad seams "
    "with --told; or take the reading as it is with --guess"
)


@click.command(short_help="Read a puzzle from a photograph of its cards.")
@click.argument("image")
@click.option("--told", metavar="FILE", help="What you know, as JSON: match, lost, cards, fits and misfits.")
@click.option("--guess", is_flag=True, help="Print the pieces even if the reading is not sure.")
@click.option(
    "--format",
    type=click.Choice(["list", "json"]),
    default="list",
    help="Pieces as input for `solve`, or JSON with the cards' corners and the likeliest board.",
)
@click.option(
    "--picture",
    metavar="OUT",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the likeliest board, made of the photograph's cards, as .png, .jpg or .webp.",
)
def photo(image: str, told: str | None, guess: bool, format: str, picture: Path | None) -> None:
    """Read the cards in IMAGE, a JPEG, PNG, WebP or HEIC file, or - for standard input.

    The cards are numbered row by row as they lie. A reading that is not sure prints no list, and exits 1.
    """
    if picture and picture.suffix.lower() not in _PICTURE_FORMATS:
        raise click.BadParameter("the name must end in .png, .jpg or .webp.", param_hint="--picture")
    if picture and picture.resolve() == Path(image).resolve():
        raise click.BadParameter("that would overwrite the photograph.", param_hint="--picture")
    photograph = Photograph(read_file(image), told and read_file(told))
    try:
        reading = photograph.read()
    except NoBoardError as error:
        if format == "json":
            emit([json.dumps({"detail": str(error), "cards": cards_json(error.cards)}), "\n"])
        raise
    if picture:
        picture.write_bytes(photograph.proposal_picture(reading, _PICTURE_FORMATS[picture.suffix.lower()]))
    if reading.doubtful:
        tell("doubtful edges: " + ", ".join(f"{edge.piece} {edge.side}" for edge in reading.doubtful))
    if format == "json":
        emit([json.dumps(reading_json(reading)), "\n"])
    elif reading.sure or guess:
        emit([reading_input(reading)])
    else:
        raise ServiceError(_NOT_SURE)
    if not reading.sure:
        tell("this reading is not sure")
    elif picture and solve(reading.problem.puzzle, max_solutions=1).outcome == "unsolvable":
        raise ServiceError("these cards have no solution, so the picture shows a board that does not fit")
    elif reading.as_they_lie:
        tell("the cards in the picture already lie solved")
