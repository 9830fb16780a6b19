# cython: language_level=3, cdivision=True, auto_pickle=False
"""Finds a board with so many faults, or proves that there is none, on boards of up to 64 cells and seams.

spot      where a fault can be: a cell for the goal "pieces", a seam for "edges". A set of them is one word.
pattern   the spots that are given up, such as "the centre is empty". All the rest must fit.
conflict  spots that cannot all be sound at once, such as the four cells of a corner

Choosing the faults first leaves an ordinary puzzle, which can be filled in the order that fails soonest.
Each failure yields a conflict, and every later pattern must give up a spot of every known conflict.
"""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY

from edgematch._model.geometry import Edge

include "common.pxi"

cdef enum:
    MAX_CELLS = 64
    NONE = -1
    MAX_CONFLICTS = 8192

    # How a search can end.
    FAILED = 0
    FOUND = 1
    STOPPED = 2

include "dead_ends.pxi"
include "filling.pxi"


@cython.final
cdef class Proof(Filling):
    cdef bint spots_are_cells
    cdef int conflict_count, move_count
    cdef uint64_t all_spots, fixed_spots
    cdef int seam_at[MAX_CELLS][MAX_SIDES]
    cdef int* spot_after_move  # by MAX_CELLS * symmetry + spot
    cdef uint64_t conflicts[MAX_CONFLICTS]

    def __init__(self, tables, interrupted):
        Filling.__init__(self, tables, interrupted)
        self.spots_are_cells = tables.goal == "pieces"
        seams, moves = tables.geometry.seams, tables.plan.rules.symmetries
        for number, (cell, side, other, facing) in enumerate(seams):
            self.seam_at[cell][side] = self.seam_at[other][facing] = number
        self.all_spots = sum([1 << spot for spot, _ in enumerate(tables.allowed if self.spots_are_cells else seams)])
        self.fixed_spots = sum([1 << cell for cell in tables.fixed]) if self.spots_are_cells else 0
        self.move_count = len(moves)
        self.spot_after_move = <int*>self.allocate(MAX_CELLS * len(moves), sizeof(int))
        for at, move in enumerate(moves):
            if self.spots_are_cells:
                spots = move.source
            else:
                edges = [move.before(Edge(seam.cell, seam.side), self.sides) for seam in seams]
                spots = [self.seam_at[cell][side] for cell, side in edges]
            for number, spot in enumerate(spots):
                self.spot_after_move[MAX_CELLS * at + number] = spot

    def search(self, int faults, long long work):
        """A board with `faults`, given that none has fewer. False if there is none; None if it was stopped.

        The conflicts are kept, so a search that is given more work soon passes the point that it stopped at.
        """
        cdef int outcome
        self.work_limit = self.work + work
        with nogil:
            outcome = self.give_up_more(0, self.fixed_spots, faults)
        if outcome == FOUND:
            return [self.board[cell] for cell in range(self.cell_count)]
        return False if outcome == FAILED else None

    cdef int give_up_more(self, uint64_t pattern, uint64_t kept, int more) except -1 nogil:
        """Tries the patterns that add `more` spots to this one, and none of `kept`."""
        cdef uint64_t spot, choices = self.all_spots & ~(pattern | kept)
        cdef int outcome
        if self.must_stop(1 + self.conflict_count // 16):
            return STOPPED
        if self.faults_needed(pattern, &choices, more) > more:
            return FAILED
        if more == 0:
            return self.try_pattern(pattern)
        while choices:
            spot = choices & -choices
            outcome = self.give_up_more(pattern | spot, kept, more - 1)
            if outcome != FAILED:
                return outcome
            # Every pattern with this spot has now been tried.
            kept |= spot
            choices ^= spot
        return FAILED

    cdef int faults_needed(self, uint64_t pattern, uint64_t* choices, int enough) noexcept nogil:
        """Counts conflicts that share no choice: each needs a fault. Narrows `choices` to the smallest one."""
        cdef uint64_t conflict, counted = 0, open_spots = choices[0]
        cdef int at, needed = 0
        for at in range(self.conflict_count):
            if self.conflicts[at] & pattern:
                continue
            conflict = self.conflicts[at] & open_spots
            if not conflict & counted:
                counted |= conflict
                needed += 1
            if needed > enough or not conflict:
                return enough + 1
            if count_bits(conflict) < count_bits(choices[0]):
                choices[0] = conflict
        return needed

    cdef int try_pattern(self, uint64_t pattern) except -1 nogil:
        cdef int cell, side, other, outcome
        cdef uint64_t cells = self.all_cells & ~pattern if self.spots_are_cells else self.all_cells
        for cell in range(self.cell_count):
            for side in range(self.sides):
                other = self.beside[cell][side]
                if other != NONE and not self.must_fit(pattern, cell, side):
                    other = NONE
                self.joined[cell][side] = other
        outcome = self.fill_cells(cells, scrambled(scrambled(pattern)))
        if outcome == FAILED:
            self.remember(self.spots_among(self.cells_to_blame()) & ~pattern)
        return outcome

    cdef bint must_fit(self, uint64_t pattern, int cell, int side) noexcept nogil:
        if self.spots_are_cells:
            return not (pattern >> cell | pattern >> self.beside[cell][side]) & 1
        return not pattern >> self.seam_at[cell][side] & 1

    cdef uint64_t spots_among(self, uint64_t cells) noexcept nogil:
        cdef uint64_t seams = 0
        cdef int cell, side, other
        if self.spots_are_cells:
            return cells
        for cell in range(self.cell_count):
            for side in range(self.sides):
                other = self.beside[cell][side]
                if other != NONE and cells >> cell & cells >> other & 1:
                    seams |= <uint64_t>1 << self.seam_at[cell][side]
        return seams

    cdef void remember(self, uint64_t conflict) noexcept nogil:
        """A conflict holds after each symmetry of the board too."""
        cdef uint64_t rest, moved
        cdef int move
        for move in range(min(self.move_count, MAX_CONFLICTS - self.conflict_count)):
            rest, moved = conflict, 0
            while rest:
                moved |= <uint64_t>1 << self.spot_after_move[MAX_CELLS * move + lowest_bit(rest)]
                rest &= rest - 1
            self.conflicts[self.conflict_count] = moved
            self.conflict_count += 1
