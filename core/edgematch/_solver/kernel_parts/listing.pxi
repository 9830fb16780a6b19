# The short cut from a listing to the tables. It makes what `plan.py` and `pruning.py` would, for a puzzle with
# no rules but its board, its pairs, a border and whether pieces turn.

cdef enum:
    LABEL_BITS = 10  # so that the labels of a tile fit in one word

# A hash table from labels to their numbers. Filling a dict would take longer than solving a 3×3.
cdef struct Numbers:
    const char* labels[2 * MAX_TILES]
    uint16_t lengths[2 * MAX_TILES]
    uint16_t numbers[2 * MAX_TILES]
    size_t mask
    int count


# The puzzles of a batch share their rules, and hashing those would add a tenth to the time of a 3×3.
cdef tuple last_charted = (None, None)


cdef object chart_for_listing(rules):
    """None for a puzzle that only a plan can describe."""
    global last_charted
    if type(rules) is not Rules:
        raise TypeError("expected Rules")
    if last_charted[0] is rules:
        return last_charted[1]
    geometry, _, rotate, border, fixed, wild, frame, spare, faces = <tuple> rules
    if fixed or wild is not None or frame or spare or faces != 1:
        return None
    chart = plain_chart(geometry, rotate, border is not None)
    last_charted = rules, chart
    return chart


cdef int allocate_for_listing(Search* s, chart) except -1:
    cdef int size = len(<bytes> (<tuple> chart)[2])
    s.start.length, s.stop.length, s.stop.tiles[0] = 0, 1, MAX_TILES
    return allocate_tables(s, chart, size, size * <int> (<tuple> chart)[0] + 1)


cdef object read_listing(Search* s, str listing, rules, bint is_bare):
    """Fills in the tables, and returns the puzzle's rearrangements."""
    _, pairs, rotate, border, _, _, _, _, _ = <tuple> rules
    cdef Numbers numbers
    cdef uint16_t partner[MAX_TILES + 1]
    cdef uint64_t shown[MAX_TILES]
    cdef uint64_t tiles[MAX_WIDTH]
    cdef int tile, side, one, other
    read_labels(s, &numbers, listing, shown)
    s.label_count = numbers.count
    for one in range(numbers.count):
        partner[one] = one
    for pair in <tuple?> pairs:
        one, other = number_of_text(&numbers, (<tuple?> pair)[0]), number_of_text(&numbers, (<tuple> pair)[1])
        partner[one], partner[other] = other, one
    rearrangements = find_kinds(s, shown, tiles, s.sides if rotate else 1)
    for tile in range(s.tiles):
        if has(tiles, tile):
            for side in range(s.sides):
                add(s.fitting + (s.sides * partner[s.edges[tile][side]] + side) * s.width, tile)
    for one in range(s.size):
        copy_set(s, s.allowed + one * s.width, tiles)
    if border is not None:
        allow_by_border(s, number_of_text(&numbers, border), is_bare)
    derive_tables(s)
    return rearrangements


cdef int read_labels(Search* s, Numbers* numbers, str listing, uint64_t* shown) except -1:
    """Fills in `edges`, and the same as one word for each tile."""
    cdef Py_ssize_t length
    cdef const char* at = PyUnicode_AsUTF8AndSize(listing, &length)
    cdef const char* end = at + length
    cdef const char* field
    cdef int piece, side, tile, sides = s.sides
    cdef uint64_t word, mask = bits_below(LABEL_BITS * sides)
    numbers.count, numbers.mask = 0, 127 if sides * s.size <= 64 else 2 * MAX_TILES - 1
    memset(numbers.labels, 0, (numbers.mask + 1) * sizeof(char*))
    for piece in range(s.size):
        word = 0
        # The id comes first, and is of no use here.
        for side in range(-1, sides):
            if at == end:
                raise ValueError("the listing has too few pieces")
            field = at = at + 1
            while <uint8_t> at[0] > c"\n":
                at += 1
            if side >= 0:
                word |= <uint64_t> number_of(numbers, field, at - field, True) << LABEL_BITS * side
        for tile in range(piece << s.shift, piece + 1 << s.shift):
            shown[tile] = word
            for side in range(MAX_SIDES):
                s.edges[tile][side] = word >> LABEL_BITS * side & (1 << LABEL_BITS) - 1
            word = (word << LABEL_BITS | word >> LABEL_BITS * (sides - 1)) & mask
    return 0


cdef inline int number_of(Numbers* numbers, const char* label, int length, bint add_if_new) noexcept:
    """Labels that no piece shows all get the number after the last."""
    cdef size_t at = 0
    cdef int same
    for same in range(length):
        at = at * 37 + label[same]
    at &= numbers.mask
    while numbers.labels[at] != NULL:
        if numbers.lengths[at] == length:
            same = 0
            while same < length and numbers.labels[at][same] == label[same]:
                same += 1
            if same == length:
                return numbers.numbers[at]
        at = (at + 1) & numbers.mask
    if not add_if_new:
        return numbers.count
    numbers.labels[at], numbers.lengths[at], numbers.numbers[at] = label, length, numbers.count
    numbers.count += 1
    return numbers.count - 1


cdef int number_of_text(Numbers* numbers, str label) except -1:
    cdef Py_ssize_t length
    cdef const char* text = PyUnicode_AsUTF8AndSize(label, &length)
    return number_of(numbers, text, length, False)


cdef object find_kinds(Search* s, uint64_t* shown, Set tiles, int turns):
    """Fills in `look`, `unused`, `taking`, `choices` and the `tiles` to try. Returns the rearrangements."""
    cdef uint64_t least[MAX_PIECES]
    cdef int piece, first, other, kind, tile, twin, left, period
    rearrangements = 1
    memset(tiles, 0, MAX_WIDTH * sizeof(uint64_t))
    for piece in range(s.size):
        least[piece] = shown[piece << s.shift]
        for tile in range(piece << s.shift, (piece << s.shift) + turns):
            least[piece] = min(least[piece], shown[tile])
    for piece in range(s.size):
        first, kind, twin, left, period = piece << s.shift, piece, -1, 0, 1
        for other in range(s.size):
            if least[other] == least[piece]:
                kind, twin, left = min(kind, other), other if other < piece else twin, left + (other >= piece)
        while period < turns and shown[first + period] != shown[first]:
            period += 1
        for tile in range(first, first + period):
            add(tiles, tile)
            add(s.taking + piece * s.width, tile)
            add(s.unused if twin < 0 else s.taking + twin * s.width, tile)
        for tile in range(first, first + turns):
            s.look[tile] = tile if kind == piece and period == turns else kind << s.shift
            while shown[s.look[tile]] != shown[tile]:
                s.look[tile] += 1
        s.choices[piece] = left if period == turns else left * turns // period
        if s.choices[piece] > 1:
            rearrangements *= s.choices[piece]
    return rearrangements


cdef void allow_by_border(Search* s, int border, bint is_bare) noexcept:
    cdef uint8_t outer_sides[MAX_TILES]  # one bit a side
    cdef uint8_t rims[MAX_PIECES]
    cdef uint64_t suiting[1 << MAX_SIDES][MAX_WIDTH]  # by the sides that are on the rim
    cdef uint64_t known = 0
    cdef int tile, side, cell, rim, spare = 0
    for tile in range(s.tiles):
        outer_sides[tile] = 0
        for side in range(s.sides):
            outer_sides[tile] |= (s.edges[tile][side] == border) << side
    for cell in range(s.size):
        rims[cell] = 0
        for side in range(s.sides):
            rims[cell] |= (s.across[s.sides * cell + side] < 0) << side
        spare += bit_count(outer_sides[cell << s.shift]) - bit_count(rims[cell])
    for cell in range(s.size):
        rim = rims[cell]
        if not known >> rim & 1:
            known |= <uint64_t> 1 << rim
            memset(suiting[rim], 0, sizeof(suiting[rim]))
            for tile in range(s.tiles):
                if outer_sides[tile] & rim == rim and (is_bare or bit_count(outer_sides[tile] ^ rim) <= spare):
                    add(suiting[rim], tile)
        intersect(s, s.allowed + cell * s.width, s.allowed + cell * s.width, suiting[rim])
