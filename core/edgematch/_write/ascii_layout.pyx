# cython: language_level=3, cdivision=True
"""`layout.py` for one-faced squares that all lie on the board, in ASCII.

A character is then one byte and one column. So the size of the text is known beforehand: it starts as spaces,
and each field is copied to its place.
"""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DATA, PyUnicode_New
from libc.string cimport memcpy, memset

from edgematch._write.layout import EMPTY, HIDDEN

cdef enum:
    # Five for each of `MAX_PIECES`: an id and four labels.
    MAX_FIELDS = 5 * 256

cdef struct Field:
    const char* text
    Py_ssize_t length

cdef Py_ssize_t hidden = HIDDEN, empty = EMPTY
cdef Field question_mark = Field(b"?", 1), dot = Field(b".", 1)


def ascii_layout(str listing not None, Py_ssize_t cols, board):
    cdef Field[MAX_FIELDS] fields
    cdef Py_ssize_t count = split(listing, fields) // 5
    cdef list tiles = board if type(board) is list else list(board)
    if cols < 1 or count == 0 or count % cols or len(tiles) != count:
        raise ValueError("the board does not have a cell for each piece")

    cdef Py_ssize_t label_width = 2, id_width = 1, piece, side
    for piece in range(count):
        id_width = max(id_width, fields[5 * piece].length)
        for side in range(4):
            label_width = max(label_width, fields[5 * piece + 1 + side].length)
    cdef Py_ssize_t cell_width = 2 * label_width + id_width + 3
    cdef Py_ssize_t indent = (cell_width - label_width) // 2
    cdef Py_ssize_t line = cols * cell_width + 1
    # Three lines and an empty one, which the last row goes without.
    cdef Py_ssize_t row_size = 3 * line + 1, rows = count // cols

    text = PyUnicode_New(rows * row_size - 1, 127)
    cdef char* start = <char*>PyUnicode_DATA(text)
    memset(start, c" ", rows * row_size - 1)

    cdef Py_ssize_t row, col, tile
    cdef Field piece_id
    cdef Field[4] edges
    cdef char* at
    for row in range(rows):
        at = start + row * row_size
        at[line - 1] = at[2 * line - 1] = at[3 * line - 1] = c"\n"
        if row:
            at[-1] = c"\n"
        for col in range(cols):
            tile = tiles[row * cols + col]
            if tile == hidden or tile == empty:
                piece_id = edges[0] = edges[1] = edges[2] = edges[3] = question_mark if tile == hidden else dot
            elif 0 <= tile < 4 * count:
                piece_id = fields[5 * (tile // 4)]
                for side in range(4):
                    edges[(side + tile) % 4] = fields[5 * (tile // 4) + 1 + side]
            else:
                raise IndexError("the board has a tile of no piece")
            put(at + indent + (label_width - edges[0].length) // 2, edges[0])
            put(at + line, edges[3])
            put(at + line + label_width + 1, piece_id)
            put(at + line + label_width + id_width + 2, edges[1])
            put(at + 2 * line + indent + (label_width - edges[2].length) // 2, edges[2])
            at += cell_width
    return text


cdef Py_ssize_t split(str listing, Field* fields) except -1:
    """Finds the fields, each of which follows a line end or a tab, and gives their number."""
    cdef Py_ssize_t size, at = 0, count = 0, first
    cdef const char* text = PyUnicode_AsUTF8AndSize(listing, &size)
    if size != len(listing):
        raise ValueError("the listing is not ASCII")
    while at < size:
        if count == MAX_FIELDS:
            raise ValueError("the listing has too many pieces")
        at += 1
        first = at
        while at < size and text[at] != c"\t" and text[at] != c"\n":
            at += 1
        fields[count] = Field(text + first, at - first)
        count += 1
    return count


cdef inline void put(char* place, Field field) noexcept:
    memcpy(place, field.text, field.length)
