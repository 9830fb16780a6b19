"""`serve`, `worker`, `migrate` and `prune`. The service is imported only when one of them runs."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import click

from edgematch_service.errors import NotFoundError, SettingError

_AGE = re.compile(r"([0-9]{1,5})([smhdw])")
_AGE_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@click.command()
@click.option("--host", show_default="127.0.0.1", help="Any but a loopback address needs EDGEMATCH_API_KEYS.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks a free port.")
@click.option(
    "--share", is_flag=True, help="Listen on the local network with a key for this run, and print a QR code."
)
def serve(host: str | None, port: int, share: bool) -> None:
    """Run the API and the web page. Without EDGEMATCH_BROKER_URL, a worker runs inside."""
    from edgematch_service import bootstrap
    from edgematch_service.api.server import listen, run_server
    from edgematch_service.settings import load_settings
    from edgematch_service.sharing import with_guest_key

    settings, guest_key = with_guest_key(load_settings()) if share else (load_settings(), None)
    listener = listen(settings, host if host is not None else "0.0.0.0" if share else "127.0.0.1", port)
    with bootstrap.opened(settings) as runtime:
        bootstrap.start(runtime)
        run_server(runtime, listener, guest_key)


@click.command()
@click.option(
    "--concurrency",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes for each queue.",
    show_default="one a core, at most 8",
)
@click.option("--queues", default="fast,slow", help="fast (new jobs), slow (long ones), or both.")
def worker(concurrency: int | None, queues: str) -> None:
    """Solve the jobs that the API queues. Needs EDGEMATCH_BROKER_URL."""
    from edgematch_service import bootstrap
    from edgematch_service.settings import load_settings, require_broker
    from edgematch_service.store.spans import QUEUES
    from edgematch_service.worker.embedded import default_concurrency
    from edgematch_service.worker.nodes import run_nodes

    names = {name.strip() for name in queues.split(",")}
    if not names <= set(QUEUES):
        raise SettingError("--queues: must be fast, slow or fast,slow")
    settings = require_broker(load_settings())
    # Connections must not be inherited by the nodes.
    with bootstrap.opened(settings) as runtime:
        bootstrap.start(runtime)
    # This connects only as it closes, to empty the log that the nodes leave in SQLite.
    with bootstrap.opened(settings):
        queues_in_order = [queue for queue in QUEUES if queue in names]
        run_nodes(settings, queues_in_order, concurrency or default_concurrency())


@click.command()
def migrate() -> None:
    """Bring the database's schema up to this release."""
    from edgematch_service import bootstrap
    from edgematch_service.settings import load_settings
    from edgematch_service.store import schema

    with bootstrap.opened(load_settings()) as runtime:
        schema.migrate(runtime.database)
    click.echo(f"{runtime.database} is up to date")


@click.command(short_help="Delete old batches.")
@click.option(
    "--older-than", required=True, metavar="AGE", help="Such as 30d; the units are s, m, h, d and w."
)
def prune(older_than: str) -> None:
    """Delete the batches that finished longer ago than AGE, and the puzzles that only they held.

    A batch whose callback is still waiting is kept.
    """
    from edgematch_service import bootstrap
    from edgematch_service.settings import load_settings
    from edgematch_service.store import batches, schema

    age = _AGE.fullmatch(older_than)
    if age is None:
        raise SettingError("--older-than: must be a number and one of the units s, m, h, d or w, such as 30d")
    moment = datetime.now(UTC) - timedelta(**{_AGE_UNITS[age[2]]: int(age[1])})
    deleted = 0
    with bootstrap.opened(load_settings()) as runtime:
        schema.migrate(runtime.database)
        old = runtime.database.read(batches.finished_before, moment)
        # One transaction for each, so that no lock is held for long.
        for batch_id in (batch_id for batch_id, is_waiting in old if not is_waiting):
            with suppress(NotFoundError):
                runtime.database.write(batches.remove, batch_id)
                deleted += 1
    click.echo(f"deleted {deleted} {'batch' if deleted == 1 else 'batches'}")
    if kept := sum(is_waiting for _, is_waiting in old):
        click.echo(f"kept {kept} whose callback is still waiting")
