"""Sending callbacks. Every API process does, and a claim in the database keeps two from the same attempt."""

import asyncio
import ssl
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from http import HTTPStatus
from typing import NamedTuple

import httpx2
import structlog
from standardwebhooks import Webhook
from werkzeug.http import parse_date

from edgematch_service.api.context import Context
from edgematch_service.api.lanes import Lane
from edgematch_service.api.schemas import BatchFinishedOut
from edgematch_service.api.views import batch_view
from edgematch_service.errors import UnavailableError
from edgematch_service.receivers import Receiver, receiver_of
from edgematch_service.store import batches, callbacks
from edgematch_service.store.callbacks import Due

log = structlog.get_logger()

_POLL_SECONDS = 0.25
# A server that allows no callbacks has only to fail those that were accepted before.
_IDLE_POLL_SECONDS = 5
_TIMEOUT_SECONDS = 10
_CLAIM_SECONDS = _TIMEOUT_SECONDS + 5
_FIRST_RETRY_SECONDS = 1.0
_GIVE_UP_AFTER = timedelta(days=1)
# Attempts at once. A slow receiver can use up only its own.
_MOST_TO_A_PATH, _MOST_UNDER_AN_ENTRY = 8, 128


class _Reply(NamedTuple):
    error: str | None
    retry_after: float = 0
    is_gone: bool = False
    """The receiver wants no more callbacks at this URL."""


class Courier:
    def __init__(self, context: Context) -> None:
        self._database, self._settings = context.database, context.settings
        self._entries = (
            *self._settings.callback_urls,
            *(url for _, url in self._settings.team_callback_urls),
        )
        self._lane = Lane(2)
        self._attempts: dict[asyncio.Task[None], Receiver] = {}

    async def run(self) -> None:
        """Until it is cancelled. An attempt that this cuts short is made again once its claim has run out."""
        pause = _POLL_SECONDS if self._entries else _IDLE_POLL_SECONDS
        while True:
            started = 0
            try:
                started = await self._start_attempts()
            except UnavailableError:
                pass  # The sweeper logs an outage.
            except Exception:
                log.exception("cannot look for callbacks")
            await asyncio.sleep(0 if started else pause)

    async def _start_attempts(self) -> int:
        started = 0
        for callback in await self._lane.run(self._database.read, callbacks.due, self._busy()):
            if f"{callback.url}?".startswith(self._busy()):
                continue
            if await self._lane.run(self._database.write, callbacks.claim, callback, _CLAIM_SECONDS):
                attempt = asyncio.create_task(self._attempt(callback))
                self._attempts[attempt] = receiver_of(callback.url)
                attempt.add_done_callback(self._attempts.pop)
                started += 1
        return started

    def _busy(self) -> tuple[str, ...]:
        """How the URLs start, with a "?" after each, whose receivers have all the attempts that they may."""
        receivers = self._attempts.values()
        paths = Counter(f"{each.origin}{each.path}?" for each in receivers)
        folders = Counter(entry.folder for each in receivers if (entry := each.entry_among(self._entries)))
        return (
            *(path for path, count in paths.items() if count >= _MOST_TO_A_PATH),
            *(folder for folder, count in folders.items() if count >= _MOST_UNDER_AN_ENTRY),
        )

    async def _attempt(self, callback: Due) -> None:
        with suppress(UnavailableError):
            batch = await self._lane.run(self._database.read, batches.find_by_tag, callback.batch_tag)
            if batch is None or batch.finished_at is None:
                return
            allowed, retry_in = self._settings.callbacks_of(batch.team), None
            if allowed.secret and receiver_of(callback.url).entry_among(allowed.entries):
                event = BatchFinishedOut(timestamp=batch.finished_at, data=batch_view(batch))
                body = event.model_dump_json()
                reply = await self._post(
                    callback.url, _headers(allowed.secret, f"msg_{batch.id}", body), body
                )
                retry_in = _back_off(callback.attempts, batch.finished_at, reply.retry_after)
            else:
                reply = _Reply(f"the URL is no longer under an entry of {allowed.setting}")
            if reply.error and reply.is_gone:
                retry_in = None
                await self._lane.run(self._database.write, callbacks.stop_all, callback, reply.error)
            else:
                await self._lane.run(self._database.write, callbacks.record, callback, reply.error, retry_in)
            if reply.error:
                log.warning(
                    "callback not delivered", batch_id=batch.id, reason=reply.error, retry_in=retry_in
                )
            else:
                log.info("callback delivered", batch_id=batch.id)

    async def _post(self, url: str, headers: dict[str, str], body: str) -> _Reply:
        """The reply's body is not read."""
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                request = httpx2.Request("POST", url, headers=headers, content=body)
                response = await self._transport.handle_async_request(request)
                await response.aclose()
        except TimeoutError:
            return _Reply(f"no answer within {_TIMEOUT_SECONDS} s")
        except httpx2.RemoteProtocolError:
            # The library's message quotes what the receiver sent.
            return _Reply("the receiver hung up, or did not answer in HTTP")
        except Exception as error:
            # Whatever it is, the batch must show it.
            return _Reply(f"cannot reach the receiver: {str(error) or type(error).__name__}")
        if response.is_success:
            return _Reply(None)
        redirect = ", and a callback follows no redirect" if response.is_redirect else ""
        return _Reply(
            f"the receiver answered {response.status_code}{redirect}",
            _seconds_of(response.headers.get("Retry-After", "")),
            response.status_code == HTTPStatus.GONE,
        )

    @cached_property
    def _transport(self) -> httpx2.AsyncHTTPTransport:
        """Unlike a client, it follows no redirect, keeps no cookies and uses no proxy."""
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        return httpx2.AsyncHTTPTransport(verify=ssl.create_default_context(), limits=limits)


def _headers(secret: bytes, message_id: str, body: str) -> dict[str, str]:
    now = datetime.now(UTC)
    return {
        "content-type": "application/json",
        "user-agent": "edgematch",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }


def _seconds_of(retry_after: str) -> float:
    """The header is a number of seconds or a date. Anything else asks for no wait."""
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    with suppress(OverflowError):
        if moment := parse_date(retry_after):
            return (moment - datetime.now(UTC)).total_seconds()
    return 0


def _back_off(earlier_attempts: int, finished_at: datetime, retry_after: float) -> float | None:
    """Seconds to the next attempt. The last is the first one that comes a day after the batch finished."""
    left = (finished_at + _GIVE_UP_AFTER - datetime.now(UTC)).total_seconds()
    asked = min(retry_after, _GIVE_UP_AFTER.total_seconds())
    return max(min(_FIRST_RETRY_SECONDS * 2**earlier_attempts, left), asked) if left > 0 else None
