"""The way in. The libraries that do the work are an extra, and are imported on first use."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from edgematch._model.errors import InputError, quoted
from edgematch._model.puzzle import Problem
from edgematch._model.reading import Card, Edge, Reading
from edgematch._model.result import Solution
from edgematch._model.sides import SIDE_NAMES

if TYPE_CHECKING:
    from edgematch._photo.pixels import Pixels


class NoPhotoExtraError(ImportError):
    pass


def read_photo(data: bytes) -> Reading:
    """Reads nine cards from the bytes of a JPEG, PNG, WebP or HEIC file. It may be wrong: see `doubtful`.

    Raises `InputError` unless the picture shows nine cards, and `ImportError` without `edgematch[photo]`.
    """
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InputError(f"a photograph must be a file's bytes, not {quoted(data)}")
    return read_pixels(open_photo(bytes(data)))


def open_photo(data: bytes) -> "Pixels":
    """The quick part, which refuses a huge, broken or false image."""
    if not all(map(find_spec, ("numpy", "cv2", "PIL", "pillow_heif"))):
        raise NoPhotoExtraError("reading photographs needs an extra: pip install 'edgematch[photo]'")
    from edgematch._photo.pixels import decode

    return decode(data)


def read_pixels(pixels: "Pixels") -> Reading:
    from edgematch._photo import cards, labels, likeness, pairs

    image, scale = pixels
    quads = cards.find_cards(image)
    puzzle, doubtful = labels.choose_labels(likeness.gaps(image, quads), pairs.seam_costs(image, quads))
    ids = [piece.id for piece in puzzle.pieces]
    corners = ((quads + 0.5) * scale).round().astype(int).tolist()
    return Reading(
        Problem("photo", puzzle),
        tuple(Card(piece, tuple(map(tuple, quad))) for piece, quad in zip(ids, corners, strict=True)),
        tuple(Edge(ids[edge // 4], SIDE_NAMES[edge % 4]) for edge in doubtful),
    )


def solved_picture(pixels: "Pixels", reading: Reading, solution: Solution, format: str) -> bytes:
    """`format` is PNG, JPEG or WEBP."""
    from edgematch._photo.picture import board_picture

    return board_picture(pixels, reading, solution, format)
