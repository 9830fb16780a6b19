/* The circuit for one width of vector. products.h includes this once for each, with LANES, NAMED and TARGET set.

   Every value is a whole number. With a modulus, each is reduced as soon as it is made. */

typedef double NAMED(Vector) __attribute__((vector_size(8 * LANES), may_alias));
#define Vector NAMED(Vector)

TARGET static inline Vector NAMED(reduced)(Vector value, double modulus, double inverse) {
    const double rounding = 0x1.8p52;
    return value - (value * inverse + rounding - rounding) * modulus;
}

/* In blocks that stay in registers. The last ones read past the matrices, where there are zeros. */
TARGET static void NAMED(multiply)(const Vector *left, const Vector *right, Vector *product, int rows, int inner,
                                   int cols) {
    for (int col = 0; col < cols; col += BLOCK)
        for (int row = 0; row < rows; row += BLOCK) {
            Vector sums[BLOCK][BLOCK] = {0};
            for (int at = 0; at < inner; at++)
                _Pragma("GCC unroll 4") for (int down = 0; down < BLOCK; down++)
                    _Pragma("GCC unroll 4") for (int across = 0; across < BLOCK; across++)
                        sums[down][across] += left[(row + down) * inner + at] * right[at * cols + col + across];
            _Pragma("GCC unroll 4") for (int down = 0; down < BLOCK; down++)
                _Pragma("GCC unroll 4") for (int across = 0; across < BLOCK; across++)
                    if (row + down < rows && col + across < cols)
                        product[(row + down) * cols + col + across] = sums[down][across];
        }
}

TARGET __attribute__((noinline)) static void NAMED(run)(const Program *program, double *memory, double modulus) {
    Vector *slots = (Vector *)memory;
    const double inverse = modulus ? 1 / modulus : 0;
    const uint32_t *end = program->ends, *term = program->terms;
    for (const uint32_t *step = program->steps; step < program->steps + program->step_words; step += 2)
        for (Vector *slot = slots + step[0], *last = slot + step[1]; slot < last; slot++) {
            Vector sum = {0};
            for (const uint32_t *stop = program->terms + *end++; term < stop; term += 2)
                sum += slots[term[0]] * slots[term[1]];
            *slot = modulus ? NAMED(reduced)(sum, modulus, inverse) : sum;
        }
    for (const uint32_t *job = program->products; job < program->products + program->product_words; job += 6) {
        Vector *product = slots + job[2];
        NAMED(multiply)(slots + job[0], slots + job[1], product, job[3], job[4], job[5]);
        for (uint32_t at = 0; modulus && at < job[3] * job[5]; at++)
            product[at] = NAMED(reduced)(product[at], modulus, inverse);
    }
}

/* Adds each lane's trace times its factor to the total. Returns 0, and adds nothing, if a value is too large. */
TARGET static int NAMED(add_traces)(const Program *program, const double *memory, const int64_t *factors,
                                    Total *total) {
    const Vector *top = (const Vector *)memory + program->top, *bottom = (const Vector *)memory + program->bottom;
    int64_t is_large __attribute__((vector_size(8 * LANES))) = {0};
    for (int at = 0; at < program->rows * program->cols; at++)
        is_large |= (top[at] > 0x1p53) | (top[at] < -0x1p53) | (bottom[at] > 0x1p53) | (bottom[at] < -0x1p53);
    for (int lane = 0; lane < LANES; lane++)
        if (is_large[lane]) return 0;
    for (int lane = 0; lane < LANES; lane++) {
        __int128 trace = 0;
        for (int row = 0; row < program->rows; row++)
            for (int col = 0; col < program->cols; col++)
                trace += (__int128)(int64_t)top[row * program->cols + col][lane] *
                         (int64_t)bottom[col * program->rows + row][lane];
        total->low += (__int128)(uint64_t)trace * factors[lane];
        total->high += (trace >> 64) * factors[lane];
    }
    return 1;
}

#undef Vector
#undef LANES
#undef BLOCK
#undef NAMED
#undef TARGET
