"""The whole way through the service: from the first byte posted to the last byte of judge text."""

import time
from statistics import median
from typing import NamedTuple

from benchmarks.baselines import Bench
from benchmarks.deployments import DEPLOYMENTS, deployed, solve_batch
from benchmarks.installs import CHECKOUT, Install
from benchmarks.report import agree, duration, row, timed


class _Run(NamedTuple):
    """For each problem."""

    seconds: float
    cpu_seconds: dict[str, float]
    stored_bytes: float


def large_batches(bench: Bench) -> None:
    ours, *others = _medians(bench, bench.count)
    bench.seconds_per_problem["service, PostgreSQL + Redis"] = ours.seconds
    work = f"{bench.count:,} problems, PostgreSQL + Redis"
    _rate(bench, work, ours.seconds)
    _compare(bench, work, ours.seconds, [other.seconds for other in others])
    parts = ", ".join(f"{name} {duration(each)}" for name, each in ours.cpu_seconds.items())
    row("Processor time a problem in that run", parts)
    theirs = "".join(f"{bench.other.name}: {other.stored_bytes:,.0f}" for other in others)
    row("Stored for each problem", f"{ours.stored_bytes:,.0f} bytes", theirs)
    smaller = median(_run(bench, CHECKOUT, bench.count // 10).seconds for _ in range(3))
    growth = ours.seconds / smaller
    row(
        f"Time a problem, {bench.count:,} against {bench.count // 10:,}",
        f"{duration(ours.seconds)} against {duration(smaller)}",
        f"{growth:.2f}×",
    )

    ours, *others = _medians(bench, bench.count, embedded=True)
    bench.seconds_per_problem["service, embedded on SQLite"] = ours.seconds
    work = f"{bench.count:,} problems, embedded on SQLite"
    _rate(bench, work, ours.seconds)
    _compare(bench, work, ours.seconds, [other.seconds for other in others])
    few = bench.count // 20
    _rate(
        bench,
        f"{few:,} problems, `JOBS_PER_MESSAGE=1`",
        _run(bench, CHECKOUT, few, jobs_per_message=1).seconds,
    )


def _medians(bench: Bench, count: int, **settings: object) -> list[_Run]:
    """For each install. They take turns, so that a busy minute of the host costs both."""
    rounds = [[_run(bench, install, count, **settings) for install in bench.installs] for _ in range(3)]
    return [sorted(runs, key=lambda run: run.seconds)[1] for runs in zip(*rounds, strict=True)]


def _run(bench: Bench, install: Install, count: int, **settings: object) -> _Run:
    text, answers = bench.text(count), bench.answers(count)
    with deployed(bench, install, **settings) as deployment:
        service, before, size = deployment.service, deployment.cpu_seconds(), deployment.stored_bytes()
        seconds, (batch, output) = timed(solve_batch, service, text)
        cpu = {name: (after - before[name]) / count for name, after in deployment.cpu_seconds().items()}
        agree("the service", output, answers)
        if count == bench.count and install is CHECKOUT:
            ((total,),) = service.sql(
                f"SELECT sum(solution_count) FROM job_results WHERE batch_id = '{batch.rpartition('/')[2]}'"
            )
            agree("the service's counts", total, bench.bitboard()[1])
        return _Run(seconds / count, cpu, (deployment.stored_bytes() - size) / count)


def _compare(bench: Bench, work: str, seconds: float, others: list[float]) -> None:
    for other in others:
        row(
            work,
            duration(seconds),
            f"{other / seconds:.2f}× as fast as {bench.other.name} ({duration(other)})",
        )


def _rate(bench: Bench, work: str, seconds: float) -> None:
    row(work, f"{1 / seconds:,.0f} problems/s", f"{bench.textbook / seconds:.3g}× the rate of `textbook.py`")


def small_batch(bench: Bench) -> None:
    for name, embedded in DEPLOYMENTS:
        rounds = [[_three_problems(bench, install, embedded) for install in bench.installs] for _ in range(3)]
        ours, *others = map(median, zip(*rounds, strict=True))
        work = f"Three problems through `POST /v1/solve`, {name}, median"
        row(work, duration(ours), f"{ours / bench.textbook:.1f}× `textbook.py` for one")
        _compare(bench, work, ours, others)


def _three_problems(bench: Bench, install: Install, embedded: bool) -> float:
    times, output = [], b""
    with deployed(bench, install, embedded=embedded) as (service, _):
        for start in range(0, 300, 3):
            time.sleep(0.05)
            seconds, reply = timed(
                service.client.post, "/v1/solve", content="".join(bench.problems[start : start + 3])
            )
            times.append(seconds)
            output += reply.content
    agree("POST /v1/solve", output, bench.answers(300))
    return median(times)
