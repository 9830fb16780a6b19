/* Runs a circuit for several points at once, in the widest vectors that the processor has. */

#include <stdint.h>

typedef struct {
    const uint32_t *steps, *ends, *terms, *products;
    int step_words, product_words;
    /* The slots of the two matrices whose product's trace is wanted, and the size of the first. */
    int top, bottom, rows, cols;
} Program;

/* It stands for 2^64 high + low. */
typedef struct {
    __int128 high, low;
} Total;

typedef struct {
    int lanes;
    void (*run)(const Program *, double *, double);
    int (*add_traces)(const Program *, const double *, const int64_t *, Total *);
} Width;

#define LANES 2
#define BLOCK 3
#define NAMED(name) name##_portably
#define TARGET
#include "width.h"

#ifdef __x86_64__
#define LANES 4
#define BLOCK 3
#define NAMED(name) name##_with_avx2
#define TARGET __attribute__((target("avx2,fma")))
#include "width.h"

#define LANES 8
#define BLOCK 4
#define NAMED(name) name##_with_avx512
#define TARGET __attribute__((target("avx512f")))
#include "width.h"
#endif

static Width widest(int most_lanes) {
#ifdef __x86_64__
    if (most_lanes >= 8 && __builtin_cpu_supports("avx512f")) return (Width){8, run_with_avx512, add_traces_with_avx512};
    if (most_lanes >= 4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return (Width){4, run_with_avx2, add_traces_with_avx2};
#endif
    return (Width){2, run_portably, add_traces_portably};
}
