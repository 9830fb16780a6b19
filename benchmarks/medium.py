"""Boards between a 3×3 and a long search, in bulk through the service."""

import json
import random
import time

import edgematch
from benchmarks.baselines import Bench
from benchmarks.boards import Boards
from benchmarks.deployments import DEPLOYMENTS, deployed, solve_batch
from benchmarks.report import agree, duration, row, timed
from edgematch._model.choosing import checked_board, empty_board
from tests.harness.puzzles import endless


def in_bulk(bench: Bench) -> None:
    """Each is sent as JSON, and answered in judge text."""
    rng, count = random.Random(1), bench.count // 5
    batches = {
        "3×3s": [Boards("halves", 3, 3, 4).problem(rng) for _ in range(count)],
        "4×4s with 6 pictures": [Boards("halves", 4, 4, 6).problem(rng) for _ in range(count)],
        "hexagon flowers": [_painted("hexagon:2", 6, rng) for _ in range(count)],
        "triangles of nine": [_painted("triangle:3", 4, rng) for _ in range(count)],
        "5×5s with 8 pictures": [Boards("halves", 5, 5, 8).problem(rng) for _ in range(count // 4)],
    }
    texts = {kind: json.dumps(problems).encode() for kind, problems in batches.items()}
    library = {kind: timed(_solution_count, text) for kind, text in texts.items()}
    for name, embedded in DEPLOYMENTS:
        times = {}
        with deployed(bench, embedded=embedded) as (service, _):
            for kind, text in texts.items():
                times[kind], (batch, _) = timed(solve_batch, service, text)
                query = f"SELECT sum(solution_count) FROM job_results WHERE batch_id = '{batch[-32:]}'"
                agree("the service's counts", service.sql(query)[0][0], library[kind][1])
                ratios = f"{times[kind] / library[kind][0]:.2f}× the library on one core"
                if len(batches[kind]) == count:
                    ratios += f", {times[kind] / times['3×3s']:.2f}× the 3×3s"
                row(f"{len(batches[kind]):,} {kind}, {name}", duration(times[kind]), ratios)


def behind_hard_boards(bench: Bench) -> None:
    rng, hard = random.Random(1), [endless(seed) for seed in range(bench.count // 50)]
    for name, embedded in DEPLOYMENTS:
        waits = []
        with deployed(bench, embedded=embedded) as (service, _):
            service.submit(hard, time_limit=3600)
            for _ in range(20):
                seconds, (job,) = timed(service.solve, Boards("halves", 3, 3, 4).problem(rng))
                agree("the service", job["outcome"], "solved")
                waits.append(seconds)
                time.sleep(rng.uniform(0, 0.2))
        row(
            f"A 3×3 while {len(hard):,} hour-long boards are taken up, {name}, slowest of 20",
            duration(max(waits)),
        )


def _solution_count(text: bytes) -> int:
    return sum(edgematch.solve(problem.puzzle).solution_count for problem in edgematch.read(text))


def _painted(board: str, pictures: int, rng: random.Random) -> dict:
    geometry, pairs = empty_board(checked_board(board)), [[f"{at}a", f"{at}b"] for at in range(pictures)]
    pieces = [[rng.choice(rng.choice(pairs)) for _ in range(geometry.sides)] for _ in range(geometry.size)]
    for cell, side, other, facing in geometry.seams:
        pieces[cell][side], pieces[other][facing] = rng.sample(rng.choice(pairs), 2)
    return {"board": board, "pairs": pairs, "pieces": rng.sample(pieces, len(pieces))}
