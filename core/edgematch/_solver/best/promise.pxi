# How promising the unused pieces are: the logarithm of the chance that, laid at random, they all fit.
#
# stock    how many sides of the unused pieces show a label
# surplus  the stock, less what the rim and the laid pieces want of it: these sides must meet each other
#
# There are (all stock)! / ∏ stock! ways to deal the labels to the sides, and in (all surplus / 2)! /
# ∏ (surplus / 2)! of them every seam fits. The logarithm of that ratio is a sum with one term for each
# label, so a move changes only a few terms. It favours drafts that use up their rare labels early.

cdef enum:
    MAX_COUNT = 2 * MAX_TILES  # no count is further from 0
    FAULT_COST = 5  # in promise; anything from 3 to 12 does about as well


# The ratio alone would as soon use up a picture's heads as keep a tail for each. Where the rim takes any
# label, that leaves the last cells nothing but tails. So each half without a partner costs a little.
cdef float IMBALANCE_COST = 0.7


cdef struct Count:
    int16_t stock
    int16_t surplus


cdef struct Terms:
    # Each points to the middle of a table, since a surplus can be below 0.
    const float* of_stock
    const float* of_surplus
    int to_other_half  # from the Count of a half to that of its partner; 0 for any other label


cdef enum:
    NOTHING, STOCK, ALL_STOCK, ALL_SURPLUS, SURPLUS, SURPLUS_OF_HALF, SURPLUS_OF_LONELY, SURPLUS_OF_WILD, TABLES


cdef float term_tables[TABLES][2 * MAX_COUNT]


cdef void fill_term_tables() noexcept:
    # A label that is wanted and gone, or that nothing can meet, will cost a fault, which it may share.
    cdef float shortage = FAULT_COST / 2.0
    cdef int count, at
    for count in range(-MAX_COUNT, 0):
        at = MAX_COUNT + count
        term_tables[SURPLUS][at] = count * shortage
        term_tables[SURPLUS_OF_HALF][at] = count * shortage
        term_tables[SURPLUS_OF_LONELY][at] = count * shortage
    for count in range(MAX_TILES + 1):
        at = MAX_COUNT + count
        term_tables[STOCK][at] = lgamma(count + 1)
        term_tables[ALL_STOCK][at] = -lgamma(count + 1)
        term_tables[ALL_SURPLUS][at] = lgamma(count / 2.0 + 1)
        term_tables[SURPLUS][at] = -lgamma(count / 2.0 + 1)
        term_tables[SURPLUS_OF_HALF][at] = -lgamma(count + 1) / 2
        term_tables[SURPLUS_OF_LONELY][at] = -count * shortage
        term_tables[SURPLUS_OF_WILD][at] = count * shortage


fill_term_tables()


cdef Terms terms_of(int of_stock, int of_surplus) noexcept:
    return Terms(&term_tables[of_stock][MAX_COUNT], &term_tables[of_surplus][MAX_COUNT], 0)


cdef inline float change_stock(const Terms* terms, Count* count, int change) noexcept nogil:
    """Returns what the change adds to the promise."""
    count.stock += change
    return terms.of_stock[count.stock] - terms.of_stock[count.stock - change]


cdef inline float change_surplus(const Terms* terms, Count* count, int change) noexcept nogil:
    cdef int before = count.surplus, after = before + change, other
    cdef float gain = terms.of_surplus[after] - terms.of_surplus[before]
    count.surplus = after
    if terms.to_other_half:
        other = count[terms.to_other_half].surplus
        gain -= IMBALANCE_COST * (abs(after - other) - abs(before - other))
    return gain
