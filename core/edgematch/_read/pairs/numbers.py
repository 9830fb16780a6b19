"""The ways in which plain numbers may be halves. None is evident, so each is only ever offered."""

import re
from collections.abc import Collection, Iterator

from edgematch._model.rules import Pair

_NUMBER = re.compile(r"[0-9]{1,9}(?:[.,_/-][0-9])?")


def by_one_digit(labels: Collection[str], most_lone: int) -> Iterator[list[Pair]]:
    """As in 10 11 20 21, where the last digit is the half, or in 11 12 13 21 22 23, where the first is."""
    for at in (-1, 0) if all(map(_NUMBER.fullmatch, labels)) else ():
        pictures: dict[str, list[str]] = {}
        for label in sorted(labels):
            pictures.setdefault(label[:-1] if at else label[1:], []).append(label)
        whole = sum(len(halves) == 2 for halves in pictures.values())
        marks = sorted({label[at] for label in labels})
        if (
            whole
            and len(marks) == 2
            and 1 < len(pictures) <= whole + most_lone * (whole > 1 or most_lone > 1)
        ):
            yield [
                (each + marks[0], each + marks[1]) if at else (marks[0] + each, marks[1] + each)
                for each in pictures
            ]
        elif 1 < whole == len(pictures):
            yield [(one, other) for one, other in pictures.values()]


def by_one_sum(labels: Collection[str]) -> list[list[Pair]]:
    """As in 1:8,2:7,3:6,4:5. A few halves may be missing, or else the highest or the lowest."""
    numbers = {int(label): label for label in labels if label.isdecimal()}
    if len(numbers) < max(len(labels), 2):
        return []
    ordered, ways = sorted(numbers), []
    most_lone = {ordered[1] + ordered[-1]: 1, ordered[0] + ordered[-2]: 1}
    most_lone[ordered[0] + ordered[-1]] = max(1, len(numbers) // 3)
    for total, most in reversed(most_lone.items()):
        halves = sorted({min(number, total - number) for number in numbers if 2 * number != total})
        if halves and sum(total - number not in numbers or 2 * number == total for number in numbers) <= most:
            ways.append(
                [(numbers.get(low, str(low)), numbers.get(total - low, str(total - low))) for low in halves]
            )
    return ways


def by_ten(labels: Collection[str]) -> list[list[Pair]]:
    """As in 1:11,2:12."""
    pairs = [(label, f"1{label}") for label in sorted(labels) if len(label) == 1 and f"1{label}" in labels]
    return [pairs] if len(pairs) > 1 and 2 * len(pairs) + 1 >= len(labels) else []
