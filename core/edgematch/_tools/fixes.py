"""Why is there no solution? Each change of one edge that would give the puzzle one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from edgematch._model.limits import DEFAULT_TIME_LIMIT
from edgematch._model.listing import Piece, is_flipped, listing_of, pieces_of
from edgematch._model.puzzle import Puzzle, pack, unpack
from edgematch._model.result import Outcome
from edgematch._model.rules import partners
from edgematch._model.sides import side_name
from edgematch._solver.deadline import Deadline, Stop
from edgematch._solver.orders import other_orders
from edgematch._solver.solve import label_counts, outcome_within
from edgematch._write.json import Json

# The kinds of slip, likeliest first.
_WRONG_HALF, _STRAY_LABEL, _WRONG_PICTURE, _OTHER = _SLIPS = range(4)

# At first a change gets this share of the time left, so that one long search cannot hide the easy fixes.
_FIRST_SHARE = 1 / 8


@dataclass(frozen=True, slots=True)
class Fix:
    """`side` is of the piece as it was given: top, right, bottom or left for a square, and else a number."""

    piece: str
    side: str | int
    old: str
    new: str
    back: bool = False


@dataclass(frozen=True, slots=True)
class Fixes:
    """`outcome` is that of the puzzle as it stands: only an unsolvable one has fixes.

    `sides` lists the orders, such as "TLRB", in which the labels give a solution, or may give one.
    """

    items: tuple[Fix, ...]
    complete: bool
    outcome: Outcome = "unsolvable"
    sides: tuple[str, ...] = ()


class _Change(NamedTuple):
    slip: int
    position: int
    side: int
    new: str


def find_fixes(
    puzzle: Puzzle, *, time_limit: float | None = DEFAULT_TIME_LIMIT, stop: Stop | None = None
) -> Fixes:
    """The likeliest slips come first. The list is not `complete` if `time_limit` seconds did not suffice.

    It ends early once `stop` returns true.
    """
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"find_fixes takes a Puzzle, such as problem.puzzle, not a {type(puzzle).__name__}")
    deadline = Deadline.after(time_limit, stop)
    outcome = outcome_within(puzzle, deadline)
    if outcome != "unsolvable":
        return Fixes((), outcome == "solved", outcome)

    sides = other_orders(puzzle)
    found: list[_Change] = []

    def settles(change: _Change, share: float) -> bool:
        outcome = outcome_within(_changed(puzzle, change), deadline.share(share))
        if outcome == "solved":
            found.append(change)
        return outcome != "unknown"

    put_off = []
    for change in _changes(puzzle):
        if not settles(change, _FIRST_SHARE):
            put_off.append(change)
            if deadline.has_passed():
                break
    complete = all(settles(change, 1) for change in put_off)
    return Fixes(tuple(_fix(puzzle, change) for change in sorted(found)), complete, sides=sides)


def fixes_json(fixes: Fixes) -> Json:
    items = [
        {"piece": fix.piece, "side": fix.side, "from": fix.old, "to": fix.new}
        | ({"back": True} if fix.back else {})
        for fix in fixes.items
    ]
    return {"items": items, "complete": fixes.complete, "sides": list(fixes.sides)}


def _changes(puzzle: Puzzle) -> Iterator[_Change]:
    """Every change that could help, likeliest first. There may be a million, so they come lazily."""
    counts, partner = label_counts(puzzle), partners(puzzle.pairs)
    half = {label: index for pair in puzzle.pairs for index, label in enumerate(pair)}
    # A new label helps only by fitting another piece, or by lying on the rim. The wild label would
    # hide any slip instead of naming it, and an edge that shows it fits already.
    useful = {partner.get(label, label) for label in counts if label != puzzle.wild}
    useful.update(pack(puzzle)[0].rim_labels().values())
    pieces = puzzle.pieces if _is_flipped(puzzle) else pieces_of(pack(puzzle)[1])

    def slip_of(old: str, new: str) -> int:
        if partner.get(old) == new:
            return _WRONG_HALF
        if counts[old] == 1 and old not in partner:
            return _STRAY_LABEL
        return _WRONG_PICTURE if half.get(old) == half.get(new) else _OTHER

    @cache
    def replacements(old: str, slip: int) -> list[str]:
        return sorted(new for new in useful if old not in (new, puzzle.wild) and slip_of(old, new) == slip)

    for slip in _SLIPS:
        for position, piece in enumerate(pieces):
            for side, old in enumerate(piece.edges):
                yield from (_Change(slip, position, side, new) for new in replacements(old, slip))


def _is_flipped(puzzle: Puzzle) -> bool:
    """A slip on the front of such a piece is on its back too."""
    return puzzle.backs is not None and is_flipped(pack(puzzle)[1])


def _changed(puzzle: Puzzle, change: _Change) -> Puzzle:
    rules, listing = pack(puzzle)
    pieces = list(pieces_of(listing))
    piece_id, (*edges,) = pieces[change.position]
    edges[change.side] = edges[~change.side if _is_flipped(puzzle) else change.side] = change.new
    pieces[change.position] = Piece(piece_id, tuple(edges))
    return unpack(rules, listing_of(pieces))


def _fix(puzzle: Puzzle, change: _Change) -> Fix:
    rules, listing = pack(puzzle)
    piece, (back, side) = pieces_of(listing)[change.position], divmod(change.side, rules.geometry.sides)
    return Fix(
        piece.id, side_name(side, rules.geometry.sides), piece.edges[change.side], change.new, bool(back)
    )
