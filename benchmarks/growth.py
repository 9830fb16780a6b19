"""Memory and response times as the batch and the crowd grow."""

import http.client
import json
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from statistics import quantiles
from string import ascii_lowercase

import psutil

import edgematch
from benchmarks.baselines import PROBLEMS, Bench
from benchmarks.deployments import deployed, solve_batch
from benchmarks.report import agree, duration, row, timed
from tests.harness.puzzles import endless, judge_input
from tests.harness.service import Service

_WAITERS = 500
# The largest batch has twice the problems of a large one, and the largest body has this much for each.
_BYTES_A_PROBLEM = 64 * 2**20 // (2 * PROBLEMS)
_PICTURES = 13


def many_pictures(bench: Bench) -> None:
    """With so many labels nearly every piece is new, so no memory can be saved by sharing equal ones."""
    rng, count = random.Random(_PICTURES), 2 * bench.count
    labels = [half for letter in ascii_lowercase[:_PICTURES] for half in (letter, letter.upper())]
    problems = ({"pieces": [rng.choices(labels, k=4) for _ in range(9)]} for _ in range(count))
    body = "\n".join(json.dumps(problem, separators=(",", ":")) for problem in problems).encode()
    with deployed(bench) as (service, _), _peak_megabytes(service) as peak:
        agree("the submit", service.get(service.submit(body))["total"], count)
    row(f"API memory while it takes {count:,} random problems with {_PICTURES} pictures", f"{peak[0]:.0f} MB")


def under_pressure(bench: Bench) -> None:
    with deployed(bench) as (service, _):
        held = [service.submit(endless(seed), time_limit=3600) for seed in range(10)]
        body = _largest_json(2 * bench.count)
        size = f"{len(body) / 2**20:.0f} MiB"
        with _waiting_clients(service, held), _peak_megabytes(service) as peak, ThreadPoolExecutor(1) as pool:
            submit, times = pool.submit(service.submit, body), []
            while not submit.done() or len(times) < 2:
                times.append(timed(service.get, held[0])[0])
                time.sleep(0.01)
        p99 = quantiles(times, n=100, method="inclusive")[-1]
        row(f"Status, p99, with {_WAITERS} clients waiting and a {size} submit", duration(p99))
        row(f"API memory while it takes {2 * bench.count:,} problems in {size}", f"{peak[0]:.0f} MB")
        for batch in held:
            service.client.post(f"{batch}/cancel")

        large = submit.result()
        smaller, _ = solve_batch(service, bench.text(bench.count // 5))
        while service.get(large, wait=60)["finished_at"] is None:
            pass
        peaks = [_download_peak(service, batch) for batch in (smaller, large)]
        measured = f"{peaks[1]:.0f} MB against {peaks[0]:.0f} MB"
        row(
            f"API memory in a download, {2 * bench.count:,} results against {bench.count // 5:,}",
            measured,
            f"{peaks[1] / peaks[0]:.2f}×",
        )


def _largest_json(count: int) -> bytes:
    """With names so long that as many problems as a batch may have come just under the largest body."""
    problems = edgematch.read(judge_input(count, seed=3))
    pieces = [
        json.dumps([each.edges for each in problem.puzzle.pieces], separators=(",", ":"))
        for problem in problems
    ]
    width = _BYTES_A_PROBLEM - len(pieces[0]) - len('{"name":"","pieces":}\n')
    return "".join(f'{{"name":"{at:0{width}}","pieces":{each}}}\n' for at, each in enumerate(pieces)).encode()


def _download_peak(service: Service, batch: str) -> float:
    service.restart()
    with (
        _peak_megabytes(service) as peak,
        service.client.stream("GET", f"{batch}/results?format=ndjson") as reply,
    ):
        lines = sum(chunk.count(b"\n") for chunk in reply.iter_bytes())
    agree("the download", lines, service.get(batch)["total"])
    return peak[0]


@contextmanager
def _waiting_clients(service: Service, batches: list[str]) -> Iterator[None]:
    with ExitStack() as stack:
        for at in range(_WAITERS):
            connection = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", service.port)))
            connection.request("GET", f"{batches[at % len(batches)]}?wait=60")
        # Requests are taken in order, so the others are waiting once this one is answered.
        service.get(batches[0])
        yield


@contextmanager
def _peak_megabytes(service: Service) -> Iterator[list[float]]:
    process, peak, over = psutil.Process(service.api.pid), [0.0], threading.Event()

    def watch() -> None:
        while not over.wait(0.01):
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(watch)
        try:
            yield peak
        finally:
            over.set()
