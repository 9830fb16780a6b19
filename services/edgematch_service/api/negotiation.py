"""The formats of a reply, and the choice among them by `Accept`."""

from typing import Any, Literal

from fastapi import Request
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

Format = Literal["judge", "json", "ndjson", "csv", "svg"]
MEDIA_TYPES: dict[Format, str] = {
    "judge": "text/plain",
    "json": "application/json",
    "ndjson": "application/x-ndjson",
    "csv": "text/csv",
    "svg": "image/svg+xml",
}


def accepted_format(request: Request, *offered: Format) -> Format:
    """The offered format that `Accept` likes best, or else the first that it does not refuse."""
    by_type = {MEDIA_TYPES[each]: each for each in offered}
    ranges = parse_accept_header(",".join(request.headers.getlist("accept")))
    # Werkzeug would not match `application/json; charset=utf-8` with `application/json`.
    accept = MIMEAccept((media_range.partition(";")[0], quality) for media_range, quality in ranges)
    # Werkzeug gives a tie to the first candidate, which should be the one that the client named first.
    if best := accept.best_match(sorted(by_type, key=accept.find)):
        return by_type[best]
    return next((each for each in offered if accept.find(MEDIA_TYPES[each]) < 0), offered[0])


def other_formats(*formats: Format) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI description of a 200 that need not be JSON."""
    examples = {"judge": "2:\nNo Solution\n\n"}
    content = {MEDIA_TYPES[each]: {"example": examples[each]} if each in examples else {} for each in formats}
    return {200: {"content": content}}
