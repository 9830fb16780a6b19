"""The way in. The libraries that do the work are an extra, and are imported on first use."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec

from edgematch._model.errors import InputError, quoted
from edgematch._model.reading import Reading
from edgematch._photo.told import checked_told
from edgematch._write.svg.designs import Art


class NoPhotoExtraError(ImportError):
    pass


def read_photo(data: bytes, told: Mapping[str, object] | None = None) -> Reading:
    """Reads the cards in the bytes of a JPEG, PNG, WebP or HEIC file. Trust the reading only if it is `sure`.

    `told` is what a person knows: `match`, `lost`, `cards`, `fits` and `misfits`. Raises `InputError` unless
    the cards fill a board, and `ImportError` without `edgematch[photo]`.
    """
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InputError(f"a photograph must be a file's bytes, not {quoted(data)}")
    return Photograph(bytes(data), told).read()


class Photograph:
    """Making one refuses a huge, broken or false image."""

    def __init__(self, data: bytes, told: object = None) -> None:
        _check_extra()
        from edgematch._photo.pixels import check_large_enough, decode

        self._told = checked_told(told)
        self._pixels = decode(data)
        check_large_enough(self._pixels)

    def read(self, checkpoint: Callable[[], None] = lambda: None) -> Reading:
        """`checkpoint` is called before each long step, and may raise to give the reading up."""
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

        from edgematch._photo.reading import reading_of

        # On a busy machine BLAS's threads wait for each other, which makes a reading several times as slow.
        with threadpool_limits(1, "blas"):
            return reading_of(self._pixels, self._told, checkpoint)

    def proposal_picture(self, reading: Reading, format: str) -> bytes:
        """The proposal, made of the photograph's own cards. `format` is PNG, JPEG or WEBP."""
        from edgematch._photo.picture import board_picture

        return board_picture(self._pixels, reading, format)


def read_art(data: bytes) -> Art:
    _check_extra()
    from edgematch._photo.art import art_from

    return art_from(data)


def _check_extra() -> None:
    if not all(map(find_spec, ("numpy", "cv2", "PIL", "pillow_heif", "threadpoolctl"))):
        raise NoPhotoExtraError("reading photographs needs an extra: pip install 'edgematch[photo]'")
