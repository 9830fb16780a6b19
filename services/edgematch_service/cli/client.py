"""Requests to a server that may be restarting or busy. Every request that we make is safe to repeat."""

import json
import os
import re
from contextlib import suppress
from io import BytesIO
from time import monotonic, sleep
from typing import IO, Any

import httpx2

from edgematch import Fault, InputError
from edgematch_service.cli.terminal import tell
from edgematch_service.errors import ServiceError, SettingError

# A server that has never answered is more likely a wrong address than a restart.
_FIRST_CONTACT_SECONDS = 3
_PAUSE_SECONDS = 0.5
_TIMEOUT = httpx2.Timeout(120, connect=5)
_TRY_AGAIN = (429, 502, 503, 504)
_BAD_INPUT = (413, 422)


class Client:
    def __init__(self, server: str, retry_for: float) -> None:
        url = _checked_url(server)
        self.address = str(url.copy_with(userinfo=b"")).rstrip("/")
        self.authorization = _authorization()
        self.reached = False
        self._retry_for = retry_for
        self._http = httpx2.Client(base_url=url, headers=self.authorization, timeout=_TIMEOUT)

    def batch(self, method: str, path: str, **request: Any) -> tuple[dict[str, Any], httpx2.Headers]:
        body = BytesIO()
        headers = self.download(body, method, path, **request)
        with suppress(ValueError):
            if isinstance(value := json.load(body), dict) and "counts" in value:
                return value, headers
        raise ServiceError(f"{self.address} does not answer as an edgematch server does")

    def download(self, body: IO[bytes], method: str, path: str, **request: Any) -> httpx2.Headers:
        """Leaves a whole reply in `body`, ready to read. One that breaks off is fetched again."""
        began, told = None, False
        while True:
            try:
                with self._http.stream(method, path, **request) as response:
                    self.reached = True
                    if response.is_success:
                        _copy(response, body)
                        return response.headers
                    response.read()
                if response.status_code not in _TRY_AGAIN:
                    raise self._refusal(response)
                trouble, pause = f"{self.address} {_answered(response)}", _retry_after(response)
            except httpx2.TransportError as error:
                self.reached |= not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
                trouble = f"cannot reach {self.address}: {str(error) or type(error).__name__}"
                pause = _PAUSE_SECONDS
            began = began or monotonic()
            self._give_up_if_late(trouble, monotonic() + pause - began)
            if self.reached and not told:
                tell(f"{trouble}; trying again for up to {self._retry_for:g} s")
                told = True
            sleep(pause)

    def _give_up_if_late(self, trouble: str, seconds: float) -> None:
        if not self.reached and seconds > min(_FIRST_CONTACT_SECONDS, self._retry_for):
            raise ServiceError(f"{trouble}\nstart a server with `edgematch serve`, or name one with --server")
        if seconds > self._retry_for:
            raise ServiceError(f"{trouble}; gave up, as --retry-for is {self._retry_for:g} s")

    def _refusal(self, response: httpx2.Response) -> Exception:
        if response.status_code in _BAD_INPUT:
            faults = _explanation(response).get("errors") or [{"message": _answered(response)}]
            return InputError(
                *(Fault(each["message"], each.get("line"), each.get("problem")) for each in faults)
            )
        advice = "; set EDGEMATCH_API_KEY to one of its keys" if response.status_code == 401 else ""
        return ServiceError(f"{self.address} {_answered(response)}{advice}")


def _checked_url(server: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL(server if "://" in server else f"http://{server}")
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16 and not url.query:
            return url
    raise SettingError("--server must be an address such as http://127.0.0.1:8000")


def _authorization() -> dict[str, str]:
    """The key has no flag, which would show it in the list of processes."""
    key = os.environ.get("EDGEMATCH_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SettingError("EDGEMATCH_API_KEY holds a character that a header cannot carry")
    return {"Authorization": f"Bearer {key}"} if key else {}


def _copy(response: httpx2.Response, body: IO[bytes]) -> None:
    body.seek(0)
    body.truncate()
    body.writelines(response.iter_bytes())
    body.seek(0)


def _explanation(response: httpx2.Response) -> dict[str, Any]:
    """Empty for a refusal that is not ours, such as a proxy's."""
    with suppress(ValueError):
        if isinstance(explanation := response.json(), dict):
            return explanation
    return {}


def _answered(response: httpx2.Response) -> str:
    detail = _explanation(response).get("detail") or response.headers.get("Location")
    return f"answered {response.status_code} {response.reason_phrase}" + (f": {detail}" if detail else "")


def _retry_after(response: httpx2.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return max(_PAUSE_SECONDS, int(seconds) if re.fullmatch("[0-9]{1,9}", seconds) else 0)
