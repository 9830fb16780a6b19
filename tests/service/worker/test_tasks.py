"""The worker and the store, at moments that a whole service reaches only by chance."""

import random
import threading
import time
from contextlib import closing

import pytest
from sqlalchemy import text

import edgematch
from edgematch._model.batch import Batch
from edgematch_service.settings import Settings
from edgematch_service.store import (
    clock,
    endings,
    jobs,
    recovery,
    schema,
    shares,
    slices,
    submitting,
    tasks,
    turns,
)
from edgematch_service.store.backlog import backlog
from edgematch_service.store.findings import Answer
from edgematch_service.store.matching import JobFilter
from edgematch_service.worker.run import run_next
from edgematch_service.worker.runtime import build_runtime
from edgematch_service.worker.slice import run_slice
from edgematch_service.worker.sweeper import Sweeper, take_back_leases
from tests.harness.puzzles import endless, planted, puzzle_of
from tests.harness.servers import eventually

GOING_ON = threading.Event()
LEASES = text("SELECT id FROM tasks WHERE is_leased UNION ALL SELECT id FROM parts WHERE lease_until > 0")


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


def passed_on(runtime, *puzzles, **order):
    batch = submit(runtime, *puzzles, **order)
    while runtime.database.read(turns.count_waiting, 1)["fast"]:
        run_next(runtime, "fast", GOING_ON)
    return batch


def joined(runtime, seed=0, **limits):
    batch = passed_on(runtime, puzzle_of(endless(seed)), **limits)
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
    assert not runtime.database.write(slices.renew, held, 600)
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
    many = passed_on(runtime, *(puzzle_of(endless(seed)) for seed in range(3)))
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


def test_a_team_does_not_wait_for_anothers_earlier_small_batches(runtime):
    puzzle = edgematch.Puzzle([[1, 2, 3, 4]])
    batches = {
        team: [submit(runtime, puzzle, team=team) for _ in range(size)]
        for team, size in (("red", 40), ("blue", 40))
    }
    for _ in range(30):
        run_next(runtime, "fast", GOING_ON)
    done = {team: sum(only_job(runtime, each).finished for each in own) for team, own in batches.items()}
    assert sum(done.values()) == 30
    assert min(done.values()) > 0


def test_a_team_with_one_search_gets_about_as_much_as_one_with_many(runtime):
    red = [passed_on(runtime, puzzle_of(endless(seed)), team="red") for seed in range(6)]
    blue = passed_on(runtime, puzzle_of(endless(6)), team="blue")

    def seconds(*batches):
        return sum(job.progress.seconds for each in batches if (job := only_job(runtime, each)).progress)

    while seconds(blue, *red) < 8:
        run_next(runtime, "slow", GOING_ON)
    assert 0.3 < seconds(blue) / seconds(blue, *red) < 0.7


def test_a_team_cannot_save_up_its_share(runtime):
    database = runtime.database
    for team in ("red", "blue"):
        submit(runtime, puzzle_of(endless(0)), team=team)
    database.write(shares.charge, "slow", "red", 1000)
    assert database.read(shares.busy_teams, "slow") == ["blue", "red"]
    database.write(shares.charge, "slow", "blue", 6)
    assert database.read(shares.busy_teams, "slow") == ["red", "blue"]


def test_a_long_analysis_takes_turns_and_ends_at_its_time_limit(runtime):
    """This board has a solution at once, and far too many layouts to count."""
    crowded = edgematch.Puzzle(planted(random.Random(1), 7, 7, 2), pairs=[(0, 1), (2, 3)])
    batch = passed_on(runtime, crowded, time_limit=2.5, analyse=True)
    run_next(runtime, "slow", GOING_ON)
    later = joined(runtime, time_limit=0.01)
    assert (only_job(runtime, later).state, only_job(runtime, batch).state) == ("running", "queued")
    while not only_job(runtime, batch).finished:
        run_next(runtime, "slow", GOING_ON)
    job = only_job(runtime, batch)
    assert (job.counts.distinct_count, job.analysis.difficulty) == (100, None)
    assert job.analysis.fingerprint == edgematch.analyse(crowded, time_limit=0.5).fingerprint is not None


def test_a_lease_does_not_wait_out_a_step_of_the_clock(runtime):
    database = runtime.database
    joined(runtime)
    submit(runtime, edgematch.Puzzle([[1, 2, 3, 4]]))
    submit(runtime, edgematch.Puzzle([[4, 3, 2, 1]]))
    silent, alive = (database.write(tasks.claim, "fast", seconds) for seconds in (0, 7200))
    held = database.write(turns.claim_slow_work, 0)
    assert not database.read(clock.has_stepped_back)
    for table in ("tasks", "parts"):
        step = text(f"UPDATE {table} SET lease_until = lease_until + 3600")
        database.write(lambda connection, step=step: connection.execute(step))

    stopping = threading.Event()
    Sweeper(runtime, stopping)
    eventually(lambda: not database.read(lambda connection: connection.execute(LEASES).all())[1:])
    stopping.set()
    assert [database.write(tasks.renew, task, 600) for task in (silent, alive)] == [False, True]
    assert not database.write(slices.renew, held, 600)


def test_a_mixed_batch_shares_tasks_and_only_its_hard_boards_are_passed_on(runtime):
    rng = random.Random(1)
    easy = [
        edgematch.Puzzle(planted(rng, side, side, 12), pairs=[(at, at + 1) for at in range(0, 24, 2)])
        for side in (3, 4, 5) * 10
    ]
    puzzles = [*easy[:7], puzzle_of(endless(0)), *easy[7:], puzzle_of(endless(1))]
    batch = submit(runtime, *puzzles)
    assert runtime.database.read(turns.count_waiting, 100) == {"fast": 1, "slow": 0}
    passed_on(runtime, easy[0])
    found = runtime.database.read(jobs.page, batch.id, JobFilter(), start=0, limit=100)
    assert [job.index for job in found if not job.finished] == [7, 31]
    assert [job.counts.solution_count for job in found if job.finished] == [
        edgematch.solve(each).solution_count for each in easy
    ]
    assert runtime.database.read(backlog).waiting_by_queue == {"fast": 0, "slow": 2}


def test_the_longest_wait_is_counted_from_the_last_turn(runtime):
    database = runtime.database
    passed_on(runtime, puzzle_of(endless()))
    database.write(
        lambda connection: connection.execute(text("UPDATE tasks SET queued_at = queued_at - 300"))
    )
    assert database.read(backlog).longest_wait > 300
    for _ in range(2):
        run_next(runtime, "slow", GOING_ON)
    database.write(recovery.show_idle_jobs_as_queued, 1e300)
    assert 0 < database.read(backlog).longest_wait < 100


def test_a_slice_charges_processor_time_and_not_the_clock(runtime):
    """Another thread takes the GIL whenever the search lets go of it, as a busy host takes the core."""
    batch, done = joined(runtime, time_limit=0.5), threading.Event()

    def hog():
        while not done.is_set():
            sum(range(10**6))

    threading.Thread(target=hog).start()
    began = time.thread_time()
    run_slice(runtime, next_slice(runtime), GOING_ON)
    spent = time.thread_time() - began
    done.set()
    assert 0 < only_job(runtime, batch).progress.seconds <= spent
