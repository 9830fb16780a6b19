"""What a person says about a photograph."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isfinite

from edgematch._model.checks import checked_list, checked_text
from edgematch._model.errors import InputError, quoted
from edgematch._model.sides import SIDE_NAMES, side_name

FEWEST_CARDS, MOST_CARDS = 4, 36
_MOST_PAIRS = 2000
_FARTHEST_CORNER = 1e6
_KEYS = ("match", "lost", "cards", "fits", "misfits")

Corners = Sequence[tuple[float, float]]
EdgePair = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Told:
    is_equal: bool
    lost: int
    cards: dict[str, Corners] | None
    """By id."""
    fits: Sequence[object]
    misfits: Sequence[object]

    def pairs(self, key: str, ids: Sequence[str], sides: int) -> list[EdgePair]:
        """The `fits` or the `misfits` as numbers of edges, which needs the cards."""
        pairs = []
        for number, given in enumerate(getattr(self, key), 1):
            what = f"told: pair {number} of {key}"
            edges = [_checked_edge(edge, ids, sides, what) for edge in checked_list(given, what)]
            if len(edges) != 2 or edges[0] == edges[1]:
                raise InputError(f"{what} must be two different edges")
            pairs.append((edges[0], edges[1]))
        return pairs


def checked_told(given: object) -> Told:
    """It may be the bytes of a JSON file."""
    try:
        given = json.loads(given) if isinstance(given, bytes) else {} if given is None else given
    except (ValueError, RecursionError) as error:
        raise InputError(f"told is not JSON: {error}") from None
    if not isinstance(given, Mapping):
        raise InputError(f"told must be an object, not {quoted(given)}")
    if unknown := [key for key in given if key not in _KEYS]:
        raise InputError(f"told has the unknown key {quoted(unknown[0])}; the keys are {', '.join(_KEYS)}")
    match, lost, cards = given.get("match"), given.get("lost") or 0, given.get("cards")
    if match not in (None, "halves", "equal"):
        raise InputError(f"told: match must be halves or equal, not {quoted(match)}")
    if type(lost) is not int or not 0 <= lost < MOST_CARDS:
        raise InputError(f"told: lost must be a whole number from 0 to {MOST_CARDS - 1}, not {quoted(lost)}")
    fits, misfits = (_bounded(given.get(key) or (), key, _MOST_PAIRS) for key in ("fits", "misfits"))
    return Told(match == "equal", lost, None if cards is None else _checked_cards(cards), fits, misfits)


def _bounded(given: object, key: str, most: int) -> list[object]:
    items = list(islice(checked_list(given, f"told: {key}"), most + 1))
    if len(items) > most:
        raise InputError(f"told: there may be at most {most} {key}")
    return items


def _checked_cards(given: object) -> dict[str, Corners]:
    cards: dict[str, Corners] = {}
    for number, card in enumerate(_bounded(given, "cards", MOST_CARDS), 1):
        what = f"told: card {number}"
        if not isinstance(card, Mapping) or set(card) != {"piece", "corners"}:
            raise InputError(f"{what} must have the keys piece and corners")
        piece = checked_text(card["piece"], f"the id of card {number}")
        corners = [_checked_point(each, what) for each in checked_list(card["corners"], f"{what}'s corners")]
        if piece in cards:
            raise InputError(f"told: two cards have the id {quoted(piece)}")
        if len(corners) not in (3, 4, 6) or len(corners) != len(next(iter(cards.values()), corners)):
            raise InputError(f"{what} has {len(corners)} corners, but all must have 3, or 4, or 6")
        if not _turns_clockwise(corners):
            raise InputError(f"{what} must have its corners in clockwise order, and some pixels apart")
        cards[piece] = corners
    return cards


def _checked_point(given: object, what: str) -> tuple[float, float]:
    match given:
        case [int() | float() as x, int() | float() as y] if max(abs(x), abs(y)) < _FARTHEST_CORNER:
            if isfinite(x + y):
                return x, y
    raise InputError(f"a corner of {what.removeprefix('told: ')} must be [x, y] in pixels")


def _turns_clockwise(corners: Corners) -> bool:
    """Each side must have every other corner on its right."""
    points = [complex(*corner) for corner in corners]
    sides = [(points[at - 1], point) for at, point in enumerate(points)]
    return len(set(points)) == len(points) and all(
        ((other - start) * (stop - start).conjugate()).imag > 2 * abs(stop - start)
        for start, stop in sides
        for other in points
        if other not in (start, stop)
    )


def _checked_edge(given: object, ids: Sequence[str], sides: int, what: str) -> int:
    if not isinstance(given, Mapping) or set(given) != {"piece", "side"}:
        raise InputError(f"an edge of {what.removeprefix('told: ')} must have the keys piece and side")
    piece, names = (
        checked_text(given["piece"], "the id of a card"),
        [side_name(at, sides) for at in range(sides)],
    )
    if piece not in ids:
        raise InputError(f"{what} names the card {quoted(piece)}, which is not in the picture")
    if given["side"] not in names:
        known = ", ".join(SIDE_NAMES) if sides == len(SIDE_NAMES) else f"0 to {sides - 1}"
        raise InputError(f"{what} names the side {quoted(given['side'])}, but the sides are {known}")
    return sides * ids.index(piece) + names.index(given["side"])
