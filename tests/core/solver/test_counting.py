"""Counts that go past the listed solutions, held to the search."""

import json
import random
import sys

import pytest

import edgematch
from edgematch import Fixed, Puzzle, solve
from edgematch._model.puzzle import pack
from edgematch._solver.counting.count import Count, estimate_of
from edgematch._solver.part import whole
from tests.harness.puzzles import cases, planted, puzzle_of, turn
from tests.harness.servers import needs_kernel


@pytest.fixture
def signs_of():
    needs_kernel()
    from edgematch._solver.counting.signs import signs_of

    return signs_of.__wrapped__


def sums_of(signs):
    return list(map(sum, zip(*map(signs.block, range(signs.blocks)), strict=True)))


def small_board(rng):
    """With few kinds, so that many of its boards equal their own turns."""
    rows, cols = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (3, 4), (2, 5), (4, 4)])
    size, labels, pairs = rows * cols, *rng.choice([("ab", []), ("abc", []), ("aA", ["aA"]), ("aAb", ["aA"])])
    copies = 4 if size == 16 else rng.choice([1, 2, 2, 4])
    pieces = [each for _ in range(size // copies) for each in [rng.choices(labels, k=4)] * copies]
    pieces += [(rng.choices(labels, k=rng.choice([1, 2])) * 4)[:4] for _ in range(size % copies)]
    pieces = [turn(piece, rng.randrange(4)) for piece in pieces]
    more = rng.choice(
        [
            *[{}] * 5,
            {"rotate": False},
            {"fixed": [Fixed("2", 1, 2, rng.choice([None, 1]))]},
            {"frame": rng.choices(labels, k=rows + cols) * 2},
            {"border": "a"},
        ]
    )
    return Puzzle(pieces, rows=rows, cols=cols, pairs=list(map(tuple, pairs)), **more)


def searched(puzzle):
    """None if there are too many for a quick test."""
    result = solve(puzzle, max_solutions=20_000)
    return (result.solution_count, result.distinct_count) if result.complete else None


@pytest.mark.parametrize("lanes", [2, 4, 8])
def test_inclusion_and_exclusion_agrees_with_the_search_at_every_width(signs_of, monkeypatch, lanes):
    monkeypatch.setattr("edgematch._solver.counting.products.MOST_LANES", lanes)
    rng, solved, symmetric = random.Random(lanes), 0, 0
    for puzzle in (small_board(rng) for _ in range(150)):
        if (expected := searched(puzzle)) is None:
            continue
        signs = signs_of(*pack(puzzle))
        pictures, unmoved = sums_of(signs)
        assert signs.counts(pictures, unmoved) == expected, edgematch.to_input([puzzle])
        solved, symmetric = solved + (pictures > 0), symmetric + (unmoved > pictures)
    assert (solved > 40, symmetric > 15) == (True, True)


def test_sums_that_doubles_cannot_hold_stay_exact_and_a_slip_is_noticed(signs_of):
    puzzle = Puzzle([list("aaaa")] * 40 + [list("aaab")] * 2, rows=6, cols=7, pairs=[])
    signs = signs_of(*pack(puzzle))
    sums = sums_of(signs)
    assert signs.counts(*sums) == searched(puzzle)
    assert max(sums) > 2**128
    with pytest.raises(ArithmeticError):
        signs.counts(sums[0] + 1, sums[1] + 1)


def test_within_a_border_it_agrees_too(signs_of):
    rng = random.Random(1)
    for rows, cols, pictures in [(3, 3, 1), (3, 4, 1), (4, 4, 2), (2, 5, 1), (4, 3, 2)] * 4:
        pairs = [(at, at + 1) for at in range(0, 2 * pictures, 2)]
        puzzle = Puzzle(
            planted(rng, rows, cols, pictures, border="x"), rows=rows, cols=cols, pairs=pairs, border="x"
        )
        signs = signs_of(*pack(puzzle))
        assert signs.counts(*sums_of(signs)) == searched(puzzle)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("case", cases("counts"), ids=lambda case: case["problem"]["name"])
def test_counts_that_could_never_be_listed(case, threads):
    needs_kernel()
    result = solve(puzzle_of(case["problem"]), max_solutions=5, count=True, threads=threads)
    assert {key: getattr(result, key) for key in case["expect"]} == case["expect"]
    assert (result.complete, result.listed_count, len(list(result.solutions(distinct=True)))) == (True, 5, 5)
    assert json.loads(edgematch.to_json(result))["listed_count"] == 5


@pytest.mark.parametrize("threads", [1, 2])
def test_every_other_board_is_counted_by_the_search(threads):
    needs_kernel()
    for case in [*cases("boards/real"), *cases("boards/corners"), *cases("fixed-and-wild")]:
        result = solve(puzzle_of(case["problem"]), max_solutions=1, count=True, threads=threads)
        counts = ("solution_count", "distinct_count")
        assert [getattr(result, key) for key in counts] == [case["expect"][key] for key in counts]
        assert (result.complete, result.listed_count) == (True, min(result.distinct_count, 1))


def test_the_parts_of_a_count_add_up_however_they_are_cut():
    needs_kernel()
    case = cases("counts")[-1]
    counter = Count(puzzle_of(case["problem"]))
    parts, runs = [counter.quickest([whole(pack(counter.puzzle)[0])])[0]], []
    while parts:
        runs.append(counter.run(parts.pop(), 0, sys.maxsize, lambda: False))
        parts += [half for part in runs[-1].rest for half in counter.divide(part, 1)]
    totals = counter.totals(sum(run.solution_count for run in runs), sum(run.distinct_count for run in runs))
    assert (len(runs) > 3, totals) == (True, tuple(case["expect"].values()))


def sweep_without_the_clock(monkeypatch, width):
    sweeps = "edgematch._solver.counting.estimate._sweeps"
    monkeypatch.setattr(sweeps, lambda sampler, _: [sampler.sweep(width) for _ in range(24)])


def test_nine_in_ten_intervals_hold_the_truth_and_a_thin_sample_gives_none(monkeypatch):
    needs_kernel()
    sweep_without_the_clock(monkeypatch, 400)
    rng, held = random.Random(1), []
    for pictures in (2, 3) * 20:
        puzzle = Puzzle(
            planted(rng, 4, 4, pictures), pairs=[(at, at + 1) for at in range(0, 2 * pictures, 2)]
        )
        if estimate := estimate_of(puzzle, 1, None):
            truth = solve(puzzle, max_solutions=1, count=True).distinct_count
            held.append(estimate.low <= truth <= estimate.high)
    assert len(held) >= 15
    assert sum(held) >= 0.9 * len(held)
    sweep_without_the_clock(monkeypatch, 4)
    assert (
        estimate_of(Puzzle(planted(rng, 6, 6, 6), pairs=[(at, at + 1) for at in range(0, 12, 2)]), 1, None)
        is None
    )


def test_a_count_that_is_stopped_has_true_lower_bounds():
    puzzle = puzzle_of(cases("counts")[0]["problem"])
    stopped = solve(puzzle, max_solutions=3, count=True, stop=lambda: True)
    assert (stopped.stopped_by, stopped.progress.estimate) == ("stop", None)
    assert stopped.listed_count <= stopped.distinct_count < 10**9
