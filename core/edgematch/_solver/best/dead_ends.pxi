# Looking ahead: a partly filled board is a dead end if its open cells cannot each have a piece of their own.
# This sees far but is slow, so the filling asks only where it has already spent some work in vain.

ctypedef uint64_t Tiles[MAX_WORDS]


cdef class PartlyFilled(Searcher):
    cdef int joined[MAX_CELLS][MAX_SIDES]  # for each side, the cell that it must fit, or NONE
    cdef int facing[MAX_CELLS][MAX_SIDES]  # and the side of that cell
    cdef Tiles allowed[MAX_CELLS]

    cdef int order[MAX_CELLS]  # the cells to fill; the first `depth` of them are filled
    cdef int length
    cdef int board[MAX_CELLS]  # EMPTY where it is not filled
    cdef Tiles unused

    cdef Tiles possible[MAX_CELLS]
    cdef int taken_by[MAX_PIECES]

    @cython.final
    cdef bint is_dead_end(self, int depth) noexcept nogil:
        cdef int at
        cdef Tiles tried
        self.narrow_by_neighbours(depth)
        for at in range(self.piece_count):
            self.taken_by[at] = NONE
        for at in range(depth, self.length):
            memset(tried, 0, sizeof(Tiles))
            if not self.find_own_piece(self.order[at], tried):
                return True
        return False

    @cython.final
    cdef void narrow_by_neighbours(self, int depth) noexcept nogil:
        """Leaves each cell the tiles that fit some possible tile of each neighbour (arc consistency)."""
        cdef uint64_t changed = 0
        cdef int at, word, cell, side, other
        for at in range(self.length):
            cell = self.order[at]
            changed |= <uint64_t>1 << cell
            for word in range(self.words):
                self.possible[cell][word] = 0 if at < depth else self.allowed[cell][word] & self.unused[word]
            if at < depth:
                self.possible[cell][self.board[cell] >> 6] = <uint64_t>1 << (self.board[cell] & 63)
        while changed:
            cell = lowest_bit(changed)
            changed &= changed - 1
            for side in range(self.sides):
                other = self.joined[cell][side]
                if other != NONE and self.board[other] == EMPTY and self.narrow(cell, side):
                    changed |= <uint64_t>1 << other

    @cython.final
    cdef bint narrow(self, int cell, int side) noexcept nogil:
        """Narrows the neighbour on that side, and says whether it lost a tile."""
        cdef uint64_t* neighbour = self.possible[self.joined[cell][side]]
        cdef Tiles rest, unmet
        cdef int at, word, label
        cdef bint narrowed = False
        for word in range(self.words):
            rest[word], unmet[word] = self.possible[cell][word], neighbour[word]
            if rest[word] & self.showing(side, MISSING)[word]:  # a wild side, which fits them all
                return False
        for at in range(self.words):
            while rest[at]:
                label = self.labels[64 * at + lowest_bit(rest[at])][side]
                for word in range(self.words):
                    rest[word] &= ~self.showing(side, label)[word]
                    unmet[word] &= ~self.showing(self.facing[cell][side], self.partner[label])[word]
        for word in range(self.words):
            neighbour[word] &= ~unmet[word]
            narrowed |= unmet[word] != 0
        return narrowed

    @cython.final
    cdef bint find_own_piece(self, int cell, uint64_t* tried) noexcept nogil:
        """Gives the cell a piece of its own, moving other cells to other pieces if need be (a matching)."""
        cdef int word, piece
        for word in range(self.words):
            while self.possible[cell][word] & ~tried[word]:
                piece = (64 * word + lowest_bit(self.possible[cell][word] & ~tried[word])) >> self.shift
                self.flip_piece(tried, piece)
                if self.taken_by[piece] == NONE or self.find_own_piece(self.taken_by[piece], tried):
                    self.taken_by[piece] = cell
                    return True
        return False
