# A level at a time, in batches. A walk spends most of its time on wrongly predicted branches, as nobody can
# tell whether a tile will have children. A batch of nodes is expanded with no such branch (see expand.h), and
# its children are searched in order before the next batch, so boards come out in the order of a walk.
#
# All that the future needs of a node is its *state*, 32 bytes: a bit for each face that is unused, then a
# lane for each seam between a filled cell and an empty one, which holds the label on it.

cdef bint sweep_below(Search* s, int depth, Node* node) noexcept nogil:
    cdef Level* level = &s.levels[depth]
    cdef Lanes* state = level.parents
    cdef Expansion* how
    cdef int at, count = 0, tile = next_tile(s, node.candidates, 0)
    set_faces(s, state, s.unused)
    for at in range(depth):
        how = &s.levels[at].how
        change_lanes(state, state, &how.keep, &how.changes[s.board[s.steps[at].cell]])
    state[1] = node.counters
    for at in range(depth + 1, s.size):
        if s.steps[at].is_image:
            set_faces(s, &s.levels[at - 1].how.permitted, s.permitted + at * s.width)
    while tile >= 0:
        level.links[count] = candidate_of(tile, 0) & 0xFFFF
        count += 1
        tile = next_tile(s, node.candidates, tile + 1)
    return sweep_level(s, depth, depth, count)


cdef bint sweep_level(Search* s, int top, int depth, int count) noexcept nogil:
    cdef Level* level = &s.levels[depth]
    cdef Level* below = level + 1
    cdef int first = 0, batch, children
    if depth + 1 == s.size:
        for first in range(count):
            s.nodes += 1
            trace(s, top, depth, level.links[first])
            if record(s):
                return True
        return False
    while first < count:
        if s.nodes >= s.budget:
            trace(s, top, depth, level.links[first])
            return pause(s, depth, tile_of(level.links[first]))
        # Batches of even size, as a small one costs nearly as much to start as a large one.
        batch = count - first
        if batch > BATCH:
            batch //= (batch + BATCH - 1) // BATCH
        level.batch = level.links + first
        children = expand(
            s.vectors, &level.how, level.parents, below.parents, level.batch, batch, below.links
        )
        s.nodes += batch
        if children and sweep_level(s, top, depth + 1, children):
            return True
        first += batch
    return False


cdef void trace(Search* s, int top, int depth, uint32_t link) noexcept nogil:
    """Lays a node's tiles on the board, by following its parents up to where the sweep began."""
    s.board[s.steps[depth].cell] = tile_of(link)
    while depth > top:
        depth -= 1
        link = s.levels[depth].batch[parent_of(link)]
        s.board[s.steps[depth].cell] = tile_of(link)


cdef void set_faces(Search* s, Lanes* lanes, Set tiles) noexcept nogil:
    cdef int face
    memset(lanes, 0, sizeof(Lanes))
    for face in range(s.faces):
        lanes.at[face // 8] |= has_face(s, tiles, face) << face % 8
