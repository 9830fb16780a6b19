# cython: language_level=3, cdivision=True
"""The loops of `reference.py`, compiled. They give the same ranks, forms, counts and paths."""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memcpy, memset

from edgematch._analysis import shape as _shape

cdef enum:
    MAX_PIECES = 256
    MAX_TILES = 4 * MAX_PIECES
    MAX_LABELS = 2 * MAX_TILES

cdef int RIGID = _shape.RIGID, BORDER = _shape.BORDER, WILD = _shape.WILD


cdef struct Shape:
    int size, label_count
    uint16_t edges[MAX_TILES]
    uint16_t marks[MAX_PIECES]
    uint16_t partner[MAX_LABELS]
    uint16_t ranks[MAX_LABELS]


cdef int read_shape(Shape* s, shape, list ranks) except -1:
    edges, marks, partner, _ = shape
    s.size, s.label_count = len(marks), len(partner)
    if s.size > MAX_PIECES or s.label_count > MAX_LABELS:
        raise ValueError("the shape is too large")
    read_numbers(s.edges, edges, 4 * s.size, s.label_count)
    read_numbers(s.marks, marks, s.size, 2 * MAX_PIECES + 2)
    read_numbers(s.partner, partner, s.label_count, s.label_count)
    read_numbers(s.ranks, ranks, s.label_count, 1 << 15)
    return 0


cdef int read_numbers(uint16_t* into, list numbers, int count, int limit) except -1:
    cdef int at
    for at in range(count):
        into[at] = numbers[at]
        if into[at] >= limit:
            raise ValueError(f"{into[at]} is not below {limit}")
    return 0


cdef inline uint64_t word_of(uint16_t* four) noexcept nogil:
    return <uint64_t> four[0] << 48 | <uint64_t> four[1] << 32 | <uint64_t> four[2] << 16 | four[3]


cdef inline uint64_t from_next_side(uint64_t word) noexcept nogil:
    return word << 16 | word >> 48


cdef inline uint64_t least_turn(uint64_t word, int mark) noexcept nogil:
    cdef uint64_t least = word
    for _ in range(0 if mark & RIGID else 3):
        word = from_next_side(word)
        least = min(least, word)
    return least


include "forms.pxi"
include "table.pxi"
include "walk.pxi"
include "flood.pxi"


def count_layouts(rules, shape, list path, int64_t nodes, /):
    cdef Shape s
    cdef Table t
    cdef int depth
    read_shape(&s, shape, shape.ranks)
    memset(&t, 0, sizeof(t))
    t.size, t.cols, t.width = s.size, rules.cols, (s.size + 15) // 16
    if t.cols < 1 or not 0 < nodes <= MAX_NODES:
        raise ValueError("the columns or the nodes are out of range")
    find_kinds(&t, &s)
    allocate(&t, s.label_count)
    try:
        find_allowed(&t, &s, rules.border is not None)
        find_fitting(&t, &s, t.beside, 3)
        find_fitting(&t, &s, t.below, 0)
        follow(&t, path)
        if nodes > NODES_WITH_THE_GIL:
            with nogil:
                count(&t, nodes)
        elif not flood(&t, nodes):
            count(&t, nodes)
        path = [t.path[depth] for depth in range(t.depth)]
        return number_of(t.layouts, t.digits), number_of(t.full, t.digits), path
    finally:
        free(t.allowed)


cdef object number_of(uint64_t* digits, int count):
    cdef int at
    number = 0
    for at in range(count - 1, -1, -1):
        number = (number << 32) + digits[at]
    return number
