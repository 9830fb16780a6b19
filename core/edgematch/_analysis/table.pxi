# What a count of layouts works on. A set of tiles is `width` words wide.
#
# How many layouts look like one is its weight. It can reach 256! * 4**256, so it is kept in 32-bit digits.
# Sums have 64 bits for each digit, and so need no carry within one call.

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(uint64_t word) { unsigned long at; _BitScanForward64(&at, word); return at; }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) noexcept nogil

cdef enum:
    MAX_WIDTH = MAX_TILES // 64
    MAX_DIGITS = 80
    MAX_NODES = 1 << 30
    # Winning the GIL back from a busy thread takes far longer than a 3×3, so short counts keep it.
    NODES_WITH_THE_GIL = 1 << 14


cdef struct Table:
    int size, cols, width, digits, depth
    bint has_twins
    uint16_t edges[MAX_TILES][4]
    int stock[MAX_PIECES]
    int turns_alike[MAX_PIECES]
    int path[MAX_PIECES]
    uint64_t unused[MAX_WIDTH]
    uint64_t if_leftmost[MAX_PIECES + 1]  # by cell: every tile or none, which spares the walk a branch
    uint64_t if_topmost[MAX_PIECES + 1]
    uint64_t* allowed  # by cell, and nothing for one past the last
    uint64_t* untried  # likewise
    uint64_t* beside  # by label
    uint64_t* below
    uint64_t* weights  # by depth
    uint64_t layouts[MAX_DIGITS]
    uint64_t full[MAX_DIGITS]


cdef void find_kinds(Table* t, Shape* s) noexcept:
    """The first piece of each kind stands for all, in its turns that differ."""
    cdef uint64_t least[MAX_PIECES]
    cdef uint64_t word
    cdef int piece, kind, looks, tile, side, bits = 0
    for piece in range(s.size):
        word = word_of(s.edges + 4 * piece)
        least[piece], kind = least_turn(word, s.marks[piece]), 0
        while least[kind] != least[piece] or s.marks[kind] != s.marks[piece]:
            kind += 1
        t.stock[kind] += 1
        t.has_twins |= kind != piece
        if kind == piece:
            looks = 1 if word == from_next_side(word) else 2 if word >> 32 == <uint32_t> word else 4
            t.turns_alike[kind] = 1 if s.marks[piece] & RIGID else 4 // looks
            for tile in range(4 * piece, 4 * piece + (1 if s.marks[piece] & RIGID else looks)):
                add(t.unused, tile)
                for side in range(4):
                    t.edges[tile][(side + tile) & 3] = s.edges[4 * piece + side]
        bits += bits_for(t.stock[kind] * t.turns_alike[kind])
    t.digits = bits // 32 + 1


cdef int bits_for(int factor) noexcept:
    cdef int bits = 0
    while 1 << bits < factor:
        bits += 1
    return bits


cdef int allocate(Table* t, int label_count) except -1:
    cdef int by_cell = (t.size + 1) * t.width, by_label = label_count * t.width
    t.allowed = <uint64_t*> calloc(2 * by_cell + 2 * by_label + (t.size + 1) * t.digits, sizeof(uint64_t))
    if t.allowed == NULL:
        raise MemoryError
    t.untried = t.allowed + by_cell
    t.beside = t.untried + by_cell
    t.below = t.beside + by_label
    t.weights = t.below + by_label
    t.weights[0] = 1
    return 0


cdef int find_allowed(Table* t, Shape* s, bint has_border) except -1:
    cdef uint64_t outer[4][MAX_WIDTH]
    cdef uint64_t loose[MAX_WIDTH]
    cdef int tile, side, cell, word, piece, rim
    memset(outer, 0, sizeof(outer))
    memcpy(loose, t.unused, sizeof(loose))
    for piece in range(s.size):
        if s.marks[piece] > RIGID:
            loose[piece >> 4] &= ~tiles_of(piece)
    for cell in range(s.size):
        memcpy(t.allowed + cell * t.width, loose, t.width * sizeof(uint64_t))
        t.if_leftmost[cell], t.if_topmost[cell] = -<int64_t> (cell % t.cols == 0), -<int64_t> (cell < t.cols)
    for piece in range(s.size):
        if s.marks[piece] > RIGID:
            cell = s.marks[piece] // 2 - 1
            if cell >= s.size:
                raise ValueError("a fixed piece is off the board")
            memset(t.allowed + cell * t.width, 0, t.width * sizeof(uint64_t))
            t.allowed[cell * t.width + (piece >> 4)] = t.unused[piece >> 4] & tiles_of(piece)
    if not has_border:
        return 0
    for tile in range(4 * s.size):
        for side in range(4):
            if s.ranks[t.edges[tile][side]] >= BORDER:
                add(outer[side], tile)
    for cell in range(s.size):
        rim = (cell < t.cols) | ((cell + 1) % t.cols == 0) << 1
        rim |= (cell + t.cols >= s.size) << 2 | (cell % t.cols == 0) << 3
        for side in range(4):
            for word in range(t.width if rim >> side & 1 else 0):
                t.allowed[cell * t.width + word] &= outer[side][word]
    return 0


cdef void find_fitting(Table* t, Shape* s, uint64_t* fitting, int side) noexcept:
    """Tiles that are not in play get in too, but `allowed` has none of them."""
    cdef int tile, wild, at
    for tile in range(4 * s.size):
        add(fitting + s.partner[t.edges[tile][side]] * t.width, tile)
    for wild in range(s.label_count):
        if s.ranks[wild] == WILD:
            for at in range(s.label_count * t.width):
                fitting[at] |= fitting[wild * t.width + at % t.width]
            memset(fitting + wild * t.width, 255, t.width * sizeof(uint64_t))


cdef inline uint64_t tiles_of(int piece) noexcept nogil:
    """Within their word."""
    return <uint64_t> 15 << 4 * (piece & 15)


cdef inline void add(uint64_t* tiles, int tile) noexcept nogil:
    tiles[tile >> 6] |= <uint64_t> 1 << (tile & 63)
