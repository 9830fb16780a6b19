"""Starts `edgematch` by forking a Python that has done its imports, which are most of the cost of a start."""

import multiprocessing
import os
import signal
import subprocess
import sys

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *(f"edgematch_service.{name}" for name in ("cli.operations", "bootstrap", "api.server")),
        *("celery.apps.worker", "celery.worker.consumer", "kombu.transport.redis"),
        *("sqlalchemy.dialects.postgresql.psycopg", "sqlalchemy.dialects.sqlite"),
        __name__,
    ]
)


is_allowed = False
"""Set for each test. Benchmarks measure real starts."""


def _run(arguments, env, log_path):
    from edgematch_service.cli import main

    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method(None, force=True)
    with log_path.open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["edgematch", *arguments]
    main()


class Forked:
    """What the tests use of `subprocess.Popen`."""

    def __init__(self, arguments, env, log_path):
        self._process = _CONTEXT.Process(target=_run, args=(arguments, env, log_path))
        self._process.start()
        self.pid, self.terminate, self.kill = self._process.pid, self._process.terminate, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, seconds=None):
        self._process.join(seconds)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("edgematch", seconds)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)
