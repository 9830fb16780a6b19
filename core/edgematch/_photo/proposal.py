"""The full board that is likeliest to fit, whether or not the labels as read have a solution."""

from collections.abc import Sequence

import numpy as np

from edgematch._model.board import upright
from edgematch._model.rules import Rules
from edgematch._photo.geometry import Array
from edgematch._photo.labels import Deck, Labelling, facing_edges
from edgematch._photo.ties import Ties
from edgematch._solver.routes import usual_route

_UNFORESEEN = 0.002
_MISFIT_COST = 1000.0
# Partial boards times tiles, for each cell.
_BEAM = 150_000
# Many photographs show a puzzle that is solved already, so that board wins among about equally likely ones.
_LYING_BONUS = 0.5


def likeliest_board(labelling: Labelling, deck: Deck, ties: Ties, lying: list[int] | None) -> list[int]:
    costs = np.where(ties.misfitting, _MISFIT_COST, -np.log(labelling.chances + _UNFORESEEN))
    costs = np.where(ties.fitting, 0, np.maximum(costs, 0.001))
    # If the labels have a solution, the proposal must be one, so every misfit is penalised.
    fits = labelling.halves[:, None] == labelling.halves ^ deck.flip
    costs = costs + _MISFIT_COST * (labelling.is_solvable & ~fits)

    def cost(board: Sequence[int]) -> float:
        return float(costs[*facing_edges(board, deck).T].sum()) - _LYING_BONUS * (board is lying)

    boards = [*filter(None, [lying]), *labelling.boards, _by_beam_search(costs, deck)]
    return list(upright(Rules(deck.geometry), min(boards, key=cost)))


def _by_beam_search(costs: Array, deck: Deck) -> list[int]:
    """Here a tile is the edge that lies on side 0 of its cell."""
    geometry, sides = deck.geometry, deck.geometry.sides
    tiles = np.arange(sides * geometry.size)
    costs = np.pad(costs, (0, len(tiles) - len(costs))).astype(np.float32)
    on_side = [tiles - tiles % sides + (tiles + side) % sides for side in range(sides)]
    boards, totals = np.full((1, geometry.size), -1), np.zeros(1, np.float32)
    used = np.zeros((1, geometry.size), bool)
    for cell in usual_route(geometry, False):
        longer = np.where(used.repeat(sides, 1), np.float32(np.inf), totals[:, None])
        for side, other in enumerate(geometry.across[cell]):
            if other and boards[0, other.cell] >= 0:
                longer += costs[on_side[other.side]][:, on_side[side]][boards[:, other.cell]]
        width = min(_BEAM // len(tiles), int(np.isfinite(longer).sum()))
        kept = np.argpartition(longer, width - 1, axis=None)[:width]
        parents, laid = np.divmod(kept, len(tiles))
        boards, totals, used = boards[parents], longer.ravel()[kept], used[parents]
        boards[:, cell], used[np.arange(width), laid // sides] = laid, True
    span = Rules(geometry).span
    return [span * (edge // sides) + -edge % sides for edge in boards[totals.argmin()].tolist()]
