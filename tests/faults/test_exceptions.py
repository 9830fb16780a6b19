"""Exceptions inside a task."""

import re
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import endless, with_first_id
from tests.harness.servers import eventually
from tests.harness.service import Service

pytestmark = pytest.mark.faults

POISONED = (sys.executable, Path(__file__).with_name("poisoned.py"))
CAUSES = {
    "solving": re.escape(r"unexpected RuntimeError: cannot solve \x00\ud800"),
    "memory": "its worker ran out of memory",
    "encoding": "unexpected IndexError: cannot encode",
    "storing": "unexpected .*(NOT NULL|not-null) constraint.*",
}


def row_of_pieces(first_id, length):
    edges = [["top", at + 1, "bottom", at] for at in range(length)]
    pieces = [{"id": f"p{at}" if at else first_id, "edges": each} for at, each in enumerate(edges)]
    return {"name": first_id, "rows": 1, "cols": length, "pairs": [], "rotate": False, "pieces": pieces}


@pytest.fixture
def poisoned(stores, tmp_path):
    # No lease can expire during a test, so only the worker itself can end a job.
    with closing(Service(tmp_path, lease_seconds=3600, **stores)) as service:
        service.api = service.spawn(*POISONED, "serve", "--port", str(service.port))
        eventually(lambda: service.url in service.api.log)
        if "broker_url" in stores:
            service.add_worker(program=POISONED)
        yield service


def test_an_exception_fails_its_own_job_with_its_cause(poisoned):
    names = [name for fault in CAUSES for name in (fault, *(f"{fault}{n}" for n in range(40)))]
    jobs = poisoned.solve([row_of_pieces(name, 2) for name in names])

    assert [job["state"] for job in jobs] == ["failed" if name in CAUSES else "done" for name in names]
    for name, job in zip(names, jobs, strict=True):
        if name in CAUSES:
            assert re.fullmatch(CAUSES[name], job["error"]), job["error"]
        else:
            assert job["outcome"] == "solved"
    assert "Traceback" in poisoned.processes[-1].log
    assert_store_is_whole(poisoned)


def test_an_exception_in_a_slice_fails_the_jobs_of_its_search(poisoned):
    broken = with_first_id(endless(), "slicing")
    jobs = poisoned.solve([broken, endless(1), broken], time_limit=0.5)
    assert [job["error"] for job in jobs] == ["unexpected ValueError: cannot slice", None, jobs[0]["error"]]
    assert_store_is_whole(poisoned)
