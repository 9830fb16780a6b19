# What the kernel knows during a search.

cdef enum:
    MAX_PIECES = 256
    MAX_TILES = 1024
    MAX_SIDES = 6
    MAX_WIDTH = MAX_TILES // 64
    ROW = 16  # of counters; see tallies.py

# As `tallies.Beyond`.
cdef enum:
    RIM, EMPTY, FILLED

cdef extern from "kernel_parts/expand.h" nogil:
    enum: LANES, BATCH, GROUP

    # What fits one vector register: the counters of the tallies, or all that a sweep knows of a node.
    ctypedef struct Lanes:
        int8_t at[32]

    ctypedef struct Expansion:
        Lanes keep, permitted
        Lanes* changes
        Lanes* tally_changes
        int limits[2]
        int seams
        int seam_lanes[MAX_SIDES]
        int32_t root
        int32_t* trie
        uint32_t* groups

    int lowest_bit(uint64_t word)
    int bit_count(uint64_t word)
    bint prepare_vectors()
    uint32_t candidate_of(uint32_t tile, uint32_t face)
    uint32_t tile_of(uint32_t link)
    uint32_t parent_of(uint32_t link)
    int32_t list_at(uint32_t start, uint32_t count)
    void change_lanes(Lanes* after, const Lanes* before, const Lanes* keep, const Lanes* flip)
    void add_lanes(Lanes* total, const Lanes* one, const Lanes* other)
    bint is_hopeless(const Lanes* counters, const int* limits)
    int expand(
        bint vectors, const Expansion* how, const Lanes* parents, Lanes* states, const uint32_t* links,
        size_t count, uint32_t* children,
    )

# A set of tiles has a bit for each, in `Search.width` words.
ctypedef uint64_t* Set

# One cell, as a search finds it on arriving.
cdef struct Step:
    int cell
    int beyond[MAX_SIDES]  # by side
    # For each seam with a filled cell: that cell, its side, this cell's side, and by the tile over there the
    # tiles that fit here. Where there are fewer than two, a cell past the board's end stands in.
    int neighbour_count
    int neighbours[MAX_SIDES]
    int facing[MAX_SIDES]
    int sides[MAX_SIDES]
    Set beside[MAX_SIDES]
    bint is_image  # whether a symmetry brings its piece to the first cell
    int limits[2]  # of the tallies, once this cell is filled

cdef struct Path:
    int length
    uint16_t tiles[MAX_PIECES]

# One depth of a sweep.
cdef struct Level:
    Expansion how
    uint32_t* links  # the nodes that wait here
    uint32_t* batch  # those of them that are being searched
    Lanes* parents  # the states of the batch above, each followed by its counters if there are tallies

cdef struct Search:
    # The chart, whose owner keeps it alive.
    int size, sides, move_count
    int shift  # from a tile to its face
    const int16_t* across
    const uint8_t* moves

    # The plan.
    int faces, tiles, width, label_count
    uint16_t edges[MAX_TILES][MAX_SIDES]
    uint16_t look[MAX_TILES]
    uint16_t choices[MAX_PIECES]
    Set unused, taking, allowed, everything
    Set fitting  # by sides * label + side
    Set later  # by kind: the tiles of this kind and of later ones
    Set beside  # by two sides that meet and the tile on the first: `fitting`, without the step through the label
    uint64_t known_joints  # a bit for each two sides whose part of `beside` is filled in
    Lanes counters
    Lanes* changes  # by 3 * (sides * tile + side) + beyond; NULL without tallies
    int limits[2]
    int gains[MAX_PIECES][2]

    # The part.
    Step steps[MAX_PIECES]
    uint8_t depth_of[MAX_PIECES]  # by cell
    int image_count
    int staying  # the symmetries that leave the first cell in its place
    bint tallied
    Path start, stop
    Set permitted  # by depth: `allowed`, less what the first tile rules out

    # The run.
    bint sweeping, vectors
    Level* levels
    uint32_t board[MAX_PIECES + 1]
    Lanes counters_at[MAX_PIECES + 1]  # by depth
    int64_t nodes, budget
    Path rest  # empty if the part is done
    uint16_t* found
    size_t found_count, found_capacity, wanted
    size_t shares  # see `pruning.solutions_among`
    bint out_of_memory


cdef inline void add(Set tiles, unsigned int tile) noexcept nogil:
    tiles[tile // 64] |= <uint64_t> 1 << tile % 64


cdef inline bint has(Set tiles, unsigned int tile) noexcept nogil:
    return tiles[tile // 64] >> tile % 64 & 1


cdef inline uint64_t face_bits(Search* s, unsigned int face) noexcept nogil:
    """The tiles of a face, within their word."""
    return ((<uint64_t> 1 << (1 << s.shift)) - 1) << (face << s.shift) % 64


cdef inline bint has_face(Search* s, Set tiles, unsigned int face) noexcept nogil:
    return (tiles[(face << s.shift) // 64] & face_bits(s, face)) != 0


cdef inline int kind_of(Search* s, int face) noexcept nogil:
    return s.look[face << s.shift] >> s.shift


cdef inline void copy_set(Search* s, Set target, Set source) noexcept nogil:
    cdef int word
    target[0] = source[0]
    for word in range(1, s.width):
        target[word] = source[word]


cdef inline bint intersect(Search* s, Set target, Set one, Set other) noexcept nogil:
    """Returns whether the two have a tile in common."""
    cdef int word
    cdef uint64_t common = 0
    for word in range(s.width):
        target[word] = one[word] & other[word]
        common |= target[word]
    return common != 0


cdef inline int next_tile(Search* s, Set tiles, int tile) noexcept nogil:
    """The least in the set from `tile` on, or -1."""
    cdef uint64_t rest
    while tile < 64 * s.width:
        rest = tiles[tile // 64] >> tile % 64
        if rest:
            return tile + lowest_bit(rest)
        tile = (tile | 63) + 1
    return -1


cdef void* allocated(size_t count, size_t size) except NULL:
    cdef void* memory = calloc(count, size)
    if memory == NULL:
        raise MemoryError()
    return memory


cdef void* reserved(size_t size, void* smaller=NULL) except NULL:
    """Memory that is not cleared, so that pages which a search never reaches cost nothing."""
    cdef void* memory = realloc(smaller, size)
    if memory == NULL:
        raise MemoryError()
    return memory
