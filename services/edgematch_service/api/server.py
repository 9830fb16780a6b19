"""Running the app under uvicorn."""

import logging
import socket
import sys
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from edgematch_service.api.app import create_app
from edgematch_service.api.context import Context, start_context
from edgematch_service.errors import ServiceError, SettingError
from edgematch_service.loopback import is_loopback
from edgematch_service.settings import Settings
from edgematch_service.sharing import invitation, local_address
from edgematch_service.worker.runtime import Runtime, tune_interpreter

# A load balancer answers 502 if we close an idle connection just as it sends a request, so it must be the
# one to close. Google Cloud's keeps one for 600 s, and that cannot be changed.
_KEEP_ALIVE_SECONDS = 620
STALLED_SECONDS = 30
# With h11's own 16 KiB, a long `pairs` or a site's cookies could be refused.
_MAX_HEAD_BYTES = 2**17
_UPGRADE_WARNINGS = ("Unsupported upgrade request", "No supported WebSocket library")

_BANNER = """\
edgematch is at {address} (the API is described at /docs). Solve the example with:

    curl --data-binary @examples/judge-sample.in {address}/v1/solve
"""


def listen(settings: Settings, host: str, port: int) -> socket.socket:
    if not (is_loopback(host) or settings.has_keys or settings.allow_anonymous):
        raise SettingError(
            f"--host {host!r} would let anyone on the network in: "
            "set EDGEMATCH_API_KEYS, or EDGEMATCH_ALLOW_ANONYMOUS=true"
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise ServiceError(f"cannot listen on {host!r}, port {port}: {error.strerror}") from error
    if sys.platform == "linux":
        # Connections inherit this: the kernel ends one whose client has taken no byte for that long.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALLED_SECONDS)
    return listener


def server_config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        # Uvicorn's other parser, httptools, drops the body of a request that offers `Upgrade: h2c`.
        http="h11",
        h11_max_incomplete_event_size=_MAX_HEAD_BYTES,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=5,
    )


def run_server(runtime: Runtime, listener: socket.socket, guest_key: str | None = None) -> None:
    context = start_context(runtime)
    config = server_config(create_app(context))
    # Declining an upgrade is no fault, and Java's client offers one with every request.
    logging.getLogger("uvicorn.error").addFilter(
        lambda entry: not str(entry.msg).startswith(_UPGRADE_WARNINGS)
    )
    tune_interpreter()
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = local_address() if guest_key else "localhost"
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    print(invitation(address, guest_key) if guest_key else _BANNER.format(address=address), flush=True)
    _Server(config, context).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, context: Context) -> None:
        super().__init__(config)
        self._context = context

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn lets open requests end before it tells the app, and those that wait would take a minute.
        self._context.shutdown.set()
        await super().shutdown(sockets)
        for slot in self._context.slots:
            slot.wait_until_idle()
