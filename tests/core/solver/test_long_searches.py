"""The stages of a search, threads and progress."""

import pickle
import random
import sys
import threading
from contextlib import contextmanager
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch._model.batch import Batch
from edgematch._model.puzzle import pack
from edgematch._model.result import boards_of
from edgematch._solver import driver, race, reference, stages
from edgematch._solver.part import Stage, whole
from edgematch._solver.pruning import plan_of
from edgematch._solver.search import Search
from edgematch._solver.solve import first_boards
from edgematch._solver.tree import Tree
from tests.harness.any_board import ANY_BOARD, puzzle_from
from tests.harness.puzzles import assert_solves, cases, endless, grid_of, named, puzzle_of
from tests.harness.servers import needs_kernel
from tests.harness.small_boards import PLANTED

MACMAHON = {
    "problem": named("MacMahon squares"),
    "expect": {"solution_count": 27_295_744, "distinct_count": 53_312},
}


@contextmanager
def small_stages():
    """So that a 3×4 goes through all of them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "_NODES_FOR_EACH_RESTART", 50)
        patch.setattr(stages, "_NODES_WORTH_A_RACE", 50)
        patch.setattr(stages, "RESTART_NODES", 20)
        patch.setattr(stages, "_MOST_RESTARTS", 10)
        patch.setattr(race, "_NODES_FOR_EACH_SAMPLED", 1e-9)
        patch.setattr(race, "_FIRST_POPULATION", 4)
        patch.setattr(race, "_LAST_POPULATION", 4)
        patch.setattr(race, "_WORTH_CHANGING_PERCENT", 200)
        yield


def searched(searcher, opening, rng):
    """The boards and the count, with pauses, limits and stops wherever `rng` puts them."""
    parts, boards, solution_count = [opening], b"", 0
    while parts:
        searcher.step_nodes = rng.choice([1, 30, 1000])
        run = searcher.run(parts[0], 0, rng.choice([1, 2, 1000]), lambda: rng.random() < 0.002)
        parts[:1] = run.rest
        boards, solution_count = boards + run.boards, solution_count + run.solution_count
    return boards, solution_count


def first(puzzle, threads):
    return next(first_boards(Batch.of([edgematch.Problem("1", puzzle)]), None, threads))


def looks(plan, boards):
    tiles, route = memoryview(boards).cast("H"), whole(plan.rules).route
    starts = range(0, len(tiles), len(route))
    return sorted(min(reference.looks_by_move(plan, route, tiles[at : at + len(route)])) for at in starts)


@settings(max_examples=150)
@given(
    PLANTED.map(puzzle_of) | ANY_BOARD.map(puzzle_from), st.integers(1, 300), st.integers().map(random.Random)
)
def test_the_stages_list_each_solution_once_in_an_order_that_no_pause_changes(puzzle, opening_nodes, rng):
    plan = plan_of(puzzle)
    boards, solution_count, nodes, rest = Tree(plan).walk(whole(plan.rules), 100_000, 500)
    if rest is not None:
        return
    opening, plainly = whole(plan.rules)._replace(stage=Stage.OPENING, left=opening_nodes), Search(puzzle)
    if nodes < 3000:
        plainly.tree = reference.Tree(plan)
    with small_stages():
        found = searched(Search(puzzle), opening, rng)
        assert found == searched(plainly, opening, rng)
    assert (looks(plan, found[0]), found[1]) == (looks(plan, boards), solution_count)


def test_restarts_find_a_board_that_the_opening_does_not(monkeypatch):
    needs_kernel()
    monkeypatch.setattr(driver, "_SECONDS_BEFORE_THREADS", 0)
    problem = named("framed-8x8-3+6-s1")
    searcher, passed = Search(puzzle_of(problem)), []
    parts = (whole(searcher.plan.rules),)
    while not (run := searcher.run(parts[0], 0, 1, lambda: False)).boards:
        parts = run.rest
        passed.append(parts[0].stage)
    assert list(dict.fromkeys(passed)) == [Stage.OPENING, Stage.RACE, Stage.RESTARTS]
    assert [part.stage for part in run.rest] == [Stage.TREE] * 2
    for threads in (1, 3):
        assert first(puzzle_of(problem), threads) == memoryview(run.boards).cast("H").tolist()


def test_a_run_of_restarts_ends_with_them_so_that_the_tree_can_be_divided():
    needs_kernel()
    searcher = Search(puzzle_of(named("framed-8x8-3+6-s1")))
    tree = whole(searcher.plan.rules)._replace(stage=Stage.TREE, left=0)
    run = searcher.run(tree._replace(stage=Stage.RESTARTS, left=2), 5, 1000, lambda: False)
    assert run.rest == (tree,)
    assert len(searcher.divide(tree, 1)) == 2


@pytest.mark.parametrize(
    "case",
    [MACMAHON, *(case for case in cases("long-searches") if case["expect"])],
    ids=lambda case: case["problem"]["name"],
)
def test_hard_boards_give_their_counts_on_two_threads(case):
    needs_kernel()
    result = edgematch.solve(puzzle_of(case["problem"]), time_limit=None, threads=2)
    assert (result.solution_count, result.distinct_count) == (
        case["expect"]["solution_count"],
        case["expect"]["distinct_count"],
    )
    assert_solves(case["problem"], grid_of(next(result.solutions())))


def test_threads_and_limits_keep_the_order_of_solutions(monkeypatch):
    needs_kernel()
    monkeypatch.setattr(driver, "_SECONDS_BEFORE_THREADS", 0)
    puzzle, threads = puzzle_of(MACMAHON["problem"]), threading.active_count()
    alone = edgematch.solve(puzzle, max_solutions=5000)
    assert edgematch.solve(puzzle, max_solutions=5000, threads=3) == alone
    for count in (1, 17, 1234):
        result = edgematch.solve(puzzle, max_solutions=count, threads=2)
        assert list(boards_of(result)) == list(boards_of(alone))[:count]
    assert first(puzzle, threads=2) == next(boards_of(alone))
    assert threading.active_count() == threads


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_is_reported_on_the_callers_thread_and_never_falls(threads):
    needs_kernel()
    reports, callers = [], set()

    def note(progress):
        reports.append(progress)
        callers.add(threading.get_ident())

    def stop():
        callers.add(threading.get_ident())
        return len(reports) == 3

    puzzle = puzzle_of(named("framed-10x10-3+6-s1"))
    result = edgematch.solve(puzzle, on_progress=note, stop=stop, threads=threads, max_solutions=None)
    assert (result.stopped_by, callers) == ("stop", {threading.get_ident()})
    for before, later in pairwise([*reports, result.progress]):
        assert 0 < before.fraction <= later.fraction < 1
        assert 0 < before.seconds <= later.seconds < later.seconds_left
    assert result.progress.distinct_count == result.distinct_count


@pytest.mark.parametrize("name", ["framed-7x7-3+7-s1", "halves-6x6-6-s1", "tetravex-7x7-7-s1"])
def test_after_a_quarter_the_whole_is_estimated_within_a_factor_of_two(name):
    needs_kernel()
    puzzle = puzzle_of(named(name))
    searcher, parts, nodes, pauses = Search(puzzle), (whole(pack(puzzle)[0]),), 0, []
    while parts:
        # Pauses come by nodes, so that every run checks the same places.
        searcher.step_nodes = 1 << 18
        run = searcher.run(parts[0], 0, sys.maxsize, lambda: False)
        parts, nodes = (*run.rest, *parts[1:]), nodes + run.nodes
        pauses.append((nodes, parts))
    ratios = [(done + sum(map(searcher.size, left))) / nodes for done, left in pauses if done > nodes / 4]
    assert 0.5 < min(ratios) <= max(ratios) < 2


def test_only_a_stopped_search_has_progress():
    planes = puzzle_of(named("Planes"))
    assert edgematch.solve(planes).progress is None
    result = edgematch.solve(planes, max_solutions=1)
    assert (result.progress.distinct_count, 0 < result.progress.fraction < 1) == (1, True)
    assert pickle.loads(pickle.dumps(result)).progress == result.progress


def test_a_search_beyond_all_telling_has_no_time_left():
    rng = random.Random(1)
    pieces = [rng.choices(range(4), k=4) for _ in range(255)] + [list("wxyz")]
    progress = edgematch.solve(edgematch.Puzzle(pieces), time_limit=0.01).progress
    assert (progress.fraction < 1e-100, progress.seconds_left) == (True, None)


def test_an_exception_from_a_report_ends_every_thread():
    needs_kernel()

    def interrupt(_):
        raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        edgematch.solve(puzzle_of(endless()), threads=2, on_progress=interrupt)
    assert threading.active_count() == threads
