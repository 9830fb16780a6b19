"""What people would use instead: a constraint solver, or a database.

Both take square boards whose label n fits n ^ 1, and count a whole board's four turns once.
"""

import sqlite3
from collections import defaultdict
from contextlib import closing
from math import isqrt

from ortools.sat.python import cp_model

from tests.harness.puzzles import turn

TOP, RIGHT, BOTTOM, LEFT = range(4)

_SELF_JOIN = """
    SELECT count(*) FROM tiles c
    CROSS JOIN tiles n ON n.bottom = c.fits_top AND n.piece <> c.piece
    CROSS JOIN tiles e ON e."left" = c.fits_right AND e.piece NOT IN (c.piece, n.piece)
    CROSS JOIN tiles ne ON ne."left" = n.fits_right AND ne.bottom = e.fits_top
        AND ne.piece NOT IN (c.piece, n.piece, e.piece)
    CROSS JOIN tiles s ON s.top = c.fits_bottom AND s.piece NOT IN (c.piece, n.piece, e.piece, ne.piece)
    CROSS JOIN tiles se ON se."left" = s.fits_right AND se.top = e.fits_bottom
        AND se.piece NOT IN (c.piece, n.piece, e.piece, ne.piece, s.piece)
    CROSS JOIN tiles w ON w."right" = c.fits_left
        AND w.piece NOT IN (c.piece, n.piece, e.piece, ne.piece, s.piece, se.piece)
    CROSS JOIN tiles sw ON sw."right" = s.fits_left AND sw.top = w.fits_bottom
        AND sw.piece NOT IN (c.piece, n.piece, e.piece, ne.piece, s.piece, se.piece, w.piece)
    CROSS JOIN tiles nw ON nw."right" = n.fits_left AND nw.bottom = w.fits_top
        AND nw.piece NOT IN (c.piece, n.piece, e.piece, ne.piece, s.piece, se.piece, w.piece, sw.piece)
    WHERE c.turns = 0
"""


def _tiles(pieces: list[list[int]]) -> list[tuple[int, int, list[int]]]:
    return [(at, turns, turn(piece, turns)) for at, piece in enumerate(pieces) for turns in range(4)]


def count_with_sql(puzzles: list[list[list[int]]]) -> list[int]:
    counts = []
    with closing(sqlite3.connect(":memory:")) as database:
        sides = ("top", "right", "bottom", "left")
        columns = ", ".join([*(f'"{side}"' for side in sides), *(f"fits_{side}" for side in sides)])
        database.execute(f"CREATE TABLE tiles (piece, turns, {columns})")
        for side, next_side in zip(sides, sides[1:] + sides[:1], strict=True):
            database.execute(f'CREATE INDEX by_{side} ON tiles ("{side}", "{next_side}")')
        for pieces in puzzles:
            rows = [
                (at, turns, *edges, *(label ^ 1 for label in edges)) for at, turns, edges in _tiles(pieces)
            ]
            database.execute("DELETE FROM tiles")
            database.executemany(f"INSERT INTO tiles VALUES ({', '.join('?' * 10)})", rows)
            counts.append(database.execute(_SELF_JOIN).fetchone()[0])
    return counts


class _Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self) -> None:
        self.count += 1


def count_with_cp_sat(pieces: list[list[int]], seconds: float) -> tuple[int, bool]:
    """The count, and whether the search ended in time."""
    side, model = isqrt(len(pieces)), cp_model.CpModel()
    centre = len(pieces) // 2 if side % 2 else None
    of_cell, of_piece, showing = defaultdict(list), defaultdict(list), defaultdict(list)
    for cell in range(len(pieces)):
        for piece, turns, edges in _tiles(pieces):
            if turns and (piece == 0 if centre is None else cell == centre):
                continue
            placed = model.new_bool_var("")
            of_cell[cell].append(placed)
            of_piece[piece].append(placed)
            for at, label in enumerate(edges):
                showing[cell, at, label].append(placed)
    for choices in (*of_cell.values(), *of_piece.values()):
        model.add_exactly_one(choices)

    joins = [(cell, RIGHT, cell + 1, LEFT) for cell in range(len(pieces)) if (cell + 1) % side]
    joins += [(cell, BOTTOM, cell + side, TOP) for cell in range(len(pieces) - side)]
    for one, one_side, other, other_side in joins:
        for label in range(max(map(max, pieces)) + 2):
            absent = model.new_bool_var("")
            model.add_exactly_one([absent, *showing[one, one_side, label]])
            model.add_exactly_one([absent, *showing[other, other_side, label ^ 1]])

    solver, counter = cp_model.CpSolver(), _Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model, counter)
    return counter.count, status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
