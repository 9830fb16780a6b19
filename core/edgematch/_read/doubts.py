"""The last step of reading: checking what was guessed against the whole input.

What the whole input makes evident is settled. What it leaves open is refused, with options that settle it.
"""

from collections import ChainMap
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from edgematch._model.choosing import boards_of_size, size_choice
from edgematch._model.errors import Choice, Fault, InputError, choice, doubt, quoted
from edgematch._model.puzzle import Puzzle, pack, unpack
from edgematch._model.shapes import rectangle
from edgematch._model.sides import CLOCKWISE, USUAL_ORDERS, Order, order_choice
from edgematch._read.borders import border_choice, refuse_misspelt_borders, take_borders
from edgematch._read.collector import Collector
from edgematch._read.options import CheckedOptions
from edgematch._read.pairs.pairing import pairs_choice
from edgematch._read.settle import settle
from edgematch._read.text import Text
from edgematch._solver.orders import NODES_FOR_EACH, order_groups, reordered
from edgematch._solver.solve import outcome_in_nodes

# Under a tenth of a second, since a hard board uses all of them each time that it is read.
_NODES = 1 << 22
_MOST_CHOICES = 6


class _Change(NamedTuple):
    """Another reading of one thing that nobody stated, and the choice that keeps it as it was read."""

    rules: dict[str, Any]
    other: Choice
    as_read: Choice


def bear_out(
    found: Collector, options: CheckedOptions, text: Text, *, is_list: bool, may_search: bool
) -> None:
    garbled = []
    if text.is_a_guess and (label := next((each for each in found.labels if not each.isascii()), None)):
        cause = f"the input is not UTF-8, and in a guessed encoding this label is {quoted(label)}"
        garbled.append(Fault(f"{cause}: save it as UTF-8", found.labels[label]))
    try:
        if is_list and not options.border_is_stated:
            take_borders(found, options)
        refuse_misspelt_borders(found)
        settle(found, options)
    except InputError as error:
        raise InputError(*garbled, *error.errors) from None
    if not (is_list and may_search and len(found.batch) == 1):
        return
    puzzle = found.batch[0].puzzle
    changes = list(_changes(puzzle, found, options))
    is_stated = found.order_is_stated and not (changes or garbled or found.suspicions)
    is_doubted = not is_stated and outcome_in_nodes(puzzle, _NODES) == "unsolvable"
    if is_doubted and (
        faults := garbled or _others(puzzle, changes, found.order_is_stated) or found.suspicions
    ):
        raise InputError(*faults)


def _changes(puzzle: Puzzle, found: Collector, options: CheckedOptions) -> Iterator[list[_Change]]:
    """For each thing that was worked out and could be otherwise, the ways in which it could."""
    rows, cols = puzzle.rows, puzzle.cols
    if found.size_is_a_guess and rows and cols and rows != cols and not puzzle.rotate and not puzzle.fixed:
        yield [_Change({"geometry": rectangle(cols, rows)}, size_choice(cols, rows), size_choice(rows, cols))]
    geometry = pack(puzzle)[0].geometry
    if options.board is None and not (puzzle.fixed or puzzle.frame):
        # 91 hexagons fill a triangle, and a hexagon too.
        for other in boards_of_size(geometry.size, geometry.sides)[1:] if geometry.size > 1 else ():
            both = (choice(f"the board is {name}", board=name) for name in (other.name, geometry.name))
            yield [_Change({"geometry": other.ways[geometry.sides][1]()}, *both)]
    if found.other_pairs and (own := pairs_choice("the labels fit as they were read", puzzle.pairs)):
        others = ((pairs, pairs_choice("those labels are halves", pairs)) for pairs in found.other_pairs)
        yield [_Change({"pairs": tuple(pairs)}, other, own) for pairs, other in others if other]
    if puzzle.border is not None and not options.border_is_stated:
        yield [_Change({"border": None}, border_choice(""), border_choice(puzzle.border))]


def _others(puzzle: Puzzle, ways: list[list[_Change]], order_is_stated: bool) -> list[Fault]:
    """The doubt about an unsolvable puzzle, if any other ordinary reading has a solution or may have one."""
    rules, listing = pack(puzzle)
    likely = []
    for some in product(*([None, *each] for each in ways)):
        changes = list(filter(None, some))
        other = unpack(rules._replace(**dict(ChainMap(*(each.rules for each in changes)))), listing)
        # The first order of all is the puzzle as it was read.
        for orders in ([[CLOCKWISE]] if order_is_stated else order_groups(other))[not changes :]:
            outcome = outcome_in_nodes(reordered(other, orders[0]), NODES_FOR_EACH)
            if outcome != "unsolvable":
                likely.append((outcome != "solved", orders, changes))
    if not likely:
        return []
    # A sure reading comes before a possible one, and one that changes less before one that changes more.
    # Without its border nearly any puzzle has solutions, so dropping it counts as two changes.
    likely.sort(
        key=lambda each: (
            each[0],
            sum(1 + ("border" in one.rules) for one in each[2]) + 1.5 * (each[1][0] != CLOCKWISE),
        )
    )
    choices = [
        _together([*([order_choice(order)] if order != CLOCKWISE else []), *(each.other for each in changes)])
        for _, orders, changes in likely
        for order in _worth_offering(orders)
    ]
    kept = [each.as_read for _, _, changes in likely for each in changes]
    as_read = _together(kept if order_is_stated else [order_choice(CLOCKWISE), *kept])
    cause = "there is no solution as it was read, but another reading"
    return [doubt(f"{cause} {'may have' if likely[0][0] else 'has'} one", *choices[:_MOST_CHOICES], as_read)]


def _worth_offering(orders: list[Order]) -> list[Order]:
    """These orders give equal counts, but may be mirror images, so two are offered if both are usual."""
    return orders[:2] if orders[0] != CLOCKWISE and {*orders[:2]} <= {*USUAL_ORDERS} else orders[:1]


def _together(choices: list[Choice]) -> Choice:
    meanings = dict.fromkeys(each.meaning for each in choices)
    return Choice(
        " and ".join(meanings), {key: value for each in choices for key, value in each.options.items()}
    )
