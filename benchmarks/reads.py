"""Whether reads stay as quick as the store grows."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from benchmarks.baselines import Bench
from benchmarks.deployments import deployed
from benchmarks.report import agree, duration, row, timed
from tests.harness.puzzles import judge_input, named
from tests.harness.service import Service

_KEYS = {"api_keys": "all", "team_keys": "large:large,small:small"}
_FILTERS = (
    "outcome=solved",
    "outcome=unknown",
    "min_distinct=1&max_distinct=1",
    "min_distinct=12",
    "min_distinct=99999",
    "complete=true",
    "complete=false",
)
_JOB_FILTERS = (
    "state=queued",
    "state=failed",
    "unique=true",
    "min_difficulty=500",
    "min_difficulty=1e9",
    "max_difficulty=1",
    "unique=true&min_distinct=1&max_distinct=1&min_difficulty=500",
)


class Read(NamedTuple):
    path: str
    key: str = "all"


def million_puzzles(bench: Bench) -> None:
    for name, embedded in (("PostgreSQL", False), ("SQLite", True)):
        with (
            deployed(bench, embedded=embedded, **_KEYS) as (small, _),
            deployed(bench, embedded=embedded, **_KEYS) as (large, _),
        ):
            small_batch = _fill(small, [bench.text(2000)])
            large_batch = _fill(large, (judge_input(bench.count, seed).encode() for seed in range(10, 20)))
            small_paths, large_paths = _reads(small, small_batch), _reads(large, large_batch)
            times = {
                read: _side_by_side((small, small_paths[read]), (large, large_paths[read]))
                for read in small_paths
            }
        read, (before, after) = max(times.items(), key=lambda item: item[1][1] / item[1][0])
        work = (
            f"{10 * bench.count:,} puzzles against 2,000 on {name}, the worst of {len(times)} reads ({read})"
        )
        row(work, f"{duration(after)} against {duration(before)}", f"{after / before:.2f}×")


def _fill(service: Service, texts: Iterable[bytes]) -> str:
    for _ in range(20):
        service.solve(named("The Ultimate Puzzle (2006)"))
    service.client.headers["Authorization"] = "Bearer small"
    service.solve(judge_input(100, seed=5), name="few")
    service.client.headers["Authorization"] = "Bearer large"
    for text in texts:
        batch = service.submit(text, analyse=True)
        while service.get(batch, wait=60)["finished_at"] is None:
            pass
    service.client.headers["Authorization"] = "Bearer all"
    return batch


def _reads(service: Service, batch: str) -> dict[str, Read]:
    """Reads whose pages are equally full in both stores, or equally empty."""
    job = service.get(f"{batch}/jobs", outcome="solved", limit=1)["items"][0]
    jobs, puzzles = f"{batch}/jobs?limit=20", "/v1/puzzles?limit=20"
    of_a_team = {
        "status": batch,
        "a job's result": f"/v1/jobs/{job['id']}/result?solutions=1",
        "solutions": f"/v1/puzzles/{job['puzzle_id']}/solutions?limit=1",
        "puzzles": puzzles,
    }
    paths = of_a_team | {
        "batches": "/v1/batches?limit=20",
        "batches, by name": "/v1/batches?name=few",
        "jobs": jobs,
        "puzzles, rows=4": f"{puzzles}&rows=4&min_distinct=1",
        "puzzles, cols=7": f"{puzzles}&cols=7",
        "puzzles, by fingerprint": f"{puzzles}&fingerprint={job['fingerprint']}",
    }
    for name, path, filters in (("jobs", jobs, _FILTERS + _JOB_FILTERS), ("puzzles", puzzles, _FILTERS)):
        paths |= {f"{name}, {each}": f"{path}&{each}" for each in filters}
        paths[f"{name}, deep"] = f"{path}&cursor={_deep_cursor(service, path.partition('?')[0], batch)}"
    reads = {name: Read(path) for name, path in paths.items()}
    reads |= {f"a large team, {name}": Read(path, "large") for name, path in of_a_team.items()}
    return reads | {f"a small team, {name}": Read(paths[name], "small") for name in ("puzzles", "batches")}


def _deep_cursor(service: Service, path: str, batch: str) -> str:
    """Nine tenths of a batch into the list."""
    cursor = {}
    for _ in range(9 * service.get(batch)["total"] // 10_000):
        cursor = {"cursor": service.get(path, limit=1000, **cursor)["next_cursor"]}
    return cursor["cursor"]


def _side_by_side(*reads: tuple[Service, Read]) -> list[float]:
    def get(service: Service, read: Read) -> int:
        return service.client.get(read.path, headers={"Authorization": f"Bearer {read.key}"}).status_code

    rounds = [[timed(get, *each) for each in reads] for _ in range(30)]
    agree("a read", {status for each in rounds for _, status in each}, {200})
    return [median(seconds for seconds, _ in times) for times in zip(*rounds, strict=True)]
