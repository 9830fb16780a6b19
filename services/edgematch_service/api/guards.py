"""Where a request may come from, and how much it may send."""

from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from edgematch_service.api.errors import refusal
from edgematch_service.loopback import is_loopback
from edgematch_service.settings import Settings

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class Guards:
    """Keeps other sites' pages from using the server through a browser, and bounds the body."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                reply["X-Content-Type-Options"] = "nosniff"
                # Else a browser could mix the page's modules from before and after an upgrade.
                reply["Cache-Control"] = "no-cache"
                reply["Content-Security-Policy"] = _POLICY
            await send(message)

        app = self._app
        if "content-length" in headers and "transfer-encoding" in headers:
            # The parser lets this through, though a proxy might see another end of the body than it does.
            app = refusal(400, "send Content-Length or Transfer-Encoding, not both", {"Connection": "close"})
        elif self._is_foreign_host(headers.get("host", "")):
            app = refusal(
                403, "a server without API keys answers only to localhost and EDGEMATCH_ALLOWED_HOSTS"
            )
        elif scope["method"] not in ("GET", "HEAD", "OPTIONS") and _is_cross_site(headers):
            app = refusal(403, "another site's page may not write to this server")
        return await app(scope, self._bounded(receive, headers), send_with_policy)

    def _is_foreign_host(self, header: str) -> bool:
        """A page whose DNS name was pointed at this machine still sends that name."""
        settings = self._settings
        if settings.has_keys or (settings.allow_anonymous and not settings.allowed_hosts):
            return False
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return True
        return not is_loopback(host) and host not in map(str.lower, settings.allowed_hosts)

    def _bounded(self, receive: Receive, headers: Headers) -> Receive:
        limit = self._settings.max_body_bytes
        declared, received = int(headers.get("content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if declared <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            detail = f"the body is larger than {limit:,} bytes; send several batches, or a smaller photograph"
            raise HTTPException(413, detail)

        return receive_within_limit


def _is_cross_site(headers: Headers) -> bool:
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != headers.get("host", "").lower()
