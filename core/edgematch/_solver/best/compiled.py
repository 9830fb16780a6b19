"""Closing in from both ends: the beam finds better boards, and the proof rules out the very best ones.

They take turns, with twice the work each time. Work is counted and not timed, so a search that ends
soon always ends with the same board. A longer one has a beam on each thread, and the best of them counts.
"""

from concurrent.futures import ThreadPoolExecutor
from random import Random

from edgematch._solver.best.improver import Improver
from edgematch._solver.best.proof import Proof
from edgematch._solver.best.standing import Standing

# On up to this many cells, the proof sees sooner than the ordinary solver why a puzzle has no solution.
QUICKLY_PROVED = 16

_MAX_SPOTS = 64
_FIRST_WIDTH = 64
_WIDTH_WORTH_THREADS = 2048
_MOST_THREADS = 256


def improve(standing: Standing, threads: int = 1, seed: int = 0, /) -> None:
    tables, threads = standing.tables, min(threads, _MOST_THREADS)
    provable = len(tables.allowed) <= _MAX_SPOTS and (
        tables.goal == "pieces" or len(tables.geometry.seams) <= _MAX_SPOTS
    )
    proof = Proof(tables, standing.is_late) if provable else None
    first = Improver(standing, Random(seed), threads)
    _widen(first, proof, _FIRST_WIDTH, _WIDTH_WORTH_THREADS)
    if standing.is_over():
        return
    with ThreadPoolExecutor(threads, "edgematch") as pool:
        others = (Improver(standing, Random(f"{seed} {thread}"), threads) for thread in range(1, threads))
        helpers = [pool.submit(_widen, each, None, _WIDTH_WORTH_THREADS) for each in others]
        try:
            _widen(first, proof, _WIDTH_WORTH_THREADS)
        finally:
            standing.is_abandoned = True
    for helper in helpers:
        helper.result()


def _widen(improver: Improver, proof: Proof | None, width: int, below: float = float("inf")) -> None:
    standing, cells = improver.standing, len(improver.standing.board)
    # The smaller the board, the sooner the beam has done what it can, and the likelier the proof is to end.
    proof_work_per_width = _MAX_SPOTS**4 // cells**3
    while not standing.is_over() and width < below:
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
