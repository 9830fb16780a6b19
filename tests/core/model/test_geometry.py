import json
import pickle
from dataclasses import replace
from itertools import product

import pytest

import edgematch
from edgematch._model.choosing import named_geometry
from edgematch._model.geometry import moves_between
from edgematch._model.shapes import of_cells, rectangle
from edgematch._write.outlines import outline_of

SIZES = list(product(range(1, 5), repeat=2))


def turned_grid(rows, cols, turns):
    grid = [range(row * cols, (row + 1) * cols) for row in range(rows)]
    for _ in range(turns):
        grid = list(zip(*reversed(grid), strict=True))
    return tuple(cell for row in grid for cell in row)


@pytest.mark.parametrize(("rows", "cols"), SIZES)
def test_a_rectangle_has_its_seams_and_rim(rows, cols):
    geometry = rectangle(rows, cols)
    assert (len(geometry.seams), len(geometry.rim_edges)) == (
        2 * rows * cols - rows - cols,
        2 * (rows + cols),
    )
    for cell, side, other, facing in geometry.seams:
        assert (other - cell, side, facing) in ((1, 1, 3), (cols, 2, 0))
        assert geometry.across[other][facing] == (cell, side)


@pytest.mark.parametrize(("rows", "cols"), SIZES)
def test_the_moves_of_a_rectangle_are_its_turns_in_order(rows, cols):
    def moves(all_turns):
        return [(turned_grid(rows, cols, turns), (turns,) * rows * cols) for turns in all_turns]

    assert rectangle(rows, cols).symmetries == moves(range(4) if rows == cols else (0, 2))
    onto_its_side = moves_between(rectangle(rows, cols), rectangle(cols, rows))
    assert onto_its_side == moves(range(4) if rows == cols else (1, 3))


def test_symmetries_follow_from_the_seams_alone():
    ring = tuple((None, (cell + 1) % 5, None, cell) for cell in range(5))
    assert len(set(of_cells(ring).symmetries)) == 10


@pytest.mark.parametrize(
    ("name", "sides", "rows", "seams", "rim", "symmetries", "cuts"),
    [
        ("triangle:4", 3, [1, 3, 5, 7], 18, 12, 3, 0),
        ("triangle:4", 6, [1, 2, 3, 4], 18, 24, 3, 0),
        ("hexagon:2", 3, [5, 7, 7, 5], 30, 12, 6, 0),
        ("hexagon:3", 6, [3, 4, 5, 4, 3], 42, 30, 6, 0),
        ("cylinder:2x3", 4, [3, 3], 9, 6, 6, 2),
        ("torus:3x3", 4, [3, 3, 3], 18, 0, 36, 6),
        ("cube:2", 4, [24], 48, 0, 24, 14),
        ("octahedron", 3, [8], 12, 0, 24, 5),
        ("dodecahedron", 5, [12], 30, 0, 60, 19),
    ],
)
def test_the_named_boards(name, sides, rows, seams, rim, symmetries, cuts):
    geometry = named_geometry(name, sides)
    assert [len(row) for row in geometry.grid(range(geometry.size))] == rows
    assert (len(geometry.seams), len(geometry.rim_edges), len(geometry.symmetries)) == (
        seams,
        rim,
        symmetries,
    )
    assert len(outline_of(geometry).cuts) == cuts


def test_side_0_is_the_right_of_a_triangle_and_the_upper_right_of_a_hexagon():
    assert named_geometry("triangle:2", 3).across == [
        [None, (2, 2), None],
        [(2, 1), None, None],
        [(3, 2), (1, 0), (0, 1)],
        [None, None, (2, 0)],
    ]
    assert named_geometry("hexagon:2", 6).beside[3] == [1, 4, 6, 5, 2, 0]
    assert named_geometry("triangle:2", 3).rim_loop == [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)]


TRIANGLES = [list("abc")] * 4


@pytest.mark.parametrize(
    ("pieces", "options", "cause"),
    [
        (
            TRIANGLES[:2],
            {"board": {"cells": [[1, None, None], [2, None, None]]}},
            "seam '1' is named only once, in cell 1",
        ),
        (TRIANGLES[:2], {"board": {"cells": [[1, 1, None], [1, None, None]]}}, "named 3 times, in cell 1, 2"),
        (TRIANGLES[:2], {"board": {"cells": [[None] * 3] * 2}}, "no seams lead from cell 1 to cell 2"),
        (
            TRIANGLES[:2],
            {"board": {"cells": [[1, None, None], [1, None, None, None]]}},
            "cell 2 of the board has 4 sides",
        ),
        ([*TRIANGLES[:3], list("abcd")], {}, "piece 4 needs 3 labels, but has 4"),
        ([list("abc"), *[list("abcd")] * 3], {}, "piece 1 needs 4 labels, but has 3"),
        (TRIANGLES, {"frame": list("abcab")}, "the frame has 5 labels, but the rim has 6 sides"),
        (TRIANGLES, {"frame": list("abcabc"), "border": "a"}, "give only one of them"),
        (TRIANGLES * 2, {"board": "octahedron", "frame": ["a"]}, "has no rim"),
        ([list("abcd")] * 2, {"board": "cylinder:1x2", "frame": list("abcd")}, "has more than one"),
        (TRIANGLES, {"rotate": False}, "do not lie parallel"),
        ([list("abcd")], {"flip": True, "rotate": False}, "leave out flip, or rotate"),
        (TRIANGLES, {"flip": True, "backs": TRIANGLES}, "leave out flip, or the backs"),
        (TRIANGLES, {"backs": TRIANGLES[1:]}, "4 pieces, but 3 backs"),
        (TRIANGLES, {"backs": [list("ab")] * 4}, "the back of piece 1 needs 3 labels"),
        (TRIANGLES, {"board": "triangle:1"}, "give spare"),
        (TRIANGLES, {"board": "triangle:999999999"}, "but there are 4"),
        (TRIANGLES, {"board": "cube:1"}, "takes squares, but the pieces have 3 sides"),
        (TRIANGLES, {"board": "pyramid"}, "board must be triangle:N"),
        (TRIANGLES, {"rows": 2}, "rows and cols are for squares"),
        (TRIANGLES[:3], {}, "3 triangles make no triangle and no hexagon"),
        (TRIANGLES, {"fixed": [{"piece": "1", "row": 1, "col": 2}]}, "off the triangle:2 board"),
        (TRIANGLES, {"fixed": [{"piece": "1", "row": 1, "col": 1, "turns": 3}]}, "must be 0 to 2"),
        ([list("abcdef")] * 169, {}, "at most 128 hexagons"),
    ],
)
def test_a_board_that_cannot_be_is_refused_by_the_library_and_in_json(pieces, options, cause):
    with pytest.raises(edgematch.InputError, match=cause):
        edgematch.Puzzle(pieces, **options)
    with pytest.raises(edgematch.InputError, match=cause):
        edgematch.read(json.dumps({"pieces": pieces, "pairs": [], **options}))


def test_a_rectangle_by_name_is_the_same_puzzle():
    pieces = [list("abcd")] * 6
    assert edgematch.Puzzle(pieces, board="Rectangle: 2×3") == edgematch.Puzzle(pieces, rows=2)


def test_a_puzzle_survives_pickling_and_replacing():
    board = {"cells": [["p", None, None], [None, "p", None]]}
    puzzle = edgematch.Puzzle(TRIANGLES, board=board, frame=list("abca"), spare=True, flip=True)
    assert pickle.loads(pickle.dumps(puzzle)) == replace(puzzle) == puzzle
