# cython: language_level=3, cdivision=True, auto_pickle=False
"""A beam search: it fills the cells in order, and after each keeps only the most promising drafts.

draft  a partly filled board, as far as its future goes: its unused pieces and what its open sides want
move    a draft with one more tile, or with one more empty cell
score   the draft's promise, less a cost for each of its faults
"""

from libc.math cimport INFINITY, lgamma

include "common.pxi"
include "promise.pxi"
include "shortlist.pxi"

cdef enum:
    # As in passes.py.
    BEHIND = -1
    AHEAD = -2

    TILE_BITS = 11  # of an entry of the trail
    GAIN_MARGIN = 3
    MOVES_BETWEEN_POLLS = 200_000

# Up to so much is added to a score at random. It breaks ties, and makes each pass differ from the last.
cdef float NOISE = 0.15


cdef struct Draft:
    # In memory it is followed by its unused tiles, a Count for each label, and its open wants.
    uint64_t key  # a hash of the unused pieces and the open wants
    float score
    int16_t faults
    Count total


def bytes_per_draft(tables, stops):
    """What each unit of a beam's width takes."""
    return 2 * draft_size(tables, stops) + 5 * sizeof(Move) + 5 * sizeof(uint64_t) + len(stops) * sizeof(uint32_t)


cdef int draft_size(tables, stops):
    size = 8 * ((len(tables.labels) + 63) // 64) + len(tables.partner) * sizeof(Count)
    slots = 1 + max([max(stop.slots) for stop in stops], default=0)
    return sizeof(Draft) + (size + 2 * slots + 7) // 8 * 8


@cython.final
cdef class Beam(Searcher):
    cdef object stops, interrupted
    cdef bint allows_misfits
    cdef int most_faults, max_width, stride, depth, size, moves_until_poll, span, labels_a_piece
    cdef float best_gain
    cdef uint64_t random
    cdef char* drafts
    cdef char* next_drafts
    cdef uint32_t* trail  # for each step and draft, the draft that it came from and the tile that it added
    cdef uint64_t* seen
    cdef Terms* terms
    cdef Terms total_terms
    cdef Shortlist shortlist

    # The step in hand.
    cdef uint64_t allowed[MAX_WORDS]
    cdef bint may_be_empty
    cdef int wants[MAX_SIDES]
    cdef int slots[MAX_SIDES]
    cdef int ahead_count, reserve_count
    cdef int ahead[MAX_SIDES]
    cdef int reserve_needs[MAX_PIECES]
    cdef uint64_t reserve_pieces[MAX_PIECES][MAX_WORDS]

    def __init__(self, tables, stops, unused, max_width, most_faults, seed, interrupted):
        Searcher.__init__(self, tables)
        self.stops, self.interrupted = stops, interrupted
        self.allows_misfits = tables.goal == "edges"
        self.max_width, self.most_faults, self.random = max_width, most_faults, seed
        self.stride, self.span = draft_size(tables, stops), tables.plan.rules.span
        self.labels_a_piece = self.sides * tables.plan.rules.faces
        self.drafts = <char*>self.allocate(max_width, self.stride)
        self.next_drafts = <char*>self.allocate(max_width, self.stride)
        self.trail = <uint32_t*>self.allocate(max_width * len(stops), sizeof(uint32_t))
        self.seen = <uint64_t*>self.allocate(5 * max_width, sizeof(uint64_t))
        self.shortlist.moves = <Move*>self.allocate(3 * with_repeats(max_width), sizeof(Move))
        self.shortlist.ranked = <Move*>self.allocate(with_repeats(max_width), sizeof(Move))
        self.moves_until_poll = MOVES_BETWEEN_POLLS
        self.choose_terms()
        self.start(unused)

    cdef void choose_terms(self):
        self.total_terms = terms_of(ALL_STOCK, ALL_SURPLUS)
        self.terms = <Terms*>self.allocate(self.label_count, sizeof(Terms))
        self.terms[WILD] = terms_of(STOCK, SURPLUS_OF_WILD)
        for label in range(WILD + 1, self.label_count):
            if self.partner[label] == MISSING:
                self.terms[label] = terms_of(STOCK, SURPLUS_OF_LONELY)
            elif self.partner[label] == label:
                self.terms[label] = terms_of(STOCK, SURPLUS)
            else:
                self.terms[label] = terms_of(STOCK, SURPLUS_OF_HALF)
                self.terms[label].to_other_half = self.partner[label] - label

    cdef void start(self, pieces):
        """Makes the one draft that has no step behind it."""
        cdef Draft* draft = self.draft(0)
        self.size = 1
        for piece in pieces:
            self.flip_piece(self.unused(draft), piece)
            for tile in range(piece << self.shift, piece + 1 << self.shift, self.span):
                for side in range(self.sides):
                    self.counts(draft)[self.labels[tile][side]].stock += 1
                    self.counts(draft)[self.labels[tile][side]].surplus += 1
        draft.total = Count(self.labels_a_piece * len(pieces), self.labels_a_piece * len(pieces))
        for want in [want for stop in self.stops for want in stop.wants if want > WILD]:
            self.counts(draft)[want].surplus -= 1
            draft.total.surplus -= 1

    cdef inline Draft* draft(self, int number) noexcept nogil:
        return <Draft*>(self.drafts + <size_t>number * self.stride)

    cdef inline uint64_t* unused(self, Draft* draft) noexcept nogil:
        return <uint64_t*>(draft + 1)

    cdef inline Count* counts(self, Draft* draft) noexcept nogil:
        return <Count*>(self.unused(draft) + self.words)

    cdef inline int16_t* open_wants(self, Draft* draft) noexcept nogil:
        return <int16_t*>(self.counts(draft) + self.label_count)

    cdef inline int want(self, Draft* draft, int side) noexcept nogil:
        if self.wants[side] == BEHIND:
            return self.open_wants(draft)[self.slots[side]]
        return WILD if self.wants[side] == AHEAD else self.wants[side]

    def advance(self, int width):
        """Fills the next cell. Returns how many drafts are left: none, if interrupted or out of faults."""
        self.take_up(self.stops[self.depth])
        clear(&self.shortlist, with_repeats(width))
        with nogil:
            if self.offer_moves():
                self.make_moves(width)
            else:
                self.size = 0
        self.depth += 1
        return self.size

    def tiles(self):
        """What each step laid on the way to the draft with the fewest faults."""
        cdef int number, best = 0
        for number in range(self.size):
            if self.draft(number).faults < self.draft(best).faults:
                best = number
        tiles = []
        for depth in reversed(range(self.depth)):
            best, tile = divmod(self.trail[depth * self.max_width + best], 1 << TILE_BITS)
            tiles.append(<int>tile + EMPTY)
        return tiles[::-1]

    cdef void take_up(self, stop):
        self.load(self.allowed, stop.allowed)
        self.may_be_empty, self.ahead_count = stop.may_be_empty, 0
        for side in range(self.sides):
            self.wants[side], self.slots[side] = stop.wants[side], stop.slots[side]
            if self.wants[side] == AHEAD:
                self.ahead[self.ahead_count] = side
                self.ahead_count += 1
        self.reserve_count = len(stop.reserves)
        for at, (pieces, needed) in enumerate(stop.reserves):
            self.load(self.reserve_pieces[at], pieces)
            self.reserve_needs[at] = needed

    cdef bint offer_moves(self) except -1 nogil:
        """Moves that fit go first. They raise the bar, so that few drafts need to try the many that do not."""
        cdef int number, faults
        cdef Draft* draft
        self.best_gain = -INFINITY
        for faults in range(self.sides + 1 if self.allows_misfits else 1 + self.may_be_empty):
            for number in range(self.size):
                draft = self.draft(number)
                if faults == 0:
                    self.release_wants(draft)
                if draft.faults + faults > self.most_faults:
                    continue
                if faults and self.may_be_empty:
                    self.offer(number, EMPTY, 1, 0)
                elif not faults or self.may_pass_the_bar(draft, faults):
                    self.offer_tiles(number, faults)
                self.moves_until_poll -= 1
                if self.moves_until_poll < 0:
                    self.moves_until_poll = MOVES_BETWEEN_POLLS
                    with gil:
                        if self.interrupted():
                            return False
        return True

    cdef inline bint may_pass_the_bar(self, Draft* draft, int faults) noexcept nogil:
        """A guess, which takes a misfit to gain somewhat less than the best move of the step has."""
        return draft.score + self.best_gain - GAIN_MARGIN - faults * FAULT_COST >= self.shortlist.bar

    cdef inline void release_wants(self, Draft* draft) noexcept nogil:
        """Whatever comes to lie in the cell, what was wanted of it is then wanted no more."""
        cdef int side, want
        for side in range(self.sides):
            want = self.want(draft, side)
            if want != WILD:
                draft.score += change_surplus(&self.terms[want], &self.counts(draft)[want], 1)
                draft.score += change_surplus(&self.total_terms, &draft.total, 1)

    cdef inline void offer_tiles(self, int number, int misfits) noexcept nogil:
        """Offers each tile that would add just so many misfits to the draft."""
        cdef Draft* draft = self.draft(number)
        cdef uint64_t tiles[MAX_WORDS]
        cdef uint64_t word
        cdef int at, tile
        cdef float gain
        self.find_tiles(draft, misfits, tiles)
        self.spare_the_reserves(draft, tiles)
        for at in range(self.words):
            word = tiles[at]
            while word:
                tile = 64 * at + lowest_bit(word)
                word &= word - 1
                self.moves_until_poll -= 1
                if self.is_next_twin(self.unused(draft), tile):
                    gain = self.count_tile(draft, tile, -1)
                    self.count_tile(draft, tile, 1)
                    self.best_gain = max(self.best_gain, gain)
                    self.offer(number, tile, misfits, gain)

    cdef inline void find_tiles(self, Draft* draft, int misfits, uint64_t* tiles) noexcept nogil:
        cdef const uint64_t* fitting[MAX_SIDES]
        cdef uint64_t by_misfits[MAX_SIDES + 1]
        cdef int at, side, count, sides = 0
        for side in range(self.sides):
            fitting[sides] = self.showing(side, self.want(draft, side))
            sides += self.want(draft, side) != WILD
        for at in range(self.words):
            by_misfits[0] = self.allowed[at] & self.unused(draft)[at]
            for count in range(misfits):
                by_misfits[count + 1] = 0
            for side in range(sides):
                for count in range(misfits, 0, -1):
                    by_misfits[count] &= fitting[side][at]
                    by_misfits[count] |= by_misfits[count - 1] & ~fitting[side][at]
                by_misfits[0] &= fitting[side][at]
            tiles[at] = by_misfits[misfits]

    cdef inline void spare_the_reserves(self, Draft* draft, uint64_t* tiles) noexcept nogil:
        cdef int reserve, at, left
        for reserve in range(self.reserve_count):
            left = 0
            for at in range(self.words):
                left += count_bits(self.unused(draft)[at] & self.reserve_pieces[reserve][at])
            if left == self.reserve_needs[reserve] << self.shift:
                for at in range(self.words):
                    tiles[at] &= ~self.reserve_pieces[reserve][at]

    cdef inline float count_tile(self, Draft* draft, int tile, int change) noexcept nogil:
        """Takes a tile out of the counts (-1) or puts it back (1). Returns what that adds to the promise."""
        cdef Count* counts = self.counts(draft)
        cdef int at, label, wanted = 0
        cdef float gain = 0
        for at in range(self.labels_a_piece):
            # The other face leaves the stock too.
            label = self.labels[tile][at] if at < self.sides else self.labels[tile ^ self.span][at - self.sides]
            gain += change_stock(&self.terms[label], &counts[label], change)
            gain += change_surplus(&self.terms[label], &counts[label], change)
        for at in range(self.ahead_count):
            label = self.partner[self.labels[tile][self.ahead[at]]]
            if label != WILD:
                gain += change_surplus(&self.terms[label], &counts[label], change)
                wanted += 1
        gain += change_stock(&self.total_terms, &draft.total, self.labels_a_piece * change)
        return gain + change_surplus(&self.total_terms, &draft.total, (self.labels_a_piece + wanted) * change)

    cdef inline void offer(self, int number, int tile, int faults, float gain) noexcept nogil:
        cdef Draft* draft = self.draft(number)
        cdef float score = draft.score + gain - faults * FAULT_COST
        if score + NOISE > self.shortlist.bar:
            self.random += 1
            score += NOISE * (scrambled(self.random) & 0xFFFF) / 0x10000
            add(&self.shortlist, Move(score, number, tile, draft.faults + faults))

    cdef void make_moves(self, int width) noexcept nogil:
        cdef int at, size = 0, count = sort(&self.shortlist)
        cdef Move* move
        cdef Draft* draft
        cdef uint64_t* seen
        memset(self.seen, 0, 5 * width * sizeof(uint64_t))
        for at in range(count):
            move = &self.shortlist.ranked[at]
            draft = <Draft*>(self.next_drafts + <size_t>size * self.stride)
            memcpy(draft, self.draft(move.draft), self.stride)
            self.lay(draft, move.tile)
            draft.faults = move.faults
            draft.score = move.score - self.shortlist.ranked[0].score
            # Drafts with one key have one future, so only the first and best of them is worth its place.
            seen = &self.seen[(draft.key >> 32) * 5 * width >> 32]
            if seen[0] != draft.key | 1:
                seen[0] = draft.key | 1
                self.trail[self.depth * self.max_width + size] = move.draft << TILE_BITS | move.tile - EMPTY
                size += 1
                if size == width:
                    break
        self.drafts, self.next_drafts, self.size = self.next_drafts, self.drafts, size

    cdef inline void lay(self, Draft* draft, int tile) noexcept nogil:
        cdef int side
        for side in range(self.sides):
            if self.wants[side] == BEHIND:
                self.set_want(draft, self.slots[side], WILD)
        if tile != EMPTY:
            self.flip_piece(self.unused(draft), tile >> self.shift)
            draft.key ^= scrambled(tile >> self.shift)
            self.count_tile(draft, tile, -1)
            for side in range(self.sides):
                if self.wants[side] == AHEAD:
                    self.set_want(draft, self.slots[side], self.partner[self.labels[tile][side]])

    cdef inline void set_want(self, Draft* draft, int slot, int want) noexcept nogil:
        cdef int16_t* open_want = &self.open_wants(draft)[slot]
        draft.key ^= scrambled((slot + 1) << 16 | open_want[0]) ^ scrambled((slot + 1) << 16 | want)
        open_want[0] = want


cdef inline int with_repeats(int width) noexcept nogil:
    """How many moves to shortlist, given that some lead to the same draft."""
    return width + width // 4
