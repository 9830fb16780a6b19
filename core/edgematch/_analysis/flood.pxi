# A small board's layouts, a level at a time. A walk spends most of its time on branches that the processor
# cannot foresee, and this has none.

cdef struct Layout:
    uint64_t untried, unused, weight
    uint64_t recent  # the last tiles, 6 bits each


# The layouts that lead somewhere, level after level. The GIL keeps them to one thread.
cdef Layout flooded[NODES_WITH_THE_GIL + 1]


cdef bint flood(Table* t, int64_t nodes) noexcept:
    """Counts all of an unstarted table and says so, if it has no twins and fewer layouts than `nodes`."""
    cdef Layout parent
    cdef Layout* child
    cdef uint64_t layouts = 0, level = 0, beside, below
    cdef int after, tile, level_end, at = 0, end = 1
    if t.depth or t.width > 1 or t.cols > 10 or t.has_twins:
        return False
    nodes = min(nodes, NODES_WITH_THE_GIL)
    flooded[0] = Layout(t.allowed[0], t.unused[0], 1, 0)
    at = t.allowed[0] == 0
    for after in range(1, t.size + 1):
        level, level_end = 0, end
        while at < level_end:
            nodes -= 1
            if not nodes:
                return False
            parent, child = flooded[at], &flooded[end]
            tile = lowest_bit(parent.untried)
            flooded[at].untried = parent.untried & (parent.untried - 1)
            at += flooded[at].untried == 0

            child.recent = parent.recent << 6 | tile
            child.unused = parent.unused & ~tiles_of(tile >> 2)
            child.weight = parent.weight * t.turns_alike[tile >> 2]
            beside = t.beside[t.edges[tile][1]] | t.if_leftmost[after]
            below = t.below[t.edges[child.recent >> 6 * (t.cols - 1) & 63][2]] | t.if_topmost[after]
            child.untried = child.unused & t.allowed[after] & beside & below
            level += child.weight
            end += child.untried != 0
        layouts += level
    t.layouts[0], t.full[0] = layouts, level
    return True
