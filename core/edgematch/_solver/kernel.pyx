# cython: language_level=3, cdivision=True, auto_pickle=False
"""The search of `plain.py`, compiled. It finds the same boards in the same order.

A set of tiles has one bit for each tile, so the candidates for a cell are an AND of four sets: the tiles
not yet used, those that the cell allows, and those that fit each of two filled neighbours.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pystate cimport PyThreadState
from cpython.ref cimport PyObject
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from edgematch._solver.geometry import cells_before_turn, route

cdef extern from "Python.h":
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(unsigned long long word) { unsigned long at; _BitScanForward64(&at, word); return at; }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) nogil
    PyThreadState* PyEval_SaveThread() nogil
    void PyEval_RestoreThread(PyThreadState* thread) nogil

cdef enum:
    MAX_PIECES = 256
    MAX_TILES = 4 * MAX_PIECES
    # Winning the GIL back from a busy thread takes far longer than a 3×3, so short searches keep it.
    CELLS_BEFORE_FIRST_POLL = 1 << 13
    CELLS_BETWEEN_POLLS = 1 << 19

# The search is compiled once for each width of set, which lets the compiler unroll the loops over words.
cdef struct Tiles64:
    uint64_t words[1]

cdef struct Tiles128:
    uint64_t words[2]

cdef struct Tiles192:
    uint64_t words[3]

cdef struct Tiles1024:
    uint64_t words[16]

ctypedef fused Tiles:
    Tiles64
    Tiles128
    Tiles192
    Tiles1024

cdef struct Step:
    int cell
    int outer_sides  # one bit a side; none without a border
    bint on_rim
    int neighbours[2]  # filled cells; the cell past the board's end stands in for a missing one
    int sides[2]  # the side of each that faces this cell
    int before_turn[4]  # where this cell's piece lay before each turn of the board

# A hash table from labels to their numbers. Filling a dict would take half as long as solving a 3×3.
cdef struct Numbers:
    PyObject* labels[2 * MAX_TILES]
    uint16_t numbers[2 * MAX_TILES]
    size_t mask
    int count

cdef struct Search:
    Step* steps
    int size  # pieces, and so cells and steps
    int turns  # of a piece: 4, or 1 if pieces may not turn
    int board_turn  # the least turn of the whole board that gives the same solution; 4 if none does
    bint bordered
    int border
    int spare_borders  # edges that show it, beyond those that the rim needs
    int spare_pieces  # the same for pieces
    int label_count
    int partner[MAX_TILES + 1]  # by label
    uint16_t edges[MAX_TILES][4]
    uint16_t look[MAX_TILES]
    int period[MAX_PIECES]  # how many turns of the piece look different
    int next_twin[MAX_PIECES]  # the next piece of its kind, or 0
    int borders[MAX_PIECES]  # how many of its edges show the border label

    # Arrays of sets, in whichever width is in use.
    void* allowed  # by step
    void* beside  # by 4 * tile + side: the tiles that fit there
    void* taking  # by piece: its tiles, which leave the unused set, and its next twin's, which enter it

    unsigned int board[MAX_PIECES + 1]
    uint16_t* found
    size_t found_count, found_capacity, wanted
    size_t quarters  # 4 for each board found, or less for one that looks the same after a turn
    bint out_of_memory

    int cells_until_poll
    PyObject* poll
    PyThreadState* released  # NULL while the search holds the GIL


def search(puzzle, size_t wanted, interrupted):
    """As `plain.search`."""
    cdef Search s
    cdef Route plan = route_for(puzzle.rows, puzzle.cols, puzzle.border is not None)
    cdef Poll poll = Poll.__new__(Poll)
    cdef bint stopped
    poll.interrupted = interrupted
    s.steps, s.size = plan.steps, plan.size
    s.turns = 4 if puzzle.rotate else 1
    s.board_turn = 4 if s.turns == 1 else 1 if plan.square else 2
    s.found, s.found_count, s.found_capacity, s.wanted = NULL, 0, 0, wanted
    s.quarters, s.out_of_memory = 0, False
    s.cells_until_poll, s.poll, s.released = CELLS_BEFORE_FIRST_POLL, <PyObject*> poll, NULL
    number_labels(&s, puzzle)
    rearrangements = find_kinds(&s)
    try:
        if s.size <= 16:
            stopped = run(&s, <Tiles64*> NULL)
        elif s.size <= 32:
            stopped = run(&s, <Tiles128*> NULL)
        elif s.size <= 48:
            stopped = run(&s, <Tiles192*> NULL)
        else:
            stopped = run(&s, <Tiles1024*> NULL)
        if poll.error is not None:
            raise poll.error
        if s.out_of_memory:
            raise MemoryError("no room for more solutions")
        boards = (<char*> s.found)[: s.found_count * s.size * sizeof(uint16_t)] if s.found_count else b""
        return boards, rearrangements * s.quarters // 4, not stopped
    finally:
        free(s.found)


# The search itself. Each function returns True when the search must stop.

cdef bint fill(Search* s, int depth, Tiles candidates, Tiles unused, int spare_pieces) noexcept nogil:
    cdef int width = sizeof(Tiles) // 8, word, at, tile, spare
    cdef Step* step = &s.steps[depth]
    cdef Step* after = step + 1
    cdef Tiles* first
    cdef Tiles* second
    cdef Tiles* taking
    cdef Tiles* allowed = <Tiles*> s.allowed + depth + 1
    cdef Tiles rest, fitting
    cdef uint64_t todo, any_fits

    s.cells_until_poll -= 1
    if s.cells_until_poll == 0 and is_interrupted(s):
        return True
    for word in range(width):
        todo = candidates.words[word]
        while todo:
            tile = 64 * word + lowest_bit(todo)
            todo &= todo - 1
            s.board[step.cell] = tile
            if depth + 1 == s.size:
                if record(s):
                    return True
                continue
            first = <Tiles*> s.beside + 4 * s.board[after.neighbours[0]] + after.sides[0]
            second = <Tiles*> s.beside + 4 * s.board[after.neighbours[1]] + after.sides[1]
            taking = <Tiles*> s.taking + (tile >> 2)
            any_fits = 0
            for at in range(width):
                rest.words[at] = unused.words[at] ^ taking.words[at]
                fitting.words[at] = rest.words[at] & allowed.words[at] & first.words[at] & second.words[at]
                any_fits |= fitting.words[at]
            if any_fits:
                spare = spare_pieces + step.on_rim - (s.borders[tile >> 2] > 0)
                if spare >= 0 and fill(s, depth + 1, fitting, rest, spare):
                    return True
    return False


cdef bint fill_first(Search* s, Tiles unused) noexcept nogil:
    """Fills the first cell so that the board can come out as the least of its turns."""
    cdef Tiles* allowed = <Tiles*> s.allowed
    cdef Tiles only
    cdef int piece, other, tile, depth, at, images = 0
    cdef int image_depths[3]
    cdef bint at_centre = s.steps[0].before_turn[2] == s.steps[0].cell

    for depth in range(1, s.size):
        for at in range(1, 4):
            if s.steps[depth].cell == s.steps[0].before_turn[at] and at % s.board_turn == 0:
                image_depths[images] = depth
                images += 1
    for piece in range(s.size):
        if s.look[4 * piece] // 4 != piece:
            continue
        # The first cell and its images take a piece each, and only this kind and later ones are left.
        if images and count_pieces(s, &allowed[image_depths[0]]) <= images:
            break
        for at in range(sizeof(Tiles) // 8):
            only.words[at] = 0
        for tile in range(4 * piece, 4 * piece + (s.board_turn if at_centre else 4)):
            if has(allowed, tile):
                add(&only, tile)
        if fill(s, 0, only, unused, s.spare_pieces):
            return True
        other = piece
        while images:
            for at in range(images):
                allowed[image_depths[at]].words[other // 16] &= ~(<uint64_t> 15 << 4 * (other % 16))
            other = s.next_twin[other]
            if not other:
                break
    return False


cdef bint record(Search* s) noexcept nogil:
    """Keeps the full board, unless one of its turns is less."""
    cdef int turns, depth, tile, order, cell, symmetry = 1
    cdef uint16_t* grown

    for turns in range(1, 4):
        if turns & (s.board_turn - 1):
            continue
        order = 0
        for depth in range(s.size):
            tile = s.board[s.steps[depth].before_turn[turns]]
            order = s.look[(tile & ~3) + ((tile + turns) & 3)] - s.look[s.board[s.steps[depth].cell]]
            if order:
                break
        if order < 0:
            return False
        symmetry += order == 0

    if s.found_count == s.found_capacity:
        s.found_capacity = 2 * s.found_capacity + 16
        grown = <uint16_t*> realloc(s.found, s.found_capacity * s.size * sizeof(uint16_t))
        if grown == NULL:
            s.out_of_memory = True
            return True
        s.found = grown
    for cell in range(s.size):
        s.found[s.found_count * s.size + cell] = s.board[cell]
    s.found_count += 1
    s.quarters += 4 // symmetry
    return s.found_count == s.wanted


@cython.final
@cython.no_gc
cdef class Poll:
    """Asks Python whether to stop, and keeps an exception (Ctrl-C, say) until the search has unwound."""

    cdef object interrupted, error


cdef bint is_interrupted(Search* s) noexcept nogil:
    cdef bint stop = True
    with gil:
        try:
            PyErr_CheckSignals()
            stop = (<Poll> s.poll).interrupted()
        except BaseException as error:
            (<Poll> s.poll).error = error
    if s.released == NULL:
        s.released = PyEval_SaveThread()
    s.cells_until_poll = CELLS_BETWEEN_POLLS
    return stop


# Setting up.

cdef int run(Search* s, Tiles* width) except -1:
    """Builds the sets, in the width of the second argument's type, and searches."""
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

    stopped = s.spare_borders >= 0 and fill_first(s, unused[0])
    if s.released != NULL:
        PyEval_RestoreThread(s.released)
    free(unused)
    return stopped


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
    if len(pieces) != s.size:
        raise ValueError("the pieces do not fill the board")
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


cdef inline void add(Tiles* tiles, unsigned int tile) noexcept nogil:
    tiles.words[tile // 64 if sizeof(Tiles) > 8 else 0] |= <uint64_t> 1 << tile % 64


cdef inline bint has(Tiles* tiles, unsigned int tile) noexcept nogil:
    return tiles.words[tile // 64] >> tile % 64 & 1


cdef int count_pieces(Search* s, Tiles* tiles) noexcept nogil:
    cdef int piece, count = 0
    for piece in range(s.size):
        count += (tiles.words[piece // 16] >> 4 * (piece % 16) & 15) != 0
    return count
