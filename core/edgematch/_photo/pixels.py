"""From a file's bytes to the pixels that a viewer shows, at the one size that the reader works at."""

import io
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFile, ImageOps
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile
from pillow_heif import HeifImageFile

from edgematch._model.errors import InputError, TooLargeError
from edgematch._model.images import image_format
from edgematch._photo.geometry import Array

SIZE = 1400
# `Image.open` would hold a JPEG to Pillow's own limit, which is process-wide and too low for a phone's.
_DECODERS: dict[str | None, type[ImageFile.ImageFile]] = {
    "JPEG": JpegImageFile,
    "PNG": PngImageFile,
    "WebP": WebPImageFile,
    "HEIC": HeifImageFile,
}
# Only a JPEG can be decoded at a reduced size. Phones sell 16,384 by 12,288 as 200 megapixels.
_MOST_JPEG_PIXELS, _MOST_PIXELS = 16_384 * 12_288, 70_000_000
_LEAST_SIDE = 150


class Pixels(NamedTuple):
    """RGB, and how many of the file's pixels lie in one of them, across and down."""

    rgb: Array
    scale: Array


def decode(data: bytes) -> Pixels:
    kind = image_format(data)
    if kind not in _DECODERS:
        found = "is empty" if not data else f"is a {kind} image" if kind else "is not an image"
        raise InputError(f"the file {found}: send a photograph as JPEG, PNG, WebP or HEIC")
    try:
        with _DECODERS[kind](io.BytesIO(data)) as image:
            _check_size(kind, *image.size)
            return _reduced(image)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise TooLargeError(f"the {kind} image has over 70 megapixels: send a smaller copy") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"the {kind} image is damaged or cut short: save or send it again") from error


def _check_size(kind: str | None, width: int, height: int) -> None:
    size, most = (
        f"the image is {width:,} by {height:,} pixels",
        _MOST_JPEG_PIXELS if kind == "JPEG" else _MOST_PIXELS,
    )
    if width * height > most:
        raise TooLargeError(
            f"{size}, and a {kind} may have {round(most, -7) // 10**6} megapixels: send a smaller copy"
        )
    if min(width, height) < max(_LEAST_SIDE, max(width, height) / 8):
        raise InputError(f"{size}, too small or narrow for nine cards: send the whole photograph")


def _reduced(file: Image.Image) -> Pixels:
    full = np.array(file.size)
    size = (round(file.width * SIZE / full.max()), round(file.height * SIZE / full.max()))
    _, box = file.draft("RGB", size) or (None, None)
    image = file.point(lambda value: value / 256) if file.mode.startswith("I") else file
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    image = image.resize(size, Image.Resampling.LANCZOS, box, reducing_gap=2)
    # Turning an image rewrites its metadata, which fails on some that cameras write. So only one tag stays.
    image.info.clear()
    # A viewer ignores metadata that it cannot parse.
    with suppress(SyntaxError):
        image.getexif()[Base.Orientation] = file.getexif().get(Base.Orientation)
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    rgb = np.asarray(Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB"))
    return Pixels(rgb, (full if upright.size == size else full[::-1]) / upright.size)
