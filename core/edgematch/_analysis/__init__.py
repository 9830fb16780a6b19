"""A puzzle's fingerprint and difficulty. Read `shape.py` first, then `fingerprint.py` and `difficulty.py`.

shape   a puzzle's pieces with numbers for labels: `a b a c` is `0 1 0 2`
mark    how a piece is held: 0 is free, 1 may not turn, and 2 * (cell + 1) is added if it is fixed
rank    a label's place in an order that ignores its name. Labels not yet told apart *tie* at one rank
form    the canonical form: a shape in ranks without ties, with its pieces turned and sorted in one way
layout  pieces that fit, in the first cells of the board, row by row
"""
