"""The life of a batch: submit it, wait for it, read its results, or cancel it."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Self
from urllib.parse import unquote

from edgematch_service.client._connection import Connection
from edgematch_service.client._errors import RefusedError
from edgematch_service.client._replies import Batch, Result
from edgematch_service.client._requests import Data, batch_path, body_of, idempotency_header, query_of

# The server holds each request until the batch has finished or this is over.
_WAIT_SECONDS = 30
_UNFINISHED = 409


class Client:
    """Talks to the server at `url`. Threads may share one.

    A request that meets a lost connection or a busy server is repeated for up to `retry_for` seconds, and
    then raises `UnavailableError`. One that the server refuses raises `RefusedError` at once.
    """

    def __init__(self, url: str, api_key: str | None = None, *, retry_for: float = 300) -> None:
        self._connection = Connection(url, api_key, retry_for)

    def submit(
        self,
        data: Data,
        *,
        idempotency_key: str | None = None,
        on_note: Callable[[str], object] | None = None,
        **options: Any,
    ) -> Batch:
        """Makes one batch, however often the request has to be repeated. Text is input, never a file's name.

        `options` are the query parameters of `POST /v1/batches`. With an `idempotency_key` of your own, a
        later call with the same input gives the same batch. `on_note` is told what the server had to guess.
        """
        query, headers = query_of(options), idempotency_header(idempotency_key)
        batch, reply = self._connection.batch(
            "POST", "/v1/batches", content=body_of(data), params=query, headers=headers
        )
        if on_note and (notes := reply.get("Edgematch-Read-As")):
            on_note(unquote(notes))
        return batch

    def wait(self, batch_id: str) -> Batch:
        """The batch, once it has finished or been cancelled."""
        while True:
            batch, _ = self._connection.batch("GET", batch_path(batch_id), params={"wait": _WAIT_SECONDS})
            if batch["finished_at"]:
                return batch

    def results(self, batch_id: str, **filters: Any) -> Iterator[Result]:
        """Waits for the batch, and then gives its results in input order, failed and cancelled jobs too.

        `filters` are the query parameters of `GET /v1/batches/{id}/results`. Nothing is given until the
        download is whole, so one that has to start again loses and repeats nothing.
        """
        if "format" in filters:
            raise TypeError("results are always dicts: leave out format")
        return self._results(batch_id, query_of(filters | {"format": "ndjson"}))

    def cancel(self, batch_id: str) -> Batch:
        """Stops the unfinished jobs and keeps the results of the others. A finished batch stays as it is."""
        return self._connection.batch("POST", f"{batch_path(batch_id)}/cancel")[0]

    def close(self) -> None:
        """Closes the connections, as leaving a `with` block does. Batches go on."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _results(self, batch_id: str, query: dict[str, str]) -> Iterator[Result]:
        if query.get("state") == "done":
            # With this filter the server gives the results so far, and does not refuse.
            self.wait(batch_id)
        # Asking before waiting lets the server refuse a misspelt filter at once.
        try:
            yield from self._download(batch_id, query)
        except RefusedError as error:
            if error.status != _UNFINISHED:
                raise
            self.wait(batch_id)
            yield from self._download(batch_id, query)

    def _download(self, batch_id: str, query: dict[str, str]) -> Iterator[Result]:
        with self._connection.reply("GET", f"{batch_path(batch_id)}/results", params=query) as (lines, _):
            yield from map(json.loads, lines)
