# The tables of a sweep: for each depth, what a tile does to a state, and which tiles fit the next cell.
#
# Those are found in a trie, with one step for the label on each filled seam of the cell. So the tables grow
# with the tiles, and not with a power of the labels.

cdef enum:
    # Only wild labels, which are in every list, can come to this.
    MOST_ENTRIES = 1 << 18

cdef struct Trie:
    Step* step
    Expansion* how
    size_t entries, entry_room, candidates, candidate_room
    int longest  # of the lists; 0 once they take too much room


cdef bint build_levels(Search* s) except -1:
    """Returns False for a board whose states or lists would be too large. That one is walked."""
    cdef int lanes[MAX_PIECES][MAX_SIDES]  # by cell and side
    cdef int depth, room, most = 1
    if s.label_count > 128 or not assign_lanes(s, lanes):
        return False
    s.levels = <Level*> allocated(s.size, sizeof(Level))
    try:
        for depth in range(s.size):
            room = BATCH * most + s.tiles + GROUP
            s.levels[depth].links = <uint32_t*> reserved(room * sizeof(uint32_t))
            s.levels[depth].parents = <Lanes*> reserved(2 * BATCH * sizeof(Lanes))
            if depth + 1 < s.size:
                describe_changes(s, &s.steps[depth], lanes[s.steps[depth].cell], &s.levels[depth].how)
                most = list_candidates(s, &s.steps[depth + 1], lanes, &s.levels[depth].how)
            if not most:
                free_levels(s)
                return False
    except MemoryError:
        free_levels(s)
        raise
    return True


cdef bint assign_lanes(Search* s, int[MAX_PIECES][MAX_SIDES] lanes) noexcept:
    """Gives each seam a lane for as long as one side of it is filled. Returns whether there are enough."""
    # The face past the last is never unused, so it can fill out a group of candidates.
    cdef uint64_t taken = (<uint64_t> 2 << s.faces // 8) - 1
    cdef int depth, side, at
    cdef Step* step
    for depth in range(s.size):
        step = &s.steps[depth]
        for at in range(step.neighbour_count):
            lanes[step.cell][step.sides[at]] = lanes[step.neighbours[at]][step.facing[at]]
            taken ^= <uint64_t> 1 << lanes[step.cell][step.sides[at]]
        for side in range(s.sides):
            if step.beyond[side] == EMPTY:
                lanes[step.cell][side] = lowest_bit(~taken)
                taken |= taken + 1
        if taken >> LANES:
            return False
    return True


cdef int describe_changes(Search* s, Step* step, int* lanes, Expansion* how) except -1:
    """What each tile does to a state and to the counters, when it is laid in this cell."""
    cdef Set allowed = s.allowed + step.cell * s.width
    cdef Lanes nothing
    cdef int side, tile = next_tile(s, allowed, 0)
    memset(&nothing, 0, sizeof(Lanes))
    memset(&how.keep, 255, sizeof(Lanes))
    for side in range(s.sides):
        if step.beyond[side] == FILLED:
            how.keep.at[lanes[side]] = 0
    how.changes = <Lanes*> allocated(s.tiles, sizeof(Lanes))
    if s.tallied:
        how.tally_changes, how.limits = <Lanes*> allocated(s.tiles, sizeof(Lanes)), step.limits
    while tile >= 0:
        set_faces(s, &how.changes[tile], s.taking + (tile >> s.shift) * s.width)
        for side in range(s.sides):
            if step.beyond[side] == EMPTY:
                how.changes[tile].at[lanes[side]] = s.edges[tile][side]
        if s.tallied:
            tally(s, step, tile, &nothing, &how.tally_changes[tile])
        tile = next_tile(s, allowed, tile + 1)
    return 0


cdef int list_candidates(Search* s, Step* step, int[MAX_PIECES][MAX_SIDES] lanes, Expansion* how) except -1:
    """Returns the length of the longest list, or 0 if they would take too much room."""
    cdef Trie trie = Trie(step, how, 0, 0, 0, 0, 1)
    cdef Set allowed = s.allowed + step.cell * s.width
    cdef uint64_t nothing[MAX_WIDTH]
    cdef int at
    how.seams = step.neighbour_count
    for at in range(how.seams):
        how.seam_lanes[at] = lanes[step.cell][step.sides[at]]
    set_faces(s, &how.permitted, allowed)
    # Where nothing fits, the trie has 0. That is both a row of zeros and the empty list.
    memset(nothing, 0, sizeof(nothing))
    add_row(s, &trie)
    add_list(s, &trie, nothing)
    how.root = add_branch(s, &trie, 0, allowed, {} if how.seams > 2 else None)
    return trie.longest


cdef int32_t add_branch(Search* s, Trie* trie, int seam, Set tiles, dict known) except -1:
    """Sorts the tiles by what they fit from this seam on. Branches with the same tiles are `known`."""
    cdef uint64_t fitting[MAX_WIDTH]
    cdef int32_t row, entry
    cdef int label
    if max(trie.entries, trie.candidates) > MOST_ENTRIES:
        trie.longest = 0
        return 0
    if seam == trie.step.neighbour_count:
        return add_list(s, trie, tiles)
    row = add_row(s, trie)
    for label in range(s.label_count):
        if not intersect(s, fitting, tiles, s.fitting + (s.sides * label + trie.step.sides[seam]) * s.width):
            continue
        if known is None:
            entry = add_branch(s, trie, seam + 1, fitting, None)
        else:
            key = seam, (<char*> fitting)[: s.width * sizeof(uint64_t)]
            entry = known[key] if key in known else add_branch(s, trie, seam + 1, fitting, known)
            known[key] = entry
        trie.how.trie[row + label] = entry
    return row


cdef int32_t add_row(Search* s, Trie* trie) except -1:
    cdef size_t row = trie.entries
    trie.entries += s.label_count
    if trie.entries > trie.entry_room:
        trie.entry_room = 8 * trie.entries
        trie.how.trie = <int32_t*> reserved(trie.entry_room * sizeof(int32_t), trie.how.trie)
    memset(trie.how.trie + row, 0, s.label_count * sizeof(int32_t))
    return row


cdef int32_t add_list(Search* s, Trie* trie, Set tiles) except -1:
    cdef size_t start = trie.candidates
    cdef int count = 0, tile = next_tile(s, tiles, 0)
    if start + s.tiles + GROUP > trie.candidate_room:
        trie.candidate_room = 4 * (start + s.tiles + GROUP)
        trie.how.groups = <uint32_t*> reserved(trie.candidate_room * sizeof(uint32_t), trie.how.groups)
    while tile >= 0:
        trie.how.groups[start + count] = candidate_of(tile, tile >> s.shift)
        count += 1
        tile = next_tile(s, tiles, tile + 1)
    if trie.longest:
        trie.longest = max(trie.longest, count)
    while count == 0 or count % GROUP:
        trie.how.groups[start + count] = candidate_of(s.tiles, s.faces)
        count += 1
    trie.candidates += count
    return list_at(start, count)


cdef void free_levels(Search* s) noexcept:
    cdef int depth
    if s.levels != NULL:
        for depth in range(s.size):
            free(s.levels[depth].links)
            free(s.levels[depth].parents)
            free(s.levels[depth].how.changes)
            free(s.levels[depth].how.tally_changes)
            free(s.levels[depth].how.trie)
            free(s.levels[depth].how.groups)
    free(s.levels)
    s.levels = NULL
