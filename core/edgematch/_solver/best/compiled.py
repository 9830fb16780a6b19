"""Closing in from both ends: the beam finds better boards, and the proof rules out the very best ones.

They take turns, with twice the work each time. Work is counted and not timed, so a search that ends well
within its time always ends with the same board.
"""

from edgematch._solver.best.improver import Improver
from edgematch._solver.best.proof import Proof
from edgematch._solver.best.standing import Standing

# On so many cells, the proof sees sooner than the ordinary solver why a puzzle has no solution.
QUICKLY_PROVED = 16

_MAX_SPOTS = 64
_FIRST_WIDTH = 64


def improve(standing: Standing) -> None:
    tables = standing.tables
    cells = len(tables.allowed)
    improver = Improver(standing)
    provable = cells <= _MAX_SPOTS and (tables.goal == "pieces" or len(tables.geometry.seams) <= _MAX_SPOTS)
    proof = Proof(tables, standing.is_late) if provable else None
    # The smaller the board, the sooner the beam has done what it can, and the likelier the proof is to end.
    proof_work_per_width = _MAX_SPOTS**4 // cells**3
    width = _FIRST_WIDTH
    while not standing.is_over():
        board = improver.afresh(width)
        if proof:
            _raise_floor(standing, proof, width * proof_work_per_width)
        # Mending a board's faults with narrow passes gets as much work as the wide pass that made it.
        enough = improver.work + width * cells
        while improver.work < enough and not standing.is_over():
            board = improver.mended(board, width // 8)
        width *= 2


def _raise_floor(standing: Standing, proof: Proof, work: int) -> None:
    while not standing.is_over():
        board = proof.search(standing.floor, work)
        if board is None:
            return
        if board:
            standing.offer(board)
        else:
            standing.floor += 1
