# Fills some cells by backtracking, so that every joined pair of them fits.
#
# key  a hash of all that matters to the rest of a filling: the joins, the used pieces and the open labels
#
# Where labels are few, countless partly filled boards share a key. So a key that has failed is remembered,
# which also lets a filling that was stopped soon pass the point that it had come to.

cdef enum:
    WORK_BETWEEN_POLLS = 200_000
    WORK_BEFORE_LOOKING_AHEAD = 300
    WORK_OF_LOOKING_AHEAD = 100
    WORK_WORTH_REMEMBERING = 4
    FAILURES = 1 << 18
    REACH_MASK = 127


cdef class Filling(PartlyFilled):
    cdef object interrupted
    cdef long long work, work_limit, next_poll  # one unit of work is about one tile laid
    cdef uint64_t all_cells
    cdef int beside[MAX_CELLS][MAX_SIDES]
    cdef float allowed_count[MAX_CELLS]
    cdef float chance_to_fit
    cdef uint64_t* failures  # keys, each with a `reach` in place of its last bits
    cdef int reach  # how many cells of the order had a part in the failures so far

    def __init__(self, tables, interrupted):
        Searcher.__init__(self, tables)
        self.interrupted = interrupted
        self.failures = <uint64_t*>self.allocate(FAILURES, sizeof(uint64_t))
        for cell, tiles in enumerate(tables.allowed):
            self.all_cells |= <uint64_t>1 << <int>cell
            self.load(self.allowed[cell], tiles)
            self.allowed_count[cell] = tiles.bit_count()
            for side, other in enumerate(tables.geometry.across[cell]):
                self.beside[cell][side], self.facing[cell][side] = other or (NONE, NONE)
        self.chance_to_fit = 1.0 / max(2, self.label_count - MISSING)

    @cython.final
    cdef bint must_stop(self, int work) except -1 nogil:
        self.work += work
        if self.work > self.next_poll:
            self.next_poll = self.work + WORK_BETWEEN_POLLS
            with gil:
                if self.interrupted():
                    self.work_limit = 0
        return self.work > self.work_limit

    @cython.final
    cdef int fill_cells(self, uint64_t cells, uint64_t key) except -1 nogil:
        """`key` stands for these cells and their joins."""
        cdef int at
        self.choose_order(cells)
        memset(self.unused, 0, sizeof(self.unused))
        for at in range(self.cell_count):
            self.board[at] = EMPTY
        for at in range(self.piece_count):
            self.flip_piece(self.unused, at)
        self.reach = 0
        return self.fill(0, key)

    @cython.final
    cdef uint64_t cells_to_blame(self) noexcept nogil:
        """After a failure: cells that cannot be filled, whatever becomes of the others."""
        cdef uint64_t cells = 0
        cdef int at
        for at in range(self.reach):
            cells |= <uint64_t>1 << self.order[at]
        return cells

    @cython.final
    cdef void choose_order(self, uint64_t cells) noexcept nogil:
        """Always takes the cell that is likely to have the fewest tiles to try."""
        cdef uint64_t rest, ordered = 0
        cdef int best = 0
        cdef float tiles, fewest
        self.length = 0
        while ordered != cells:
            rest, fewest = cells & ~ordered, INFINITY
            while rest:
                tiles = self.likely_tiles(lowest_bit(rest), ordered)
                if tiles < fewest:
                    best, fewest = lowest_bit(rest), tiles
                rest &= rest - 1
                self.work += 1
            self.order[self.length] = best
            self.length += 1
            ordered |= <uint64_t>1 << best

    @cython.final
    cdef float likely_tiles(self, int cell, uint64_t ordered) noexcept nogil:
        """A cell also gains by the neighbours that it narrows, most by one that it leaves between two."""
        cdef float tiles = self.allowed_count[cell]
        cdef int side, beyond, other
        cdef bint alone = True
        for side in range(self.sides):
            other = self.joined[cell][side]
            if other == NONE:
                continue
            alone = False
            if ordered >> other & 1:
                tiles *= self.chance_to_fit
                continue
            tiles *= 0.95
            for beyond in range(self.sides):
                if self.joined[other][beyond] != NONE and ordered >> self.joined[other][beyond] & 1:
                    tiles *= 0.7
        # A cell on its own narrows nothing, so it waits until the end.
        return tiles * 1e6 if alone else tiles

    @cython.final
    cdef int fill(self, int depth, uint64_t key) except -1 nogil:
        cdef uint64_t* failure = &self.failures[key % FAILURES]
        cdef long long work_before = self.work
        cdef int outcome
        if depth == self.length:
            return FOUND
        if self.must_stop(1):
            return STOPPED
        if failure[0] ^ key <= REACH_MASK:
            self.reach = max(self.reach, <int>(failure[0] & REACH_MASK))
            return FAILED
        self.reach = max(self.reach, depth + 1)
        outcome = self.try_tiles(depth, key)
        if outcome == FAILED and self.work - work_before > WORK_WORTH_REMEMBERING:
            failure[0] = key - (key & REACH_MASK) + self.reach
        return outcome

    @cython.final
    cdef int try_tiles(self, int depth, uint64_t key) except -1 nogil:
        cdef int word, tile, outcome, cell = self.order[depth]
        cdef long long look_ahead_at = self.work + WORK_BEFORE_LOOKING_AHEAD
        cdef uint64_t tiles
        for word in range(self.words):
            tiles = self.fitting_tiles(cell, word)
            while tiles:
                tile = 64 * word + lowest_bit(tiles)
                tiles &= tiles - 1
                if not self.is_next_twin(self.unused, tile):
                    continue
                if self.work > look_ahead_at:
                    look_ahead_at = LLONG_MAX
                    self.work += WORK_OF_LOOKING_AHEAD
                    if self.is_dead_end(depth):
                        self.reach = self.length
                        return FAILED
                self.board[cell] = tile
                self.flip_piece(self.unused, tile >> self.shift)
                outcome = self.fill(depth + 1, key ^ self.change_of_key(cell))
                if outcome != FAILED:
                    return outcome
                self.flip_piece(self.unused, tile >> self.shift)
                self.board[cell] = EMPTY
        return FAILED

    @cython.final
    cdef uint64_t fitting_tiles(self, int cell, int word) noexcept nogil:
        cdef uint64_t tiles = self.allowed[cell][word] & self.unused[word]
        cdef int side, other, label
        for side in range(self.sides):
            other = self.joined[cell][side]
            if other != NONE and self.board[other] != EMPTY:
                label = self.labels[self.board[other]][self.facing[cell][side]]
                tiles &= self.showing(side, self.partner[label])[word]
        return tiles

    @cython.final
    cdef uint64_t change_of_key(self, int cell) noexcept nogil:
        """A cell that was just filled uses a piece, and opens or closes a label at each of its joins."""
        cdef uint64_t change = scrambled(self.board[cell] >> self.shift)
        cdef int side, other
        for side in range(self.sides):
            other = self.joined[cell][side]
            if other != NONE and self.board[other] == EMPTY:
                change ^= self.key_of_label(cell, side)
            elif other != NONE:
                change ^= self.key_of_label(other, self.facing[cell][side])
        return change

    @cython.final
    cdef uint64_t key_of_label(self, int cell, int side) noexcept nogil:
        return scrambled((MAX_SIDES * cell + side + 1) << 16 | self.labels[self.board[cell]][side])
