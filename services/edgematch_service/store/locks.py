"""PostgreSQL's advisory locks, which last until their transaction ends."""

from sqlalchemy import Connection

from edgematch_service.store.dialects import is_postgresql

# The first half of our advisory lock keys, so that they do not meet another program's in a shared database.
_LOCK_SPACE = 0x65646765
_MIGRATION_LOCK, _DELETION_LOCK = 0, -1


def lock_batch(connection: Connection, batch_number: int, *, shared: bool) -> None:
    """Whoever ends a task shares this lock; cancel and delete take it alone, and so see every task."""
    _lock(connection, _batch_key(batch_number), shared=shared)


def try_lock_batch(connection: Connection, batch_number: int) -> bool:
    """Takes the shared lock if that needs no wait."""
    statement, key = "SELECT pg_try_advisory_xact_lock_shared(%s::int, %s::int)", _batch_key(batch_number)
    return not is_postgresql(connection) or bool(
        connection.exec_driver_sql(statement, (_LOCK_SPACE, key)).scalar()
    )


def _batch_key(batch_number: int) -> int:
    return 1 + batch_number % (2**31 - 1)


def lock_schema(connection: Connection) -> None:
    """Another process's migration may take any time, so this wait alone has no bound."""
    if is_postgresql(connection):
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
    _lock(connection, _MIGRATION_LOCK, shared=False)


def lock_deletion(connection: Connection) -> None:
    """Two deletes at once would each keep a puzzle for the sake of the other's jobs."""
    _lock(connection, _DELETION_LOCK, shared=False)


def _lock(connection: Connection, key: int, *, shared: bool) -> None:
    # SQLite has one writer at a time anyway.
    if is_postgresql(connection):
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        connection.exec_driver_sql(f"SELECT {function}(%s::int, %s::int)", (_LOCK_SPACE, key))
