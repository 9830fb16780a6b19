"""How many pixels a file may have, from its header and before anything is decoded.

The bytes that a decoder holds for each pixel were measured as the peak memory of a process.
"""

from PIL.JpegImagePlugin import JpegImageFile
from pillow_heif import HeifFile

# With the libraries and the reduced copy, a reading stays under 400 MB.
_MOST_BYTES = 330_000_000
# Phones sell 16,384 by 12,288 as 200 megapixels.
MOST_JPEG_PIXELS = 16_384 * 12_288
_MOST_PNG_PIXELS = 70_000_000


def most_png_pixels(file_bytes: int) -> int:
    return min(int((_MOST_BYTES - 2 * file_bytes) / 4.2), _MOST_PNG_PIXELS)


def most_animation_pixels(file_bytes: int) -> int:
    """Pillow decodes every WebP as an animation, for which it holds four copies of the canvas."""
    return (_MOST_BYTES - 3 * file_bytes) // 17


def most_jpeg_pixels(image: JpegImageFile, header: memoryview, file_bytes: int) -> int:
    """`header` is the file up to the first scan's data.

    A JPEG is decoded at a reduced size, unless it comes in several scans. Then the decoder first gathers two
    bytes for each sample of the whole picture.
    """
    count = image.layers
    # The scan's marker, its length and its number of components, which is all of them or else fewer.
    has_every_component = header[-8 - 2 * count : -3 - 2 * count] == bytes(
        [255, 218, 0, 6 + 2 * count, count]
    )
    if has_every_component and "progressive" not in image.info:
        return MOST_JPEG_PIXELS
    samples = [max(across * down, 1) for _, across, down, _ in image.layer] or [1]
    return int((_MOST_BYTES - file_bytes) / (2 * sum(samples) / max(samples) + 0.3))


def most_heic_pixels(image: HeifFile, file_bytes: int) -> int:
    is_deep = image.info["bit_depth"] > 8
    if image.has_alpha or image.info.get("chroma") != 420:
        bytes_a_pixel = (3 + image.has_alpha) * (5 if is_deep else 3) + 1.0
    elif is_deep or not image.info.get("nclx_profile", {}).get("full_range_flag", True):
        bytes_a_pixel = 8
    else:
        # As phones write it, libheif converts it in one step.
        bytes_a_pixel = 6
    return int((_MOST_BYTES - file_bytes) / bytes_a_pixel)
