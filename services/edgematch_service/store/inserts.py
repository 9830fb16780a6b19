"""Inserting many rows, in the quickest way that each database has."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from typing import Any

import msgspec
import psycopg
from sqlalchemy import (
    Connection,
    Insert,
    LargeBinary,
    Table,
    exc,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.types import TypeEngine

from edgematch_service.store.columns import Count, PuzzleId
from edgematch_service.store.dialects import is_postgresql

Row = tuple[Any, ...]

# One long COPY would look like a frozen process.
_COPY_ROWS = 2000
_ROWS_WORTH_A_TRY = 100
_JSON_ROWS = 1000
_SQLITE_ROWS = 200


def insert_or_skip(connection: Connection, table: Table) -> Insert:
    """An INSERT that does nothing if a unique value is taken."""
    if is_postgresql(connection):
        return postgresql.insert(table).on_conflict_do_nothing()
    return sqlite.insert(table).on_conflict_do_nothing()


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Inserts rows in their order, in the quickest way that the database has.

    The values are as the driver takes them, and a count may be of any size.
    """
    insert = _copy if is_postgresql(connection) else _insert_values
    insert(connection, *_target(connection, table, columns), iter(rows))


def insert_or_lock(
    connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[Row]
) -> list[str]:
    """As `insert_rows`, for rows that start with a puzzle's `id`. Returns the ids that were there already.

    Those rows are left as they are, but locked, so that a delete cannot take them from under the caller.
    """
    into, kinds = _target(connection, table, columns)
    if not is_postgresql(connection):
        new = _insert_values(connection, into, kinds, iter(rows), "ON CONFLICT DO NOTHING RETURNING id")
    else:
        # Many rows are mostly all new, and then a COPY takes the server half as long.
        if len(rows) >= _ROWS_WORTH_A_TRY:
            with suppress(exc.IntegrityError), connection.begin_nested():
                _copy(connection, into, kinds, iter(rows))
                return []
        new = _insert_json(connection, into, kinds, rows)
    return [row[0] for row in rows if row[0] not in new]


def _target(
    connection: Connection, table: Table, columns: Sequence[str]
) -> tuple[str, list[TypeEngine[Any]]]:
    names = ", ".join(map(connection.dialect.identifier_preparer.quote, columns))
    return f"{table.name} ({names})", [table.c[name].type for name in columns]


def _copy(connection: Connection, into: str, kinds: Sequence[TypeEngine[Any]], rows: Iterator[Row]) -> None:
    statement = f"COPY {into} FROM STDIN (FORMAT BINARY)"
    # In binary a uuid is just its bytes, which are far quicker to make than a `UUID`.
    ids = [at for at, kind in enumerate(kinds) if isinstance(kind, PuzzleId)]
    types = [
        "bytea" if at in ids else kind.compile(connection.dialect).lower() for at, kind in enumerate(kinds)
    ]
    try:
        with closing(connection.connection.cursor()) as cursor:
            for first in rows:
                with cursor.copy(statement) as copy:
                    copy.set_types(types)
                    for row in map(list, chain([first], islice(rows, _COPY_ROWS - 1))):
                        for at in ids:
                            row[at] = row[at] and bytes.fromhex(row[at])
                        copy.write_row(row)
    except psycopg.Error as error:
        raise exc.DBAPIError.instance(statement, None, error, psycopg.Error) from error


def _insert_json(
    connection: Connection, into: str, kinds: Sequence[TypeEngine[Any]], rows: Sequence[Row]
) -> set[str]:
    """COPY has no ON CONFLICT. As JSON, rows take a tenth of the Python time of psycopg's arrays."""
    values = ", ".join(
        f"decode(value ->> {at}, 'base64')"
        if isinstance(kind, LargeBinary)
        else f"(value ->> {at})::{kind.compile(connection.dialect)}"
        for at, kind in enumerate(kinds)
    )
    statement = f"""INSERT INTO {into} SELECT {values} FROM jsonb_array_elements(%s::jsonb)
        ON CONFLICT (id) DO UPDATE SET id = excluded.id WHERE false RETURNING replace(id::text, '-', '')"""
    new: set[str] = set()
    for at in range(0, len(rows), _JSON_ROWS):
        some = msgspec.json.encode(rows[at : at + _JSON_ROWS]).decode()
        new.update(connection.exec_driver_sql(statement, (some,)).scalars().all())
    return new


def _insert_values(
    connection: Connection, into: str, kinds: Sequence[TypeEngine[Any]], rows: Iterator[Row], tail: str = ""
) -> set[str]:
    """Many rows to a statement, because executemany has to win the GIL back for each.

    Returns what a `tail` with RETURNING gives.
    """
    returned: set[str] = set()
    one_row = f"({', '.join('?' * len(kinds))})"
    while some := list(islice(rows, _SQLITE_ROWS)):
        values = list(chain.from_iterable(some))
        for at in (at for at, kind in enumerate(kinds) if isinstance(kind, Count)):
            values[at :: len(kinds)] = [
                each if each is None else str(each) for each in values[at :: len(kinds)]
            ]
        statement = f"INSERT INTO {into} VALUES {', '.join([one_row] * len(some))} {tail}"
        result = connection.exec_driver_sql(statement, tuple(values))
        returned.update(result.scalars().all() if tail else ())
    return returned
