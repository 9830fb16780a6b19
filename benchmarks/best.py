"""The best board: how soon a small one is proved, and how good a large one is after ten seconds."""

import random
from statistics import median

from benchmarks.baselines import Bench
from benchmarks.report import agree, duration, row, spent
from edgematch import Best, find_best
from edgematch._model.best import Goal
from edgematch._write.best import best_json
from tests.harness.best import checked_faults
from tests.harness.puzzles import named, puzzle_of

_SMALL_BOARDS = 200
_PUBLISHED = ("INF6102 C", "INF6102 E", "META'10 16x16")
_SECONDS = 10


def best_boards(bench: Bench) -> None:
    for side in (3, 4):
        _proofs(side)
    for name in _PUBLISHED:
        _most_seams(name, bench.seeds)


def _proofs(side: int) -> None:
    rng = random.Random(side)
    # The first search also loads the code.
    _, *runs = (_search(_random_halves(rng, side), "pieces") for _ in range(1 + _SMALL_BOARDS))
    agree(f"the proofs for a {side}×{side}", all(best.complete for _, best in runs), True)
    times = [seconds for seconds, _ in runs]
    row(
        f"The most pieces, proved: {_SMALL_BOARDS} random {side}×{side} boards with 2 to 12 pictures",
        f"median {duration(median(times))}, slowest {duration(max(times))}",
    )


def _most_seams(name: str, seeds: list[int]) -> None:
    """Each seed shuffles the pieces. The limit is on the clock, so a busy machine gives worse boards."""
    problem, mismatches = named(name), []
    for seed in seeds:
        pieces = random.Random(seed).sample(problem["pieces"], len(problem["pieces"]))
        _, best = _search(problem | {"pieces": pieces}, "edges")
        mismatches.append(best.seams - best.matched)
    row(
        f"Mismatches after {_SECONDS} s: {name}, of {best.seams} seams",
        ", ".join(map(str, sorted(mismatches))),
    )


def _random_halves(rng: random.Random, side: int) -> dict:
    pairs = [[f"{picture}a", f"{picture}b"] for picture in range(rng.randint(2, 12))]
    pieces = [[rng.choice(rng.choice(pairs)) for _ in range(4)] for _ in range(side * side)]
    return {"rows": side, "cols": side, "pairs": pairs, "pieces": pieces}


def _search(problem: dict, goal: Goal) -> tuple[float, Best]:
    seconds, best = spent(find_best, puzzle_of(problem), goal, _SECONDS)
    checked_faults(problem, best_json(best))
    return seconds, best
