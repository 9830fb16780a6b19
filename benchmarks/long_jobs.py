"""Long searches in the service: what sharing one gains, and what they cost the work that comes after."""

import json
import random
import time
from statistics import median

from benchmarks.baselines import Bench
from benchmarks.boards import Boards
from benchmarks.deployments import DEPLOYMENTS, deployed
from benchmarks.installs import CHECKOUT
from benchmarks.report import agree, duration, row, timed
from tests.harness.puzzles import endless

_LONG = Boards("framed", 8, 8, 9), 3


def sharing(bench: Bench) -> None:
    boards, seed = _LONG
    problem = boards.problem(random.Random(seed))
    source = bench.file(json.dumps(problem).encode())
    for name, embedded in DEPLOYMENTS:
        times, gains = [], []
        for _ in range(bench.repeats):
            alone = CHECKOUT.solve(source, time_limit=None)
            with deployed(bench, embedded=embedded) as (service, _):
                seconds, (job,) = timed(service.solve, problem, time_limit=3600)
            agree("the service", ([job["solution_count"]], job["complete"]), (alone.solution_counts, True))
            times.append(seconds)
            gains.append(alone.clock_seconds / seconds)
        ratio = f"{min(gains):.2f}–{max(gains):.2f}× as fast as the library on one core, in {len(gains)} runs"
        row(f"One search on two cores, {name}: {boards}", duration(median(times)), ratio)


def fairness(bench: Bench) -> None:
    rng = random.Random(1)
    for name, embedded in DEPLOYMENTS:
        with deployed(bench, embedded=embedded) as (service, _):
            service.wait_until_searching(
                service.submit([endless(seed) for seed in range(20)], time_limit=3600), 2
            )
            for side in (4, 3):
                waits = []
                for _ in range(10):
                    time.sleep(rng.uniform(0, 1))
                    seconds, (job,) = timed(service.solve, Boards("halves", side, side, 4).problem(rng))
                    agree("the service", job["outcome"], "solved")
                    waits.append(seconds)
                work = f"A {side}×{side} while every worker is on hour-long searches, {name}, slowest of ten"
                row(work, duration(max(waits)))
