"""The manual's steps for backup and restore, run as they are written."""

import os
import re
import shutil
import subprocess

import psycopg
import pytest

from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import ROOT, SAMPLE_IN, SAMPLE_OUT, endless, judge_input
from tests.harness.servers import LocalPostgres, missing


class Manual:
    """The two blocks of commands under a heading, without Compose as the page says."""

    def __init__(self, heading, folder, **variables):
        page = (ROOT / "docs/deployment.md").read_text("utf-8")
        section = page.partition(f"\n### {heading}\n")[2].partition("\n##")[0]
        section = re.sub(r"(?m)^docker compose (exec -T postgres |.*)", "", section)
        self._backup, self._restore = re.findall(r"(?ms)^```bash\n(.*?)^```", section)
        self._options = {"cwd": folder, "env": os.environ | variables, "check": True}

    def back_up(self):
        subprocess.run(["bash", "-ec", self._backup], **self._options)

    def restore(self):
        subprocess.run(["bash", "-ec", self._restore], **self._options)


@pytest.fixture
def on_sqlite(tmp_path):
    if not shutil.which("sqlite3"):
        missing("needs the sqlite3 command")
    url = f"sqlite:///{tmp_path}/.local/share/edgematch/edgematch.db"
    return url, Manual("SQLite", tmp_path, HOME=str(tmp_path))


@pytest.fixture
def on_postgresql(tmp_path):
    with LocalPostgres() as postgres:
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute("CREATE ROLE edgematch LOGIN CREATEDB")
            connection.execute("CREATE DATABASE edgematch OWNER edgematch")
        path = f"{postgres.binaries}{os.pathsep}{os.environ['PATH']}"
        manual = Manual("PostgreSQL", tmp_path, PATH=path, PGHOST="127.0.0.1", PGPORT=str(postgres.port))
        yield f"postgresql://edgematch@127.0.0.1:{postgres.port}/edgematch", manual


@pytest.fixture(params=["on_sqlite", "on_postgresql"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_restore_brings_back_the_backup_and_nothing_later(store, start_service, ending):
    url, manual = store
    service = start_service(database_url=url)
    finished = service.client.post("/v1/solve", content=SAMPLE_IN).headers["Location"]
    unfinished = service.submit(endless())
    service.wait_until_searching(unfinished)
    manual.back_up()
    service.client.delete(finished)
    service.client.delete(unfinished)
    later = service.submit(judge_input(300, seed=1))
    service.results(later)
    getattr(service, ending)()

    manual.restore()
    service.start()
    assert service.client.get(later).status_code == 404
    assert service.client.get(f"{finished}/results?format=judge").content == SAMPLE_OUT
    service.wait_until_searching(unfinished)
    assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    assert_store_is_whole(service)


def test_a_backup_after_a_crash_has_what_was_in_sqlites_log(on_sqlite, start_service):
    url, manual = on_sqlite
    service = start_service(database_url=url)
    batch = service.client.post("/v1/solve", content=SAMPLE_IN).headers["Location"]
    service.kill()
    manual.back_up()
    manual.restore()
    service.start()
    assert service.client.get(f"{batch}/results?format=judge").content == SAMPLE_OUT
    assert service.sql("PRAGMA integrity_check") == [("ok",)]
