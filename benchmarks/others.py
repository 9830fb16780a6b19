"""Boards from 3×3 to 6×6, against other kinds of solver."""

import random
from itertools import islice
from statistics import median

import edgematch
from benchmarks.baselines import SAMPLE, Bench, compile_c, figures
from benchmarks.report import agree, duration, row, spent
from benchmarks.rivals import count_with_cp_sat, count_with_sql
from tests.harness.puzzles import JUDGE_LABELS, assert_solves, grid_of, named, planted, puzzle_of


def small_boards(bench: Bench) -> None:
    puzzles = [problem.puzzle for problem in edgematch.read(bench.text(SAMPLE))]
    counts = [edgematch.solve(puzzle).solution_count for puzzle in puzzles]
    sample = [[list(map(JUDGE_LABELS.index, piece.edges)) for piece in each.pieces] for each in puzzles]
    bitboard = median(bench.bitboard()[0] for _ in range(bench.repeats))
    for name, count in (
        ("SQL self-join (SQLite)", count_with_sql),
        ("OR-Tools CP-SAT", lambda sample: [count_with_cp_sat(each, bench.time_limit)[0] for each in sample]),
    ):
        seconds, found = spent(count, sample)
        agree(name, found, counts)
        bench.seconds_per_problem[name] = each = seconds / len(sample)
        row(f"{name}, a problem", duration(each), f"{each / bitboard:,.0f}× `bitboard.c`")


def large_boards(bench: Bench) -> None:
    owen = named("Brendan Owen 6x6 benchmark")
    text = " ".join(["6", *(label for piece in owen["pieces"] for label in piece)])
    program = compile_c("rowscan", bench.folder)
    scans = [figures([program], text.encode()) for _ in range(bench.repeats)]
    runs = [spent(edgematch.solve, puzzle_of(owen)) for _ in range(bench.repeats)]
    agree("Owen's 6×6", (*scans[0][:2], _checked(owen, runs[0][1])), (65, 69_284_103, 65))
    seconds, scan = median(run[0] for run in runs), median(scan[2] for scan in scans)
    ratio = f"{seconds / scan:.2f}× `rowscan.c` ({duration(scan)})"
    row("Brendan Owen's 6×6, all 65 solutions", duration(seconds), ratio)

    for side, pictures in ((4, 4), (5, 6), (6, 12)):
        pieces = planted(random.Random(side), side, side, pictures)
        problem = {
            "rows": side,
            "cols": side,
            "pairs": [[str(2 * picture), str(2 * picture + 1)] for picture in range(pictures)],
            "pieces": [list(map(str, piece)) for piece in pieces],
        }
        seconds, result = spent(edgematch.solve, puzzle_of(problem), time_limit=None)
        rival, (count, ended) = spent(count_with_cp_sat, pieces, bench.time_limit)
        ours = _checked(problem, result)
        agree("CP-SAT", count if ended else max(count, ours), ours)
        ratio = f"{'' if ended else 'over '}{rival / seconds:,.0f}× as fast as CP-SAT"
        ratio += f" ({'' if ended else 'stopped at '}{duration(rival)})"
        work = f"Planted {side}×{side}, {pictures} pictures, all solutions ({ours:,})"
        row(work, duration(seconds), ratio)


def _checked(problem: dict, result: edgematch.Result) -> int:
    for solution in islice(result.solutions(), 5000):
        assert_solves(problem, grid_of(solution))
    return result.solution_count
