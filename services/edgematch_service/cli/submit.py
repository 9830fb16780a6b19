"""`edgematch submit`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import click

from edgematch import InputError, Progress
from edgematch._engine import Json, Sieve
from edgematch_service.cli import inputs
from edgematch_service.cli.fetching import print_results, unanswered, undecided
from edgematch_service.cli.progress import so_far
from edgematch_service.cli.screening import FILTERS, screening_options, tell_undecided
from edgematch_service.cli.terminal import printable, progress_bar, tell
from edgematch_service.client import Batch, Client, ClientError, RefusedError, UnavailableError
from edgematch_service.client._connection import Connection
from edgematch_service.client._errors import UnusableError
from edgematch_service.client._requests import batch_path, query_of
from edgematch_service.errors import ServiceError, SettingError

_SETTINGS = {"url": "--server", "api_key": "EDGEMATCH_API_KEY"}
_BAD_INPUT = (413, 422)


@click.command(short_help="Solve puzzles on a server.")
@click.argument("file")
@click.option(
    "--server",
    metavar="URL",
    default="http://127.0.0.1:8000",
    envvar="EDGEMATCH_SERVER",
    show_envvar=True,
    help="Its key, if it wants one, goes in EDGEMATCH_API_KEY.",
)
@click.option(
    "--format",
    type=click.Choice(["judge", "json", "ndjson", "csv"]),
    default="judge",
    help="Text, JSON with counts, a line of JSON for each result, or a table.",
)
@click.option("--name", help="A name by which to find the batch.")
@click.option("--callback", metavar="URL", help="Where the server posts the batch when it has finished.")
@inputs.solutions_option
@screening_options
@inputs.reading_options
@inputs.time_limit_option(default=None)
@inputs.max_solutions_option(default=None)
@inputs.count_option
@click.option(
    "--retry-for",
    type=inputs.SECONDS,
    default=300,
    help="How long to keep trying while the server is restarting or busy.",
)
def submit(file: str, server: str, format: str, solutions: int, retry_for: float, **options: Any) -> None:
    """Solve the puzzles in FILE (- for standard input) on a server, and print the results."""
    filters = {name: options.pop(name) for name in FILTERS}
    sieve = Sieve(**filters)
    if sieve.needs_analysis:
        options["analyse"] = True
    notes: list[str] = []
    with _connected(server, retry_for) as (client, connection):
        data = inputs.read_file(file)
        try:
            batch = client.submit(data, on_note=notes.append, **options)
        except KeyboardInterrupt:
            listed = f"{connection.address}/v1/batches"
            tell(f"stopped while sending; a batch that got through is listed at {listed}")
            raise
        try:
            for note in notes:
                tell(note)
            batch = _watched(connection, batch) if sys.stderr.isatty() else client.wait(batch["id"])
            print_results(connection, batch, format, solutions, filters)
            tell_undecided(undecided(client, batch, sieve))
            is_whole = True
            for line in unanswered(client, batch, format, filters):
                tell(line)
                is_whole = False
        except (KeyboardInterrupt, ClientError):
            tell(_how_to_go_on(connection, batch, format, filters))
            raise
    if not is_whole:
        sys.exit(1)


@contextmanager
def _connected(server: str, retry_for: float) -> Iterator[tuple[Client, Connection]]:
    """The client, and its connection for what it does not promise: progress, and text as it is sent."""
    try:
        # The key has no flag, which would show it in the list of processes.
        client = Client(server, os.environ.get("EDGEMATCH_API_KEY"), retry_for=retry_for)
    except UnusableError as error:
        raise SettingError(f"{_SETTINGS.get(error.setting, error.setting)} {error.complaint}") from None
    except ClientError as error:
        raise ServiceError(str(error)) from None
    connection = client._connection
    connection.announce = tell
    with client:
        try:
            yield client, connection
        except ClientError as error:
            raise _with_advice(error, connection) from None


def _with_advice(error: ClientError, connection: Connection) -> Exception:
    if isinstance(error, RefusedError) and error.status in _BAD_INPUT:
        return InputError(*error.errors or [str(error).removeprefix(f"{connection.address} ")])
    if not connection.reached:
        return ServiceError(f"{error}\nstart a server with `edgematch serve`, or name one with --server")
    if isinstance(error, UnavailableError):
        return ServiceError(f"{error}; gave up, as --retry-for is {connection.retry_for:g} s")
    advice = "; set EDGEMATCH_API_KEY to one of its keys" if error.status == 401 else ""
    return ServiceError(f"{error}{advice}")


def _watched(connection: Connection, batch: Batch) -> Batch:
    """Waits for the batch, with a bar that moves twice a second."""
    with progress_bar("Solving", batch["total"]) as show:
        while not batch["finished_at"]:
            batch, _ = connection.batch("GET", batch_path(batch["id"]), params={"wait": 0.5})
            ended = batch["total"] - batch["counts"]["queued"] - batch["counts"]["running"]
            show(ended, _long_search(connection, batch))
    return batch


def _long_search(connection: Connection, batch: Batch) -> str:
    """How far the first of the running searches has come."""
    if not batch["counts"]["running"]:
        return ""
    first_running = {"state": "running", "limit": 1}
    with connection.reply("GET", f"{batch_path(batch['id'])}/jobs", params=first_running) as (body, _):
        jobs = json.load(body)["items"]
    if not jobs or not (progress := jobs[0]["progress"]):
        return ""
    return printable(f"problem {jobs[0]['name']}: {so_far(Progress(**progress))} on one core")


def _how_to_go_on(connection: Connection, batch: Batch, format: str, filters: Json) -> str:
    curl = 'curl -H "Authorization: Bearer $EDGEMATCH_API_KEY"' if connection.has_key else "curl"
    url = connection.address + batch_path(batch["id"])
    query = urlencode(query_of({"format": format, **filters, "wait": 60}))
    return (
        f"batch {batch['id']} was submitted, and does not need this command to go on\n"
        f"fetch it:   {curl} '{url}/results?{query}'\n"
        f"cancel it:  {curl} -X POST '{url}/cancel'"
    )
