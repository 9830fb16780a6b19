# cython: language_level=3, cdivision=True, auto_pickle=False
"""Sequential Monte Carlo: a random beam, whose sweeps each estimate the pictures without bias.

After each cell a partial board stays with some chance, and its weight is divided by that. The chance follows
its weight times its *promise*: how likely the pieces that are left would fit, if their labels were dealt at
random. A poor promise only makes the sweeps vary more.
"""

from libc.math cimport INFINITY, exp, expf, lgamma, log, log1p
from libc.stdint cimport int16_t, uint64_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memcpy

from collections import Counter

from edgematch._solver.plan import tiles_in

cdef enum:
    MAX_SIDES = 6
    MAX_CELLS = 256
    MAX_TILES = 1024
    MAX_LABELS = 3 * MAX_TILES
    MOST_CHILDREN = 1 << 21
    MOST_STATE_WORDS = 1 << 23
    REMEMBERED = 1 << 16
    # In place of a side's slot.
    FREE_RIM = -1
    SETTLED = -2

cdef struct Tile:
    int kind
    int labels[MAX_SIDES]

cdef struct Step:
    # For each side, the slot of a state that holds what a filled neighbour wants, or will want of an empty one.
    int behind[MAX_SIDES]
    int ahead[MAX_SIDES]
    # Among the cells that are still empty after it.
    int seams, free_rim
    int count
    int16_t tiles[MAX_TILES]

cdef struct Child:
    int parent, tile
    float score

cdef struct Remembered:
    int key
    float term


cdef class Sampler:
    """A state has the twins that are left of each kind, then by label its stock and its surplus, then slots.

    The *surplus* is the stock without what open seams and the rim already ask for.
    """

    cdef readonly int most_width
    cdef int size, sides, labels, wild, at_stock, at_surplus, at_slots, words
    cdef bint has_promise
    cdef uint64_t seed
    cdef Tile tiles[MAX_TILES]
    cdef Step steps[MAX_CELLS]
    cdef int partner[MAX_LABELS]
    cdef double log_factorial[MAX_SIDES * MAX_CELLS + 1]
    cdef float log_looks[MAX_CELLS]
    cdef float logs[MAX_SIDES * MAX_CELLS + 1]
    cdef Remembered remembered[REMEMBERED]
    cdef list first

    def __init__(self, plan, route):
        rules, kinds = plan.rules, plan.kinds
        looks = list(tiles_in(plan.unused))
        self.size, self.sides, self.labels = rules.size, rules.geometry.sides, len(plan.partner)
        self.wild = -1 if plan.wild is None else plan.wild
        self.has_promise = plan.wild is None and not rules.spare
        twins = Counter(kinds.kind)
        turns = Counter(kinds.kind[tile // rules.span] for tile in looks)
        for tile in looks:
            kind = kinds.kind[tile // rules.span]
            self.tiles[tile].kind = list(twins).index(kind)
            self.log_looks[self.tiles[tile].kind] = log(turns[kind])
            for side, label in enumerate(plan.edges[tile]):
                self.tiles[tile].labels[side] = label
        for label, other in enumerate(plan.partner):
            self.partner[label] = other
        for count in range(MAX_SIDES * MAX_CELLS + 1):
            self.log_factorial[count], self.logs[count] = lgamma(count + 1), log(max(count, 1))

        stock = Counter(label for edges in plan.edges[:: rules.span] for label in edges)
        surplus = stock.copy()
        surplus.subtract(plan.rim.values())
        self.first = [*twins.values(), *(each[label] for each in (stock, surplus) for label in range(self.labels))]
        self.at_stock, self.at_surplus, self.at_slots = len(twins), len(twins) + self.labels, len(self.first)
        self.words = self.at_slots + self.lay_out(plan, route)
        self.most_width = max(1, min(MOST_CHILDREN // len(looks), MOST_STATE_WORDS // self.words) - 2)

    cdef int lay_out(self, plan, route) except -1:
        """Fills in the steps, and returns how many slots they take."""
        geometry, slots, most = plan.rules.geometry, {}, 0
        seams, free_rim = len(geometry.seams), len(geometry.rim_edges) - len(plan.rim)
        cdef Step* step
        for depth, cell in enumerate(route):
            step = &self.steps[<int> depth]
            for side in range(self.sides):
                step.behind[side] = slots.pop((cell, side), SETTLED)
            for side, other in enumerate(geometry.across[cell]):
                if other is None and (cell, side) not in plan.rim:
                    step.ahead[side] = FREE_RIM
                    free_rim -= 1
                elif other and step.behind[side] == SETTLED:
                    step.ahead[side] = slots[other] = min(set(range(len(slots) + 1)).difference(slots.values()))
                    seams -= 1
                else:
                    step.ahead[side] = SETTLED
            step.seams, step.free_rim, most = seams, free_rim, max(most, len(slots))
            for tile in tiles_in(plan.allowed[cell] & plan.unused):
                step.tiles[step.count] = tile
                step.count += 1
        return most

    def sweep(self, int width):
        """The logarithm of an estimate of the pictures."""
        cdef int room = min(width, self.most_width) + 2, widest = 1, depth
        for depth in range(self.size):
            widest = max(widest, self.steps[depth].count)
        cdef int16_t* states = <int16_t*> calloc(2 * room * self.words, sizeof(int16_t))
        cdef double* weights = <double*> calloc(2 * room, sizeof(double))
        cdef Child* children = <Child*> calloc(room * widest, sizeof(Child))
        cdef double estimate
        try:
            if not (states and weights and children):
                raise MemoryError
            for at, value in enumerate(self.first):
                states[<int> at] = value
            with nogil:
                estimate = self.run(states, weights, children, room)
            return estimate
        finally:
            free(states)
            free(weights)
            free(children)

    cdef double run(self, int16_t* states, double* weights, Child* children, int room) noexcept nogil:
        cdef int depth, at, count, kept = 1, now = 0, later = room
        cdef double scale = 0, bar, chance, position, total
        weights[0] = 1
        for depth in range(self.size):
            count = 0
            for at in range(now, now + kept):
                count += self.branch(depth, states + at * self.words, at, log(weights[at]), children + count)
            bar = bar_for(children, count, room - 2)
            # One draw spaces all the choices evenly, so that their number hardly varies.
            position, total, kept = self.uniform(), 0, 0
            for at in range(count):
                chance = min(1.0, children[at].score / bar) if bar else 1.0
                position += chance
                if position >= 1 and kept < room:
                    position -= 1
                    self.lay(depth, &children[at], states, later + kept)
                    weights[later + kept] = weights[children[at].parent] / chance
                    total += weights[later + kept]
                    kept += 1
            if not kept:
                return -INFINITY
            for at in range(later, later + kept):
                weights[at] /= total
            scale += log(total)
            now, later = later, now
        return scale

    cdef int branch(self, int depth, int16_t* state, int parent, double score, Child* children) noexcept nogil:
        cdef Step* step = &self.steps[depth]
        cdef Tile* tile
        cdef int at, side, label, wanted, count = 0, odd = 0
        cdef int16_t* surplus = state + self.at_surplus
        cdef float gain
        for label in range(self.labels if self.has_promise else 0):
            score += self.log_factorial[state[self.at_stock + label]]
            if label <= self.partner[label]:
                score += self.term(depth, surplus, label)
                odd += self.odd(surplus, label)
        for at in range(self.at_stock if self.has_promise else 0):
            score += state[at] * self.log_looks[at] - self.log_factorial[state[at]]
        for at in range(step.count):
            tile = &self.tiles[step.tiles[at]]
            if not state[tile.kind]:
                continue
            for side in range(self.sides):
                if step.behind[side] >= 0:
                    wanted, label = state[self.at_slots + step.behind[side]], tile.labels[side]
                    if label != wanted and label != self.wild and wanted != self.wild:
                        break
            else:
                gain = self.gain(depth, state, tile, odd) if self.has_promise else 0
                if gain > -INFINITY:
                    children[count] = Child(parent, step.tiles[at], score + gain)
                    count += 1
        return count

    cdef float gain(self, int depth, int16_t* state, Tile* tile, int odd) noexcept nogil:
        """What laying the tile adds to the logarithm of the promise, which is minus infinity at a dead end."""
        cdef Step* step = &self.steps[depth]
        cdef int16_t* surplus = state + self.at_surplus
        cdef int16_t* stock = state + self.at_stock
        cdef int side, label
        cdef float gain = self.logs[state[tile.kind]] - self.log_looks[tile.kind]
        cdef bint is_short = False
        for side in range(self.sides):
            label = tile.labels[side]
            gain -= self.logs[stock[label]]
            stock[label] -= 1
            if step.ahead[side] != SETTLED:
                gain -= self.term(depth, surplus, label)
                odd -= self.odd(surplus, label)
                self.ask(surplus, label, step.ahead[side], 1)
                is_short |= surplus[label] < 0 or surplus[self.partner[label]] < 0
                gain += self.term(depth, surplus, label)
                odd += self.odd(surplus, label)
        for side in range(self.sides):
            stock[tile.labels[side]] += 1
            self.ask(surplus, tile.labels[side], step.ahead[side], -1)
        return -INFINITY if is_short or odd > step.free_rim else gain

    cdef inline void ask(self, int16_t* surplus, int label, int ahead, int count) noexcept nogil:
        if ahead != SETTLED:
            surplus[label] -= count
        if ahead >= 0:
            surplus[self.partner[label]] -= count

    cdef inline int odd(self, int16_t* surplus, int label) noexcept nogil:
        """How many of a label and its partner can only lie on a free rim."""
        cdef int other = self.partner[label]
        return surplus[label] & 1 if other == label else abs(surplus[label] - surplus[other])

    cdef inline float term(self, int depth, int16_t* surplus, int label) noexcept nogil:
        cdef int one = max(surplus[label], 0), other = max(surplus[self.partner[label]], 0)
        if self.partner[label] == label:
            other = -1
        cdef int key = (depth << 11 | one) << 11 | other + 1
        cdef Remembered* known = &self.remembered[<unsigned> key * 2654435761u >> 16]
        if known.key != key + 1:
            known.key, known.term = key + 1, self.ways_to_deal(&self.steps[depth], one, other)
        return known.term

    cdef double ways_to_deal(self, Step* step, int one, int other) noexcept nogil:
        """Of a label's surplus and its partner's, some meet at seams and the others lie on the rim.

        The number of seams ties all labels together. In its place each seam has a price, which makes the
        expected number right. `other` is -1 for a label that fits itself.
        """
        cdef double rim = max(step.free_rim, 1), total = -INFINITY, ways
        cdef double price = log((step.seams + 1e-3) * self.labels * (1 if other < 0 else 2) / (rim * rim))
        cdef int met = one // 2 if other < 0 else min(one, other), left, right
        while met >= 0:
            left, right = one - (2 * met if other < 0 else met), max(other - met, 0)
            if total > -INFINITY and left + right > step.free_rim:
                break
            ways = met * price - self.log_factorial[met] - self.log_factorial[left] - self.log_factorial[right]
            total = max(total, ways) + log1p(exp(min(total, ways) - max(total, ways)))
            met -= 1
        return total

    cdef void lay(self, int depth, Child* child, int16_t* states, int place) noexcept nogil:
        cdef Step* step = &self.steps[depth]
        cdef Tile* tile = &self.tiles[child.tile]
        cdef int16_t* state = states + place * self.words
        cdef int side, label
        memcpy(state, states + child.parent * self.words, self.words * sizeof(int16_t))
        state[tile.kind] -= 1
        for side in range(self.sides):
            label = tile.labels[side]
            state[self.at_stock + label] -= 1
            self.ask(state + self.at_surplus, label, step.ahead[side], 1)
            if step.ahead[side] >= 0:
                state[self.at_slots + step.ahead[side]] = self.partner[label]

    cdef double uniform(self) noexcept nogil:
        self.seed = self.seed * 6364136223846793005ULL + 1442695040888963407ULL
        return (self.seed >> 11) / 9007199254740992.0


cdef double bar_for(Child* children, int count, int width) noexcept nogil:
    """Turns the scores from logarithms into shares, and gives the share above which a child surely stays."""
    cdef float best = -INFINITY
    cdef double bar = INFINITY, small
    cdef int at, large
    if count <= width:
        return 0
    for at in range(count):
        best = max(best, children[at].score)
    for at in range(count):
        children[at].score = expf(max(children[at].score - best, -60))
    for _ in range(4):
        small, large = 0, 0
        for at in range(count):
            large += children[at].score >= bar
            small += children[at].score if children[at].score < bar else 0
        if large < width:
            bar = small / (width - large)
    return bar
