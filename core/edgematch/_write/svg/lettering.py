"""Text that stays inside its box, though the font is the viewer's and can only be estimated."""

import re
from collections.abc import Iterable
from html import escape

from edgematch._write.layout import columns

FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"

LINE_HEIGHT = 1.12
_WORD = re.compile(r"[^ /_-]*[ /_-]?")


def fitting_size(texts: Iterable[str], width: float, height: float, largest: float) -> float:
    """The largest font size at which each of the texts fits the box."""
    size = largest
    for text in sorted(texts):
        while len(_wrapped(text, width / size)) * size * LINE_HEIGHT > height or _splits_word(
            text, width, size
        ):
            size -= 0.5
    return size


def line_count(text: str, width: float, size: float) -> float:
    """Infinite if a word would be broken that had better be made smaller."""
    return float("inf") if _splits_word(text, width, size) else len(_wrapped(text, width / size))


def text_markup(text: str, x: float, y: float, width: float, size: float) -> str:
    """The text, wrapped to the width and centred on the point."""
    lines = _wrapped(text, width / size)
    # Not every renderer knows dominant-baseline, so the baseline is lowered by hand.
    first = y + size * (0.35 - LINE_HEIGHT * (len(lines) - 1) / 2)
    spans = "".join(
        f'<tspan x="{x:g}" y="{first + number * size * LINE_HEIGHT:.1f}">{escape(line)}</tspan>'
        for number, line in enumerate(lines)
    )
    return f'<text font-size="{size:g}">{spans}</text>'


def ems(text: str) -> float:
    """A generous guess at the width of the text, in units of its font size."""
    return sum(map(_em, text))


def _em(character: str) -> float:
    if (width := columns(character)) != 1:
        return width / 2
    if character in "MWmw@%&":
        return 1
    if character in " !'(),-./:;I[]fijlrt|":
        return 0.36
    return 0.74 if character.isupper() else 0.6


def _splits_word(text: str, width: float, size: float) -> bool:
    """Smaller letters read better than a broken word, until they are a tenth of the line."""
    return size > width / 10 and any(ems(word) * size > width for word in _WORD.findall(text))


def _wrapped(text: str, room: float) -> list[str]:
    lines = [""]
    for word in _WORD.findall(text):
        for part in [word] if ems(word) <= room else word:
            if lines[-1] and ems(lines[-1] + part) > room:
                lines.append("")
            lines[-1] += part
    return lines
