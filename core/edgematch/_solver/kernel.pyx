# cython: language_level=3, cdivision=True, auto_pickle=False
"""The tree of `reference.py`, compiled. It finds the same boards in the same order, and counts the same nodes.

Each file in `kernel_parts` holds one technique. None of them calls Python while it searches.
"""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from edgematch._model.rules import Rules
from edgematch._solver.part import MOST_PIECES_WITHOUT_STAGES, opening_nodes
from edgematch._solver.routes import usual_route

include "kernel_parts/state.pxi"
include "kernel_parts/tables.pxi"
include "kernel_parts/listing.pxi"
include "kernel_parts/nodes.pxi"
include "kernel_parts/walk.pxi"
include "kernel_parts/flood.pxi"
include "kernel_parts/sweep.pxi"
include "kernel_parts/sample.pxi"

cdef bint HAS_VECTORS = prepare_vectors()

# Winning the GIL back from a busy thread takes far longer than a 3×3, so short searches keep it.
cdef int64_t NODES_WITH_THE_GIL = 1 << 13
cdef int64_t NODES_WITHOUT_A_PLAN = 1 << 20


@cython.final
cdef class Tree:
    """As `reference.Tree`, for one thread at a time. Without `vectors` it keeps to portable instructions."""

    cdef Search s
    cdef object rearrangements
    cdef bytes route
    cdef bint may_sweep

    def __cinit__(self, plan, bint vectors=True):
        read_plan(&self.s, plan)
        self.s.vectors = vectors and HAS_VECTORS
        self.rearrangements = plan.rearrangements

    def __dealloc__(self):
        free_tables(&self.s)

    def walk(self, part, int64_t nodes, size_t wanted):
        self.enter(part)
        self.s.sweeping = False
        return self.search(nodes, wanted)

    def sweep(self, part, int64_t nodes, size_t wanted):
        self.enter(part)
        if self.may_sweep and self.s.levels == NULL:
            self.may_sweep = build_levels(&self.s)
        self.s.sweeping = self.may_sweep
        # At each level, the rest of a batch has been counted though it lies ahead.
        return self.search(nodes + self.s.sweeping * BATCH * self.s.size, wanted)

    def sample(self, part, int population, uint64_t seed):
        self.enter(part)
        return sample_levels(&self.s, population, seed)

    cdef int enter(self, part) except -1:
        cdef bint tallied = part.tallied and self.s.changes != NULL
        if part.route != self.route or tallied != self.s.tallied:
            free_levels(&self.s)
            self.route, self.may_sweep = None, True
            follow(&self.s, part.route, tallied)
            self.route = part.route
        read_path(&self.s, &self.s.start, part.start)
        read_path(&self.s, &self.s.stop, part.stop)
        return 0

    cdef tuple search(self, int64_t nodes, size_t wanted):
        begin(&self.s, nodes, wanted)
        with nogil:
            search(&self.s)
        return walked(&self.s, self.rearrangements)


def open_listing(rules, str listing, size_t wanted, /):
    """Walks a puzzle's opening without making its `Plan`, which would take twenty times as long as a 3×3.

    Gives None for a puzzle with fixed pieces or a wild label, which only a plan knows about.
    """
    cdef Search s
    if not prepare(&s, rules):
        return None
    try:
        rearrangements = read_listing(&s, listing, rules)
        begin(&s, NODES_WITH_THE_GIL, wanted)
        # A flood cannot say how many nodes a walk visits before it has enough boards.
        if not flood(&s) or s.found_count == wanted:
            walk_opening(&s, wanted)
        return walked(&s, rearrangements)
    finally:
        free_tables(&s)


def first_in_opening(rules, str listing, /):
    """The first board, which is empty if there is none. None if the opening does not settle it."""
    cdef Search s
    if not prepare(&s, rules):
        return None
    try:
        read_listing(&s, listing, rules)
        begin(&s, NODES_WITH_THE_GIL, 1)
        if not flood(&s):
            walk_opening(&s, 1)
        if s.found_count:
            return [s.found[cell] for cell in range(s.size)]
        return None if s.rest.length or s.out_of_memory else []
    finally:
        free_tables(&s)


cdef bint prepare(Search* s, rules) except -1:
    if type(rules) is not Rules:
        raise TypeError("expected Rules")
    rows, cols, _, rotate, _, fixed, wild = <tuple> rules
    if fixed or wild is not None:
        return False
    allocate_tables(s, rows, cols, rotate)
    s.start.length, s.stop.length, s.stop.tiles[0] = 0, 1, MAX_TILES
    return True


cdef int walk_opening(Search* s, size_t wanted) except -1:
    begin(s, NODES_WITH_THE_GIL, wanted)
    if not search(s) or s.found_count == wanted or s.out_of_memory:
        return 0
    s.start, s.budget = s.rest, opening_nodes(s.size)
    # Without stages it does not matter where the opening pauses, so it may be swept.
    if s.size <= MOST_PIECES_WITHOUT_STAGES:
        s.budget, s.vectors, s.sweeping = NODES_WITHOUT_A_PLAN, HAS_VECTORS, build_levels(s)
    if s.nodes < s.budget:
        with nogil:
            search(s)
    return 0


cdef void begin(Search* s, int64_t nodes, size_t wanted) noexcept:
    s.nodes, s.budget, s.wanted = 0, nodes, wanted
    s.found_count, s.quarters, s.out_of_memory = 0, 0, False


cdef tuple walked(Search* s, rearrangements):
    if s.out_of_memory:
        raise MemoryError("no room for more solutions")
    boards = (<char*> s.found)[: s.found_count * s.size * sizeof(uint16_t)] if s.found_count else b""
    rest = tuple([s.rest.tiles[depth] for depth in range(s.rest.length)]) if s.rest.length else None
    return boards, rearrangements * s.quarters // 4, s.nodes, rest
