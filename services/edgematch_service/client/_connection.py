"""Requests to a server that may be restarting or busy. Every request that we make is safe to repeat."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from time import monotonic
from typing import IO, Any, cast

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from edgematch import Fault
from edgematch._engine import Choice
from edgematch_service.client._errors import ClientError, RefusedError, UnavailableError, UnusableError
from edgematch_service.client._replies import Batch
from edgematch_service.loopback import is_loopback

# A server that has never answered is more likely a wrong address than a restart.
_FIRST_CONTACT_SECONDS = 3
_PAUSE_SECONDS = 0.5
_TIMEOUT = httpx2.Timeout(120, connect=5)
_TRY_AGAIN = (429, 502, 503, 504)
_BYTES_IN_MEMORY = 2**20


class Connection:
    def __init__(self, url: str, api_key: str | None, retry_for: float) -> None:
        if not retry_for >= 0:
            raise UnusableError("retry_for", "must be a number of seconds from 0 up")
        checked, authorization = _checked_url(url), _authorization(api_key)
        self.address = str(checked.copy_with(userinfo=b"")).rstrip("/")
        self.has_key = bool(authorization)
        self.retry_for = retry_for
        self.reached = False
        self.announce: Callable[[str], None] = logging.getLogger("edgematch_service.client").info
        self._http = _http_client(checked, authorization)

    def close(self) -> None:
        self._http.close()

    def batch(self, method: str, path: str, **request: Any) -> tuple[Batch, httpx2.Headers]:
        with self.reply(method, path, **request) as (body, response), suppress(ValueError):
            if isinstance(value := json.load(body), dict) and "counts" in value:
                return cast(Batch, value), response.headers
        raise ClientError(f"{self.address} does not answer as an edgematch server does", response.status_code)

    @contextmanager
    def reply(self, method: str, path: str, **request: Any) -> Iterator[tuple[IO[bytes], httpx2.Response]]:
        """Gives a whole body, which waits on disk if it is large. One that breaks off is fetched again."""
        outage = _Outage(self)
        retrying = Retrying(
            retry=retry_if_exception_type(UnavailableError),
            wait=lambda _: outage.pause,
            stop=outage.is_too_long,
            before_sleep=outage.announce,
            reraise=True,
        )
        with SpooledTemporaryFile(_BYTES_IN_MEMORY) as body:
            yield body, retrying(self._attempt, outage, body, method, path, request)

    def _attempt(
        self, outage: "_Outage", body: IO[bytes], method: str, path: str, request: dict[str, Any]
    ) -> httpx2.Response:
        try:
            with self._http.stream(method, path, **request) as response:
                self.reached = True
                if response.is_success:
                    _copy(response, body)
                    return response
                response.read()
        except httpx2.RequestError as error:
            self.reached |= not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            outage.pause = _PAUSE_SECONDS
            cause = str(error) or type(error).__name__
            raise UnavailableError(f"cannot reach {self.address}: {cause}", None, cause) from error
        outage.pause = _retry_after(response)
        raise _failure(self.address, response)


class _Outage:
    """One request's run of failures.

    It is timed from the first failure. Tenacity's own clock would include a long wait that went well.
    """

    def __init__(self, connection: Connection) -> None:
        self.pause = _PAUSE_SECONDS
        self._connection = connection
        self._began: float | None = None
        self._announced = False

    def is_too_long(self, state: RetryCallState) -> bool:
        self._began = self._began or monotonic()
        retry_for = self._connection.retry_for
        patience = retry_for if self._connection.reached else min(_FIRST_CONTACT_SECONDS, retry_for)
        return monotonic() + state.upcoming_sleep - self._began > patience

    def announce(self, state: RetryCallState) -> None:
        if self._connection.reached and state.outcome and not self._announced:
            trouble, seconds = state.outcome.exception(), self._connection.retry_for
            self._connection.announce(f"{trouble}; trying again for up to {seconds:g} s")
            self._announced = True


def _http_client(url: httpx2.URL, headers: dict[str, str]) -> httpx2.Client:
    """httpx2 sets up every proxy that the environment names, even one that `url` would not use."""
    # A client with a transport of its own uses no proxy. One would see the key, and mean its own loopback.
    direct = httpx2.HTTPTransport() if is_loopback(url.host) else None
    variables = "ALL_PROXY, HTTP_PROXY or HTTPS_PROXY"
    try:
        return httpx2.Client(base_url=url, headers=headers, timeout=_TIMEOUT, transport=direct)
    except ImportError as error:
        if "socks" not in str(error):
            raise
        raise ClientError(
            f"the SOCKS proxy in {variables} needs an extra: pip install 'httpx2[socks]', or set no_proxy='*'"
        ) from None
    except (ValueError, httpx2.InvalidURL):
        # The address is not repeated, as it may hold a password.
        complaint = "must be an http, https, socks5 or socks5h address, and NO_PROXY a list of hosts"
        raise UnusableError(f"a proxy in {variables}", complaint) from None


def _checked_url(text: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, UnicodeError):
        if "://" not in text:
            text = f"{'http' if is_loopback(httpx2.URL(f'//{text}').host) else 'https'}://{text}"
        url = httpx2.URL(text)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16 and not url.query:
            return url
    raise UnusableError("url", "must be an address such as http://127.0.0.1:8000")


def _authorization(api_key: str | None) -> dict[str, str]:
    key = (api_key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UnusableError("api_key", "holds a character that a header cannot carry")
    return {"Authorization": f"Bearer {key}"} if key else {}


def _copy(response: httpx2.Response, body: IO[bytes]) -> None:
    body.seek(0)
    body.truncate()
    # Before Python 3.13, `writelines` would hold all of it in memory before it turned to the disk.
    for chunk in response.iter_bytes():
        body.write(chunk)
    body.seek(0)


def _failure(address: str, response: httpx2.Response) -> ClientError:
    status, detail, faults = response.status_code, response.headers.get("Location"), []
    # A refusal that is not ours, such as a proxy's, may hold anything.
    with suppress(ValueError, LookupError, TypeError):
        explanation = response.json()
        detail = str(explanation["detail"])
        faults = list(map(_fault, explanation["errors"]))
    message = f"{address} answered {status} {response.reason_phrase}" + (f": {detail}" if detail else "")
    if status in _TRY_AGAIN:
        return UnavailableError(message, status, detail)
    return RefusedError(message, status, detail, faults)


def _fault(given: dict[str, Any]) -> Fault:
    choices = tuple(Choice(**each) for each in given.get("choices", ()))
    return Fault(given["message"], given["line"], given["problem"], choices)


def _retry_after(response: httpx2.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return max(_PAUSE_SECONDS, int(seconds) if re.fullmatch("[0-9]{1,9}", seconds) else 0)
