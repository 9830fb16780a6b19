"""Stores that earlier releases wrote."""

import json
import re
import signal
import sys
from contextlib import closing

import pytest

import edgematch
from tests.harness.answers import assert_views_agree_with_the_api
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, appearance, named
from tests.harness.released import CROWDED, FRAMED, KEY, RECEIVER, SECRET, TEAMS, UNFINISHED, restore
from tests.harness.servers import needs_kernel
from tests.harness.service import Service

# The `edgematch` command, which is killed once the old tables have been copied.
KILLED = """
import os, signal, alembic.op
from edgematch_service import cli
from edgematch_service.store import schema
schema._SECONDS_BETWEEN_REPORTS = 0
alembic.op.drop_table = lambda name: os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""


def without_new_keys(text):
    def hook(pairs):
        assert pairs.pop("progress", None) is None
        if "total" in pairs:
            assert (pairs.pop("name"), pairs.pop("callback")) == (None, None)
        return pairs

    return json.loads(text, object_hook=hook)


def test_it_opens_whole_and_its_work_goes_on(stores, start_service):
    batches, replies = restore(stores["database_url"])
    service = start_service(**stores)

    turned = f"{batches['framed']}/results?format=judge"
    problems = edgematch.read(FRAMED, border="0")
    assert not edgematch.check(problems, replies[turned][1]).accepted
    assert edgematch.check(problems, service.client.get(turned).text).accepted
    (framed,) = service.results(batches["framed"])
    for path, (status, text) in replies.items():
        reply = service.client.get(path)
        assert reply.status_code == status, path
        # The release showed this one board with its centre turned.
        if not (f"{batches['framed']}/results" in path or f"{framed['puzzle_id']}/solutions" in path):
            is_json = text.startswith("{")
            assert (without_new_keys(reply.text) == json.loads(text)) if is_json else reply.text == text, path

    again = service.client.post("/v1/batches", content=SAMPLE_IN, headers=KEY)
    assert again.headers["Location"] == batches["sample"]
    assert service.results(batches["unfinished and slow"])[0]["distinct_count"] == 65
    expected = [edgematch.solve(problem.puzzle).solution_count for problem in edgematch.read(UNFINISHED)]
    assert [job["solution_count"] for job in service.results(batches["unfinished"])] == expected
    assert_views_agree_with_the_api(
        service, [batch for name, batch in batches.items() if name != "cancelled"]
    )
    assert_store_is_whole(service)

    for batch in batches.values():
        assert service.client.delete(batch).status_code == 204
    assert service.sql("SELECT count(*) FROM puzzles") == [(0,)]


@pytest.mark.parametrize(
    ("problem", "more"), [(CROWDED, 300), (CROWDED, 25_000), (named("The Ant Trails Puzzle"), 21_000)]
)
def test_a_stopped_search_goes_on_and_keeps_what_it_had_listed(stores, start_service, problem, more):
    _, replies = restore(stores["database_url"])
    service = start_service(**stores)
    (job,) = service.solve(problem, max_solutions=more)
    path = f"/v1/puzzles/{job['puzzle_id']}/solutions"
    listed = service.get(path, distinct=True, limit=1000)["items"]
    assert (job["distinct_count"], listed[:110]) == (
        more,
        json.loads(replies[f"{path}?limit=200&distinct=true"][1])["items"],
    )
    assert len({appearance(job["puzzle"], each["grid"]) for each in listed}) == len(listed)
    assert_store_is_whole(service)


def test_a_migration_reports_progress_and_an_interrupted_one_changes_nothing(stores, tmp_path):
    restore(stores["database_url"])
    with closing(Service(tmp_path, (sys.executable, "-c", KILLED), **stores)) as service:
        tables = ("alembic_version", "batches", "jobs", "tasks", "results", "searches", "solutions")
        before = [service.sql(f"SELECT * FROM {table}") for table in tables]
        run = service.run("migrate")
        assert (run.returncode, "migrating results: " in run.stderr) == (-signal.SIGKILL, True), run.stderr
        assert [service.sql(f"SELECT * FROM {table}") for table in tables] == before
    with closing(Service(tmp_path, **stores)) as service:
        assert service.run("migrate").returncode == 0
        assert_store_is_whole(service)


def test_a_store_of_teams_opens_whole_with_its_ids_its_callbacks_and_its_searches(stores, start_service):
    batches, replies = restore(stores["database_url"], "0003")
    service = start_service(**stores, **TEAMS, callback_urls=RECEIVER, callback_secret=SECRET).use("all")
    waiting = json.loads(replies.pop(f"{batches['red unfinished']}/jobs")[1])["items"]
    for path, (status, text) in replies.items():
        reply = service.client.get(path)
        # A batch now names its team.
        assert (reply.status_code, re.sub(r',"team":"\w+"', "", reply.text)) == (status, text), path
    assert service.get(batches["called back"])["callback"]["attempts"] > 0
    newest = [batch["id"] for batch in service.pages("/v1/batches", limit=3)]
    assert newest == [batch[-32:] for batch in reversed(batches.values())]

    ended = service.use("r1").results(batches["red unfinished"])
    assert [(job["id"], job["puzzle_id"], job["state"]) for job in ended] == [
        (job["id"], job["puzzle_id"], "done") for job in waiting
    ]
    for job in ended + service.results(batches["red sample"]):
        assert service.get(f"/v1/puzzles/{job['puzzle_id']}")["distinct_count"] >= job["distinct_count"]
    holders = (
        "SELECT puzzle_id, min(team) AS first FROM jobs JOIN batches ON number = batch_number GROUP BY 1"
    )
    payers = service.sql(f"SELECT team, first FROM puzzles JOIN ({holders}) AS held ON puzzle_id = id")
    assert {team for team, _ in payers} >= {"", "red"}
    assert [pair for pair in payers if pair[0] != pair[1]] == []

    needs_kernel()
    assert service.use("all").results(batches.pop("half done"), solutions=0)[0]["distinct_count"] == 53_312
    assert_views_agree_with_the_api(service, batches.values())
    assert_store_is_whole(service)
    for batch in newest:
        assert service.client.delete(f"/v1/batches/{batch}").status_code == 204
    assert {count for (count,) in service.sql("SELECT stored_bytes FROM budgets")} == {0}
