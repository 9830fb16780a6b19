"""Starting and ending a process of the service. Only the commands import it."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NoReturn

from edgematch._engine import SLOW_SOLVER_WARNING, SOLVER
from edgematch_service.logs import configure_logs
from edgematch_service.settings import Settings
from edgematch_service.store import schema
from edgematch_service.worker.broker_url import check_url
from edgematch_service.worker.messages import ping
from edgematch_service.worker.runtime import Runtime, build_runtime


class _Terminated(SystemExit):
    """SIGTERM as an exception, so that `with` blocks end as they do on Ctrl-C."""


def _terminate(number: int, _: object) -> NoReturn:
    raise _Terminated(128 + number)


@contextmanager
def opened(settings: Settings) -> Iterator[Runtime]:
    """A runtime whose database is closed however the command ends."""

    runtime = build_runtime(settings)
    # Uvicorn raises SIGTERM again once it has stopped, and by default that ends the process on the spot.
    signal.signal(signal.SIGTERM, _terminate)
    try:
        with closing(runtime.database):
            yield runtime
    except _Terminated:
        # To a supervisor such as systemd, death by this signal is a clean stop and status 143 is a failure.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        raise


def start(runtime: Runtime) -> None:
    """Migrates the database, and makes sure that the broker answers."""

    configure_logs()
    if runtime.settings.broker_url:
        check_url(runtime.settings.broker_url)
    schema.migrate(runtime.database)
    ping(runtime.celery)
    if SOLVER != "compiled":
        print(SLOW_SOLVER_WARNING, file=sys.stderr)
