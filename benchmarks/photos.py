"""Reading photographs: how many come out right unaided, how many with a person's help, and how long it takes.

A folder has pictures and an `index.jsonl`. Each line names a `file`, and gives each card's `pieces` labels
and its `corners`, both clockwise from the same corner. `AL` fits `AR`, unless `match` is `equal`. A picture
that is `hard` is left out of the trial with a person.
"""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import edgematch
from benchmarks.baselines import Bench
from benchmarks.report import duration, row
from tests.harness.photos import PUZZLE, Person, photograph

_MOST_BOARDS = 4
_DRAWN = ("apart", 20), ("touching", 20), ("scan", 0)


class Labelled(NamedTuple):
    name: str
    data: bytes
    person: Person
    is_hard: bool = False


class Trial(NamedTuple):
    name: str
    is_right: bool
    is_sure: bool
    is_exact: bool
    ends_right: bool | None
    first_seconds: float
    further_seconds: list[float]


def photographs(bench: Bench) -> None:
    pictures = list(_in_folder(bench.photos) if bench.photos else _drawn(bench.seeds))
    # The first reading also loads the code.
    _tried(pictures[0])
    trials = list(map(_tried, pictures))
    for work, among, key in (
        ("Photographs that come out right unaided", trials, "is_right"),
        ("Right readings that are sure", [each for each in trials if each.is_right], "is_sure"),
        ("Sure readings that have every edge right", [each for each in trials if each.is_sure], "is_exact"),
        (
            "Right within four boards, with a person",
            [each for each in trials if each.ends_right is not None],
            "ends_right",
        ),
    ):
        others = [each.name for each in among if not getattr(each, key)]
        row(work, f"{len(among) - len(others)} of {len(among)}" + f"; not {', '.join(others)}" * bool(others))
    for work, times in (
        ("A first reading", [each.first_seconds for each in trials]),
        ("A further one, with the cards told", [time for each in trials for time in each.further_seconds]),
    ):
        if times:
            row(work, f"median {duration(median(times))}, slowest {duration(max(times))}")


def _tried(picture: Labelled) -> Trial:
    person, start = picture.person, perf_counter()
    try:
        first = edgematch.read_photo(picture.data, {"match": person.match})
    except edgematch.InputError:
        first = None
    seconds, further = perf_counter() - start, []
    start = perf_counter()
    for last in islice(person.boards(picture.data, first), _MOST_BOARDS):
        further += [perf_counter() - start] * (last is not first)
        start = perf_counter()
    is_asked = person.has_a_solution(last) and not picture.is_hard
    ends_right = not person.seams(last, last.proposal.grid)["misfits"] if is_asked else None
    unaided = (person.is_right(first), first.sure, person.is_exact(first)) if first else (False,) * 3
    return Trial(picture.name, *unaided, ends_right, seconds, further)


def _in_folder(folder: Path) -> Iterator[Labelled]:
    for each in map(json.loads, (folder / "index.jsonl").read_text("utf-8").splitlines()):
        data = (folder / each["file"]).read_bytes()
        person = Person(each["pieces"], each["corners"], each.get("match", "halves"))
        yield Labelled(each["file"], data, person, bool(each.get("hard")))


def _drawn(seeds: list[int]) -> Iterator[Labelled]:
    pieces = [piece.edges for piece in PUZZLE.pieces]
    for seed in seeds:
        for layout, tilt in _DRAWN:
            shot = photograph(PUZZLE, seed, layout, tilt=tilt, shadow=0.3, glare=0.3)
            yield Labelled(f"{layout} {seed}", shot.data, Person(pieces, shot.corners))
