"""Fresh services to measure, with every setting and all durability as they are by default."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.baselines import Bench
from benchmarks.installs import CHECKOUT, Install
from tests.harness.puzzles import judge_input
from tests.harness.servers import LocalPostgres, LocalRedis
from tests.harness.service import Service

DEPLOYMENTS = (("PostgreSQL + Redis", False), ("embedded", True))
"""Each with whether it is embedded."""


class Deployment(NamedTuple):
    service: Service
    pids: dict[str, int]

    def cpu_seconds(self) -> dict[str, float]:
        """For each part, with its children, living or dead."""
        roots = {name: psutil.Process(pid) for name, pid in self.pids.items()}
        return {
            name: sum(sum(each.cpu_times()[:4]) for each in (root, *root.children(recursive=True)))
            for name, root in roots.items()
        }

    def stored_bytes(self) -> int:
        """The whole database as it stands, with its indexes and its dead rows."""
        if "PostgreSQL" in self.pids:
            return self.service.sql("SELECT pg_database_size(current_database())")[0][0]
        return self.service.sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][
            0
        ]


@contextmanager
def deployed(
    bench: Bench, install: Install = CHECKOUT, *, embedded: bool = False, **settings: object
) -> Iterator[Deployment]:
    with ExitStack() as stack:
        pids = {}
        if not embedded:
            postgres, redis = stack.enter_context(LocalPostgres()), stack.enter_context(LocalRedis())
            settings |= {"database_url": postgres.url, "broker_url": redis.url}
            pids = {"PostgreSQL": postgres.pid, "Redis": redis.process.pid}
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=bench.folder)))
        service = stack.enter_context(closing(Service(folder, install.program, **settings))).start()
        if key := settings.get("api_keys"):
            service.client.headers["Authorization"] = f"Bearer {key}"
        pids["API"] = service.api.pid
        if not embedded:
            pids["worker"] = service.add_worker().pid
        # Lets every process finish starting and connect.
        service.solve(judge_input(20, seed=1))
        yield Deployment(service, pids)


def solve_batch(service: Service, text: bytes) -> tuple[str, bytes]:
    """The batch's path and its judge text."""
    batch = service.submit(text)
    while service.get(batch, wait=60)["finished_at"] is None:
        pass
    return batch, service.client.get(f"{batch}/results?format=judge").raise_for_status().content
