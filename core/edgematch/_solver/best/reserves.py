"""Keeping enough pieces with the border label for the rim.

By Hall's theorem every cell can get a piece exactly when each group of cells has as many pieces to choose
from as it has cells. Corners and sides make at most eight sorts of cell, so there are few groups to look at.
"""

from collections.abc import Sequence
from typing import NamedTuple

from edgematch._solver.best.tables import Tables
from edgematch._solver.plan import tiles_in, tiles_of


class Reserve(NamedTuple):
    """These cells take only these pieces, which are given as all four tiles of each."""

    cells: frozenset[int]
    pieces: int

    @property
    def spare(self) -> int:
        return self.pieces.bit_count() // 4 - len(self.cells)


def reserves_of(tables: Tables) -> list[Reserve]:
    """The reserves that other cells could use up or that are short already, smallest first."""
    loose = {cell: tiles for cell, tiles in enumerate(tables.allowed) if cell not in tables.fixed}
    whole = {tiles: sum({tiles_of(tile // 4) for tile in tiles_in(tiles)}) for tiles in set(loose.values())}
    unions: set[int] = set()
    for pieces in set(whole.values()):
        unions |= {pieces} | {pieces | other for other in unions}
    reserves = [
        Reserve(frozenset(cell for cell, tiles in loose.items() if not tiles & ~pieces), pieces)
        for pieces in sorted(unions, key=lambda pieces: (pieces.bit_count(), pieces))
    ]
    return [reserve for reserve in reserves if len(reserve.cells) < len(loose) or reserve.spare < 0]


def without_reserved(allowed: list[int], reserves: list[Reserve]) -> list[int]:
    """On a full board, a reserve that has none to spare gives no piece to another cell."""
    for reserve in reserves:
        if reserve.spare == 0:
            others = ~reserve.pieces
            allowed = [
                tiles if cell in reserve.cells else tiles & others for cell, tiles in enumerate(allowed)
            ]
    return allowed


def not_needed(reserves: list[Reserve], unused: int, later: Sequence[int]) -> int:
    """The unused tiles that a cell may take, if the `later` cells are all to get one."""
    tiles = unused
    for reserve in reserves:
        if (unused & reserve.pieces).bit_count() == 4 * len(reserve.cells.intersection(later)):
            tiles &= ~reserve.pieces
    return tiles
