"""What a stop leaves of SQLite's log, who may read it, and a SQLite that is too old."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.harness.puzzles import SAMPLE_IN, endless
from tests.harness.servers import LocalRedis, missing
from tests.harness.service import Service, edgematch_after

EASY_UMASK = edgematch_after("import os; os.umask(0)")


def files(service):
    return sorted(path.name for path in service.folder.glob("edgematch.db*"))


def leases_in_the_file_alone(service):
    leases = "is_leased, (SELECT count(lease_until) FROM parts)"
    copy = shutil.copy(service.folder / "edgematch.db", service.folder / "copy.db")
    with closing(sqlite3.connect(copy)) as connection:
        return connection.execute(f"SELECT {leases} FROM tasks").fetchall()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, -signal.SIGTERM), (signal.SIGINT, 130)])
def test_a_clean_stop_leaves_no_log(start_service, number, status):
    service = start_service()
    service.wait_until_searching(service.submit(endless()))
    service.api.popen.send_signal(number)
    assert service.api.popen.wait(30) == status
    assert "Traceback" not in service.api.log
    assert files(service) == ["edgematch.db"]
    assert leases_in_the_file_alone(service) == [(0, 0)]


def test_a_clean_stop_empties_the_log_while_another_program_has_the_file_open(start_service):
    service = start_service()
    service.wait_until_searching(service.submit(endless()))
    assert service.sql("SELECT count(*) FROM batches") == [(1,)]
    service.stop()
    assert (service.folder / "edgematch.db-wal").stat().st_size == 0
    assert leases_in_the_file_alone(service) == [(0, 0)]


def test_a_worker_that_stops_last_leaves_no_log(start_service):
    with LocalRedis() as broker:
        service = start_service(broker_url=broker.url)
        service.solve(SAMPLE_IN)
        service.stop()
        assert service.workers[0].stop() == 0
    assert files(service) == ["edgematch.db"]


def test_an_old_sqlite_is_refused_at_start_up(tmp_path, monkeypatch):
    if "TEST_OLD_SQLITE" not in os.environ:
        missing("needs TEST_OLD_SQLITE: the path of a libsqlite3.so older than 3.35")
    # The usual library comes second, for functions that Python links to and the old one lacks.
    usual = [each.path for each in psutil.Process().memory_maps() if "libsqlite3" in each.path]
    if not usual:
        missing("needs a Python that loads SQLite as a shared library")
    monkeypatch.setenv("LD_PRELOAD", f"{os.environ['TEST_OLD_SQLITE']}:{usual[0]}")
    with closing(Service(tmp_path)) as service:
        (tmp_path / "edgematch.db").unlink()  # the harness has made it, for its own queries
        run = service.run("serve", "--port", "0")
        assert (run.returncode, len(run.stderr.splitlines())) == (1, 1)
        assert "needs SQLite 3.35 or later" in run.stderr
        assert files(service) == []


def test_only_its_owner_can_read_the_store_and_its_log(start_service, tmp_path):
    folder = tmp_path / "new"
    service = start_service(database_url=f"sqlite:///{folder}/edgematch.db", program=EASY_UMASK)

    def modes():
        service.solve(SAMPLE_IN)
        return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}

    private = {f"edgematch.db{suffix}": 0o600 for suffix in ("", "-wal", "-shm")}
    assert (modes(), folder.stat().st_mode & 0o777) == (private, 0o700)
    service.kill()
    for path in folder.iterdir():
        path.chmod(0o644)
    service.start()
    assert modes() == private
