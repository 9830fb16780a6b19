"""What whoever runs the service looks at."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.harness.puzzles import ROOT, SAMPLE_IN, endless, named
from tests.harness.servers import eventually
from tests.harness.service import Service


def test_the_results_so_far_and_batches_by_state(service):
    done = service.submit(SAMPLE_IN)
    service.results(done)
    batch = service.submit([endless(), named("Planes")], time_limit=600)
    eventually(lambda: service.get(batch)["counts"]["done"])
    assert service.client.get(f"{batch}/results").status_code == 409
    assert [job["index"] for job in service.get(f"{batch}/results", state="done")["results"]] == [1]
    for format, lines in ("judge", 13), ("csv", 2), ("ndjson", 1):
        text = service.client.get(f"{batch}/results", params={"state": "done", "format": format}).text
        assert ("Planes" in text, "endless" in text, len(text.splitlines()) >= lines) == (True, False, True)

    def states(path):
        every = "queued", "running", "done", "cancelled"
        return [
            each
            for each in every
            if any(one["id"] in path for one in service.pages("/v1/batches", state=each))
        ]

    assert (states(done), states(batch)) == (["done"], ["running"])
    service.client.post(f"{batch}/cancel")
    assert states(batch) == ["cancelled"]


def test_keys_come_from_files_and_logs_name_the_team_and_the_request(start_service, tmp_path):
    (tmp_path / "edgematch_team_keys").write_text("red:r1\n")
    (tmp_path / "EDGEMATCH_API_KEYS").write_text("all")
    service = start_service(secrets_dir=tmp_path).use("r1")
    reply = service.client.post("/v1/batches?wait=30", content=SAMPLE_IN, headers={"X-Request-ID": "trace-7"})
    assert (reply.json()["team"], reply.headers["X-Request-ID"]) == ("red", "trace-7")
    eventually(lambda: "task finished" in service.api.log and '"path": "/v1/batches"' in service.api.log)
    lines = [json.loads(line) for line in service.api.log.splitlines() if '"team": "red"' in line]
    assert {line["event"]: line.get("request_id") for line in lines} == {
        "batch submitted": "trace-7",
        "request": "trace-7",
        "task finished": None,
    }
    other = service.use("all").client.post(
        "/v1/batches", content=SAMPLE_IN, headers={"X-Request-ID": "x" * 201}
    )
    assert ("team" in other.json(), len(other.headers["X-Request-ID"])) == (False, 32)


def test_a_missing_folder_of_secrets_stops_the_start(tmp_path):
    ran = Service(tmp_path, secrets_dir=tmp_path / "none").run("serve")
    assert (ran.returncode, "EDGEMATCH_SECRETS_DIR" in ran.stderr) == (2, True)


def test_the_view_has_each_jobs_analysis(service):
    (job,) = service.solve(named("Planes"), analyse=True)
    (row,) = service.sql(f"SELECT * FROM job_results WHERE job_id = '{job['id']}'")
    assert row[-2:] == (job["fingerprint"], job["difficulty"])


def test_the_alert_rules_name_our_gauges_and_fire_when_they_should(embedded):
    metrics = embedded.client.get("/metrics").text
    assert 'edgematch_workers{queue="fast"} 1.0' in metrics
    for name in re.findall(r"edgematch_\w+", (ROOT / "docs/alerts.yml").read_text()):
        assert f"\n{name}" in metrics
    if not shutil.which("promtool"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no promtool on PATH")
    subprocess.run(["promtool", "check", "rules", ROOT / "docs/alerts.yml"], check=True)
    subprocess.run(["promtool", "test", "rules", ROOT / "tests/service/api/alert_cases.yml"], check=True)
