"""From a file's bytes to the pixels that a viewer shows, at the one size that the reader works at."""

import io
import struct
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile
from pillow_heif import open_heif

from edgematch._model.errors import InputError, TooLargeError
from edgematch._model.images import image_format
from edgematch._photo import costs
from edgematch._photo.geometry import Array

SIZE = 1400
_LEAST_SIDE = 150
_BAND_ROWS = 64

_Size = tuple[int, int]


class Pixels(NamedTuple):
    """RGB, and how many of the file's pixels lie in one of them, across and down."""

    rgb: Array
    scale: Array


class _Source(NamedTuple):
    """An image that may be too large to copy."""

    full: _Size
    size: _Size
    """As it is decoded, which for a JPEG may be less."""
    rows: Callable[[int, int], Image.Image]
    box: tuple[float, float, float, float] | None = None
    orientation: Callable[[], object] = lambda: None


def decode(data: bytes) -> Pixels:
    kind = image_format(data)
    if kind not in _OPENERS:
        found = "is empty" if not data else f"is a {kind} image" if kind else "is not an image"
        raise InputError(f"the file {found}: send a photograph as JPEG, PNG, WebP or HEIC")
    try:
        return _reduced(_OPENERS[kind](data))
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise TooLargeError(f"the {kind} image has far too many pixels: send a smaller copy") from error
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, RuntimeError, struct.error) as error:
        raise InputError(f"the {kind} image is damaged or cut short: save or send it again") from error


def check_large_enough(pixels: Pixels) -> None:
    width, height = (pixels.scale * pixels.rgb.shape[1::-1]).round().astype(int).tolist()
    if min(width, height) < _LEAST_SIDE:
        found = f"the image is {width:,} by {height:,} pixels"
        raise InputError(f"{found}, too small or narrow for cards: send the whole photograph")


def _open_jpeg(data: bytes) -> _Source:
    # `Image.open` would hold it to Pillow's own limit, which is process-wide and too low for a phone's.
    image = JpegImageFile(file := io.BytesIO(data))
    most = costs.most_jpeg_pixels(image, memoryview(data)[: file.tell()], len(data))
    return _checked_source(image, most, "a JPEG" if most == costs.MOST_JPEG_PIXELS else "a progressive JPEG")


def _open_png(data: bytes) -> _Source:
    # Merely opening an animation makes copies of its canvas.
    if b"acTL" in data[: data.find(b"IDAT")]:
        _check_size(
            struct.unpack(">II", data[16:24]), costs.most_animation_pixels(len(data)), "an animated PNG"
        )
    return _checked_source(PngImageFile(io.BytesIO(data)), costs.most_png_pixels(len(data)), "a PNG")


def _open_webp(data: bytes) -> _Source:
    return _checked_source(WebPImageFile(io.BytesIO(data)), costs.most_animation_pixels(len(data)), "a WebP")


def _open_heic(data: bytes) -> _Source:
    """Libheif turns it upright. As a Pillow image, its pixels would be copied once more."""
    image = open_heif(data, remove_stride=False)
    _check_size(image.size, costs.most_heic_pixels(image, len(data)), "this HEIC")
    pixels = memoryview(image.data)

    def rows(top: int, bottom: int) -> Image.Image:
        some, size = pixels[top * image.stride : bottom * image.stride], (image.size[0], bottom - top)
        return Image.frombytes(image.mode, size, some, "raw", image.mode, image.stride)

    return _Source(image.size, image.size, rows)


_OPENERS: dict[str | None, Callable[[bytes], _Source]] = {
    "JPEG": _open_jpeg,
    "PNG": _open_png,
    "WebP": _open_webp,
    "HEIC": _open_heic,
}


def _checked_source(image: Image.Image, most_pixels: int, kind: str) -> _Source:
    full = image.size
    _check_size(full, most_pixels, kind)
    _, box = image.draft("RGB", _working_size(full)) or (None, None)
    return _Source(
        full,
        image.size,
        lambda top, bottom: image.crop((0, top, image.width, bottom)),
        box,
        lambda: image.getexif().get(Base.Orientation),
    )


def _check_size(size: _Size, most_pixels: int, kind: str) -> None:
    width, height = size
    found = f"the image is {width:,} by {height:,} pixels"
    if width * height > most_pixels:
        megapixels = min(max(most_pixels, 0) // 10**6, 200)
        raise TooLargeError(f"{found}, and {kind} may have {megapixels} megapixels: send a smaller copy")
    if min(size) < max(1, max(size) / 8):
        raise InputError(f"{found}, too small or narrow: send the whole picture")


def _working_size(full: _Size) -> _Size:
    return round(full[0] * SIZE / max(full)), round(full[1] * SIZE / max(full))


def _reduced(source: _Source) -> Pixels:
    (width, height), size = source.size, _working_size(source.full)
    # A first, rough reduction goes a band at a time, so that the whole image is never converted or copied.
    factor = ceil(max(source.size) / (2 * SIZE))
    image = Image.new("RGB", (ceil(width / factor), ceil(height / factor)))
    for top in range(0, height, _BAND_ROWS * factor):
        band = source.rows(top, min(top + _BAND_ROWS * factor, height))
        image.paste(_on_white(band).reduce(factor), (0, top // factor))
    *_, right, bottom = source.box or source.size
    image = image.resize(size, Image.Resampling.LANCZOS, (0, 0, right / factor, bottom / factor))
    # A viewer ignores metadata that it cannot parse.
    with suppress(SyntaxError):
        image.getexif()[Base.Orientation] = source.orientation()
    upright = ImageOps.exif_transpose(image)
    full = source.full if upright.size == size else source.full[::-1]
    return Pixels(np.asarray(upright), np.array(full) / upright.size)


def _on_white(band: Image.Image) -> Image.Image:
    if band.mode.startswith("I"):
        band = band.point(lambda value: value / 256)
    return Image.alpha_composite(Image.new("RGBA", band.size, "white"), band.convert("RGBA")).convert("RGB")
