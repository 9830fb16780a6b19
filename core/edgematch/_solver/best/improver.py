"""Passes of the beam: over the whole board for a fresh start, and over a part of it to mend a fault."""

from dataclasses import dataclass
from random import Random
from time import monotonic

from edgematch._model.board import Board
from edgematch._solver.best.beam import Beam, bytes_per_draft
from edgematch._solver.best.passes import cells_around, stops_of
from edgematch._solver.best.standing import Standing

_MAX_BYTES = 128 << 20
# Wider, and one step would hold up a search that is asked to stop.
_MAX_WIDTH = 1 << 18
# A pass that is cut off yields nothing, so it aims to end within this share of the time left.
_SHARE_OF_TIME = 0.8
_WORK_TO_JUDGE_PACE = 10_000
# Preparing a pass takes about as long for each cell as making so many drafts.
_WORK_OF_PREPARING = 100


@dataclass(slots=True)
class Improver:
    standing: Standing
    rng: Random
    threads: int
    """Up to four of them share the memory."""
    work: int = 0
    """The drafts made so far."""

    def afresh(self, width: int) -> Board:
        geometry = self.standing.tables.geometry
        cells = cells_around(geometry, None, self.rng)
        return self._pass(self.standing.board, cells, width, len(geometry.seams) + len(cells))

    def mended(self, board: Board, width: int) -> Board:
        """Lays the cells around one fault again. A board that is just as good is taken too."""
        tables = self.standing.tables
        faults = tables.faults(board)
        cells = cells_around(tables.geometry, self.rng.choice(faults)[0], self.rng)
        return self._pass(board, cells, width, len(faults))

    def _pass(self, board: Board, cells: list[int], width: int, most_faults: int) -> Board:
        """`board` with these cells laid again, or as it was if the beam comes to nothing."""
        tables = self.standing.tables
        # A fixed piece that stays as it lies guides its neighbours, but only one in the pass can turn.
        turning = self.rng.random() < 0.5
        staying = {cell for cell in tables.fixed if not turning or tables.allowed[cell].bit_count() == 1}
        cells = [cell for cell in cells if cell not in staying]
        kept = set(range(len(board))).difference(cells)
        unused = set(range(len(tables.twin_before))).difference(board[cell] // tables.stride for cell in kept)
        most_faults -= sum(kept.issuperset(fault) for fault in tables.faults(board))
        stops = stops_of(tables, self.standing.reserves, board, cells)
        width = min(width, _MAX_WIDTH, _MAX_BYTES // min(self.threads, 4) // bytes_per_draft(tables, stops))
        beam = Beam(
            tables, stops, unused, width, most_faults, self.rng.getrandbits(64), self.standing.is_late
        )
        self.work += _WORK_OF_PREPARING * len(board)
        if not self._run(beam, len(stops), width):
            return board
        laid = dict(zip(cells, beam.tiles(), strict=True))
        board = [laid.get(cell, tile) for cell, tile in enumerate(board)]
        self.standing.offer(board)
        return board

    def _run(self, beam: Beam, stops: int, max_width: int) -> bool:
        """Narrows the beam whenever its pace so far would not bring it to the end in time."""
        started, made, width = monotonic(), 0, max_width
        seconds = _SHARE_OF_TIME * self.standing.deadline.seconds_left
        for stops_left in range(stops, 0, -1):
            spent = monotonic() - started
            if made > _WORK_TO_JUDGE_PACE:
                width = int(max(1, min(max_width, (seconds - spent) * made / spent / stops_left)))
            size = beam.advance(width)
            made += size
            self.work += size
            if not size or self.standing.is_late():
                return False
        return True
