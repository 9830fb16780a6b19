"""Which workers are alive. Each node says so in Redis, since one that cannot reach it gets no work."""

from celery import Celery

from edgematch_service.store.spans import Queue
from edgematch_service.worker.messages import name_of, producer_of

BEAT_SECONDS = 2
_LASTS_SECONDS = 4 * BEAT_SECONDS


def beat(app: Celery, queue: Queue, node: str, processes: int, *, is_leaving: bool = False) -> None:
    with producer_of(app) as producer:
        redis = producer.channel.client
        now, _ = redis.time()
        redis.zadd(_key(queue), {f"{processes} {node}": now + (0 if is_leaving else _LASTS_SECONDS)})
        redis.zremrangebyscore(_key(queue), 0, now)


def live_processes(app: Celery, queue: Queue) -> int:
    with producer_of(app) as producer:
        redis = producer.channel.client
        nodes = redis.zrangebyscore(_key(queue), redis.time()[0], "+inf")
    return sum(int(node.split()[0]) for node in nodes)


def _key(queue: Queue) -> str:
    return f"{name_of(queue)}.workers"
