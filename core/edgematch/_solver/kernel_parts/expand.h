/* The innermost loops of a sweep, in portable C and in AVX2. Cython has no way to say the second.
 *
 * A batch is expanded in three passes: make each node's state, look up its list of candidates, and keep those
 * that are unused. Short loops let the processor work on many nodes at once.
 */

#include "lanes.h"

enum { BATCH = 512, GROUP = 8 };

/* A *candidate* is a tile, with the word of a state that holds its face below it, and above it the shift
 * that brings that bit to the top. A *link* has its parent's place in the batch instead of the shift.
 */
static inline uint32_t candidate_of(uint32_t tile, uint32_t face) {
    return (31 - face % 32) << 16 | tile << 3 | face / 32;
}
static inline uint32_t tile_of(uint32_t link) { return (link & 0xFFFF) >> 3; }
static inline uint32_t parent_of(uint32_t link) { return link >> 16; }

/* A *list* says where its first group of candidates is, and above that how many more groups follow. */
enum { MORE = 1 << 24 };
static inline int32_t list_at(uint32_t start, uint32_t count) { return (count - 1) / GROUP * MORE + start; }

/* How the nodes of one level are made, and how their children are found. */
typedef struct {
    Lanes keep;           /* clears the seams that this cell closes */
    Lanes permitted;      /* the faces that the next cell may take */
    Lanes *changes;       /* by tile: flips the faces that leave and enter, and sets the seams that open */
    Lanes *tally_changes; /* by tile; NULL without tallies */
    int limits[2];
    int seams;            /* between the next cell and filled ones */
    int seam_lanes[6];
    int32_t root;         /* the first row of the trie */
    int32_t *trie;        /* by row + label: the row for the next seam, or after the last seam a list */
    uint32_t *groups;     /* each list is filled out to whole groups with a face that is never unused */
} Expansion;

/* With tallies, a state is followed by its counters, so `stride` is 2. `lists` then comes in with 0 for each
 * hopeless node and -1 for the others.
 */
static inline void descend_trie(Expansion how, const Lanes *states, size_t count, size_t stride, int seams,
                                int32_t *lists) {
    for (size_t at = 0; at < count; at++) {
        size_t entry = how.root;
        for (int seam = 0; seam < seams; seam++)
            entry = (uint32_t)how.trie[entry + (uint8_t)states[stride * at].at[how.seam_lanes[seam]]];
        lists[at] = (int32_t)entry & (stride == 2 ? lists[at] : -1);
#ifdef __GNUC__
        __asm__(""); /* GCC would turn this loop into vector code, which is three times slower. */
#endif
    }
}

/* With a constant for the seams, the compiler unrolls the inner loop. */
static inline void find_lists(Expansion how, const Lanes *states, size_t count, size_t stride, int32_t *lists) {
    switch (how.seams) {
    case 1: descend_trie(how, states, count, stride, 1, lists); break;
    case 2: descend_trie(how, states, count, stride, 2, lists); break;
    case 3: descend_trie(how, states, count, stride, 3, lists); break;
    default: descend_trie(how, states, count, stride, how.seams, lists);
    }
}

/* Makes the state of each linked node and links its children, in order, and returns how many those are.
 * Every candidate is written, and the end moves on past those that are unused: no branch depends on which.
 */
static int expand_portably(Expansion how, const Lanes *parents, Lanes *states, const uint32_t *links,
                           size_t count, uint32_t *children) {
    const size_t stride = how.tally_changes ? 2 : 1;
    int32_t lists[BATCH];
    for (size_t at = 0; at < count; at++) {
        const Lanes *parent = parents + stride * parent_of(links[at]);
        Lanes *state = states + stride * at;
        change_lanes(state, parent, &how.keep, how.changes + tile_of(links[at]));
        if (stride == 2) {
            add_lanes(state + 1, parent + 1, how.tally_changes + tile_of(links[at]));
            lists[at] = is_hopeless(state + 1, how.limits) - 1;
        }
    }
    find_lists(how, states, count, stride, lists);
    uint32_t *child = children;
    for (size_t at = 0; at < count; at++) {
        const Lanes *state = states + stride * at;
        const uint32_t *candidate = how.groups + lists[at] % MORE;
        const uint32_t *end = candidate + (lists[at] / MORE + 1) * GROUP, filler = how.groups[0];
        /* Most lists are short, so half a group is enough. */
        do {
            for (int each = 0; each < GROUP / 2; each++, candidate++) {
                const uint32_t face = *candidate % 8 * 32 + 31 - (*candidate >> 16);
                *child = (uint32_t)at << 16 | (*candidate & 0xFFFF);
                child += (state->at[face / 8] & how.permitted.at[face / 8]) >> face % 8 & 1;
            }
        } while (candidate < end && *candidate != filler);
    }
    return (int)(child - children);
}

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

/* For each choice of a group's eight candidates, the shuffle that moves the chosen ones to the front. */
static uint32_t to_front[256][GROUP] __attribute__((aligned(32)));

static int prepare_vectors(void) {
    for (int chosen = 0; chosen < 256; chosen++)
        for (int at = 0, count = 0; at < GROUP; at++)
            if (chosen >> at & 1) to_front[chosen][count++] = at;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

AVX2 static inline __m256i load(const void *from) { return _mm256_loadu_si256((const __m256i *)from); }
AVX2 static inline void store(void *to, __m256i lanes) { _mm256_storeu_si256((__m256i *)to, lanes); }

/* As `expand_portably`, a group at a time. `stride` is a constant wherever this is inlined. */
AVX2 static inline __attribute__((always_inline)) int
expand_groups(Expansion how, const Lanes *parents, Lanes *states, const uint32_t *links, size_t count,
              uint32_t *children, const size_t stride) {
    const __m256i keep = load(&how.keep), permitted = load(&how.permitted), zero = _mm256_setzero_si256();
    const __m256i limits = _mm256_setr_epi64x(how.limits[0], how.limits[0], how.limits[1], how.limits[1]);
    int32_t lists[BATCH];
    for (size_t at = 0; at < count; at++) {
        const size_t tile = tile_of(links[at]);
        const Lanes *parent = parents + stride * parent_of(links[at]);
        Lanes *state = states + stride * at;
        store(state, _mm256_xor_si256(_mm256_and_si256(load(parent), keep), load(how.changes + tile)));
        if (stride == 2) {
            const __m256i counters = _mm256_add_epi8(load(parent + 1), load(how.tally_changes + tile));
            store(state + 1, counters);
            __m256i sums = _mm256_sad_epu8(_mm256_max_epi8(counters, zero), zero);
            sums = _mm256_add_epi64(sums, _mm256_shuffle_epi32(sums, _MM_SHUFFLE(1, 0, 3, 2)));
            lists[at] = -(_mm256_movemask_epi8(_mm256_cmpgt_epi64(sums, limits)) == 0);
        }
    }
    find_lists(how, states, count, stride, lists);
    uint32_t *child = children;
    __m256i place = zero;
    for (size_t at = 0; at < count; at++, place = _mm256_add_epi32(place, _mm256_set1_epi32(1 << 16))) {
        const __m256i unused = _mm256_and_si256(load(states + stride * at), permitted);
        int32_t list = lists[at];
        do {
            const __m256i group = load(how.groups + (uint32_t)list % MORE);
            const __m256i words = _mm256_permutevar8x32_epi32(unused, group);
            const __m256i tops = _mm256_sllv_epi32(words, _mm256_srli_epi32(group, 16));
            const size_t chosen = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(tops));
            const __m256i kept = _mm256_permutevar8x32_epi32(group, load(to_front[chosen]));
            store(child, _mm256_blend_epi16(kept, place, 0xAA));
            child += bit_count(chosen);
            list += GROUP - MORE;
        } while (list >= 0);
    }
    return (int)(child - children);
}

AVX2 static int expand_with_vectors(Expansion how, const Lanes *parents, Lanes *states, const uint32_t *links,
                                    size_t count, uint32_t *children) {
    return how.tally_changes ? expand_groups(how, parents, states, links, count, children, 2)
                             : expand_groups(how, parents, states, links, count, children, 1);
}
#else
static int prepare_vectors(void) { return 0; }
#define expand_with_vectors expand_portably
#endif

static inline int expand(int vectors, const Expansion *how, const Lanes *parents, Lanes *states,
                         const uint32_t *links, size_t count, uint32_t *children) {
    return (vectors ? expand_with_vectors : expand_portably)(*how, parents, states, links, count, children);
}
