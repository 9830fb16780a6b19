from itertools import product

import pytest

from edgematch._model.geometry import Edge, Geometry, moves_between, rectangle

SIZES = list(product(range(1, 5), repeat=2))


def turned_grid(rows, cols, turns):
    grid = [range(row * cols, (row + 1) * cols) for row in range(rows)]
    for _ in range(turns):
        grid = list(zip(*reversed(grid), strict=True))
    return tuple(cell for row in grid for cell in row)


@pytest.mark.parametrize(("rows", "cols"), SIZES)
def test_a_rectangle_has_its_seams_and_rim(rows, cols):
    geometry = rectangle(rows, cols)
    assert (len(geometry.seams), geometry.rim_length) == (2 * rows * cols - rows - cols, 2 * (rows + cols))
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
    ring = [(None, Edge((cell + 1) % 5, 3), None, Edge((cell - 1) % 5, 1)) for cell in range(5)]
    assert len(set(Geometry(4, ring, [slice(5)]).symmetries)) == 10
