"""The query parameters that filter jobs, results and puzzles."""

import sys
from typing import Annotated

from fastapi import Depends, Query

from edgematch._engine import Outcome
from edgematch_service.store import counts
from edgematch_service.store.matching import JobFilter, JobState


async def _grades(
    outcome: Outcome | None = None,
    min_distinct: Annotated[int | None, Query(ge=0, description="At least this `distinct_count`.")] = None,
    max_distinct: Annotated[
        int | None, Query(ge=0, description="Complete searches with at most this `distinct_count`.")
    ] = None,
    complete: Annotated[
        bool | None, Query(description="Searches that ran to their end, or those that a limit stopped.")
    ] = None,
) -> counts.Grades | None:
    filters = outcome, min_distinct, max_distinct, complete
    return None if filters == (None, None, None, None) else counts.grades(*filters)


Grades = Annotated[counts.Grades | None, Depends(_grades)]
_Difficulty = Annotated[
    float | None, Query(ge=0, allow_inf_nan=False, description="Passes only jobs that have a `difficulty`.")
]


async def _job_filter(
    grades: Grades,
    state: JobState | None = None,
    min_difficulty: _Difficulty = None,
    max_difficulty: _Difficulty = None,
    unique: Annotated[
        bool, Query(description="The batch's first job of each `fingerprint`, and every job without one.")
    ] = False,
) -> JobFilter:
    if min_difficulty is None and max_difficulty is None:
        return JobFilter(state, grades, None, unique)
    difficulty = min_difficulty or 0, sys.float_info.max if max_difficulty is None else max_difficulty
    return JobFilter(state, (grades or counts.grades()).solved(), difficulty, unique)


Where = Annotated[JobFilter, Depends(_job_filter)]
