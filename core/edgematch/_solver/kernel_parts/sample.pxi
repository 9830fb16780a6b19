# An even sample of each level, as `reference.Tree.sample` takes it.

cdef struct Sample:
    int count
    Node* nodes
    uint32_t* boards


cdef list sample_levels(Search* s, int population, uint64_t seed):
    if not 0 < population <= 1 << 16:
        raise ValueError("a link has 16 bits for a parent")
    cdef size_t each = sizeof(Node) + s.size * sizeof(uint32_t)
    cdef Node* nodes = <Node*> reserved(2 * population * each)
    cdef uint32_t* boards = <uint32_t*> (nodes + 2 * population)
    cdef Sample above = Sample(1, nodes, boards)
    cdef Sample below = Sample(0, nodes + population, boards + population * s.size)
    cdef uint32_t* links = NULL
    cdef int64_t children[MAX_PIECES]
    cdef int depth = 0, at, kept
    try:
        links = <uint32_t*> reserved(s.size * population * sizeof(uint32_t))
        with nogil:
            make_root(s, above.nodes)
            while depth < s.size:
                seed = seed * 6364136223846793005ULL + 1442695040888963407ULL
                at = depth * population
                children[depth] = sample_level(s, depth, &above, &below, population, seed >> 33, links + at)
                if not children[depth]:
                    break
                above, below = below, above
                depth += 1
        levels = []
        for at in range(depth):
            kept = min(children[at], population)
            levels.append((children[at], (<char*> (links + at * population))[: kept * sizeof(uint32_t)]))
        return levels
    finally:
        free(nodes)
        free(links)


cdef int64_t sample_level(
    Search* s, int depth, Sample* above, Sample* below, int population, uint64_t chance, uint32_t* links
) noexcept nogil:
    """Returns how many children the sample above has."""
    cdef int64_t children = 0, mark
    cdef int parent, word, tile
    cdef uint64_t todo
    cdef uint32_t* board
    cdef Node* child
    for parent in range(above.count):
        for word in range(s.width):
            todo = above.nodes[parent].candidates[word]
            children += bit_count(todo) if todo else 0
    if not children:
        return 0
    # Each child has a stretch of `kept` on a line, and is kept if one of the evenly spaced marks falls on it.
    cdef int kept = min(children, population)
    mark, below.count = chance % children, 0
    for parent in range(above.count):
        for word in range(s.width):
            todo = above.nodes[parent].candidates[word]
            while todo:
                tile = 64 * word + lowest_bit(todo)
                todo &= todo - 1
                mark -= kept
                if mark < 0:
                    mark += children
                    child, board = below.nodes + below.count, below.boards + below.count * s.size
                    memcpy(board, above.boards + parent * s.size, s.size * sizeof(uint32_t))
                    board[s.steps[depth].cell] = tile
                    if not make_child(s, depth, above.nodes + parent, board, child):
                        memset(child.candidates, 0, sizeof(child.candidates))
                    links[below.count] = parent << 16 | tile
                    below.count += 1
    return children
