"""The addresses that callbacks go to, and whether one lies under another."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

_MAX_LENGTH = 2000
_PORTS = {"http": 80, "https": 443}
# This is stricter than any URL parser, so that no two of them can disagree on the host or the path.
_CHARACTERS = r"[\w.~!$&'()*+,;=:@%/\[\]-]"
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?"
    rf"(?P<path>/{_CHARACTERS}*)?(?P<query>\?(?:{_CHARACTERS}|\?)*)?",
    re.ASCII | re.IGNORECASE,
)
# Some servers take a backslash for a slash, and some drop what follows a semicolon.
_DOT_SEGMENT = re.compile(r"[/\\]\.\.?(?:[/\\;]|\Z)")


class Receiver(NamedTuple):
    origin: str
    path: str
    query: str

    @property
    def url(self) -> str:
        return "".join(self)

    @property
    def folder(self) -> str:
        """What every URL under it starts with."""
        return f"{self.origin}{self.path.removesuffix('/')}/"

    def entry_among(self, entries: Iterable["Receiver"]) -> "Receiver | None":
        """The nearest one that it lies under."""
        above = (entry for entry in entries if self.folder.startswith(entry.folder))
        return max(above, key=lambda entry: len(entry.folder), default=None)


def receiver_of(url: str) -> Receiver:
    """Raises `ValueError` with the cause. It does not repeat the URL, which may hold a secret."""
    if len(url) > _MAX_LENGTH:
        raise ValueError(f"is longer than {_MAX_LENGTH:,} characters")
    if re.match("[^/]*//[^/?]*@", url):
        raise ValueError("may not hold a user name")
    if not (parts := _URL.fullmatch(url)) or int(parts["port"] or 80) not in range(1, 2**16):
        raise ValueError("must be an http or https URL with no fragment, and with odd characters encoded")
    scheme, path = parts["scheme"].lower(), parts["path"] or "/"
    if _DOT_SEGMENT.search(_fully_decoded(path)):
        raise ValueError("may not hold a dot segment")
    origin = f"{scheme}://{parts['host'].lower()}:{int(parts['port'] or _PORTS[scheme])}"
    return Receiver(origin, path, parts["query"] or "")


def _fully_decoded(path: str) -> str:
    """Each proxy on the way may decode it once more."""
    while (decoded := unquote(path)) != path:
        path = decoded
    return path
