"""The engine, and the one owner of transactions: every query is a function that `Database` calls."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from psycopg.errors import DeadlockDetected, LockNotAvailable, ReadOnlySqlTransaction
from sqlalchemy import URL, Connection, exc, make_url, select

from edgematch_service.errors import LockedError, SettingError, UnavailableError
from edgematch_service.store import postgresql, sqlite
from edgematch_service.store.tables import batches

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Connection, P], T]

_TRIES = 4
_CLOSE_SECONDS = 10
_LOCK_SECONDS, _BRIEF_LOCK_SECONDS = 30, 1
# The drivers are kept from beginning transactions, because `Database` says how each one begins.
_ENGINE_OPTIONS = {"isolation_level": "AUTOCOMMIT", "pool_size": 20, "max_overflow": 0, "pool_use_lifo": True}


class _Kind(NamedTuple):
    """Of transaction."""

    writes: bool
    lock_seconds: float = _LOCK_SECONDS


class Database:
    def __init__(self, url: str, lease_seconds: float) -> None:
        self._url, self._search_path = postgresql.split_search_path(_parse(url))
        self._is_sqlite = self._url.get_backend_name() == "sqlite"
        self._engine = (sqlite if self._is_sqlite else postgresql).make_engine(self._url, **_ENGINE_OPTIONS)
        # SQLite's busy handler sleeps and tries again, so a stream of writes can starve a writer.
        self._writer = threading.Lock() if self._is_sqlite else nullcontext()
        self._brief = _Kind(True, min(lease_seconds / 4, _BRIEF_LOCK_SECONDS))
        # A process that freezes in a transaction loses its locks after this, so that its work can pass on.
        self._patience = max(lease_seconds, 10)
        self._closed = False
        self._users = 0
        self._user_left = threading.Condition()

    def __str__(self) -> str:
        return self._url.set(query={}).render_as_string(hide_password=True)

    def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` on one snapshot."""
        return self._transaction(_Kind(False), lambda connection: query(connection, *args, **kwargs))

    def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` and commits, or stores nothing. After a deadlock it runs `query` again."""
        with self._writer:
            return self._transaction(_Kind(True), lambda connection: query(connection, *args, **kwargs))

    def attempt(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """As `write`, but soon gives up waiting for a lock, for a caller with a lease to renew meanwhile."""
        try:
            with self._writer:
                return self._transaction(self._brief, lambda connection: query(connection, *args, **kwargs))
        except LockedError:
            self.end_frozen_sessions()
            raise

    def ping(self) -> None:
        """Raises unless the database would take a write. It locks no row and waits for no writer."""
        if self._is_sqlite:
            sqlite.check_room(self._url)
        # A read-only PostgreSQL refuses FOR UPDATE.
        probe = select(batches.c.number).limit(0).with_for_update()
        self._transaction(_Kind(not self._is_sqlite), lambda connection: connection.execute(probe).all())

    def end_frozen_sessions(self) -> None:
        if not self._is_sqlite:
            self.read(lambda connection: connection.exec_driver_sql(postgresql.END_FROZEN, (self._patience,)))

    def close(self) -> None:
        """Lets running transactions end and refuses new ones, so that no thread opens SQLite's log again."""
        with self._user_left:
            self._closed = True
            self._user_left.wait_for(lambda: not self._users, _CLOSE_SECONDS)
        if self._is_sqlite:
            sqlite.checkpoint(self._engine)
        self._engine.dispose()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._user_left:
            if self._closed:
                raise UnavailableError("the service is stopping")
            self._users += 1
        try:
            yield
        finally:
            with self._user_left:
                self._users -= 1
                self._user_left.notify_all()

    def _begin(self, connection: Connection, kind: _Kind) -> None:
        if self._is_sqlite:
            statement = "BEGIN IMMEDIATE" if kind.writes else "BEGIN"
        else:
            version, *_ = connection.dialect.server_version_info or (0,)
            mode = f"ISOLATION LEVEL {'READ COMMITTED' if kind.writes else 'REPEATABLE READ READ ONLY'}"
            statement = postgresql.begin_statement(
                version, mode, kind.lock_seconds, self._patience, self._search_path
            )
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})

    def _transaction(self, kind: _Kind, query: Callable[[Connection], T], tries: int = _TRIES) -> T:
        begun = False
        try:
            with self._in_use(), self._engine.begin() as connection:
                self._begin(connection, kind)
                begun = True
                return query(connection)
        except exc.TimeoutError as error:
            raise UnavailableError("the database is busy: no connection came free") from error
        except exc.DBAPIError as error:
            if isinstance(error.orig, ReadOnlySqlTransaction):
                # The pool has been emptied, so one more try shows whether a new session may write.
                if tries > 1:
                    return self._transaction(kind, query, 1)
                raise UnavailableError("the database is read-only") from error
            if isinstance(error.orig, LockNotAvailable):
                raise LockedError("the database is busy: a lock did not come free") from error
            # A pooled connection that died in a restart fails on its first statement, with nothing done.
            stale = error.connection_invalidated and not begun
            if tries > 1 and (stale or isinstance(error.orig, DeadlockDetected)):
                return self._transaction(kind, query, tries - 1)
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
