"""Starting, migrating and watching the service."""

import json
import subprocess
import sys
from contextlib import closing

import pytest
import zstandard
from prometheus_client.parser import text_string_to_metric_families

from edgematch import Problem
from edgematch._model.batch import Batch
from edgematch._solver.solve import SOLVER
from edgematch_service.store.encoding import decode_inputs, encode_inputs, hash_puzzles, inputs_of
from tests.harness.puzzles import CASES, ROOT, SAMPLE_IN, cases, endless, named, puzzle_of
from tests.harness.servers import eventually, free_port
from tests.harness.service import EDGEMATCH, Service, environment


def test_migrations_make_exactly_the_schema_even_when_several_start_at_once(stores, tmp_path):
    with closing(Service(tmp_path, **stores)) as service:
        starts = [service.spawn(*EDGEMATCH, "migrate") for _ in range(3)]
        assert [start.popen.wait(60) for start in starts] == [0, 0, 0], [start.log for start in starts]
    command = [sys.executable, "-m", "alembic", "check"]
    check = subprocess.run(command, cwd=ROOT, env=environment(**stores), capture_output=True, text=True)
    assert check.returncode == 0, check.stdout + check.stderr


def test_the_stored_form_of_a_waiting_job_stays_as_it_was_released():
    puzzle = puzzle_of(
        {"pieces": [{"id": "x", "edges": ["é", "b c", "1", "1"]}], "pairs": [["é", "E"]], "border": "1"}
    )
    inputs = inputs_of(Batch.of([Problem("n", puzzle, max_solutions=7)]), 1.5, 100)
    assert hash_puzzles(inputs, "") == ["e9b172c1fa6ed67ec68c10bb7ed1ebe1"]
    rules, jobs = [1, 1, "é\tE", True, "1", None, None], [["n", 0, "\nx\té\tb c\t1\t1", 1.5, 7]]
    assert decode_inputs(zstandard.compress(json.dumps([[rules], jobs]).encode())) == inputs
    assert json.loads(zstandard.decompress(encode_inputs(inputs))) == [[[*rules, None]], jobs]


def test_waiting_jobs_come_back_whatever_rules_their_neighbours_have():
    puzzles = [puzzle_of(case["problem"]) for case in cases("fixed-and-wild") + cases("real-puzzles")]
    inputs = inputs_of(Batch.of(Problem("1", puzzle) for puzzle in puzzles), 1, 1)
    assert [job.puzzle for job in decode_inputs(encode_inputs(inputs))] == puzzles


def test_puzzles_keep_the_ids_that_the_release_gave_them(embedded):
    released = json.loads((CASES / "puzzle-ids.released.json").read_text("utf-8"))
    batch = embedded.submit([named(name) for name in released], max_solutions=1)
    assert {job["name"]: job["puzzle_id"] for job in embedded.pages(f"{batch}/jobs")} == released
    embedded.client.delete(batch)


@pytest.mark.parametrize(
    ("arguments", "settings", "status", "words"),
    [
        (["serve"], {"lease_seconds": "soon"}, 2, "EDGEMATCH_LEASE_SECONDS"),
        (["serve"], {"api_keys": " , "}, 2, "EDGEMATCH_API_KEYS"),
        (["serve"], {"time_limit": 4000}, 2, "EDGEMATCH_TIME_LIMIT_CEILING"),
        (["serve", "--host", "0.0.0.0"], {}, 2, "EDGEMATCH_API_KEYS"),
        (["migrate"], {"database_url": "mysql://me:hunter2@db/x"}, 2, "EDGEMATCH_DATABASE_URL"),
        (["migrate"], {"database_url": "postgresql://me:hunter2@127.0.0.1:{port}/x"}, 1, "database"),
        (["migrate"], {"database_url": f"sqlite:///{__file__}/x.db"}, 1, "database"),
        (["serve", "--port", "0"], {"broker_url": "redis://:hunter2@127.0.0.1:{port}"}, 1, "broker"),
        (["worker"], {"broker_url": "redis://:hunter2@127.0.0.1:{port}"}, 1, "broker"),
        (["worker"], {}, 2, "EDGEMATCH_BROKER_URL"),
        (["worker", "--queues", "quick"], {}, 2, "--queues"),
        (["prune", "--older-than", "30"], {}, 2, "--older-than"),
    ],
)
def test_a_start_that_cannot_work_is_one_clear_line(tmp_path, arguments, settings, status, words):
    settings = {name: str(value).replace("{port}", str(free_port())) for name, value in settings.items()}
    env = environment(**{"database_url": f"sqlite:///{tmp_path}/x.db"} | settings)
    run = subprocess.run([*EDGEMATCH, *arguments], env=env, capture_output=True, text=True, timeout=60)
    assert (run.returncode, len(run.stderr.splitlines())) == (status, 1), run.stderr
    assert words in run.stderr
    assert "hunter2" not in run.stderr


def test_readiness_names_the_solver(service):
    broker = "ok" if "broker_url" in service.settings else "embedded"
    assert service.get("/readyz") == {"status": "ok", "database": "ok", "broker": broker, "solver": SOLVER}


def test_metrics_and_logs_follow_the_work(stores, start_service):
    service = start_service(**stores)
    (done, *_) = service.solve(SAMPLE_IN)
    service.wait_until_searching(service.submit([endless(seed) for seed in range(12)]))
    eventually(lambda: "age_seconds 0.0\n" not in service.client.get("/metrics").text)
    families = text_string_to_metric_families(service.client.get("/metrics").text)
    values = {
        (each.name, *each.labels.values()): each.value for family in families for each in family.samples
    }
    assert values["edgematch_jobs", "done"] == 3
    assert values["edgematch_jobs", "queued"] + values["edgematch_jobs", "running"] == 12
    assert values["edgematch_oldest_waiting_job_age_seconds",] > 0
    assert values["edgematch_redeliveries_total",] == 0
    assert values["edgematch_request_duration_seconds_count", "submit_batch", "202"] == 2

    def events():
        lines = (
            line for process in service.processes for line in process.log.splitlines() if line.startswith("{")
        )
        return {
            entry["event"] for entry in map(json.loads, lines) if entry.get("batch_id") == done["batch_id"]
        }

    eventually(lambda: events() == {"batch submitted", "task finished"})
