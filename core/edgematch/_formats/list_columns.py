"""What the columns of a list mean."""

import re

_SIDES = {
    name: side
    for side, names in enumerate(("top north up", "right east", "bottom south down", "left west"))
    for name in names.split()
}


def names_the_sides(line: str) -> bool:
    return len({_SIDES[word] for word in re.findall("[a-z]+", line.lower()) if word in _SIDES}) == 4
