# cython: language_level=3, cdivision=True, auto_pickle=False
"""The tree of `reference.py`, compiled. It finds the same boards in the same order, and counts the same nodes.

Each file in `kernel_parts` holds one technique. None of them calls Python while it searches.
"""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport log2
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from itertools import chain

from edgematch._model.rules import Rules
from edgematch._solver.chart import chart_of, plain_chart
from edgematch._solver.part import MOST_PIECES_WITHOUT_STAGES, opening_nodes
from edgematch._solver.plan import bare_plan
from edgematch._solver.pruning import solutions_among

include "kernel_parts/state.pxi"
include "kernel_parts/tables.pxi"
include "kernel_parts/listing.pxi"
include "kernel_parts/nodes.pxi"
include "kernel_parts/walk.pxi"
include "kernel_parts/flood.pxi"
include "kernel_parts/levels.pxi"
include "kernel_parts/sweep.pxi"
include "kernel_parts/sample.pxi"
include "kernel_parts/layouts.pxi"

cdef bytes CELLS_IN_ORDER = bytes(range(MAX_PIECES))
cdef bint HAS_VECTORS = prepare_vectors()

# Winning the GIL back from a busy thread takes far longer than a 3×3, so short searches keep it.
cdef int64_t NODES_WITH_THE_GIL = 1 << 13
cdef int64_t NODES_WITHOUT_A_PLAN = 1 << 20


@cython.final
cdef class Tree:
    """As `reference.Tree`, for one thread at a time. Without `vectors` it keeps to portable instructions."""

    cdef Search s
    cdef object plan, chart
    cdef bytes route
    cdef bint may_sweep

    def __cinit__(self, plan, bint vectors=True):
        self.s.vectors = vectors and HAS_VECTORS
        if plan is not None:
            self.plan, self.chart = plan, chart_of(plan.rules)
            read_plan(&self.s, plan, self.chart)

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

    def count_layouts(self, tuple last, int64_t nodes):
        cdef int face
        if self.route is None:
            self.s.move_count, self.route = 1, CELLS_IN_ORDER[: self.s.size]
            follow(&self.s, self.route, False)
            for face, choices in enumerate(() if self.plan is None else self.plan.choices):
                self.s.choices[face] = choices
        read_path(&self.s, &self.s.start, last)
        return count_layouts(&self.s, nodes)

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
        boards, shares, visited, rest = walked(&self.s)
        return *solutions_among(self.plan, boards, shares), visited, rest


def bare_tree(rules, str listing, /):
    """The tree of a puzzle's bare plan, for `count_layouts` alone."""
    chart = chart_for_listing(rules)
    if chart is None:
        return Tree(bare_plan(rules, listing))
    cdef Tree tree = Tree(None)
    tree.chart = chart
    allocate_for_listing(&tree.s, chart)
    read_listing(&tree.s, listing, rules, True)
    return tree


def open_listing(rules, str listing, size_t wanted, /):
    """Walks a puzzle's opening without making its `Plan`, which would take twenty times as long as a 3×3.

    Gives None for a puzzle that only a plan can describe.
    """
    cdef Search s
    chart = chart_for_listing(rules)
    if chart is None:
        return None
    allocate_for_listing(&s, chart)
    try:
        rearrangements = read_listing(&s, listing, rules, False)
        follow(&s, (<tuple> chart)[2], False)
        begin(&s, NODES_WITH_THE_GIL, wanted)
        # A flood cannot say how many nodes a walk visits before it has enough boards.
        if not flood(&s, s.faces) or s.found_count == wanted:
            walk_opening(&s, wanted)
        boards, shares, nodes, rest = walked(&s)
        return boards, rearrangements * shares // s.move_count, nodes, rest
    finally:
        free_tables(&s)


def first_in_opening(rules, str listing, /):
    """The first board, which is empty if there is none. None if the opening does not settle it."""
    cdef Search s
    chart = chart_for_listing(rules)
    if chart is None:
        return None
    allocate_for_listing(&s, chart)
    try:
        read_listing(&s, listing, rules, False)
        follow(&s, (<tuple> chart)[2], False)
        begin(&s, NODES_WITH_THE_GIL, 1)
        if not flood(&s, FEW_FACES):
            walk_opening(&s, 1)
        if s.found_count:
            return [s.found[cell] for cell in range(s.size)]
        return None if s.rest.length or s.out_of_memory else []
    finally:
        free_tables(&s)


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
    s.found_count, s.shares, s.out_of_memory = 0, 0, False


cdef tuple walked(Search* s):
    """The boards, their shares, the nodes, and where to go on."""
    if s.out_of_memory:
        raise MemoryError("no room for more solutions")
    boards = (<char*> s.found)[: s.found_count * s.size * sizeof(uint16_t)] if s.found_count else b""
    rest = tuple([s.rest.tiles[depth] for depth in range(s.rest.length)]) if s.rest.length else None
    return boards, s.shares, s.nodes, rest
