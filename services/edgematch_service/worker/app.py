"""The Celery app of a worker: `edgematch worker`, or `celery -A edgematch_service.worker.app worker`.

Its tasks are plain functions of this module, because a pool process that is spawned, as on macOS, inherits
nothing and finds them by importing it.
"""

import os
import secrets
import threading
from contextlib import closing, suppress
from typing import Any

from celery import bootsteps, signals

from edgematch_service.errors import UnavailableError
from edgematch_service.logs import configure_logs
from edgematch_service.settings import load_settings, require_broker
from edgematch_service.store import schema
from edgematch_service.store.spans import QUEUES
from edgematch_service.worker import presence
from edgematch_service.worker.broker_url import check_url
from edgematch_service.worker.messages import name_of
from edgematch_service.worker.run import run_next
from edgematch_service.worker.runtime import build_runtime, tune_interpreter

_SLOW_NICENESS = 10
# Celery's own names are alike for workers on one host, unless each is given one.
_NODE = secrets.token_hex(8)
# Celery lets a running task end before it stops, and none takes more than two seconds.
_NEVER = threading.Event()

# It must not connect before the pool has started, because forked processes inherit it.
_runtime = build_runtime(require_broker(load_settings()))
check_url(_runtime.settings.broker_url or "")
app = _runtime.celery
app.conf.imports = [__name__]


@app.task(name=name_of("fast"))
def run_fast() -> None:
    run_next(_runtime, "fast", _NEVER)


@app.task(name=name_of("slow"))
def run_slow() -> None:
    run_next(_runtime, "slow", _NEVER)


class _Prepare(bootsteps.Step):
    def create(self, parent: Any) -> None:
        with closing(build_runtime(_runtime.settings).database) as database:
            schema.migrate(database)
        # Long searches may fill every core, and must not hold up the fast queue or the API.
        if name_of("fast") not in app.amqp.queues.consume_from and hasattr(os, "nice"):
            os.nice(_SLOW_NICENESS)


class _Presence(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Pool",)

    def start(self, parent: Any) -> None:
        self._beat(parent)
        parent.timer.call_repeatedly(presence.BEAT_SECONDS, self._beat, (parent,))

    def stop(self, parent: Any) -> None:
        self._beat(parent, is_leaving=True)

    def _beat(self, worker: Any, is_leaving: bool = False) -> None:
        with suppress(UnavailableError):
            for queue in (queue for queue in QUEUES if name_of(queue) in app.amqp.queues.consume_from):
                presence.beat(app, queue, _NODE, worker.pool.num_processes, is_leaving=is_leaving)


app.steps["worker"].update((_Prepare, _Presence))


@signals.setup_logging.connect
def _set_up_logs(**_: object) -> None:
    configure_logs()


@signals.worker_process_init.connect
def _set_up_process(**_: object) -> None:
    tune_interpreter()
