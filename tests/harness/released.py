"""Stores that releases wrote, with what they answered from them: 0001 by 0d584d4, and 0003 by 824c746.

    python -m tests.harness.released REVISION PYTHON

writes them again, given the Python of an environment in which that release is installed.
"""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg

from tests.harness.puzzles import CASES, SAMPLE_IN, cases, endless, judge_input, named
from tests.harness.servers import LocalPostgres, LocalRedis, eventually, new_database
from tests.harness.service import Service

KEY = {"Idempotency-Key": "from the release"}
CROWDED = {"name": "crowded", "pairs": [], "pieces": [["a", "a", "a", label] for label in "abcdefghi"]}
FRAMED = (CASES / "field/framed-centre-turned.txt").read_bytes()
AWKWARD = {"name": 'é "猫"', "pairs": [], "pieces": [{"id": r'a\t"b', "edges": ["é", "b c", "'", "%"]}]}
UNFINISHED = judge_input(30, seed=12)


TEAMS = {"team_keys": "red:r1,blue:b1", "api_keys": "all"}
SECRET = "whsec_" + "c2VjcmV0" * 4
# Nothing listens here.
RECEIVER = "http://127.0.0.1:9/hook"
HALF_DONE = named("MacMahon squares")


def dump_of(kind, revision):
    return json.loads(gzip.decompress((CASES / f"released/{kind}-{revision}.json.gz").read_bytes()))


def restore(url, revision="0001"):
    """Fills an empty database, and returns the paths of its batches and the release's replies by path."""
    kind = url.partition(":")[0]
    dump, recorded = dump_of(kind, revision)
    if kind == "sqlite":
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.executescript(dump)
    else:
        with psycopg.connect(url, client_encoding="utf8") as connection:
            connection.execute(dump)
    return recorded["batches"], recorded["replies"]


def _write_0001(service, broker_url):
    service.start()
    corner_cases = [case["problem"] for case in cases("corner-cases")]
    batches = {
        "sample": service.client.post("/v1/batches", content=SAMPLE_IN, headers=KEY).headers["Location"],
        "framed": service.submit(FRAMED, border="0"),
        "corners": service.submit([*corner_cases, AWKWARD], max_solutions=3),
        "stopped": service.submit([CROWDED, named("The Ant Trails Puzzle")], max_solutions=110),
        "shorter": service.submit(CROWDED, max_solutions=2),
        "timed": service.submit(endless(1), time_limit=0.05),
        "deleted": service.submit(named("Planes")),
    }
    for batch in batches.values():
        service.results(batch)
    batches["failed"] = service.submit(endless(2))
    while not service.get(batches["failed"], wait=0.5)["finished_at"]:
        service.wait_until_searching(batches["failed"])
        service.kill()
        service.start()

    # With a broker and no worker, nothing more gets done.
    service.settings["broker_url"] = broker_url
    service.restart()
    batches["cancelled"] = service.submit([AWKWARD, named("Planes"), *corner_cases, endless(3)])
    service.client.post(f"{batches['cancelled']}/cancel")
    service.client.delete(batches.pop("deleted"))
    replies = {path: service.client.get(path) for path in _paths(service, batches.values())}
    batches["unfinished"] = service.submit(UNFINISHED)
    batches["unfinished and slow"] = service.submit(named("Brendan Owen 6x6 benchmark"))
    service.stop()
    return {
        "batches": batches,
        "replies": {path: (each.status_code, each.text) for path, each in replies.items()},
    }


def _write_0003(service, broker_url):
    service.settings |= TEAMS | {"callback_urls": RECEIVER, "callback_secret": SECRET}
    service.start()
    rules = [case["problem"] for case in cases("corner-cases") + cases("fixed-and-wild")]
    # With more than nine batches, a number in a job's id has letters.
    batches = {f"sample {number}": service.use("all").submit(SAMPLE_IN) for number in range(10)}
    batches |= {
        "rules": service.submit([*rules, AWKWARD], max_solutions=3, analyse=True, name="rules"),
        "called back": service.submit(named("Planes"), callback=RECEIVER),
        "red sample": service.use("r1").submit(SAMPLE_IN),
        "red stopped": service.submit(CROWDED, max_solutions=110),
        "blue sample": service.use("b1").submit(SAMPLE_IN),
    }
    for batch in batches.values():
        service.use("all").results(batch)
    paths = set(_paths(service, [batch for name, batch in batches.items() if name != "called back"]))
    replies = {path: service.client.get(path) for path in sorted(paths)}

    batches["half done"] = service.submit(HALF_DONE)
    jobs = f"{batches['half done']}/jobs"
    eventually(lambda: (service.get(jobs)["items"][0]["progress"] or {}).get("distinct_count", 0) > 1500)
    service.kill()
    # With a broker and no worker, nothing more gets done.
    service.settings["broker_url"] = broker_url
    service.start()
    batches["red unfinished"] = service.use("r1").submit(
        [*rules, endless(3) | {"time_limit": 0.2}], max_solutions=3
    )
    replies[f"{batches['red unfinished']}/jobs"] = service.client.get(f"{batches['red unfinished']}/jobs")
    service.stop()
    return {
        "batches": batches,
        "replies": {path: (each.status_code, each.text) for path, each in replies.items()},
    }


def _paths(service, batches):
    for batch in batches:
        yield from (batch + tail for tail in ("", "/jobs", "/results?solutions=3", "/results?format=judge"))
        for job in service.pages(f"{batch}/jobs"):
            yield f"/v1/jobs/{job['id']}"
            yield f"/v1/puzzles/{job['puzzle_id']}"
            yield f"/v1/puzzles/{job['puzzle_id']}/solutions?limit=5"
            yield f"/v1/puzzles/{job['puzzle_id']}/solutions?limit=200&distinct=true"


def _dump(url):
    if url.startswith("sqlite"):
        command = ["sqlite3", url.removeprefix("sqlite:///"), ".dump"]
    else:
        command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    text = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    # These are commands for psql, not SQL.
    return "".join(
        line for line in text.splitlines(True) if not line.startswith(("\\restrict", "\\unrestrict"))
    )


if __name__ == "__main__":
    _, revision, python = sys.argv
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalRedis() as broker,
        LocalPostgres() as postgres,
        new_database(postgres.url) as postgres_url,
    ):
        for url in (f"sqlite:///{folder}/edgematch.db", postgres_url):
            with closing(
                Service(Path(folder), (python, "-m", "edgematch_service"), database_url=url)
            ) as service:
                recorded = {"0001": _write_0001, "0003": _write_0003}[revision](service, broker.url)
            data = gzip.compress(json.dumps([_dump(url), recorded]).encode(), mtime=0)
            (CASES / f"released/{url.partition(':')[0]}-{revision}.json.gz").write_bytes(data)
