"""Marks that may or may not be labels, which the other rows settle: a last `@`, and a first `#add`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from edgematch._read.list.columns import ROW_WORD, choose_splitter, filled
from edgematch._read.list.masks import Row
from edgematch._read.list.sides import count_sides

_PIN = re.compile(r"(?<![\s,;|])[\s,;|]++@[\s,;|]*+$")
_COLOUR_LIKE = re.compile(r"(?<!\S)#\w")


def without_pin(text: str) -> str:
    return _PIN.sub("", text) if "@" in text else text


def at_is_a_label(rows: list[Row], sides: int) -> bool:
    """Whether the rows that end in `@` need it to be as wide as the others. If not, it pins their pieces."""
    ending = [row.text for row in rows if without_pin(row.text) != row.text]
    if not ending:
        return False
    bare, _ = choose_splitter([without_pin(row.text) for row in rows], sides)
    if bare.marked_ids and all(bare.marked_fields(without_pin(text)) for text in ending):
        return False  # "Piece 1: a, b, c, d, @" is as wide as the others only by losing its id
    splitter, width = choose_splitter(
        [row.text for row in rows if count_sides(row.text) < 4] or ending, sides
    )
    typed = [fields for text in ending if len(fields := filled(splitter.fields(text))) == width]
    if not typed or any(fields[-1] != "@" for fields in typed):
        return False
    others = Counter(len(filled(splitter.fields(row.text))) for row in rows if row.text not in ending)
    if width > sides and (others[width] or others[width - 1]):
        return others[width] >= others[width - 1]
    # With `@` on every row, "1 a b c @" is an id and four labels, as long as the ids differ.
    return width == sides or (width == sides + 1 and len({fields[0] for fields in typed}) == len(typed))


class ColourLikeComments:
    """Tells `#add the rest later` from `#add #f00 red blue`: a piece is made of the file's labels."""

    def __init__(self, top: list[Row], fills: Callable[[int], bool]) -> None:
        words = {row: ROW_WORD.findall(row.text) for row in top}
        self._rows_with = Counter(word for row in top for word in set(words[row]))
        widths = Counter(len(words[row]) for row in top if "#" not in row.text)
        self._width = widths.most_common(1)[0][0] if 2 * widths.total() > len(top) else None
        self._has_others = any(not row.text.lstrip().startswith("#") for row in top)
        # Where its words leave a row in doubt, the count of pieces decides.
        labels = {word for own in words.values() if own and own[0][0] != "#" for word in own}
        labels |= {word for own in words.values() for word in own[1:] if word[0] == "#"}
        doubtful = [row for row in top if _is_doubtful(words[row], labels)]
        widths = Counter(len(words[row]) for row in top if row not in doubtful and count_sides(row.text) < 4)
        count = max(widths.values(), default=0)
        spare = [row for row in doubtful if not self._is_comment(row)]
        self.spare = spare if len(spare) < count and fills(count) and not fills(count + len(spare)) else []

    def removed(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            start = _COLOUR_LIKE.search(row.text) if "#" in row.text else None
            before = row.text[: start.start()] if start else ""
            if (
                start
                and before.strip()
                and len(ROW_WORD.findall(before)) == self._width
                and "#" not in before
            ):
                yield Row(row.line, before)
            elif not start or before.strip() or not (row in self.spare or self._is_comment(row)):
                yield row

    def _is_comment(self, row: Row) -> bool:
        first, *words = ROW_WORD.findall(row.text)
        known = sum(self._rows_with[word] > 1 or word.startswith("#") for word in words)
        is_label = self._rows_with[first] > 1 and known > 0
        return self._has_others and not is_label and 2 * known <= len(words)


def _is_doubtful(words: list[str], labels: set[str]) -> bool:
    """Whether the row starts with a colour that is new to the file, and holds another new word."""
    is_new = [word not in labels for word in words]
    return any(is_new[1:]) and is_new[0] and bool(_COLOUR_LIKE.match(words[0]))
