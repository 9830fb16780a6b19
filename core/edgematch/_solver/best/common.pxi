# What the beam and the proof share: sets of tiles as arrays of words, and `Tables` as C arrays.

cimport cython
from libc.stdint cimport int16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(unsigned long long word) { unsigned long at; _BitScanForward64(&at, word); return at; }
    #define count_bits __popcnt64
    #else
    #define lowest_bit __builtin_ctzll
    #define count_bits __builtin_popcountll
    #endif
    """
    int lowest_bit(uint64_t word) nogil
    int count_bits(uint64_t word) nogil

cdef enum:
    # As in _model/board.py and tables.py.
    EMPTY = -4
    WILD = 0
    LONELY = 1
    MISSING = 2

    MAX_PIECES = 256
    MAX_TILES = 1024
    MAX_WORDS = 16
    MAX_SIDES = 6


cdef inline uint64_t scrambled(uint64_t number) noexcept nogil:
    number = (number + 1) * 0x9E3779B97F4A7C15ULL
    number = (number ^ number >> 32) * 0xD6E8FEB86659FD93ULL
    return number ^ number >> 32


cdef class Searcher:
    cdef int cell_count, piece_count, label_count, words, sides
    cdef int shift  # from a tile to its piece
    cdef uint64_t first_piece  # its tiles
    cdef int16_t labels[MAX_TILES][MAX_SIDES]
    cdef int16_t twin_before[MAX_PIECES]
    cdef int16_t* partner
    cdef uint64_t* showing_tiles
    cdef void* blocks[32]
    cdef int block_count

    def __init__(self, tables):
        cdef int tile, side
        self.cell_count, self.piece_count = len(tables.allowed), len(tables.twin_before)
        self.label_count, self.sides = len(tables.partner), tables.geometry.sides
        self.words = (len(tables.labels) + 63) // 64
        self.shift, self.first_piece = lowest_bit(tables.stride), (1 << tables.stride) - 1
        for tile, edges in enumerate(tables.labels):
            for side in range(self.sides):
                self.labels[tile][side] = edges[side]
        for piece, twin in enumerate(tables.twin_before):
            self.twin_before[piece] = twin
        self.partner = <int16_t*>self.allocate(self.label_count, sizeof(int16_t))
        self.showing_tiles = <uint64_t*>self.allocate(self.sides * self.label_count * self.words, sizeof(uint64_t))
        for label, partner in enumerate(tables.partner):
            self.partner[label] = partner
            for side in range(self.sides):
                self.load(self.showing(side, label), tables.showing[side][label])

    def __dealloc__(self):
        for at in range(self.block_count):
            free(self.blocks[at])

    @cython.final
    cdef void* allocate(self, size_t count, size_t size) except NULL:
        """Zeroed memory that lives as long as the search."""
        cdef void* block = calloc(count, size)
        if block == NULL:
            raise MemoryError
        self.blocks[self.block_count] = block
        self.block_count += 1
        return block

    @cython.final
    cdef void load(self, uint64_t* words, tiles):
        for at in range(self.words):
            words[at] = tiles & 0xFFFFFFFFFFFFFFFF
            tiles >>= 64

    @cython.final
    cdef uint64_t* showing(self, int side, int want) noexcept nogil:
        return self.showing_tiles + (self.sides * want + side) * self.words

    @cython.final
    cdef inline void flip_piece(self, uint64_t* tiles, int piece) noexcept nogil:
        tiles[piece << self.shift >> 6] ^= self.first_piece << (piece << self.shift & 63)

    @cython.final
    cdef bint is_next_twin(self, const uint64_t* unused, int tile) noexcept nogil:
        cdef int twin = self.twin_before[tile >> self.shift]
        return twin < 0 or not unused[twin << self.shift >> 6] >> (twin << self.shift & 63) & 1
