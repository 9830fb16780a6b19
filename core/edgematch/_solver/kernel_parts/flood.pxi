# A whole tree at once, a level at a time, for a board so small that its tiles fit in one word.
#
# Like a sweep, it has no branch on whether a tile fits. Unlike one, it needs no tables of its own, which would
# take longer to make than a 3×3 takes to search.

cdef enum:
    TILE_BITS = 6
    FLOOD_PIECES = 64 // TILE_BITS
    FLOOD_WIDTH = 512
    # To find one board, it floods from a few first faces at a time, and is spared those after a success.
    FEW_FACES = 2

cdef struct Drop:
    uint64_t path, unused, candidates


cdef bint flood(Search* s, int faces) noexcept nogil:
    """Records boards in the order of a walk, from so many first faces at a time, until it has enough.

    False if the board or its tree is too large for this.
    """
    cdef Node root
    cdef uint64_t roots
    cdef int depth, first = 0
    if s.size > FLOOD_PIECES or s.width > 1:
        return False
    for depth in range(1, s.size):
        if not 1 <= s.steps[depth].neighbour_count <= 2:
            return False
    make_root(s, &root)
    s.rest.length = 0
    while first < s.tiles and s.found_count < s.wanted:
        roots = root.candidates[0] & bits_below(first + (faces << s.shift)) & ~bits_below(first)
        if roots and not flood_from(s, Drop(0, root.unused[0], roots)):
            return False
        first += faces << s.shift
    return True


cdef inline bint flood_from(Search* s, Drop root) noexcept nogil:
    cdef Drop levels[2][FLOOD_WIDTH + 1]
    cdef Drop* last
    cdef int depth, at, count = 1
    levels[0][0] = root
    for depth in range(s.size - 1):
        count = flood_level(s, depth, levels[depth % 2], count, levels[1 - depth % 2])
        if count == FLOOD_WIDTH:
            return False
    for at in range(count):
        last = &levels[(s.size - 1) % 2][at]
        for depth in range(s.size - 1):
            s.board[s.steps[depth].cell] = last.path >> TILE_BITS * depth & 63
        while last.candidates:
            s.board[s.steps[s.size - 1].cell] = lowest_bit(last.candidates)
            last.candidates &= last.candidates - 1
            s.nodes += 1
            if record(s):
                return True
    return True


cdef inline int flood_level(Search* s, int depth, Drop* parent, int count, Drop* children) noexcept nogil:
    """Returns how many children have candidates, or `FLOOD_WIDTH` if there is no room for them all."""
    cdef Step* after = &s.steps[depth + 1]
    # Where a cell has one filled neighbour, that stands in for the second.
    cdef int other = after.neighbour_count - 1, shift = s.shift
    cdef Set first = after.beside[0], second = after.beside[other]
    cdef Set taking = s.taking, later = s.later
    cdef int first_shift = TILE_BITS * s.depth_of[after.neighbours[0]]
    cdef int second_shift = TILE_BITS * s.depth_of[after.neighbours[other]]
    cdef uint64_t allowed = s.allowed[after.cell], kind_bits = 63 if after.is_image else 0
    cdef uint64_t tile, path, unused, candidates, todo = parent.candidates, is_done
    cdef Drop* end = parent + count
    cdef Drop* child = children
    cdef int64_t nodes = 0
    while parent < end and child < children + FLOOD_WIDTH:
        tile = lowest_bit(todo)
        path, unused = parent.path | tile << TILE_BITS * depth, parent.unused ^ taking[tile >> shift]
        candidates = unused & allowed & later[(path & kind_bits) >> shift]
        candidates &= first[path >> first_shift & 63] & second[path >> second_shift & 63]
        child.path, child.unused, child.candidates = path, unused, candidates
        child += candidates != 0
        nodes += 1
        todo &= todo - 1
        is_done = todo == 0
        todo |= parent[1].candidates & -is_done
        parent += is_done
    s.nodes += nodes
    return child - children
