"""Runs revisions on the service's own connection, or for the `alembic` command on EDGEMATCH_DATABASE_URL."""

from contextlib import closing

from alembic import context
from sqlalchemy import Connection

from edgematch_service.settings import load_settings
from edgematch_service.store.database import Database
from edgematch_service.store.locks import lock_schema
from edgematch_service.store.schema import refuse_unfit
from edgematch_service.store.tables import metadata


def run(connection: Connection) -> None:
    # Whoever comes second waits here, and then finds nothing left to do.
    lock_schema(connection)
    refuse_unfit(connection)
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    settings = load_settings()
    with closing(Database(settings.database_url, settings.lease_seconds)) as database:
        database.write(run)
