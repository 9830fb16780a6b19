# Counting every partial board, as `reference.Tree.count_layouts` does.
#
# For how many a partial board stands is its weight. That can reach 256! * 4**256, so it is kept in 32-bit
# digits. Sums have 64 bits for each digit, and so need no carry within one call.

cdef enum:
    MAX_DIGITS = 80
    MOST_LAYOUTS = 1 << 30

cdef struct Count:
    int digits
    uint32_t* weights  # by depth
    uint64_t layouts[MAX_DIGITS]
    uint64_t full[MAX_DIGITS]


cdef tuple count_layouts(Search* s, int64_t nodes):
    cdef Count count
    cdef int face, depth
    cdef double bits = 0
    if not 0 < nodes <= MOST_LAYOUTS:
        raise ValueError("the nodes are out of range")
    for face in range(s.faces):
        bits += log2(s.choices[face])
    begin(s, nodes, -1)
    if bits == 0 and s.start.length == 0 and nodes >= NODES_WITH_THE_GIL and flood(s, FEW_FACES):
        return s.nodes, walked(s)[1], ()

    begin(s, nodes, -1)
    memset(&count, 0, sizeof(Count))
    count.digits, s.rest.length = min(<int> bits // 32 + 2, MAX_DIGITS) if bits >= 31 else 1, 0
    count.weights = <uint32_t*> allocated((s.size + 1) * count.digits, sizeof(uint32_t))
    count.weights[0] = 1
    if nodes > 2 * NODES_WITH_THE_GIL:
        with nogil:
            count_below(s, &count, 0, s.unused, s.allowed, s.start.length > 0)
    else:
        count_below(s, &count, 0, s.unused, s.allowed, s.start.length > 0)
    free(count.weights)
    last = tuple([s.rest.tiles[depth] for depth in range(s.rest.length)])
    return whole_number(count.layouts, count.digits), whole_number(count.full, count.digits), last


cdef bint count_below(Search* s, Count* count, int depth, Set unused, Set fitting, bint on_start) noexcept nogil:
    """Returns True once the nodes are spent. `on_start` says that the board so far leads to the last layout."""
    cdef uint64_t rest[MAX_WIDTH]
    cdef uint64_t further[MAX_WIDTH]
    cdef uint32_t* weight = count.weights + (depth + 1) * count.digits
    cdef Step* after = &s.steps[depth + 1]
    cdef uint64_t carry, todo, any_fits
    cdef int word, at, seam, tile
    cdef bint is_old
    for word in range(s.width):
        todo = fitting[word] & unused[word] & ~bits_below(s.start.tiles[depth] - 64 * word if on_start else 0)
        while todo:
            tile = 64 * word + lowest_bit(todo)
            todo &= todo - 1
            s.board[depth], is_old, carry = tile, on_start and tile == s.start.tiles[depth], 0
            for at in range(count.digits):
                carry = (carry >> 32) + <uint64_t> weight[at - count.digits] * s.choices[tile >> s.shift]
                weight[at] = <uint32_t> carry
                count.layouts[at] += 0 if is_old else weight[at]
                count.full[at] += 0 if is_old or depth + 1 < s.size else weight[at]
            s.nodes += not is_old
            if s.nodes == s.budget:
                return pause(s, depth, tile)
            any_fits = 0
            for at in range(s.width if depth + 1 < s.size else 0):
                rest[at] = unused[at] ^ s.taking[(tile >> s.shift) * s.width + at]
                further[at] = rest[at] & s.allowed[(depth + 1) * s.width + at]
                for seam in range(after.neighbour_count):
                    further[at] &= after.beside[seam][s.board[after.neighbours[seam]] * s.width + at]
                any_fits |= further[at]
            if any_fits and count_below(s, count, depth + 1, rest, further, is_old and depth + 1 < s.start.length):
                return True
    return False


cdef object whole_number(uint64_t* digits, int count):
    cdef int at
    number = 0
    for at in range(count - 1, -1, -1):
        number = (number << 32) + digits[at]
    return number
