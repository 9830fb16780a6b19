"""`serve --share`: letting a phone on the local network in, for this run alone."""

import io
import secrets
import socket
from ipaddress import ip_address

import segno

from edgematch_service.errors import ServiceError
from edgematch_service.settings import Settings

# This is set aside for documentation. Connecting a UDP socket only chooses a route, and sends nothing.
_ELSEWHERE = ("192.0.2.1", 9)


def with_guest_key(settings: Settings) -> tuple[Settings, str]:
    """The key is that of a new team, so it reaches only what was made with it."""
    team, key = f"shared-{secrets.token_hex(8)}", secrets.token_urlsafe(16)
    return settings.model_copy(update={"team_keys": (*settings.team_keys, (team, key))}), key


def local_address() -> str:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(_ELSEWHERE)
        except OSError:
            raise ServiceError(
                "--share: this computer is on no network; name its address with --host"
            ) from None
        address: str = probe.getsockname()[0]
    if ip_address(address).is_global:
        raise ServiceError(f"--share: {address} is open to the internet; name a local address with --host")
    return address


def invitation(address: str, key: str) -> str:
    """A browser never sends the fragment of an address, so no log can hold the key."""
    link = f"{address}/#/photo?key={key}"
    segno.make_qr(link).terminal(code := io.StringIO(), compact=True)
    return (
        f"{code.getvalue()}\nScan this with a phone on the same network, or open\n\n    {link}\n\n"
        "This is plain HTTP, so use it only on a network that you trust. The key ends with this run.\n"
    )
