"""Bringing a database up to this release's schema."""

import sys
from time import monotonic

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, exc, inspect

from edgematch_service.errors import ServiceError
from edgematch_service.store.database import Database
from edgematch_service.store.dialects import server_encoding
from edgematch_service.store.tables import batches

_SECONDS_BETWEEN_REPORTS = 1


def migrate(database: Database) -> None:
    try:
        database.write(_upgrade)
    except CommandError as error:
        raise ServiceError(f"{database} was made by a later release, or another program: {error}") from error
    except exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise ServiceError(f"cannot migrate {database}: {cause}") from error


def refuse_unfit(connection: Connection) -> None:
    """Refuses a database in which no store may be made. One that already holds a store is always fit."""
    if _holds_store(connection):
        return
    # Its revision proves nothing: another program may call its own 0001 too, or have none just now.
    if inspect(connection).has_table("alembic_version"):
        raise ServiceError(
            "the database has another program's alembic_version table: "
            "point EDGEMATCH_DATABASE_URL at a database or a schema of edgematch's own"
        )
    if (encoding := server_encoding(connection)) != "UTF8":
        raise ServiceError(
            f"the database's encoding is {encoding}, and a new store needs UTF8: "
            "make one with `createdb --encoding=UTF8 --locale=C --template=template0 NAME`"
        )


def _holds_store(connection: Connection) -> bool:
    """Goes by columns of the first schema, since another program may have a table of the same name."""
    inspector = inspect(connection)
    columns = inspector.get_columns(batches.name) if inspector.has_table(batches.name) else []
    return {"request_hash", "unsolvable"} <= {column["name"] for column in columns}


def _upgrade(connection: Connection) -> None:
    next_report = monotonic() + _SECONDS_BETWEEN_REPORTS

    def report(table: str, done: int, total: int) -> None:
        nonlocal next_report
        if monotonic() >= next_report:
            next_report = monotonic() + _SECONDS_BETWEEN_REPORTS
            print(f"edgematch: migrating {table}: {done:,} of {total:,} rows", file=sys.stderr, flush=True)

    config = Config(attributes={"connection": connection, "report": report})
    config.set_main_option("script_location", "edgematch_service.migrations:.")
    command.upgrade(config, "head")
