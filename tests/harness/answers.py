"""A batch to break things in the middle of, and the check that it came out right."""

import json
import signal
import time
from itertools import islice

from sqlalchemy import text

import edgematch
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import endless, grid_of, judge_input
from tests.harness.servers import eventually

SOLUTIONS_COMPARED = 1000


def busy_batch(seed, count=3000):
    """JSON problems: a search that holds its lease for two seconds, and many quick ones."""
    quick = [
        {
            "name": each.name,
            "pairs": each.puzzle.pairs,
            "pieces": [piece.edges for piece in each.puzzle.pieces],
        }
        for each in edgematch.read(judge_input(count, seed))
    ]
    return [endless(seed) | {"time_limit": 2}, *quick]


def submit_and_catch_midway(service, problems):
    batch = service.submit(problems)

    def midway():
        status = service.get(batch)
        assert status["finished_at"] is None, "the batch finished before the fault"
        return (
            status["counts"]["done"]
            and service.get(f"{batch}/jobs", limit=1)["items"][0]["state"] == "running"
        )

    eventually(midway)
    return batch


def freeze_in_a_slice(service):
    """Stops the first worker while it holds a part, so that a lease is sure to run out.

    A job can show as running between two leases. A locked part may have its commit on the way.
    """
    worker, held = service.workers[0], text("SELECT 1 FROM parts WHERE lease_until > 0 FOR SHARE SKIP LOCKED")

    def is_caught():
        worker.signal_all(signal.SIGCONT)
        time.sleep(0.05)
        worker.signal_all(signal.SIGSTOP)
        return service.database.write(lambda connection: connection.execute(held).all())

    eventually(is_caught)
    return worker


def kill_pool_in_a_slice(service):
    worker = freeze_in_a_slice(service)
    for child in worker.children():
        child.kill()
    worker.signal_all(signal.SIGCONT)


def assert_answers_are_the_solvers(service, batch, problems):
    results = service.results(batch, solutions=SOLUTIONS_COMPARED)
    for problem, result in zip(edgematch.read(json.dumps(problems)), results, strict=True):
        own = edgematch.solve(problem.puzzle, time_limit=0.01 if problem.time_limit else None)
        assert (result["name"], result["state"], result["outcome"]) == (problem.name, "done", own.outcome)
        assert (result["solution_count"], result["distinct_count"]) == (
            own.solution_count,
            own.distinct_count,
        )
        grids = [grid_of(each) for each in islice(own.solutions(), SOLUTIONS_COMPARED)]
        assert [solution["grid"] for solution in result["solutions"]] == json.loads(json.dumps(grids))
    assert_store_is_whole(service)


def assert_views_agree_with_the_api(service, batches):
    for batch in batches:
        done = list(service.pages(f"{batch}/jobs", state="done"))
        keys = ("batch_id", "id", "index", "name", "puzzle_id", "outcome", "complete", "distinct_count")
        rows = service.sql(
            "SELECT batch_id, job_id, position, name, puzzle_id, outcome, complete, distinct_count, "
            "solution_count FROM job_results "
            f"WHERE batch_id = '{batch.rpartition('/')[2]}' ORDER BY position"
        )
        assert [(*row[:-1], int(row[-1])) for row in rows] == [
            (*map(job.get, keys), job["solution_count"]) for job in done
        ]
        for job in done:
            listed = service.pages(f"/v1/puzzles/{job['puzzle_id']}/solutions", distinct=True, limit=1000)
            assert service.sql(
                "SELECT solution, board_row, board_col, piece, turns, back FROM placements "
                f"WHERE puzzle_id = '{job['puzzle_id']}' ORDER BY 1, 2, 3"
            ) == [
                (number, r, c, cell["piece"], cell["turns"], cell.get("back", False))
                for number, solution in enumerate(listed, 1)
                for r, row in enumerate(solution["grid"], 1)
                for c, cell in enumerate(row, 1)
            ]
