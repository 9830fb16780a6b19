"""The worker and the store, at moments that a whole service reaches only by chance."""

import threading
from contextlib import closing

import pytest

import edgematch
from edgematch._model.batch import Batch
from edgematch_service.settings import Settings
from edgematch_service.store import endings, jobs, recovery, schema, slices, submitting, tasks, turns
from edgematch_service.store.findings import Answer
from edgematch_service.store.matching import JobFilter
from edgematch_service.worker.run import run_next
from edgematch_service.worker.runtime import build_runtime
from edgematch_service.worker.slice import run_slice
from edgematch_service.worker.sweeper import take_back_leases
from tests.harness.puzzles import endless, puzzle_of

GOING_ON = threading.Event()


@pytest.fixture
def runtime(stores):
    runtime = build_runtime(Settings(**stores))
    with closing(runtime.database):
        schema.migrate(runtime.database)
        yield runtime


def submit(runtime, *puzzles, time_limit=3600, **order):
    problems = Batch.of([edgematch.Problem("1", puzzle) for puzzle in puzzles])
    return runtime.database.write(
        submitting.submit, problems, runtime.settings, submitting.Order(time_limit, 100, **order)
    )


def only_job(runtime, batch):
    (job,) = runtime.database.read(jobs.page, batch.id, JobFilter(), start=0, limit=2)
    return job


def joined(runtime, seed=0, **limits):
    batch = submit(runtime, puzzle_of(endless(seed)), **limits)
    run_next(runtime, "slow", GOING_ON)
    return batch


def next_slice(runtime):
    return runtime.database.write(turns.claim_slow_work, 600)


def test_a_task_that_was_taken_back_cannot_be_renewed_or_finished(runtime):
    database = runtime.database
    batch = submit(runtime, edgematch.Puzzle([[1, 2, 3, 4]]))
    task = database.write(tasks.claim, "fast", 600)
    assert database.read(recovery.lapsed, everything=False).tasks == []
    assert database.write(tasks.renew, task, -1)
    take_back_leases(runtime)
    assert database.write(tasks.claim, "fast", 600).lost_attempts == 1

    assert not database.write(tasks.renew, task, 600)
    assert not database.write(endings.finish, task, [Answer(error="late")], [])
    assert only_job(runtime, batch).state == "running"


def test_a_slice_that_was_taken_back_stores_nothing(runtime):
    batch = joined(runtime)
    held = next_slice(runtime)
    take_back_leases(runtime, everything=True)
    assert runtime.database.write(slices.renew, held, 600) is None
    run_slice(runtime, held, GOING_ON)
    assert only_job(runtime, batch).progress.seconds == 0


def test_a_slice_that_commits_clears_the_lost_attempts(runtime):
    batch = joined(runtime)
    for losses in (4, 4, 4, 5):
        for _ in range(losses):
            assert isinstance(next_slice(runtime), slices.Slice)
            take_back_leases(runtime, everything=True)
        run_next(runtime, "slow", GOING_ON)
        assert (only_job(runtime, batch).state == "failed") == (losses == 5)
    assert "worker died" in only_job(runtime, batch).error


def test_slices_never_promise_more_than_a_jobs_time(runtime):
    batch = joined(runtime, time_limit=0.03)
    held = next_slice(runtime)
    assert (held.seconds, next_slice(runtime)) == (0.03, None)
    run_slice(runtime, held, GOING_ON)
    while not only_job(runtime, batch).finished:
        run_next(runtime, "slow", GOING_ON)
    assert only_job(runtime, batch).counts.stopped_by == "time_limit"


def test_the_next_turn_goes_to_the_batch_that_has_had_least_and_then_to_the_job(runtime):
    many = submit(runtime, *(puzzle_of(endless(seed)) for seed in range(3)))
    for _ in range(3):
        run_next(runtime, "slow", GOING_ON)
    one = joined(runtime, seed=3)
    given = []
    for _ in range(6):
        held = next_slice(runtime)
        given.append((held.batch_number, held.puzzle_id))
        runtime.database.write(slices.hand_back, held.puzzle_id, held.part_id, 0, None)
    assert sorted(number for number, _ in given) == [many.number] * 3 + [one.number] * 3
    assert len({puzzle_id for _, puzzle_id in given}) == 4
