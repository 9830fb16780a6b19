"""Image files as phones, scanners and editors save them, and files that only claim to be images."""

import random
import struct
import zlib
from functools import cache

import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import Base
from pillow_heif import register_heif_opener

import edgematch
from edgematch._engine import TooLargeError
from edgematch._photo.pixels import decode
from tests.harness.photos import PUZZLE, Person, photograph, saved

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
# How a camera stores a picture that a viewer turns upright by each value of the orientation tag.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
shot = cache(photograph)
register_heif_opener()


def small():
    return shot().image.resize((300, 250))


def as_a_camera_saves(image, format, orientation):
    exif = Image.Exif()
    exif[Base.Orientation] = orientation
    return saved(image.transpose(STORED[orientation]), format, exif=exif.tobytes(), quality=90)


def assert_shows(data, image):
    found, expected = decode(data), decode(saved(image, "PNG"))
    assert found.rgb.shape == expected.rgb.shape
    assert np.abs(found.rgb.astype(int) - expected.rgb).mean() < 5
    assert found.scale.tolist() == expected.scale.tolist()


def png_header(width, height):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def webp_header(width, height):
    """Only an animation's canvas may be larger than its frames."""
    data = saved(small(), "WEBP", save_all=True, append_images=[small().rotate(180)])
    return data[:24] + (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little") + data[30:]


def animation_header(width, height):
    data = saved(small(), "PNG", save_all=True, append_images=[small().rotate(180)], disposal=1)
    return png_header(width, height)[:33] + data[33:]


def jpeg_header(width, height, **options):
    data = saved(small(), "JPEG", **options)
    at = data.index(b"\xff\xc2" if options.get("progressive") else b"\xff\xc0") + 5
    return data[:at] + struct.pack(">HH", height, width) + data[at + 4 :]


def in_several_scans(jpeg):
    """Its first scan names only the first of three components."""
    at = jpeg.index(b"\xff\xda\0\x0c\x03")
    return jpeg[:at] + b"\xff\xda\0\x08\x01" + jpeg[at + 5 : at + 7] + jpeg[at + 11 :]


def heic_header(width, height, **options):
    data = saved(small().resize((320, 256)), "HEIF", **options)
    at = data.index(b"ispe") + 8
    return data[:at] + struct.pack(">II", width, height) + data[at + 8 :]


@pytest.mark.parametrize("format", FORMATS)
def test_corners_are_those_of_the_picture_as_a_viewer_shows_it(format):
    reading = edgematch.read_photo(as_a_camera_saves(shot().image, format, 6))
    assert np.abs([card.corners for card in reading.cards] - shot().corners).max() < 8
    assert Person([piece.edges for piece in PUZZLE.pieces], shot().corners).is_right(reading)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_is_turned_upright(format, orientation):
    assert_shows(as_a_camera_saves(small(), format, orientation), small())


@pytest.mark.parametrize("exif", [b"Exif\0\0", b"Exif\0\0II*\0\xff\xff\xff\x7f", b"Exif\0\0not metadata"])
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.filterwarnings("ignore:.*EXIF")
def test_damaged_metadata_does_not_spoil_a_sound_picture(format, exif):
    assert_shows(saved(small(), format, exif=exif), small())


@pytest.mark.parametrize(
    ("mode", "format", "options"),
    [
        ("CMYK", "JPEG", {}),
        ("L", "JPEG", {}),
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "MPO", {"save_all": True, "append_images": [Image.new("RGB", (20, 20))]}),
        ("P", "PNG", {}),
        ("LA", "PNG", {}),
        ("RGBA", "WEBP", {"lossless": True}),
    ],
)
def test_other_ways_to_store_pixels_give_the_same_picture(mode, format, options):
    image = small().convert(mode)
    assert_shows(saved(image, format, **options), image.convert("RGB"))


def test_a_scan_of_sixteen_bits_is_not_burnt_out():
    grey = small().convert("L")
    assert_shows(saved(Image.fromarray(np.array(grey, np.uint16) * 257), "PNG"), grey)


def test_what_is_transparent_is_white():
    assert_shows(saved(Image.new("RGBA", (300, 200)), "PNG"), Image.new("RGB", (300, 200), "white"))


@pytest.mark.parametrize("size", [(5712, 4284), (8064, 6048), (8160, 6144)])
def test_a_phones_heic_is_not_too_large(size):
    with pytest.raises(edgematch.InputError, match="damaged"):
        decode(heic_header(*size)[:-100])


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_picture_that_is_reduced_in_bands_is_the_same_picture(mode):
    image = small().convert(mode, dither=Image.Dither.NONE)
    found = decode(saved(image.resize((3003, 2502), Image.Resampling.NEAREST), "PNG", compress_level=1))
    expected = image.convert("RGB").resize((1400, 1166), Image.Resampling.NEAREST)
    assert np.abs(found.rgb.astype(int) - expected).mean() < 2


def test_a_jpeg_of_200_megapixels_is_read():
    size = np.array([16_320, 12_240])
    cards = shot().image.convert("L").resize((14_688, 12_240), Image.Resampling.NEAREST)
    image = Image.new("L", tuple(size), 110)
    image.paste(cards)
    reading = edgematch.read_photo(saved(image, "JPEG"))
    assert np.abs(np.array([card.corners for card in reading.cards]) / 12.24 - shot().corners).max() < 8


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: png_header(10_000, 7_001), "10,000 by 7,001 pixels, and a PNG may have 70 megapixels"),
        (lambda: webp_header(8360, 8360), "8,360 by 8,360 pixels, and a WebP may have 19 megapixels"),
        (lambda: saved(Image.new("RGB", (4600, 4600)), "WEBP", lossless=True), "a WebP may have 19"),
        (lambda: animation_header(30_000, 30_000), "an animated PNG may have 19 megapixels"),
        (lambda: jpeg_header(16_320, 12_240, progressive=True), "a progressive JPEG may have 99 megapixels"),
        (lambda: jpeg_header(8000, 7000, progressive=True, subsampling=0), "JPEG may have 52 megapixels"),
        (lambda: in_several_scans(jpeg_header(16_320, 12_240)), "JPEG may have 99 megapixels"),
        (lambda: heic_header(8192, 8192), "this HEIC may have 54 megapixels"),
        (lambda: heic_header(8064, 6048, chroma=444), "this HEIC may have 32 megapixels"),
        (lambda: png_header(2**31 - 1, 2**31 - 1), "a PNG may have 70 megapixels"),
        (lambda: webp_header(60_000, 60_000), "WebP .* send a smaller copy|WebP may have 19"),
        (lambda: jpeg_header(20_000, 12_000), "20,000 by 12,000 pixels, and a JPEG may have 200 megapixels"),
    ],
)
def test_a_huge_image_is_refused_by_its_header(data, message):
    with pytest.raises(TooLargeError, match=message):
        edgematch.read_photo(data())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: b"", "the file is empty: send a photograph as JPEG, PNG, WebP or HEIC"),
        (lambda: b"1 a b c d\n", "the file is not an image"),
        (lambda: "cards.jpg", "a photograph must be a file's bytes"),
        (lambda: saved(small(), "GIF"), "the file is a GIF image"),
        (lambda: saved(small(), "TIFF"), "the file is a TIFF image"),
        (lambda: saved(small(), "BMP"), "the file is a BMP image"),
        (lambda: saved(small().resize((100, 80)), "PNG"), "100 by 80 pixels, too small or narrow"),
        (lambda: png_header(60_000, 200), "too small or narrow"),
    ],
)
def test_a_refusal_names_the_cause(data, message):
    with pytest.raises(edgematch.InputError, match=message):
        edgematch.read_photo(data())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("kept", [0.02, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(format, kept):
    data = saved(small(), format)
    with pytest.raises(edgematch.InputError, match="damaged or cut short"):
        edgematch.read_photo(data[: int(kept * len(data))])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_file_with_wrong_bytes_is_decoded_or_refused(format):
    rng, sound, refused = random.Random(1), as_a_camera_saves(small(), format, 6), 0
    for _ in range(40):
        data = bytearray(sound)
        for at in rng.sample(range(12, 500), 3):
            data[at] = rng.randrange(256)
        try:
            assert max(decode(bytes(data)).rgb.shape) == 1400
        except edgematch.InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("format", [*FORMATS, "GIF", "TIFF", "BMP"])
def test_a_picture_that_is_given_as_a_puzzle_is_sent_to_the_photo_reader(format):
    with pytest.raises(edgematch.InputError, match="`edgematch photo` or POST /v1/photos"):
        edgematch.read(saved(small(), format))
