"""Parameters that several routes take."""

import re
from typing import Annotated

from fastapi import Depends, Header, Path, Query
from pydantic import AfterValidator

from edgematch_service.errors import NotFoundError

MAX_PAGE = 1000
_MAX_WAIT = 60
_PREFER_WAIT = re.compile(r'(?:^|,)\s*wait\s*=\s*"?([0-9]{1,9}(?:\.[0-9]+)?)', re.IGNORECASE)


def possible_id(text: str) -> str:
    if not re.fullmatch("[0-9a-f]+", text):
        raise NotFoundError("nothing has this id")
    return text


Id = Annotated[str, Path(), AfterValidator(possible_id)]
Limit = Annotated[
    int,
    Query(ge=1, description="Items on a page; more than 1,000 gives 1,000."),
    AfterValidator(lambda n: min(n, MAX_PAGE)),
]
Cursor = Annotated[str | None, Query(description="The `next_cursor` of the page before.")]
Hint = Annotated[
    int | None, Query(ge=0, description="Show only the fixed pieces and this many more, centre first.")
]
Solutions = Annotated[int, Query(ge=0, description="How many solutions each JSON result lists.")]


async def _wait(
    wait: Annotated[
        float | None,
        Query(
            ge=0,
            allow_inf_nan=False,
            description="Seconds to wait for the work to finish; more than 60 gives 60.",
        ),
    ] = None,
    prefer: Annotated[str | None, Header(description="`wait=SECONDS` does the same.")] = None,
) -> float | None:
    if wait is None and (preference := _PREFER_WAIT.search(prefer or "")):
        wait = float(preference[1])
    return None if wait is None else min(wait, _MAX_WAIT)


Wait = Annotated[float | None, Depends(_wait)]
