"""Telling an image from its first bytes."""

import re

_STARTS = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"\0...ftyp(?:avi[fs]|mif1.{4,12}avif)",
    "HEIC": rb"\0...ftyp(?:hei[cxms]|hev[cx]|mif1|msf1)",
    "GIF": rb"GIF8[79]a.{0,32}[\0\x80-\xff]",
    "TIFF": rb"II\*\0.\0\0\0|MM\0\*\0\0\0",
    "BMP": rb"BM....\0\0\0\0",
}


def image_format(data: bytes) -> str | None:
    return next((name for name, start in _STARTS.items() if re.match(start, data, re.DOTALL)), None)
