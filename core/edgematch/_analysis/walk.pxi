# Counting layouts depth first, which can pause at any of them.

cdef int follow(Table* t, list path) except -1:
    """Lays the last layout that was counted, with all that came before it struck out."""
    cdef int tile, other
    memcpy(t.untried, t.allowed, t.width * sizeof(uint64_t))
    for tile in path:
        other = 0
        while 0 <= other <= tile:
            other = take_untried(t, t.depth, t.width)
            if other == tile:
                break
        if other != tile or tile < 0:
            raise ValueError("the path is not a layout of this puzzle")
        weigh(t, t.depth, tile, t.digits)
        look_beyond(t, t.depth, tile, t.width)
        lay(t, tile)
        t.depth += 1
    return 0


cdef void count(Table* t, int64_t nodes) noexcept nogil:
    # With constants, the compiler does away with the loops over words and digits.
    if t.width == 1 and t.digits == 1:
        walk(t, nodes, 1, 1)
    else:
        walk(t, nodes, t.width, t.digits)


cdef inline void walk(Table* t, int64_t nodes, int width, int digits) noexcept nogil:
    cdef int depth = t.depth, tile, digit
    while nodes:
        tile = take_untried(t, depth, width)
        if tile >= 0:
            nodes -= 1
            weigh(t, depth, tile, digits)
            for digit in range(digits):
                t.layouts[digit] += t.weights[(depth + 1) * digits + digit]
                if depth + 1 == t.size:
                    t.full[digit] += t.weights[(depth + 1) * digits + digit]
            # Most layouts lead nowhere. Their last piece is laid only if the count is to pause there.
            if look_beyond(t, depth, tile, width) or not nodes:
                lay(t, tile)
                depth += 1
        elif depth:
            depth -= 1
            t.stock[t.path[depth] >> 2] += 1
            t.unused[t.path[depth] >> 6] |= tiles_of(t.path[depth] >> 2)
        else:
            break
    t.depth = depth


cdef inline int take_untried(Table* t, int cell, int width) noexcept nogil:
    """The next tile for a cell, or -1."""
    cdef uint64_t* untried = t.untried + cell * width
    cdef uint64_t tiles
    cdef int word
    for word in range(width):
        tiles = untried[word]
        if tiles:
            untried[word] = tiles & (tiles - 1)
            return 64 * word + lowest_bit(tiles)
    return -1


cdef inline void weigh(Table* t, int cell, int tile, int digits) noexcept nogil:
    cdef uint64_t factor = t.stock[tile >> 2] * t.turns_alike[tile >> 2], carry = 0
    cdef int at
    for at in range(digits):
        carry = (carry >> 32) + t.weights[cell * digits + at] * factor
        t.weights[(cell + 1) * digits + at] = <uint32_t> carry


cdef inline bint look_beyond(Table* t, int cell, int tile, int width) noexcept nogil:
    """Finds the tiles that the next cell can take if this one has `tile`, and says whether there are any."""
    cdef int after = cell + 1, at
    cdef uint64_t tiles, any_tiles = 0
    t.path[cell] = tile
    cdef uint64_t* beside = t.beside + t.edges[tile][1] * width
    cdef uint64_t* below = t.below + t.edges[t.path[max(after - t.cols, 0)]][2] * width
    for at in range(width):
        tiles = t.unused[at] & t.allowed[after * width + at]
        tiles &= (beside[at] | t.if_leftmost[after]) & (below[at] | t.if_topmost[after])
        tiles &= ~(gone(t, tile) if at == tile >> 6 else 0)
        t.untried[after * width + at] = tiles
        any_tiles |= tiles
    return any_tiles != 0


cdef inline void lay(Table* t, int tile) noexcept nogil:
    t.unused[tile >> 6] &= ~gone(t, tile)
    t.stock[tile >> 2] -= 1


cdef inline uint64_t gone(Table* t, int tile) noexcept nogil:
    """The tiles that laying this one uses up, within their word."""
    return tiles_of(tile >> 2) if t.stock[tile >> 2] == 1 else 0
