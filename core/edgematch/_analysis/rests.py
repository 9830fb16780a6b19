"""What is left of an analysis, as text that can be stored."""

import json
import zlib
from base64 import b64decode, b64encode

from edgematch._analysis.difficulty import Count
from edgematch._analysis.fingerprint import Notes

# It must change whenever the notes of a fingerprint or the path of a count come to mean something else.
_VERSION = "3:"


def rest_text(fingerprint: str | None, notes: Notes, count: Count | None) -> str:
    state = json.dumps([fingerprint, {} if fingerprint else notes, count])
    return _VERSION + b64encode(zlib.compress(state.encode())).decode()


def state_of(rest: str | None) -> tuple[str | None, Notes, Count | None]:
    """The start, if there is no rest or it is of another version."""
    if rest is None or not rest.startswith(_VERSION):
        return None, {}, None
    fingerprint, notes, count = json.loads(zlib.decompress(b64decode(rest.removeprefix(_VERSION))))
    return fingerprint, notes, Count(*count) if count else None
