"""`edgematch worker`: a Celery node for each queue, since one pool cannot keep processes for each."""

import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Sequence

import structlog

from edgematch_service.settings import Settings
from edgematch_service.store.spans import Queue
from edgematch_service.worker.messages import name_of
from edgematch_service.worker.runtime import STOP_SECONDS

log = structlog.get_logger()

_TICK_SECONDS = 0.5


def run_nodes(settings: Settings, queues: Sequence[Queue], concurrency: int) -> None:
    """Runs until SIGTERM or SIGINT, and starts a node again if it dies."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        # Setting an Event in a handler can deadlock.
        signal.signal(number, lambda number, _: signals.append(number))
    nodes = {queue: _start(queue, concurrency) for queue in queues}
    log.info("worker started", queues=list(queues), concurrency=concurrency)
    try:
        while not signals:
            for queue, node in nodes.items():
                if not node.is_alive():
                    log.warning("replacing a dead node", queue=queue, exit_code=node.exitcode)
                    nodes[queue] = _start(queue, concurrency)
            if settings.heartbeat_file:
                settings.heartbeat_file.touch()
            time.sleep(_TICK_SECONDS)
    finally:
        for node in nodes.values():
            node.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for node in nodes.values():
            node.join(max(0, deadline - time.monotonic()))
            node.kill()
    log.info("worker stopped")


def _start(queue: Queue, concurrency: int) -> multiprocessing.Process:
    node = multiprocessing.Process(target=_run_node, args=(queue, concurrency, os.getpid()))
    node.start()
    return node


def _run_node(queue: Queue, concurrency: int, parent: int) -> None:
    # Until Celery has set its own handler, the inherited one would swallow a stop.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_stop_after_parent, daemon=True).start()
    from edgematch_service.worker.app import app

    app.Worker(
        # Several workers may share a host.
        hostname=f"{queue}-{parent}@{socket.gethostname()}",
        queues=[name_of(queue)],
        concurrency=concurrency,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    ).start()


def _stop_after_parent() -> None:
    """This waits on a pipe, so it works on any system, and where a fork server stands between the two."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
