# cython: language_level=3, cdivision=True, auto_pickle=False
"""Sums a circuit over a block of points. Doubles are exact for whole numbers until the processor says not."""

from libc.stdint cimport int64_t, uint32_t, uintptr_t
from libc.stdlib cimport calloc, free

cdef extern from "<fenv.h>" nogil:
    int FE_INEXACT
    int feclearexcept(int)
    int fetestexcept(int)

cdef extern from "products.h" nogil:
    ctypedef long long int128 "__int128"
    ctypedef struct Program:
        const uint32_t* steps
        const uint32_t* ends
        const uint32_t* terms
        const uint32_t* products
        int step_words, product_words, top, bottom, rows, cols
    ctypedef struct Total:
        int128 high, low
    ctypedef struct Width:
        int lanes
        void (*run)(const Program*, double*, double) noexcept nogil
        int (*add_traces)(const Program*, const double*, const int64_t*, Total*) noexcept nogil
    Width widest(int)

cdef enum:
    ALIGNMENT = 64

MOST_LANES = 8


cdef uintptr_t address(numbers):
    return numbers.buffer_info()[0]


cdef class Kernel:
    """For one thread at a time. The first kinds have a weight for each point, and the others one for all."""

    cdef object circuit, weights, factors
    cdef Program program
    cdef Width width
    cdef void* memory
    cdef double* slots

    def __init__(self, circuit, weights, factors):
        self.circuit, self.weights, self.factors = circuit, weights, factors
        self.width = widest(MOST_LANES)
        self.memory = calloc(circuit.slots * self.width.lanes + ALIGNMENT, sizeof(double))
        if not self.memory:
            raise MemoryError
        self.slots = <double*> ((<uintptr_t> self.memory + ALIGNMENT) & ~<uintptr_t> (ALIGNMENT - 1))
        cdef Program* program = &self.program
        program.steps, program.step_words = <uint32_t*> address(circuit.steps), len(circuit.steps)
        program.products, program.product_words = <uint32_t*> address(circuit.products), len(circuit.products)
        program.ends, program.terms = <uint32_t*> address(circuit.ends), <uint32_t*> address(circuit.terms)
        program.top, program.bottom, program.rows, program.cols = circuit.trace
        self.fill(0, [1])

    def __dealloc__(self):
        free(self.memory)

    cdef fill(self, int first, weights):
        for slot, weight in enumerate(weights, first):
            for lane in range(self.width.lanes):
                self.slots[slot * self.width.lanes + lane] = weight

    def rough_weight(self, weights):
        """At one point, which has a weight for every kind."""
        cdef Program* program = &self.program
        cdef int row, col, lanes = self.width.lanes
        cdef double trace = 0
        self.fill(1, weights)
        self.width.run(program, self.slots, 0)
        for row in range(program.rows):
            for col in range(program.cols):
                trace += (
                    self.slots[(program.top + row * program.cols + col) * lanes]
                    * self.slots[(program.bottom + col * program.rows + row) * lanes]
                )
        return trace

    def sum(self, weights, bytes chosen, double modulus):
        """Of the `chosen` vectors of points, or of all. Also gives those that it left out, as doubles rounded."""
        cdef int points = len(self.factors), inner = len(self.weights) // points, lanes = self.width.lanes
        cdef int vectors = (points + lanes - 1) // lanes, vector, lane, kind, point
        cdef const double* own = <double*> address(self.weights)
        cdef const int64_t* every_factor = <int64_t*> address(self.factors)
        cdef int64_t factors[8]
        cdef Total total = Total(0, 0)
        left = bytearray(b"\1" * vectors if chosen is None else chosen)
        cdef char* is_left = left
        self.fill(1 + inner, weights)
        with nogil:
            feclearexcept(FE_INEXACT)
            for vector in range(vectors):
                if not is_left[vector]:
                    continue
                for lane in range(lanes):
                    point = min(vector * lanes + lane, points - 1)
                    factors[lane] = every_factor[point] if vector * lanes + lane < points else 0
                    for kind in range(inner):
                        self.slots[(1 + kind) * lanes + lane] = own[point * inner + kind]
                self.width.run(&self.program, self.slots, modulus)
                if not modulus and fetestexcept(FE_INEXACT):
                    feclearexcept(FE_INEXACT)
                else:
                    is_left[vector] = not self.width.add_traces(&self.program, self.slots, factors, &total)
        return (<object> total.high << 64) + <object> total.low, bytes(left) if any(left) else b""
