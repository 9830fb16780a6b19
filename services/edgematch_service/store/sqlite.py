"""Opening a SQLite file for its owner alone, with a write-ahead log, and emptying that log at the end."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import structlog
from sqlalchemy import URL, Engine, create_engine, event, exc

from edgematch_service.errors import ServiceError, UnavailableError

log = structlog.get_logger()

# The first version with RETURNING, by which a worker claims a task.
_OLDEST_VERSION = (3, 35)
_BUSY_SECONDS = 30
_TRIAL_BYTES = 1 << 18


def make_engine(url: URL, **options: Any) -> Engine:
    _check_library()
    path = _path(url)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # SQLite gives the log the mode of the file. One that exists must not be opened here: closing it
        # again would drop the locks that this process holds on it.
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
    except OSError as error:
        raise UnavailableError(f"cannot make the database {path}: {error.strerror}") from error
    for suffix in ("", "-wal", "-shm"):
        _make_private(Path(f"{path}{suffix}"))
    engine = create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, **options)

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


def checkpoint(engine: Engine) -> None:
    """Moves the log into the file. Closing does so too, but only if no other process has the file open."""
    # If this fails, as on a full disk, nothing is lost: the next start reads the log.
    with suppress(exc.DBAPIError, exc.TimeoutError), engine.connect() as connection:
        # While this waits for another process's reader, it holds up all writers.
        connection.exec_driver_sql("PRAGMA busy_timeout = 1000")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def check_room(url: URL) -> None:
    """A trial write also meets a quota, which the disk's free space does not show."""
    try:
        with TemporaryFile(dir=_path(url).parent) as trial:
            trial.write(bytes(_TRIAL_BYTES))
    except OSError as error:
        raise UnavailableError(f"the database's disk takes no writes: {error.strerror}") from error


def _path(url: URL) -> Path:
    """SQLite keeps the log beside the file that a link leads to."""
    return Path(str(url.database)).resolve()


def _make_private(path: Path) -> None:
    try:
        if path.is_file() and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)
    except FileNotFoundError:
        pass  # Another process has just closed the log.
    except OSError as error:
        log.warning("others can read the store, and only its owner can change that", reason=str(error))


def _check_library() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_VERSION or not _has_json():
        raise ServiceError(
            f"the store needs SQLite {'.'.join(map(str, _OLDEST_VERSION))} or later with its JSON functions, "
            f"and this Python has {sqlite3.sqlite_version}{'' if _has_json() else ' without them'}: "
            "use a Python with a newer SQLite, or set EDGEMATCH_DATABASE_URL to a PostgreSQL database"
        )


def _has_json() -> bool:
    """The JSON functions are an option of SQLite's build, whatever its version."""
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("SELECT json_extract(value, '$[0]') FROM json_each('[]')")
        except sqlite3.OperationalError:
            return False
    return True


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """Two processes that open a new file together collide here, where SQLite ignores its busy timeout."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
