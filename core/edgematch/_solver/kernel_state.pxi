# What the kernel knows during a search, and its sets of tiles.

cdef enum:
    MAX_PIECES = 256
    MAX_TILES = 4 * MAX_PIECES

# The search is compiled once for each width of set, which lets the compiler unroll the loops over words.
cdef struct Tiles64:
    uint64_t words[1]

cdef struct Tiles128:
    uint64_t words[2]

cdef struct Tiles192:
    uint64_t words[3]

cdef struct Tiles1024:
    uint64_t words[16]

ctypedef fused Tiles:
    Tiles64
    Tiles128
    Tiles192
    Tiles1024

cdef struct Step:
    int cell
    int outer_sides  # one bit a side; none without a border
    bint on_rim
    int neighbours[2]  # filled cells; the cell past the board's end stands in for a missing one
    int sides[2]  # the side of each that faces this cell
    int before_turn[4]  # where this cell's piece lay before each turn of the board

cdef struct Search:
    Step* steps
    int size  # pieces, and so cells and steps
    int turns  # of a piece: 4, or 1 if pieces may not turn
    int board_turn  # the least turn of the whole board that gives the same solution; 4 if none does
    bint bordered
    int border
    int spare_borders  # edges that show it, beyond those that the rim needs
    int spare_pieces  # the same for pieces
    int label_count
    int partner[MAX_TILES + 1]  # by label
    uint16_t edges[MAX_TILES][4]
    uint16_t look[MAX_TILES]
    int period[MAX_PIECES]  # how many turns of the piece look different
    int next_twin[MAX_PIECES]  # the next piece of its kind, or 0
    int borders[MAX_PIECES]  # how many of its edges show the border label

    # Arrays of sets, in whichever width is in use.
    void* allowed  # by step
    void* beside  # by 4 * tile + side: the tiles that fit there
    void* taking  # by piece: its tiles, which leave the unused set, and its next twin's, which enter it

    unsigned int board[MAX_PIECES + 1]
    uint16_t* found
    size_t found_count, found_capacity, wanted
    size_t quarters  # 4 for each board found, or less for one that looks the same after a turn
    bint out_of_memory

    int cells_until_poll
    PyObject* poll
    PyThreadState* released  # NULL while the search holds the GIL


cdef inline void add(Tiles* tiles, unsigned int tile) noexcept nogil:
    tiles.words[tile // 64 if sizeof(Tiles) > 8 else 0] |= <uint64_t> 1 << tile % 64


cdef inline bint has(Tiles* tiles, unsigned int tile) noexcept nogil:
    return tiles.words[tile // 64] >> tile % 64 & 1


cdef int count_pieces(Search* s, Tiles* tiles) noexcept nogil:
    cdef int piece, count = 0
    for piece in range(s.size):
        count += (tiles.words[piece // 16] >> 4 * (piece % 16) & 15) != 0
    return count
