# The best moves of a step, out of many times as many.
#
# Scores are rounded into ranks, and the moves in each rank are counted. So the lowest rank that can still
# make the list is always known, most moves are turned down by one comparison, and sorting is one pass.

cdef enum:
    RANKS = 4096
    RANKS_PER_POINT = 32
    RANK_OF_ZERO = 3072  # the best draft of the last step scores 0, and its moves mostly score less


cdef struct Move:
    float score
    int draft
    int16_t tile
    int16_t faults


cdef struct Shortlist:
    Move* moves  # has room for 3 * wanted
    Move* ranked  # has room for wanted
    int wanted
    int stored
    int in_the_running
    int lowest
    float bar  # the score that a move must pass
    int counts[RANKS]


cdef inline int rank_of(float score) noexcept nogil:
    return max(0, min(RANKS - 1, <int>(score * RANKS_PER_POINT + RANK_OF_ZERO)))


cdef void clear(Shortlist* shortlist, int wanted) noexcept nogil:
    shortlist.wanted = wanted
    shortlist.stored = shortlist.in_the_running = shortlist.lowest = 0
    shortlist.bar = -INFINITY
    memset(shortlist.counts, 0, sizeof(shortlist.counts))


cdef inline void add(Shortlist* shortlist, Move move) noexcept nogil:
    cdef int rank = rank_of(move.score)
    if rank <= shortlist.lowest and shortlist.in_the_running >= shortlist.wanted:
        return
    if shortlist.stored == 3 * shortlist.wanted:
        drop_the_beaten(shortlist)
    shortlist.moves[shortlist.stored] = move
    shortlist.stored += 1
    shortlist.counts[rank] += 1
    shortlist.in_the_running += 1
    while shortlist.in_the_running - shortlist.counts[shortlist.lowest] >= shortlist.wanted:
        shortlist.in_the_running -= shortlist.counts[shortlist.lowest]
        shortlist.lowest += 1
        shortlist.bar = (shortlist.lowest + 1 - RANK_OF_ZERO) / <float>RANKS_PER_POINT


cdef void drop_the_beaten(Shortlist* shortlist) noexcept nogil:
    """Leaves less than twice `wanted`: the lowest rank holds `wanted` at most, and the higher ones less."""
    cdef int at, kept = 0
    for at in range(shortlist.stored):
        shortlist.moves[kept] = shortlist.moves[at]
        kept += rank_of(shortlist.moves[at].score) >= shortlist.lowest
    shortlist.stored = kept


cdef int sort(Shortlist* shortlist) noexcept nogil:
    """Puts the best moves in `ranked`, best first, and returns how many there are."""
    cdef int at, rank, place = 0
    for rank in range(RANKS - 1, shortlist.lowest - 1, -1):
        place, shortlist.counts[rank] = place + shortlist.counts[rank], place
    for at in range(shortlist.stored):
        rank = rank_of(shortlist.moves[at].score)
        if rank >= shortlist.lowest and shortlist.counts[rank] < shortlist.wanted:
            shortlist.ranked[shortlist.counts[rank]] = shortlist.moves[at]
            shortlist.counts[rank] += 1
    return min(place, shortlist.wanted)
