# From a plan and a part to the kernel's tables.

cdef int allocate_tables(Search* s, chart, int faces, int most_labels) except -1:
    sides, span, route, across, moves = <tuple> chart
    s.size, s.sides, s.shift, s.faces = len(<bytes> route), sides, lowest_bit(span), faces
    s.tiles, s.move_count = faces << s.shift, len(<bytes> moves) // (2 * s.size)
    if not s.size <= faces <= s.tiles <= MAX_TILES:
        raise ValueError("the pieces are too few or too many")
    s.across, s.moves = <const int16_t*> <const char*> <bytes> across, <bytes> moves
    s.width = (s.tiles + 63) // 64 if s.tiles <= 256 else 8 if s.tiles <= 512 else 16
    s.changes, s.levels, s.sweeping, s.found, s.found_capacity, s.known_joints = NULL, NULL, False, NULL, 0, 0
    cdef size_t cleared = (2 + 2 * faces + 2 * s.size + s.sides * most_labels) * s.width
    s.unused = <Set> reserved((cleared + s.sides * s.sides * s.tiles * s.width) * sizeof(uint64_t))
    memset(s.unused, 0, cleared * sizeof(uint64_t))
    s.everything = s.unused + s.width
    s.taking = s.everything + s.width
    s.later = s.taking + faces * s.width
    s.allowed = s.later + faces * s.width
    s.permitted = s.allowed + s.size * s.width
    s.fitting = s.permitted + s.size * s.width
    s.beside = s.unused + cleared
    return 0


cdef void free_tables(Search* s) noexcept:
    free_levels(s)
    free(s.unused)
    free(s.changes)
    free(s.found)


cdef int read_plan(Search* s, plan, chart) except -1:
    cdef int tile, side, cell, beyond, counter
    allocate_tables(s, chart, len(plan.taking), len(plan.partner))
    s.label_count, s.stop.length, s.stop.tiles[0] = len(plan.partner), 1, MAX_TILES
    look = plan.kinds.look
    for tile, shown in enumerate(plan.edges):
        s.look[tile] = look.get(tile, tile)
        for side in range(s.sides):
            s.edges[tile][side] = shown[side]
    read_sets(s, s.unused, [plan.unused])
    read_sets(s, s.taking, plan.taking)
    read_sets(s, s.allowed, plan.allowed)
    read_sets(s, s.fitting, chain.from_iterable(zip(*plan.fitting)))
    derive_tables(s)
    if plan.tallies is not None:
        s.counters.at, s.limits = plan.tallies.counters, plan.tallies.limits
        for cell in range(s.size):
            s.gains[cell] = plan.tallies.gains[cell]
        s.changes = <Lanes*> allocated(3 * s.sides * s.tiles, sizeof(Lanes))
        for (tile, side, beyond), changes in plan.tallies.changes.items():
            for counter, amount in changes:
                s.changes[3 * (s.sides * tile + side) + beyond].at[counter] += <int8_t> amount
    return 0


cdef int read_sets(Search* s, Set target, sets) except -1:
    cdef int word
    for tiles in sets:
        for word in range(s.width):
            target[word] = tiles & 0xFFFFFFFFFFFFFFFF
            tiles >>= 64
        target += s.width
    return 0


cdef void derive_tables(Search* s) noexcept:
    cdef int face, word
    # The cell past the board's end holds a tile beside which everything fits.
    s.board[s.size] = 0
    memset(s.everything, 255, s.width * sizeof(uint64_t))
    for face in range(s.faces):
        s.later[kind_of(s, face) * s.width + (face << s.shift) // 64] |= face_bits(s, face)
    for word in range((s.faces - 1) * s.width - 1, -1, -1):
        s.later[word] |= s.later[word + s.width]


cdef inline Set joint(Search* s, int facing, int side) noexcept:
    """By tile: the tiles whose `side` fits its side `facing`."""
    cdef int number = s.sides * facing + side, tile
    cdef Set beside = s.beside + number * s.tiles * s.width
    if not s.known_joints >> number & 1:
        s.known_joints |= <uint64_t> 1 << number
        for tile in range(s.tiles):
            copy_set(s, beside + tile * s.width, s.fitting + (s.sides * s.edges[tile][facing] + side) * s.width)
    return beside


cdef int follow(Search* s, bytes route, bint tallied) except -1:
    """Works out the steps of a route."""
    cdef uint8_t filled[MAX_PIECES]
    cdef const uint8_t* cells = route
    cdef int depth, cell, side, edge, other, at
    cdef Step* step
    if len(route) != s.size:
        raise ValueError("the route is for another board")
    memset(filled, 0, s.size)
    for depth in range(s.size):
        step, cell = &s.steps[depth], cells[depth]
        if cell >= s.size or filled[cell]:
            raise ValueError("the route is for another board")
        step.cell, step.neighbour_count, step.is_image, s.depth_of[cell] = cell, 0, False, depth
        for at in range(2):
            step.neighbours[at], step.beside[at] = s.size, s.everything
        for side in range(s.sides):
            edge = s.across[s.sides * cell + side]
            other = cell if edge < 0 else edge // s.sides
            step.beyond[side] = RIM if other == cell else FILLED if filled[other] else EMPTY
            if step.beyond[side] == FILLED:
                at = step.neighbour_count
                step.neighbours[at], step.facing[at], step.sides[at] = other, edge % s.sides, side
                step.beside[at] = joint(s, step.facing[at], side)
                step.neighbour_count += 1
        filled[cell] = True
        copy_set(s, s.permitted + depth * s.width, s.allowed + cell * s.width)
        if tallied:
            for at in range(2):
                step.limits[at] = s.gains[cell][at] + (step[-1].limits[at] if depth else s.limits[at])
    s.tallied, s.image_count, s.staying = tallied, 0, 0
    for at in range(s.move_count):
        depth = s.depth_of[s.moves[2 * s.size * at + cells[0]]]
        s.staying += depth == 0
        s.image_count += depth > 0 and not s.steps[depth].is_image
        s.steps[depth].is_image = depth > 0
    return 0


cdef int read_path(Search* s, Path* path, tuple tiles) except -1:
    cdef int depth
    if len(tiles) > s.size:
        raise ValueError("the path is for another board")
    path.length = len(tiles)
    for depth in range(path.length):
        path.tiles[depth] = tiles[depth]
    return 0
