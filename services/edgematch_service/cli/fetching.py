"""What `edgematch submit` prints of a batch that has finished, in bounded memory."""

import json
from collections.abc import Iterator
from heapq import merge

from edgematch import Placement, Progress, Puzzle, Solution, to_judge
from edgematch._engine import Json, Sieve, json_list
from edgematch_service.cli.progress import how_far
from edgematch_service.cli.solve import UNKNOWN
from edgematch_service.cli.terminal import emit
from edgematch_service.client import Batch, Client, Result
from edgematch_service.client._connection import Connection
from edgematch_service.client._requests import batch_path, query_of

_ANSWERS = ("solved", "unsolvable")


def print_results(connection: Connection, batch: Batch, format: str, solutions: int, filters: Json) -> None:
    # The server refuses judge text with gaps in it, so that is written here, from JSON.
    has_gaps = sum(batch["outcomes"][outcome] for outcome in _ANSWERS) < batch["total"]
    sent = "ndjson" if format == "json" or (format == "judge" and has_gaps) else format
    query = query_of({"format": sent, "solutions": 1 if format == "judge" else solutions, **filters})
    # Nothing is printed until the download is whole, so starting it again repeats nothing.
    with connection.reply("GET", f"{batch_path(batch['id'])}/results", params=query) as (body, _):
        lines = map(bytes.decode, body)
        if sent == format:
            emit(lines)
        elif format == "json":
            emit(json_list("results", ([line.rstrip()] for line in lines)))
        else:
            emit(_judge_text(result) for result in map(json.loads, lines) if result["outcome"] in _ANSWERS)


def unanswered(client: Client, batch: Batch, format: str, filters: Json) -> Iterator[str]:
    """A line for each job that failed or was cancelled, and each that judge text had to leave out.

    No filter hides the first two kinds, since either might have passed it with an answer.
    """
    wanted = [{"state": state} for state in ("failed", "cancelled") if batch["counts"][state]]
    if format == "judge" and batch["outcomes"]["unknown"] and filters["outcome"] in (None, "unknown"):
        wanted.append(filters | {"outcome": "unknown"})
    found = (client.results(batch["id"], solutions=0, **each) for each in wanted)
    return map(_why_unanswered, merge(*found, key=lambda result: result["index"]))


def undecided(client: Client, batch: Batch, sieve: Sieve) -> int:
    """How many searches ran out of time, and did not pass the filters with what they had found."""
    if sieve == Sieve():
        return 0
    stopped = client.results(batch["id"], complete=False, solutions=0)
    return sum(each["stopped_by"] == "time_limit" and not sieve.passes(dict(each), False) for each in stopped)


def _judge_text(result: Result) -> str:
    puzzle = Puzzle(**{key: value for key, value in result["puzzle"].items() if key != "name"})
    # An unsolvable puzzle gets an empty grid, which is written as "No Solution".
    rows = (row for solution in result["solutions"] for row in solution["grid"])
    grid = tuple(tuple(Placement(**cell) for cell in row) for row in rows)
    return to_judge(Solution(puzzle, grid), name=result["name"])


def _why_unanswered(result: Result) -> str:
    reason = {"done": UNKNOWN, "failed": f"failed: {result['error']}"}.get(result["state"], result["state"])
    if progress := result["progress"]:
        reason = f"{reason}; {how_far(Progress(**progress))} on one core; submit it again to go on"
    return f"problem {result['name']} (job {result['id']}): {reason}"
