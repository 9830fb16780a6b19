"""What PostgreSQL and SQLite are asked in different words."""

import psycopg
from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    FromClause,
    FunctionElement,
    LargeBinary,
    Table,
    func,
    literal,
    select,
    true,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler


def is_postgresql(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def server_encoding(connection: Connection) -> str:
    """PostgreSQL's name for the database's encoding, such as LATIN1. SQLite holds any text."""
    driver = connection.connection.driver_connection
    if isinstance(driver, psycopg.Connection):
        return str(driver.info.parameter_status("server_encoding"))
    return "UTF8"


class _Clock(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(_Clock)
def _spell_clock(_: _Clock, compiler: SQLCompiler, **__: object) -> str:
    if compiler.dialect.name == "postgresql":
        return "date_part('epoch', statement_timestamp())"
    return "((julianday('now') - 2440587.5) * 86400)"


CLOCK = _Clock()
"""Seconds since 1970 by the database's clock, which all machines share."""


def holds_bytes(connection: Connection, column: ColumnElement[bytes], part: bytes) -> ColumnElement[bool]:
    find = func.pg_catalog.position if is_postgresql(connection) else func.instr
    return find(column, literal(part, LargeBinary)) > 0


def looked_up(
    dialect: str, left: FromClause, table: Table, key: ColumnElement[bool]
) -> tuple[FromClause, FromClause]:
    """A join that looks up each row by its key, and what stands for `table` in it.

    PostgreSQL would rather hash a whole table of moderate size, for every page of a download.
    """
    if dialect != "postgresql":
        return left.join(table, key), table
    row = select(table).where(key).correlate(left).limit(1).lateral()
    return left.join(row, true()), row
