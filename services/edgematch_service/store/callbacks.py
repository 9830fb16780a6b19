"""Callbacks. One is stored with its batch, and the transaction that ends the batch is what makes it due."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from edgematch_service.store.dialects import CLOCK
from edgematch_service.store.tables import batches, callbacks

CallbackState = Literal["waiting", "delivered", "failed"]

_AT_A_TIME = 100


class Callback(NamedTuple):
    state: CallbackState = "waiting"
    attempts: int = 0
    error: str | None = None


class Due(NamedTuple):
    batch_number: int
    url: str
    attempts: int
    """Before this one."""
    batch_tag: str
    team: str


def add(connection: Connection, batch_number: int, url: str) -> None:
    connection.execute(
        insert(callbacks).values(batch_number=batch_number, url=url, due_at=CLOCK, **Callback()._asdict())
    )


def due(connection: Connection, passed_over: Collection[str]) -> list[Due]:
    """Leaves out a URL that, with a "?" after it, starts with one of `passed_over`."""
    url = callbacks.c.url + "?"
    query = (
        select(*callbacks.c["batch_number", "url", "attempts"], *batches.c["tag", "team"])
        .select_from(callbacks)
        .join(batches)
        .where(callbacks.c.due_at <= CLOCK, batches.c.finished_at.is_not(None))
        .where(*(func.substr(url, 1, len(prefix)) != prefix for prefix in passed_over))
    )
    return [Due(*row) for row in connection.execute(query.order_by(callbacks.c.due_at).limit(_AT_A_TIME))]


def claim(connection: Connection, callback: Due, seconds: float) -> bool:
    """Counts an attempt, unless another process has. If no outcome follows in time, it is due again."""
    unclaimed = callbacks.c.attempts == callback.attempts, callbacks.c.state == "waiting"
    statement = update(callbacks).where(callbacks.c.batch_number == callback.batch_number, *unclaimed)
    values = {"attempts": callback.attempts + 1, "due_at": CLOCK + seconds, "term": seconds}
    return connection.execute(statement.values(values)).rowcount == 1


def record(connection: Connection, callback: Due, error: str | None, retry_in: float | None) -> None:
    """How an attempt ended. A delivery stands even if a later attempt has begun."""
    this = update(callbacks).where(callbacks.c.batch_number == callback.batch_number)
    latest = this.where(callbacks.c.attempts == callback.attempts + 1, callbacks.c.state == "waiting")
    if error is None:
        connection.execute(this.values(state="delivered", error=None, due_at=None))
    elif retry_in is None:
        connection.execute(latest.values(state="failed", error=error, due_at=None))
    else:
        connection.execute(latest.values(error=error, due_at=CLOCK + retry_in, term=retry_in))


def stop_all(connection: Connection, callback: Due, error: str) -> None:
    """Fails every callback that its team has waiting for its URL, whether or not the batch has finished."""
    team = select(batches.c.team).where(batches.c.number == callbacks.c.batch_number).scalar_subquery()
    waiting = callbacks.c.due_at.is_not(None), callbacks.c.url == callback.url, team == callback.team
    connection.execute(update(callbacks).where(*waiting).values(state="failed", error=error, due_at=None))
