"""Keeping enough pieces for the cells on the rim.

By Hall's theorem every cell can get a piece exactly when each group of cells has as many pieces to choose
from as it has cells. A border makes few sorts of cell, so there are few groups to look at.
"""

from collections.abc import Sequence
from typing import NamedTuple

from edgematch._solver.best.tables import Tables
from edgematch._solver.plan import all_tiles, tiles_in

# A frame makes more sorts than this. Each is then a reserve alone, which is weaker but still true.
_MOST_SORTS_TO_COMBINE = 8


class Reserve(NamedTuple):
    """These cells take only these pieces, which are given as all the tiles of each."""

    cells: frozenset[int]
    pieces: int
    spare: int


def reserves_of(tables: Tables) -> list[Reserve]:
    """The reserves that other cells could use up or that are short already, smallest first."""
    loose = _loose(tables)
    sorts = {_whole_pieces(tables, tiles) for tiles in set(loose.values())}
    unions = set(sorts)
    for pieces in sorts if len(sorts) <= _MOST_SORTS_TO_COMBINE else ():
        unions |= {pieces | other for other in unions}
    reserves = [
        _reserve(tables, pieces) for pieces in sorted(unions, key=lambda each: (each.bit_count(), each))
    ]
    return [reserve for reserve in reserves if len(reserve.cells) < len(loose) or reserve.spare < 0]


def filled_rim(tables: Tables) -> dict[int, int] | Reserve:
    """A piece for each loose cell that the rim constrains (a matching), or a reserve that is short."""
    holders: dict[int, tuple[int, int]] = {}

    def find_piece(cell: int, tried: set[int]) -> bool:
        for tile in tiles_in(tables.allowed[cell]):
            if (piece := tile // tables.stride) not in tried:
                tried.add(piece)
                if piece not in holders or find_piece(holders[piece][0], tried):
                    holders[piece] = cell, tile
                    return True
        return False

    for cell in sorted({edge.cell for edge in tables.rim} - tables.fixed):
        if not find_piece(cell, tried := set[int]()):
            return _reserve(tables, sum(all_tiles(tables.stride * piece, tables.stride) for piece in tried))
    return dict(holders.values())


def without_reserved(allowed: Sequence[int], reserves: list[Reserve]) -> Sequence[int]:
    """On a full board, a reserve that has none to spare gives no piece to another cell."""
    for reserve in reserves:
        if reserve.spare == 0:
            others = ~reserve.pieces
            allowed = [
                tiles if cell in reserve.cells else tiles & others for cell, tiles in enumerate(allowed)
            ]
    return allowed


def not_needed(tables: Tables, reserves: list[Reserve], unused: int, later: Sequence[int]) -> int:
    """The unused tiles that a cell may take, if the `later` cells are all to get one."""
    tiles = unused
    for reserve in reserves:
        if (unused & reserve.pieces).bit_count() == tables.stride * len(reserve.cells.intersection(later)):
            tiles &= ~reserve.pieces
    return tiles


def _loose(tables: Tables) -> dict[int, int]:
    return {cell: tiles for cell, tiles in enumerate(tables.allowed) if cell not in tables.fixed}


def _whole_pieces(tables: Tables, tiles: int) -> int:
    return sum({all_tiles(tile, tables.stride) for tile in tiles_in(tiles)})


def _reserve(tables: Tables, pieces: int) -> Reserve:
    cells = frozenset(cell for cell, tiles in _loose(tables).items() if not tiles & ~pieces)
    return Reserve(cells, pieces, pieces.bit_count() // tables.stride - len(cells))
