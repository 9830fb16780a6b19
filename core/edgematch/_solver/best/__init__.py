"""The best board of a puzzle that may have no solution. `find.py` is the place to start.

seam   where two cells touch: a 3×3 has 12
fault  what a goal counts against a board: an empty cell for "pieces", a seam that does not fit for "edges"
want   the label that a side must show to fit: "tail" beside "head", and perhaps the border on the rim

Cells, tiles and boards are those of `_model/board.py`. A set of tiles is an integer with a bit for each.
"""
