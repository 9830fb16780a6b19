"""Bringing a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, exc, select

from edgematch_service.errors import ServiceError
from edgematch_service.store.database import Database
from edgematch_service.store.tables import batches


def migrate(database: Database) -> None:
    try:
        database.write(_upgrade)
    except CommandError as error:
        raise ServiceError(f"{database} was made by a later release, or another program: {error}") from error
    except exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise ServiceError(f"cannot migrate {database}: {cause}") from error


def ping(connection: Connection) -> None:
    connection.execute(select(batches.c.number).limit(1))


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "edgematch_service.migrations:.")
    command.upgrade(config, "head")
