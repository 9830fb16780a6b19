"""Puzzles and waiting jobs as the database holds them. These are stored formats: they cannot change.

pieces       for each piece a line end, then its id and labels with tabs between
inputs       JSON under Zstandard: `[rules, jobs]`. Each of the rules is its `RuleColumns`, and each job
             is `[name, place of its rules, pieces, time_limit, max_solutions]`, and then whether it is to be
             analysed and to be counted, up to the last that is true.
puzzle_ids   the 16 bytes of each job's puzzle id
progress     JSON, as the API gives it
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import groupby, repeat
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
import zstandard

from edgematch import Progress, Puzzle
from edgematch._engine import Batch, CountProgress, RuleColumns, Rules, stored_texts, unpack

_ID_BYTES = 16

RULE_COLUMNS = RuleColumns._fields


class _StoredJob(msgspec.Struct, array_like=True):
    name: str
    place: int
    listing: str
    time_limit: float
    max_solutions: int
    analyse: bool = False
    counted: bool = False


_INPUTS = msgspec.json.Decoder(tuple[list[RuleColumns], list[_StoredJob]])


class JobInput(NamedTuple):
    """What was submitted for one job."""

    name: str
    rules: Rules
    listing: str
    time_limit: float
    max_solutions: int
    analyse: bool
    counted: bool

    @property
    def puzzle(self) -> Puzzle:
        return unpack(self.rules, self.listing)


def inputs_of(
    problems: Batch, time_limit: float, max_solutions: int, analyse: bool = False, count: bool = False
) -> list[JobInput]:
    """The options are for problems without their own."""
    shared = map(repeat, (time_limit, max_solutions, analyse, count))
    inputs = list(map(JobInput, problems.names, problems.rules, problems.listings, *shared))
    for index, own in problems.own_options.items():
        options = (
            usual if given is None else given for usual, given in zip(inputs[index][3:], own, strict=True)
        )
        inputs[index] = JobInput._make((*inputs[index][:3], *options))
    return inputs


def hash_puzzles(inputs: Sequence[JobInput], team: str) -> list[str]:
    """Each team has ids of its own. Neither its name nor the first line of a text holds a tab."""
    owner = team and f"{team}\t"
    texts = stored_texts(Batch(rules=[job.rules for job in inputs], listings=[job.listing for job in inputs]))
    return [blake2b((owner + text).encode(), digest_size=_ID_BYTES).hexdigest() for text in texts]


def encode_ids(puzzle_ids: Iterable[str]) -> bytes:
    return bytes.fromhex("".join(puzzle_ids))


def decode_ids(data: bytes) -> list[str]:
    return data.hex(" ", _ID_BYTES).split()


def encode_inputs(inputs: Sequence[JobInput]) -> bytes:
    places: dict[Rules, int] = {}
    jobs = []
    for rules, run in groupby(inputs, attrgetter("rules")):
        place = places.setdefault(rules, len(places))
        jobs += [(job.name, place, *job[2 : 7 if job.counted else 6 if job.analyse else 5]) for job in run]
    return zstandard.compress(msgspec.json.encode([list(map(RuleColumns.of, places)), jobs]), 1)


def decode_inputs(data: bytes) -> list[JobInput]:
    columns, jobs = _INPUTS.decode(zstandard.decompress(data))
    rules = [each.rules() for each in columns]
    return [
        JobInput(
            job.name,
            rules[job.place],
            job.listing,
            job.time_limit,
            job.max_solutions,
            job.analyse,
            job.counted,
        )
        for job in jobs
    ]


def rules_of_each(rows: Iterable[Sequence[Any]]) -> Iterator[Rules]:
    """The puzzles of a batch mostly share their rules, so each run of equal ones is converted once."""
    for columns, run in groupby(rows):
        rules = RuleColumns(*columns).rules()
        yield from (rules for _ in run)


def job_signature(batch_id: str, index: int) -> bytes:
    """The start of a job's id, which only someone with the batch's id could make."""
    return blake2b(index.to_bytes(4), key=batch_id.encode(), digest_size=12).digest()


def encode_progress(progress: Progress | None) -> str | None:
    return None if progress is None else msgspec.json.encode(progress).decode()


def decode_progress(text: str | None) -> Progress | None:
    return (
        None
        if text is None
        else msgspec.json.decode(text, type=CountProgress if "estimate" in text else Progress)
    )


def count_id(puzzle_id: str) -> str:
    """That of the puzzle's count, among the ids of searches."""
    return blake2b(f"count {puzzle_id}".encode(), digest_size=_ID_BYTES).hexdigest()
