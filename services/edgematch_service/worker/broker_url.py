"""What EDGEMATCH_BROKER_URL needs beyond Kombu: checked certificates, and faults without the password."""

import ssl
from typing import Any, cast
from urllib.parse import urlsplit

from kombu import Connection
from redis import SSLConnection

from edgematch_service.errors import SettingError

_SHAPE = "must be redis://:PASSWORD@HOST:PORT/NUMBER, with any / ? # ; [ or ] in the password percent-encoded"


def with_checked_certificates(url: str) -> str:
    """Kombu checks none unless it is told to. The URL's own `ssl_cert_reqs` comes later, and so wins."""

    def checked(server: str) -> str:
        address, _, options = server.partition("#")[0].partition("?")
        return f"{address}?ssl_cert_reqs=required&{options}" if server.startswith("rediss://") else server

    # Kombu takes several URLs with semicolons between, and tries each in turn.
    return ";".join(map(checked, url.split(";")))


def check_url(url: str) -> None:
    """Lets Kombu and redis-py read it, without connecting."""
    for server in url.split(";"):
        try:
            _check_shape(server)
            tls = cast(dict[str, Any], Connection(with_checked_certificates(server)).ssl or {})
            SSLConnection(**tls)
        except ValueError:
            # Its own message quotes what it took for a port, which may be part of the password.
            raise _refusal(_SHAPE) from None
        except KeyError:
            raise _refusal("ssl_cert_reqs must be required, optional or none") from None
        except TypeError as error:
            raise _refusal(f"unknown option {str(error).partition('keyword argument ')[2]}") from None
        _load_files(tls)


def _check_shape(server: str) -> None:
    parts = urlsplit(server)
    # An @ after the host means that a password ended the host early.
    options = "".join(each for each in parts.query.split("&") if not each.startswith("ssl_"))
    if "@" in parts.path + options + parts.fragment:
        raise ValueError
    if parts.scheme in ("redis", "rediss"):
        int(parts.path.lstrip("/") or 0)


def _load_files(tls: dict[str, str]) -> None:
    """Redis-py would report a missing file as a Redis that does not answer."""
    context, names = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "ssl_ca_certs"
    try:
        if "ssl_ca_certs" in tls:
            context.load_verify_locations(tls["ssl_ca_certs"])
        names = "ssl_certfile, ssl_keyfile or ssl_password"
        if "ssl_certfile" in tls or "ssl_keyfile" in tls:
            # Without a password, OpenSSL would ask for one on the terminal.
            password = tls.get("ssl_password", "")
            context.load_cert_chain(tls.get("ssl_certfile", ""), tls.get("ssl_keyfile"), password)
    except (OSError, ValueError) as error:
        raise _refusal(f"cannot use {names}: {error}") from None


def _refusal(fault: str) -> SettingError:
    return SettingError(f"EDGEMATCH_BROKER_URL: {fault}")
