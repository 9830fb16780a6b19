"""Connecting to PostgreSQL, whatever the settings of the server, the role and the environment.

Nothing here outlives a transaction. A pooler such as PgBouncer may hand the session to another client next.
"""

import re
from functools import cache
from typing import Any

from psycopg import sql
from psycopg.adapt import PyFormat
from psycopg.errors import ReadOnlySqlTransaction
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext

_CONNECTION = {
    # It marks the sessions that `END_FROZEN` may end.
    "application_name": "edgematch",
    # A prepared statement belongs to a session, and its plan would date from when a bulk table was empty.
    "prepare_threshold": None,
}
# A server that vanishes without closing its sockets is noticed in seconds, not in TCP's quarter hour.
_SOCKET = {
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
_TRANSACTION = {
    # Psycopg reads a timestamp with a zone only in this style.
    "DateStyle": "ISO",
    # Below 1, the server rounds the floats that it sends, such as a job's time limit.
    "extra_float_digits": 1,
    # Deleting or migrating a large batch takes as long as it takes.
    "statement_timeout": 0,
    "jit": "off",
}
_SEARCH_PATH = re.compile(r"(?<!\S)(?:-c\s*|--)search[_-]path=((?:\\.|\S)*)")

# PostgreSQL itself ends a session that is idle in a transaction. It has no limit for one that waits for its
# client in the middle of a COPY, a statement or a reply. A time in the future means that the clock went back.
END_FROZEN = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = 'edgematch' AND datname = current_database() AND usename = current_user
        AND wait_event IN ('ClientRead', 'ClientWrite') AND xact_start IS NOT NULL
        AND abs(extract(epoch FROM now() - state_change)) > %s
"""


def split_search_path(url: URL) -> tuple[URL, str | None]:
    """PgBouncer refuses a `search_path` among the options of a connection, so each transaction sets it."""
    options = " ".join(url.normalized_query.get("options", ()))
    if not (paths := _SEARCH_PATH.findall(options)):
        return url, None
    url = url.difference_update_query(["options"])
    if others := _SEARCH_PATH.sub("", options).strip():
        url = url.update_query_dict({"options": others})
    return url, re.sub(r"\\(.)", r"\1", paths[-1])


@cache
def begin_statement(
    version: int, mode: str, lock_seconds: float, idle_seconds: float, search_path: str | None
) -> str:
    """Begins a transaction and makes its settings, in one round trip."""
    settings = _TRANSACTION | {
        "lock_timeout": max(round(1000 * lock_seconds), 1),
        "idle_in_transaction_session_timeout": round(1000 * idle_seconds),
    }
    if version >= 17:
        settings["transaction_timeout"] = 0
    statements = [f"BEGIN {mode}", *(f"SET LOCAL {name} = {value}" for name, value in settings.items())]
    if search_path is not None:
        statements.append(f"SELECT set_config('search_path', {sql.quote(search_path)}, true)")
    return "; ".join(statements)


def make_engine(url: URL, **options: Any) -> Engine:
    socket = {name: value for name, value in _SOCKET.items() if name not in url.query}
    engine = create_engine(
        url, client_encoding="utf8", pool_timeout=10, connect_args=socket | _CONNECTION, **options
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # A binary COPY picks its dumpers by type, and would get a slow one that is written in Python.
        connection.adapters.register_dumper(None, connection.adapters.get_dumper(bytes, PyFormat.BINARY))

    @event.listens_for(engine, "handle_error")
    def replace_read_only_sessions(context: ExceptionContext) -> None:
        # A session stays read-only after its role or database has ceased to be, and stays with a standby
        # after the host's name has moved to the new primary.
        if isinstance(context.original_exception, ReadOnlySqlTransaction):
            context.is_disconnect = True

    return engine
