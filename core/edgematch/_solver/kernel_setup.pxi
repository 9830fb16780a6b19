# From a Puzzle to the kernel's numbers and sets.

# A hash table from labels to their numbers. Filling a dict would take half as long as solving a 3×3.
cdef struct Numbers:
    PyObject* labels[2 * MAX_TILES]
    uint16_t numbers[2 * MAX_TILES]
    size_t mask
    int count


cdef int build_sets(Search* s, Tiles** block) except -1:
    """Puts all the sets in one block for the caller to free. The first is that of the unused tiles."""
    cdef int tiles = 4 * s.size, tile, side, piece, depth
    cdef Tiles* unused = <Tiles*> calloc(1 + 2 * s.size + 4 * (tiles + 1) + 4 * (s.label_count + 1), sizeof(Tiles))
    if unused == NULL:
        raise MemoryError()
    cdef Tiles* allowed = unused + 1
    cdef Tiles* taking = allowed + s.size
    cdef Tiles* beside = taking + s.size
    cdef Tiles* showing = beside + 4 * (tiles + 1)
    s.allowed, s.taking, s.beside = allowed, taking, beside

    # The cell past the board's end holds a tile past the last, beside which everything fits.
    s.board[s.size] = tiles
    for piece in range(s.size):
        for tile in range(4 * piece, 4 * piece + s.period[piece]):
            add(&beside[4 * tiles], tile)
            add(&taking[piece], tile)
            if s.next_twin[piece]:
                add(&taking[piece], 4 * s.next_twin[piece] + tile % 4)
            if s.look[tile] == tile:
                add(unused, tile)
            for side in range(4):
                add(&showing[4 * s.edges[tile][side] + side], tile)
    for tile in range(tiles):
        for side in range(4):
            beside[4 * tile + side] = showing[4 * s.partner[s.edges[tile][side]] + (side ^ 2)]
    for depth in range(s.size):
        if not s.bordered:
            allowed[depth] = beside[4 * tiles]
            continue
        for tile in range(tiles):
            if has(&beside[4 * tiles], tile) and suits_rim(s, tile, &s.steps[depth]):
                add(&allowed[depth], tile)
    block[0] = unused
    return 0


cdef bint suits_rim(Search* s, int tile, Step* step) noexcept:
    cdef int side, facing_in = s.borders[tile // 4]
    for side in range(4):
        if step.outer_sides >> side & 1:
            if s.edges[tile][side] != s.border:
                return False
            facing_in -= 1
    return facing_in <= s.spare_borders


cdef int number_labels(Search* s, puzzle) except -1:
    cdef Numbers numbers
    cdef PyObject* edges[MAX_PIECES]
    cdef tuple pieces = puzzle.pieces, pair
    cdef int piece, side, turns, label, one, other
    numbers.count, numbers.mask = 0, 127 if s.size <= 16 else 2 * MAX_TILES - 1
    memset(numbers.labels, 0, (numbers.mask + 1) * sizeof(PyObject*))
    # In a loop of their own, the reads of pieces from memory overlap.
    for piece in range(s.size):
        edges[piece] = <PyObject*> <tuple?> (<tuple> pieces[piece])[1]
    for piece in range(s.size):
        for side in range(4):
            label = number_of(&numbers, (<tuple> edges[piece])[side], True)
            s.partner[label] = label
            for turns in range(4):
                s.edges[4 * piece + turns][(side + turns) & 3] = label
    s.label_count = numbers.count
    for pair in <tuple?> puzzle.pairs:
        one, other = number_of(&numbers, pair[0], False), number_of(&numbers, pair[1], False)
        s.partner[one], s.partner[other] = other, one

    s.bordered = s.steps[0].on_rim
    s.spare_borders = s.spare_pieces = 0
    memset(s.borders, 0, s.size * sizeof(int))
    if s.bordered:
        s.border = number_of(&numbers, puzzle.border, False)
        s.spare_borders = -2 * (puzzle.rows + puzzle.cols)
        for piece in range(s.size):
            for side in range(4):
                s.borders[piece] += s.edges[4 * piece][side] == s.border
            s.spare_borders += s.borders[piece]
            s.spare_pieces += (s.borders[piece] > 0) - s.steps[piece].on_rim
    return 0


cdef inline int number_of(Numbers* numbers, label, bint add_if_new) except -1:
    """Labels that no piece shows all get the number after the last."""
    cdef size_t at = hash(label) & numbers.mask
    while numbers.labels[at] != NULL:
        if numbers.labels[at] == <PyObject*> label or <object> numbers.labels[at] == label:
            return numbers.numbers[at]
        at = (at + 1) & numbers.mask
    if not add_if_new:
        return numbers.count
    numbers.labels[at], numbers.numbers[at] = <PyObject*> label, numbers.count
    numbers.count += 1
    return numbers.count - 1


cdef object find_kinds(Search* s):
    """Finds each tile's look, and returns the number of ways to rearrange a board unseen."""
    cdef uint64_t shown[MAX_TILES]
    cdef uint64_t least[MAX_PIECES]
    cdef int piece, other, kind, tile, twins, ways
    cdef uint16_t* edges
    rearrangements = 1
    for piece in range(s.size):
        least[piece] = <uint64_t> -1
        for tile in range(4 * piece, 4 * piece + s.turns):
            edges = s.edges[tile]
            shown[tile] = <uint64_t> edges[0] << 48 | <uint64_t> edges[1] << 32 | edges[2] << 16 | edges[3]
            least[piece] = min(least[piece], shown[tile])
        if s.turns == 1 or shown[4 * piece] == shown[4 * piece + 1]:
            s.period[piece] = 1
        else:
            s.period[piece] = 2 if shown[4 * piece] == shown[4 * piece + 2] else 4

        kind, twins, s.next_twin[piece] = piece, 1, 0
        for other in range(piece - 1, -1, -1):
            if least[other] == least[piece]:
                if twins == 1:
                    s.next_twin[other] = piece
                kind, twins = other, twins + 1
        ways = twins if s.period[piece] == s.turns else twins * s.turns // s.period[piece]
        for tile in range(4 * piece, 4 * piece + s.turns):
            s.look[tile] = tile if ways == 1 else 4 * kind
            while shown[s.look[tile]] != shown[tile]:
                s.look[tile] += 1
        if ways > 1:
            rearrangements *= ways
    return rearrangements


@cython.final
cdef class Route:
    """`geometry.route`, as C structs."""

    cdef Step steps[MAX_PIECES]
    cdef int size
    cdef bint square

    def __cinit__(self, int rows, int cols, bint bordered):
        if not 0 < rows * cols <= MAX_PIECES:
            raise ValueError("the board is too large")
        self.size, self.square = rows * cols, rows == cols
        for depth, (cell, neighbours, outer_sides) in enumerate(route(rows, cols, bordered)):
            facing = [(other, side ^ 2) for side, other in neighbours] + [(self.size, 0)] * 2
            self.steps[depth] = Step(
                cell=cell,
                outer_sides=sum([1 << side for side in outer_sides]) if bordered else 0,
                on_rim=bordered and len(outer_sides) > 0,
                neighbours=[facing[0][0], facing[1][0]],
                sides=[facing[0][1], facing[1][1]],
                before_turn=[cells_before_turn(rows, cols, turns)[cell] for turns in range(4)],
            )


cdef dict routes = {}

cdef Route route_for(rows, cols, bordered):
    key = rows, cols, bordered
    plan = routes.get(key)
    if plan is None:
        plan = routes[key] = Route(rows, cols, bordered)
    return plan
