"""What the solver deduces before it searches, and what it makes of the boards that it finds."""

from array import array
from dataclasses import replace
from functools import cache

from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import unpacked_boards
from edgematch._solver.plan import Plan, bare_plan, set_of, stacks, tiles_in
from edgematch._solver.tallies import spare_border_labels, tallies_of


def plan_of(puzzle: Puzzle) -> Plan:
    plan = bare_plan(*pack(puzzle))
    kinds, unused, taking = plan.kinds, plan.unused, plan.taking
    if plan.rules.faces == 2 and kinds.stock.tangled:
        # Tangled pieces (see `stock.py`) can show one board in many ways. So the search lays faces, and
        # `solutions_among` chooses pieces for them.
        unused, taking = stacks(kinds, kinds.tiles(), kinds.stock.tangled)
    allowed = list(plan.allowed) if plan.rules.border is None else _saving_the_border(plan)
    _narrow_around_fixed(plan, allowed)
    if plan.rules.fixed and not all(allowed):
        # Otherwise the search would learn of a misfit only when it came to that cell.
        unused = 0
    return replace(plan, allowed=allowed, unused=unused, taking=taking, tallies=tallies_of(plan))


def solutions_among(plan: Plan, boards: bytes, shares: int) -> tuple[bytes, int]:
    """The boards that the pieces can make, and the solutions that those stand for.

    `shares` sums the sizes of the boards' orbits: the puzzle's symmetries, divided by the board's own.
    """
    kinds, symmetries, size = plan.kinds, len(plan.rules.symmetries), plan.rules.size
    if kinds.rearrangements is not None:
        return boards, kinds.rearrangements * shares // symmetries
    count = kinds.ways if 2 * size * shares == symmetries * len(boards) else kinds.count_variants
    if not kinds.stock.tangled:
        return boards, sum(map(count, unpacked_boards(boards, size)))
    kept, solutions = array("H"), 0
    for board in filter(kinds.ways, unpacked_boards(boards, size)):
        kept.extend(kinds.with_pieces(board))
        solutions += count(board)
    return kept.tobytes(), solutions


def _saving_the_border(plan: Plan) -> list[int]:
    """Rules out tiles that would turn more border or wild labels inwards than the rim can spare."""
    outer, spare = {plan.wild, *plan.rim.values()}, spare_border_labels(plan)
    counts = [sum(label in outer for label in shown) for shown in plan.edges] if plan.rim else []

    @cache
    def sparing(most: int) -> int:
        return set_of(tile for tile, count in enumerate(counts) if count <= most) if plan.rim else -1

    rims = plan.rules.geometry.rim
    return [tiles & sparing(len(rim) + spare) for tiles, rim in zip(plan.allowed, rims, strict=True)]


def _narrow_around_fixed(plan: Plan, allowed: list[int]) -> None:
    """Keeps the cells around each fixed piece to what can fit it."""
    for cell in map(plan.rules.cell_of, plan.rules.fixed):
        for side, other in enumerate(plan.rules.geometry.across[cell]):
            if other is not None:
                fits = 0
                for tile in tiles_in(allowed[cell]):
                    fits |= plan.fitting[other.side][plan.edges[tile][side]]
                allowed[other.cell] &= fits
