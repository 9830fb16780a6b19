"""Analysing the puzzles of jobs that ask for it, once they have their counts.

An analysis has a `time_limit` of its own. A long one takes turns with other slow work, as a search does.
"""

from time import monotonic, thread_time
from typing import NamedTuple

from edgematch import Analysis
from edgematch._engine import Analysed, analyse_listing
from edgematch_service.store.encoding import JobInput
from edgematch_service.store.findings import Answer
from edgematch_service.store.searches import FIRST_TRY_SECONDS
from edgematch_service.store.slices import SLICE_SECONDS
from edgematch_service.store.tasks import Task
from edgematch_service.worker.lease import Lease

# The lease is renewed between steps.
_STEP_SECONDS = 0.1


class Paused(NamedTuple):
    rest: str
    seconds: float
    """Of the whole analysis so far."""


def quickly_analysed(job: JobInput, answer: Answer, seconds: float) -> Answer | None:
    step = _step(job, answer, min(job.time_limit, seconds), None)
    return _with_analysis(answer, step) if step.rest is None else None


def take_turn(task: Task, answer: Answer, lease: Lease) -> Answer | Paused:
    """Goes on with the analysis of a task's one job."""
    (job,), rest, began = task.inputs, task.analysis, thread_time()
    left = job.time_limit - (task.analysis_seconds or 0)
    # The task has been given only a first try, and may have gone ahead of others as one that was due.
    turn = min(left, FIRST_TRY_SECONDS if rest is None else SLICE_SECONDS)
    spent, turn_ends = 0.0, monotonic() + SLICE_SECONDS
    while True:
        step = _step(job, answer, min(turn - spent, _STEP_SECONDS), rest)
        rest, spent = step.rest, thread_time() - began
        if rest is None or spent >= left:
            return _with_analysis(answer, step)
        if spent >= turn or monotonic() >= turn_ends or not lease.keep():
            return Paused(rest, job.time_limit - left + spent)


def _step(job: JobInput, answer: Answer, seconds: float, rest: str | None) -> Analysed:
    counts = answer.counts
    # Counting layouts is more work than the search, so if that ran out of time, so would this.
    with_difficulty = counts is not None and counts.distinct_count > 0 and counts.stopped_by != "time_limit"
    return analyse_listing(job.rules, job.listing, seconds, with_difficulty, rest)


def _with_analysis(answer: Answer, step: Analysed) -> Answer:
    return answer._replace(analysis=Analysis(step.fingerprint, step.difficulty))
