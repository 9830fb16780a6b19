"""Reading photographs: how many come out right with no correction, and how long each takes.

A folder has pictures and an `index.jsonl`. Each line names a `file`, and gives each card's `pieces` labels
and its `corners`, both clockwise from the same corner, and the puzzle's `solution_count`. `AL` fits `AR`.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import edgematch
from benchmarks.baselines import Bench
from benchmarks.report import duration, row
from tests.harness.photos import PUZZLE, is_right, photograph

_MOST_SECONDS = 5
_DRAWN = ("apart", 20), ("touching", 20), ("scan", 0)


class Labelled(NamedTuple):
    name: str
    data: bytes
    pieces: list
    corners: list
    solvable: bool


def photographs(bench: Bench) -> None:
    pictures = list(_in_folder(bench.photos) if bench.photos else _drawn(bench.seeds))
    # The first reading also loads the code.
    _judged(pictures[0])
    times, faults = zip(*map(_judged, pictures), strict=True)
    for solvable, work in (
        (True, "Solvable photographs that come out right"),
        (False, "Unsolvable ones that stay so"),
    ):
        own = {
            each.name: fault
            for each, fault in zip(pictures, faults, strict=True)
            if each.solvable == solvable
        }
        wrong = [f"; {name} {fault}" for name, fault in own.items() if fault]
        if own:
            row(work, f"{len(own) - len(wrong)} of {len(own)}{''.join(wrong)}")
    row(
        "Reading one photograph",
        f"median {duration(median(times))}, slowest {duration(max(times))}",
        target=f"under {_MOST_SECONDS} s",
        met=max(times) < _MOST_SECONDS,
    )


def _judged(picture: Labelled) -> tuple[float, str]:
    """The seconds that reading took, and what is wrong, if anything."""
    start = perf_counter()
    try:
        reading = edgematch.read_photo(picture.data)
    except edgematch.InputError:
        return perf_counter() - start, "is refused"
    seconds = perf_counter() - start
    if picture.solvable:
        right = is_right(reading, picture.pieces, picture.corners)
    else:
        right = edgematch.solve(reading.problem.puzzle).outcome == "unsolvable"
    return seconds, "" if right else f"is wrong, with {len(reading.doubtful)} doubtful"


def _in_folder(folder: Path) -> Iterator[Labelled]:
    for each in map(json.loads, (folder / "index.jsonl").read_text("utf-8").splitlines()):
        data = (folder / each["file"]).read_bytes()
        yield Labelled(each["file"], data, each["pieces"], each["corners"], each["solution_count"] > 0)


def _drawn(seeds: list[int]) -> Iterator[Labelled]:
    pieces = [piece.edges for piece in PUZZLE.pieces]
    for seed in seeds:
        for layout, tilt in _DRAWN:
            shot = photograph(PUZZLE, seed, layout, tilt=tilt, shadow=0.3, glare=0.3)
            yield Labelled(f"{layout} {seed}", shot.data, pieces, shot.corners.tolist(), True)
