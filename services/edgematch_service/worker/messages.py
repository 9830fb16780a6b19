"""Celery messages. A message carries no work: it tells a worker that its queue in the database has work.

So a message that is lost costs only time, and one that comes twice costs nothing.
"""

import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.app import disable_trace
from kombu.exceptions import KombuError
from redis import RedisError

from edgematch_service.errors import UnavailableError
from edgematch_service.store.spans import QUEUES, Queue
from edgematch_service.worker.broker_url import with_checked_certificates

_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 15_000}
_REDIS_OPTIONS = {
    # Messages need no bookkeeping of their own, since the sweeper replaces any that are lost.
    "ack_emulation": False,
    # By default a frozen Redis holds a publisher for most of a minute.
    "max_retries": 0,
    "socket_timeout": 2,
    "socket_connect_timeout": 1,
    # A waiting worker sends nothing, and would never learn that its connection was cut.
    "socket_keepalive": True,
    "socket_keepalive_options": {
        getattr(socket, name): value for name, value in _KEEPALIVE.items() if hasattr(socket, name)
    },
}
_MEMORY_OPTIONS = {"polling_interval": 0.01}
# Among Kombu's own keys, which a Redis user with limited rights is already allowed to write.
_PROBE_KEY = "_kombu.binding.edgematch.probe"


def name_of(queue: Queue) -> str:
    """Of a queue in the broker, and of the Celery task that its messages run."""
    return f"edgematch.{queue}"


def celery_app(broker_url: str | None) -> Celery:
    _forget_other_apps()
    # Celery's only fixup would load the Django project that DJANGO_SETTINGS_MODULE names.
    app = Celery("edgematch", set_as_current=False, fixups=[])
    app.conf.update(
        broker_url=with_checked_certificates(broker_url or "memory://localhost"),
        broker_transport_options=_REDIS_OPTIONS if broker_url else _MEMORY_OPTIONS,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # A read-only or full Redis may be well again later.
        broker_channel_error_retry=True,
        task_queues={
            name_of(queue): {"exchange": name_of(queue), "routing_key": name_of(queue)} for queue in QUEUES
        },
        task_default_queue=name_of("fast"),
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=bool(broker_url),
        # With these a busy node leaves messages to the others. An embedded slot reads only when it is idle.
        task_acks_late=bool(broker_url),
        worker_prefetch_multiplier=1 if broker_url else 0,
        # Work whose message has gone is still held by its lease.
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


def _forget_other_apps() -> None:
    """Celery prefers its variables to an app's settings, and has no switch for that, so they must go."""
    for name in list(os.environ):
        if name.startswith("CELERY_"):
            os.environ.pop(name, None)
    # CELERY_TRACE_APP took effect when Celery was imported.
    disable_trace()


def publish(app: Celery, queue: Queue, count: int) -> None:
    with producer_of(app) as producer:
        for _ in range(count):
            app.send_task(
                name_of(queue), queue=name_of(queue), producer=producer, declare=[], ignore_result=True
            )


def top_up(app: Celery, queued_tasks: Mapping[Queue, int]) -> int:
    """Publishes until each queue has a message for each of its tasks, and returns how many that took."""
    with producer_of(app) as producer:
        missing = {
            queue: count and max(0, count - producer.channel.queue_declare(name_of(queue)).message_count)
            for queue, count in queued_tasks.items()
        }
    for queue, count in missing.items():
        publish(app, queue, count)
    return sum(missing.values())


def ping(app: Celery) -> None:
    """Raises unless the broker would take a message."""
    with producer_of(app) as producer:
        if producer.connection.transport.driver_type == "redis":
            # A read-only or full Redis refuses this like any write. It stores nothing, as the list is absent.
            producer.channel.client.lpushx(_PROBE_KEY, "")


@contextmanager
def producer_of(app: Celery) -> Iterator[Any]:
    try:
        with app.producer_or_acquire() as producer:
            yield producer
    except (KombuError, RedisError, OSError, ValueError) as error:
        raise UnavailableError(f"the broker is unavailable: {error}") from error
