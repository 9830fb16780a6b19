# cython: language_level=3, cdivision=True
"""The loops of `reference.py`, compiled for squares with one face. Each call is too short to release the GIL."""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport qsort

from edgematch._analysis import shape as _shape

cdef enum:
    MAX_PIECES = 256
    MAX_TILES = 4 * MAX_PIECES
    MAX_LABELS = 2 * MAX_TILES

cdef int RIGID = _shape.RIGID


cdef struct Shape:
    int size, label_count
    uint16_t edges[MAX_TILES]
    uint16_t marks[MAX_PIECES]
    uint16_t partner[MAX_LABELS]
    uint16_t ranks[MAX_LABELS]


cdef int read_shape(Shape* s, shape, list ranks) except -1:
    edges, marks, partner, _, _, _ = shape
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


cdef inline uint64_t from_next_side(uint64_t word) noexcept nogil:
    return word << 16 | word >> 48


cdef inline uint64_t least_turn(uint64_t word, int mark) noexcept nogil:
    cdef uint64_t least = word
    for _ in range(0 if mark & RIGID else 3):
        word = from_next_side(word)
        least = min(least, word)
    return least


# What is sorted: a label as its rank and hash, or a piece as its mark and ranks.
cdef struct Entry:
    uint64_t second
    uint16_t first, label


def refined(shape, list ranks, /):
    cdef Shape s
    cdef Entry entries[MAX_LABELS]
    cdef int label
    read_shape(&s, shape, ranks)
    while True:
        find_hashes(&s, entries)
        if not untie(&s, entries):
            return [s.ranks[label] for label in range(s.label_count)]


def form_of(shape, list ranks, /):
    cdef Shape s
    cdef Entry entries[MAX_LABELS]
    cdef unsigned char form[10 * MAX_PIECES + 4 * MAX_LABELS]
    cdef int at, length
    read_shape(&s, shape, ranks)
    for at in range(s.size):
        entries[at] = Entry(least_turn(ranks_on(&s, at), s.marks[at]), s.marks[at], 0)
    length = write_sorted(form, entries, s.size, 8)
    for at in range(s.label_count):
        entries[at] = Entry(s.ranks[s.partner[at]], s.ranks[at], 0)
    length += write_sorted(form + length, entries, s.label_count, 2)
    return form[:length]


cdef void find_hashes(Shape* s, Entry* entries) noexcept:
    cdef int label, piece, side, place
    cdef uint64_t word
    for label in range(s.label_count):
        entries[label] = Entry(mixed(s.ranks[s.partner[label]]), s.ranks[label], label)
    for piece in range(s.size):
        word = ranks_on(s, piece)
        for side in range(4):
            place = 4 * s.marks[piece] + (side if s.marks[piece] & RIGID else 0)
            entries[s.edges[4 * piece + side]].second += mixed(word ^ mixed(place + 1))
            word = from_next_side(word)


cdef bint untie(Shape* s, Entry* entries) noexcept:
    """Whether another round could do more: some ties were broken, and some are left."""
    cdef int at, first_of_rank = 0, first_of_key = 0
    cdef bint has_moved = False, has_ties = False
    qsort(entries, s.label_count, sizeof(Entry), compare)
    for at in range(1, s.label_count):
        if entries[at].first != entries[at - 1].first:
            first_of_rank = first_of_key = at
        elif entries[at].second != entries[at - 1].second:
            first_of_key, has_moved = at, True
        else:
            has_ties = True
        s.ranks[entries[at].label] += first_of_key - first_of_rank
    return has_moved and has_ties


cdef int write_sorted(unsigned char* into, Entry* entries, int count, int second_bytes) noexcept:
    cdef int at, byte, length = 0
    qsort(entries, count, sizeof(Entry), compare)
    for at in range(count):
        into[length], into[length + 1] = entries[at].first >> 8, entries[at].first & 255
        length += 2 + second_bytes
        for byte in range(second_bytes):
            into[length - 1 - byte] = entries[at].second >> 8 * byte & 255
    return length


cdef int compare(const void* left, const void* right) noexcept nogil:
    cdef const Entry* one = <const Entry*> left
    cdef const Entry* other = <const Entry*> right
    if one.first != other.first:
        return <int> one.first - <int> other.first
    return <int> (one.second > other.second) - <int> (one.second < other.second)


cdef inline uint64_t ranks_on(Shape* s, int piece) noexcept:
    cdef uint64_t word = 0
    cdef int side
    for side in range(4):
        word = word << 16 | s.ranks[s.edges[4 * piece + side]]
    return word


cdef inline uint64_t mixed(uint64_t word) noexcept:
    for _ in range(2):
        word = (word ^ word >> 32) * 0x9E3779B97F4A7C15ULL
    return word ^ word >> 32
