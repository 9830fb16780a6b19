"""The service as its users run it: `edgematch serve` and `edgematch worker`, as processes."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import httpx2
import psutil
from sqlalchemy import text

from edgematch_service.store.database import Database
from tests.harness import forked
from tests.harness.servers import eventually, free_port

EDGEMATCH = (sys.executable, "-m", "edgematch_service")


def edgematch_after(statements):
    """The command, in a Python that first runs these statements."""
    return sys.executable, "-c", f"{statements}\nfrom edgematch_service.cli import main\nmain()"


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("EDGEMATCH_")}
    return inherited | {f"EDGEMATCH_{name.upper()}": str(value) for name, value in settings.items()}


def heed_ctrl_c():
    """A background shell ignores it, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Process:
    """A command in a process group of its own, with its output in a file."""

    def __init__(self, command, env, log_path):
        self.log_path, self._is_killed = log_path, False
        with log_path.open("ab") as log:
            if command[: len(EDGEMATCH)] == EDGEMATCH and forked.is_allowed:
                self.popen = forked.Forked(command[len(EDGEMATCH) :], env, log_path)
            else:
                self.popen = subprocess.Popen(
                    command, env=env, stdout=log, stderr=log, start_new_session=True, preexec_fn=heed_ctrl_c
                )
        self.pid = self.popen.pid

    @property
    def log(self):
        return self.log_path.read_text()

    def children(self):
        return psutil.Process(self.pid).children(recursive=True)

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def stop(self):
        """Asks it to stop, and returns its exit status."""
        self.popen.terminate()
        return self.popen.wait(30)

    def kill(self):
        if not self._is_killed:
            self._is_killed = True
            self.signal_all(signal.SIGKILL)
            self.popen.kill()  # it may not have made its group yet
            self.popen.wait()


class Service:
    """An API process, and the workers that a test adds. It is embedded unless given a `broker_url`."""

    def __init__(self, folder, program=EDGEMATCH, **settings):
        self.folder, self.program = folder, program
        self.settings = {"database_url": f"sqlite:///{folder}/edgematch.db"} | settings
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx2.Client(base_url=self.url, timeout=90, trust_env=False)
        self.database = Database(self.settings["database_url"], lease_seconds=60)
        self.processes = []

    def start(self):
        self.api = self.spawn(*self.program, "serve", "--port", str(self.port))
        eventually(self._is_up)
        return self

    def stop(self):
        return self.api.stop()

    def kill(self):
        self.api.kill()

    def restart(self):
        self.stop()
        self.start()

    def add_worker(self, *flags, program=None):
        worker = self.spawn(*(program or self.program), "worker", *flags)
        eventually(lambda: "worker started" in worker.log or worker.popen.poll() is not None)
        assert worker.popen.poll() is None, worker.log
        return worker

    def spawn(self, *command):
        log_path = self.folder / f"process-{len(self.processes)}.log"
        self.processes.append(Process(command, environment(**self.settings), log_path))
        return self.processes[-1]

    def run(self, *arguments):
        env = environment(**self.settings)
        return subprocess.run(
            [*self.program, *arguments], env=env, capture_output=True, text=True, timeout=90
        )

    def close(self):
        for process in self.processes:
            process.kill()
        self.client.close()
        self.database.close()

    def sql(self, query):
        return self.database.read(lambda connection: connection.execute(text(query)).all())

    def change(self, statement):
        self.database.write(lambda connection: connection.execute(text(statement)))

    def use(self, key):
        self.client.headers["Authorization"] = f"Bearer {key}"
        return self

    def get(self, path, **params):
        response = self.client.get(path, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    def submit(self, body, **params):
        """Posts text, or anything else as JSON, and returns the batch's path."""
        content = body if isinstance(body, str | bytes) else json.dumps(body)
        response = self.client.post("/v1/batches", content=content, params=params)
        assert response.status_code == 202, response.text
        return response.headers["Location"]

    def results(self, batch, **params):
        eventually(lambda: self.get(batch, wait=5)["finished_at"], seconds=180)
        return self.get(f"{batch}/results", **params)["results"]

    def solve(self, body, **params):
        return self.results(self.submit(body, **params))

    def pages(self, path, **params):
        """The items of a list, fetched as they are needed."""
        while True:
            page = self.get(path, **params)
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            params["cursor"] = page["next_cursor"]

    def wait_until_running(self, batch, jobs=1):
        eventually(lambda: self.get(batch)["counts"]["running"] >= jobs)

    def wait_until_searching(self, batch, jobs=1):
        """Until so many have gone on from the fast queue to a long search, and have their turn."""

        def searching():
            return sum(bool(job["progress"]) for job in self.get(f"{batch}/jobs", state="running")["items"])

        eventually(lambda: searching() >= jobs)

    def _is_up(self):
        assert self.api.popen.poll() is None, self.api.log
        with suppress(httpx2.TransportError):
            return self.client.get("/healthz").status_code == 200
        return False
