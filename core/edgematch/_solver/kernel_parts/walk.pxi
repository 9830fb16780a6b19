# Depth first, with sets of tiles: a cell's candidates are an AND of the tiles not yet used, those that the
# cell permits, and those that fit each filled neighbour.
#
# It is compiled once for each width of set, which lets the compiler unroll the loops over words.

cdef struct Tiles1:
    uint64_t words[1]

cdef struct Tiles2:
    uint64_t words[2]

cdef struct Tiles3:
    uint64_t words[3]

cdef struct Tiles4:
    uint64_t words[4]

cdef struct Tiles8:
    uint64_t words[8]

cdef struct Tiles16:
    uint64_t words[16]

ctypedef fused Tiles:
    Tiles1
    Tiles2
    Tiles3
    Tiles4
    Tiles8
    Tiles16


cdef bint walk_below(Search* s, int depth, Node* node) noexcept nogil:
    s.counters_at[depth] = node.counters
    if s.width == 1:
        return fill(s, depth, (<Tiles1*> node.candidates)[0], (<Tiles1*> node.unused)[0])
    if s.width == 2:
        return fill(s, depth, (<Tiles2*> node.candidates)[0], (<Tiles2*> node.unused)[0])
    if s.width == 3:
        return fill(s, depth, (<Tiles3*> node.candidates)[0], (<Tiles3*> node.unused)[0])
    if s.width == 4:
        return fill(s, depth, (<Tiles4*> node.candidates)[0], (<Tiles4*> node.unused)[0])
    if s.width == 8:
        return fill(s, depth, (<Tiles8*> node.candidates)[0], (<Tiles8*> node.unused)[0])
    return fill(s, depth, (<Tiles16*> node.candidates)[0], (<Tiles16*> node.unused)[0])


cdef bint fill(Search* s, int depth, Tiles candidates, Tiles unused) noexcept nogil:
    cdef int width = sizeof(Tiles) // 8, word, at, tile, more
    cdef Step* step = &s.steps[depth]
    cdef Step* after = step + 1
    cdef Tiles* first
    cdef Tiles* second
    cdef Tiles* taking
    cdef Tiles* permitted = <Tiles*> s.permitted + depth + 1
    cdef Lanes* counters = &s.counters_at[depth]
    cdef Tiles rest, fitting
    cdef uint64_t todo, any_fits

    for word in range(width):
        todo = candidates.words[word]
        while todo:
            tile = 64 * word + lowest_bit(todo)
            todo &= todo - 1
            s.board[step.cell] = tile
            s.nodes += 1
            if depth + 1 == s.size:
                if record(s):
                    return True
                continue
            first = <Tiles*> after.beside[0] + s.board[after.neighbours[0]]
            second = <Tiles*> after.beside[1] + s.board[after.neighbours[1]]
            taking = <Tiles*> s.taking + (tile >> s.shift)
            any_fits = 0
            for at in range(width):
                rest.words[at] = unused.words[at] ^ taking.words[at]
                fitting.words[at] = rest.words[at] & permitted.words[at] & first.words[at] & second.words[at]
                any_fits |= fitting.words[at]
            if not any_fits:
                continue
            for more in range(2, after.neighbour_count):
                first = <Tiles*> after.beside[more] + s.board[after.neighbours[more]]
                any_fits = 0
                for at in range(width):
                    fitting.words[at] &= first.words[at]
                    any_fits |= fitting.words[at]
            if not any_fits or s.tallied and not tally(s, step, tile, counters, counters + 1):
                continue
            if s.nodes >= s.budget:
                return pause(s, depth + 1, 0)
            if fill(s, depth + 1, fitting, rest):
                return True
    return False
