# Nodes as values, one at a time, as `reference._Course` has them. This is the slow and general way down the tree:
# it alone knows a part's bounds and the first cell, and it hands what lies between the bounds to faster ways.

cdef struct Node:
    uint64_t unused[MAX_WIDTH]
    uint64_t candidates[MAX_WIDTH]
    bint on_start, on_stop  # whether the part's bound goes on below this node
    Lanes counters


cdef void make_root(Search* s, Node* root) noexcept nogil:
    cdef Set allowed = s.allowed + s.steps[0].cell * s.width
    cdef int tile, face
    cdef int from_kind[MAX_PIECES + 1]
    copy_set(s, root.unused, s.unused)
    root.on_start, root.on_stop, root.counters = s.start.length > 0, True, s.counters
    memset(from_kind, 0, (s.faces + 1) * sizeof(int))
    for face in range(s.faces):
        from_kind[kind_of(s, face)] += has_face(s, allowed, face)
    for face in range(s.faces - 1, -1, -1):
        from_kind[face] += from_kind[face + 1]
    memset(root.candidates, 0, sizeof(root.candidates))
    # The first cell and its images take a face each, of the first one's kind or a later one.
    for face in range(s.faces):
        if from_kind[kind_of(s, face)] > s.image_count:
            for tile in range(face << s.shift, (face << s.shift) + s.sides // s.staying):
                if has(s.unused, tile) and has(allowed, tile):
                    add(root.candidates, tile)
    keep_in_bounds(s, 0, root)


cdef bint make_child(Search* s, int depth, Node* parent, uint32_t* board, Node* child) noexcept nogil:
    """Makes the node that has the tile which `board` shows at `depth`. Returns whether it has candidates."""
    cdef int tile = board[s.steps[depth].cell], word, at
    cdef Step* step = &s.steps[depth + 1]
    child.on_start = parent.on_start and tile == s.start.tiles[depth] and depth + 1 < s.start.length
    child.on_stop = parent.on_stop and tile == s.stop.tiles[depth]
    if depth + 1 == s.size:
        return False
    for word in range(s.width):
        child.unused[word] = parent.unused[word] ^ s.taking[(tile >> s.shift) * s.width + word]
    cdef bint fits = intersect(s, child.candidates, child.unused, s.allowed + step.cell * s.width)
    for at in range(step.neighbour_count):
        word = board[step.neighbours[at]] * s.width
        fits = intersect(s, child.candidates, child.candidates, step.beside[at] + word)
    if step.is_image:
        word = (board[s.steps[0].cell] >> s.shift) * s.width
        fits = intersect(s, child.candidates, child.candidates, s.later + word)
    if not fits or s.tallied and not tally(s, step - 1, tile, &parent.counters, &child.counters):
        return False
    return not (child.on_start or child.on_stop) or keep_in_bounds(s, depth + 1, child)


cdef bint keep_in_bounds(Search* s, int depth, Node* node) noexcept nogil:
    """Returns whether any candidate is left."""
    cdef int least = s.start.tiles[depth] if node.on_start else 0
    cdef int end = s.stop.tiles[depth] + (depth + 1 < s.stop.length) if node.on_stop else MAX_TILES
    cdef int word
    cdef uint64_t left = 0
    for word in range(s.width):
        node.candidates[word] &= bits_below(end - 64 * word) & ~bits_below(least - 64 * word)
        left |= node.candidates[word]
    return left != 0


cdef inline uint64_t bits_below(int bit) noexcept nogil:
    return 0 if bit <= 0 else <uint64_t> -1 if bit >= 64 else (<uint64_t> 1 << bit) - 1


cdef inline bint tally(Search* s, Step* step, int tile, Lanes* before, Lanes* counters) noexcept nogil:
    """Counts a tile in, and returns whether the board has any hope left."""
    cdef int side
    counters[0] = before[0]
    for side in range(s.sides):
        add_lanes(counters, counters, &s.changes[3 * (s.sides * tile + side) + step.beyond[side]])
    return not is_hopeless(counters, step.limits)


# Each of these returns True when the search must end here. `s.rest` then says where it goes on.

cdef bint search(Search* s) noexcept nogil:
    cdef Node root
    s.rest.length = 0
    make_root(s, &root)
    return descend(s, 0, &root)


cdef bint descend(Search* s, int depth, Node* node) noexcept nogil:
    cdef Node child
    cdef bint has_candidates, ended
    cdef int tile = next_tile(s, node.candidates, 0)
    while tile >= 0:
        s.board[s.steps[depth].cell] = tile
        if depth == 0:
            limit_images(s, tile)
        has_candidates = make_child(s, depth, node, s.board, &child)
        # The way back to where a search was paused has been counted before.
        s.nodes += not child.on_start
        if not has_candidates:
            ended = depth + 1 == s.size and record(s)
        elif s.nodes >= s.budget:
            ended = pause(s, depth + 1, 0)
        elif child.on_start or child.on_stop:
            ended = descend(s, depth + 1, &child)
        else:
            ended = sweep_below(s, depth + 1, &child) if s.sweeping else walk_below(s, depth + 1, &child)
        if ended:
            return True
        tile = next_tile(s, node.candidates, tile + 1)
    return False


cdef void limit_images(Search* s, int first_tile) noexcept nogil:
    """A board is the least of its moves only if none brings an earlier kind to the first cell."""
    cdef int depth
    if s.image_count:
        for depth in range(1, s.size):
            if s.steps[depth].is_image:
                intersect(
                    s,
                    s.permitted + depth * s.width,
                    s.allowed + s.steps[depth].cell * s.width,
                    s.later + (first_tile >> s.shift) * s.width,
                )


cdef bint pause(Search* s, int depth, int tile) noexcept nogil:
    """The search goes on with the board as it is before `depth`, and there with `tile` or a later one."""
    cdef int at
    for at in range(depth):
        s.rest.tiles[at] = s.board[s.steps[at].cell]
    s.rest.tiles[depth], s.rest.length = tile, depth + 1
    return True


cdef bint record(Search* s) noexcept nogil:
    """Keeps the full board, unless a symmetry makes a lesser one of it."""
    cdef int move, depth, tile, turns, order, cell, symmetry = 1
    cdef const uint8_t* source
    cdef uint16_t* grown

    for move in range(1, s.move_count):
        source, order = s.moves + 2 * s.size * move, 0
        for depth in range(s.size):
            cell = s.steps[depth].cell
            tile, turns = s.board[source[cell]], source[s.size + cell]
            tile += turns - (s.sides if (tile & (1 << s.shift) - 1) + turns >= s.sides else 0)
            order = s.look[tile] - s.look[s.board[cell]]
            if order:
                break
        if order < 0:
            return False
        symmetry += order == 0

    if s.found_count == s.found_capacity:
        grown = <uint16_t*> realloc(s.found, (2 * s.found_capacity + 16) * s.size * sizeof(uint16_t))
        if grown == NULL:
            s.out_of_memory = True
            return True
        s.found, s.found_capacity = grown, 2 * s.found_capacity + 16
    for cell in range(s.size):
        s.found[s.found_count * s.size + cell] = s.board[cell]
    s.found_count += 1
    s.shares += s.move_count // symmetry
    return s.found_count == s.wanted and pause(s, s.size - 1, s.board[s.steps[s.size - 1].cell] + 1)
