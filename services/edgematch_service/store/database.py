"""The engine, and the one owner of transactions: every query is a function that `Database` calls."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from edgematch_service.errors import SettingError, UnavailableError

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Connection, P], T]

_DEADLOCK = "40P01"
_TRIES = 4
_SQLITE_BUSY_SECONDS = 30
_CONNECTIONS = 20

_POSTGRESQL_SESSION = {
    # Every query here walks an index. The bulk tables outgrow their statistics within seconds, and a plan
    # made for the table as it was would read all of it for each task.
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "plan_cache_mode": "force_custom_plan",
    "jit": "off",
}
# A server that vanishes without closing its sockets is noticed in seconds, not in TCP's quarter hour.
_POSTGRESQL_SOCKET = {
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


class Database:
    def __init__(self, url: str, lease_seconds: float) -> None:
        self._url = _parse(url)
        self._writer: AbstractContextManager[object]
        if self._url.get_backend_name() == "sqlite":
            self._engine = _sqlite_engine(self._url)
            self._begin_read, self._begin_write = "BEGIN", "BEGIN IMMEDIATE"
            # SQLite's busy handler sleeps and tries again, so a stream of writes can starve a writer.
            self._writer = threading.Lock()
        else:
            self._engine = _postgresql_engine(self._url, lease_seconds)
            self._begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            self._begin_write = "BEGIN ISOLATION LEVEL READ COMMITTED"
            self._writer = nullcontext()

    def __str__(self) -> str:
        return self._url.set(query={}).render_as_string(hide_password=True)

    def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` on one snapshot."""
        return self._transaction(self._begin_read, lambda connection: query(connection, *args, **kwargs))

    def peek(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a read that needs no snapshot, such as a single statement, in two round trips fewer."""
        return self._transaction(None, lambda connection: query(connection, *args, **kwargs))

    def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` and commits, or stores nothing. After a deadlock it runs `query` again."""
        with self._writer:
            return self._transaction(self._begin_write, lambda connection: query(connection, *args, **kwargs))

    def close(self) -> None:
        self._engine.dispose()

    def _transaction(self, begin: str | None, query: Callable[[Connection], T], tries: int = _TRIES) -> T:
        begun = False
        try:
            with self._engine.begin() as connection:
                if begin:
                    connection.exec_driver_sql(begin)
                    begun = True
                return query(connection)
        except exc.TimeoutError as error:
            raise UnavailableError("the database is busy: no connection came free") from error
        except exc.DBAPIError as error:
            # A pooled connection that died in a restart fails on its first statement, with nothing done.
            stale = error.connection_invalidated and not begun
            if tries > 1 and (stale or getattr(error.orig, "sqlstate", None) == _DEADLOCK):
                return self._transaction(begin, query, tries - 1)
            if error.connection_invalidated or isinstance(error, exc.OperationalError | exc.InterfaceError):
                cause = str(error.orig).partition("\n")[0]
                raise UnavailableError(f"the database is unavailable: {cause}") from error
            raise


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise SettingError(
        "EDGEMATCH_DATABASE_URL: must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE"
    )


def _engine(url: URL, **options: Any) -> Engine:
    # The drivers are kept from beginning transactions, because `Database` says how each one begins.
    return create_engine(url, isolation_level="AUTOCOMMIT", pool_size=_CONNECTIONS, max_overflow=0, **options)


def _postgresql_engine(url: URL, lease_seconds: float) -> Engine:
    socket = {name: value for name, value in _POSTGRESQL_SOCKET.items() if name not in url.query}
    engine = _engine(url, pool_use_lifo=True, pool_timeout=10, connect_args=socket)
    # A process that freezes inside a transaction must lose its locks, or its task could never pass on.
    patience = {"idle_in_transaction_session_timeout": str(round(1000 * max(lease_seconds, 10)))}

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for name, value in (_POSTGRESQL_SESSION | patience).items():
            connection.execute("SELECT set_config(%s, %s, false)", (name, value))

    return engine


def _sqlite_engine(url: URL) -> Engine:
    folder = Path(str(url.database)).parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UnavailableError(f"cannot make the database's folder {folder}: {error.strerror}") from error
    engine = _engine(url, pool_use_lifo=True, connect_args={"timeout": _SQLITE_BUSY_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        _switch_to_wal(connection)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -16384")
        # One task changes more than the default 1,000 pages, which would mean a checkpoint after each.
        connection.execute("PRAGMA wal_autocheckpoint = 16000")
        connection.execute("PRAGMA journal_size_limit = 100000000")

    return engine


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """Two processes that open a new file together collide here, where SQLite ignores its busy timeout."""
    deadline = time.monotonic() + _SQLITE_BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
