"""Sweeps of the beam: over the whole board for a fresh start, and over a part of it to mend a fault."""

from dataclasses import dataclass, field
from random import Random
from time import monotonic

from edgematch._model.board import Board
from edgematch._solver.best.beam import Beam, bytes_per_layout
from edgematch._solver.best.standing import Standing
from edgematch._solver.best.steps import steps_of, sweep_order

_MAX_BYTES = 128 << 20
# Wider, and one step would hold up a search that is asked to stop.
_MAX_WIDTH = 1 << 18
# A sweep that is cut off yields nothing, so it aims to end within this share of the time left.
_SHARE_OF_TIME = 0.8
_WORK_TO_JUDGE_PACE = 10_000
# Preparing a sweep takes about as long for each cell as making so many layouts.
_WORK_OF_PREPARING = 100


@dataclass(slots=True)
class Sweeper:
    standing: Standing
    rng: Random = field(default_factory=lambda: Random(0))
    work: int = 0
    """The layouts made so far."""

    def afresh(self, width: int) -> Board:
        tables = self.standing.tables
        cells = sweep_order(tables, range(tables.rows), range(tables.cols), self.rng)
        return self._sweep(self.standing.board, cells, width, len(tables.geometry.seams) + len(cells))

    def mended(self, board: Board, width: int) -> Board:
        """Lays a rectangle around one fault again. A board that is just as good is taken too."""
        tables = self.standing.tables
        faults = tables.faults(board)
        row, col = divmod(self.rng.choice(faults)[0], tables.cols)
        cells = sweep_order(tables, self._around(row, tables.rows), self._around(col, tables.cols), self.rng)
        return self._sweep(board, cells, width, len(faults))

    def _around(self, middle: int, length: int) -> range:
        size = self.rng.randint(min(3, length), length)
        start = min(max(0, middle - size // 2), length - size)
        return range(start, start + size)

    def _sweep(self, board: Board, cells: list[int], width: int, most_faults: int) -> Board:
        """`board` with these cells laid again, or as it was if the beam comes to nothing."""
        tables = self.standing.tables
        # A fixed piece that stays as it lies guides its neighbours, but only one that is swept can turn.
        turning = self.rng.random() < 0.5
        staying = {cell for cell in tables.fixed if not turning or tables.allowed[cell].bit_count() == 1}
        cells = [cell for cell in cells if cell not in staying]
        kept = set(range(len(board))).difference(cells)
        unused = set(range(len(board))).difference(board[cell] // 4 for cell in kept)
        most_faults -= sum(kept.issuperset(fault) for fault in tables.faults(board))
        width = min(width, _MAX_WIDTH, _MAX_BYTES // bytes_per_layout(tables, len(cells)))
        steps = steps_of(tables, self.standing.reserves, board, cells)
        beam = Beam(
            tables, steps, unused, width, most_faults, self.rng.getrandbits(64), self.standing.is_late
        )
        self.work += _WORK_OF_PREPARING * len(board)
        if not self._run(beam, len(steps), width):
            return board
        laid = dict(zip(cells, beam.tiles(), strict=True))
        board = [laid.get(cell, tile) for cell, tile in enumerate(board)]
        self.standing.offer(board)
        return board

    def _run(self, beam: Beam, steps: int, max_width: int) -> bool:
        """Narrows the beam whenever its pace so far would not bring it to the end in time."""
        started, made, width = monotonic(), 0, max_width
        seconds = _SHARE_OF_TIME * (self.standing.deadline - started)
        for steps_left in range(steps, 0, -1):
            spent = monotonic() - started
            if made > _WORK_TO_JUDGE_PACE:
                width = int(max(1, min(max_width, (seconds - spent) * made / spent / steps_left)))
            size = beam.advance(width)
            made += size
            self.work += size
            if not size or self.standing.is_late():
                return False
        return True
