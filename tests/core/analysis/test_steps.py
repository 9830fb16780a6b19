import dataclasses
import random
import signal
import subprocess
import sys
from operator import xor

import pytest

import edgematch
from edgematch._analysis import difficulty, steps
from edgematch._analysis.steps import analyse_listing
from edgematch._model.puzzle import pack
from tests.core.analysis.boards import glued, latin_square, macmahon, rings, torus
from tests.harness.puzzles import CASES, endless, planted, puzzle_of, teeming

SAMPLE = edgematch.read((CASES / "judge-sample.in").read_text())[0].puzzle
# It has no solution, and its fingerprint would take very long.
SYMMETRIC = latin_square(16, xor)


@pytest.mark.parametrize(
    "problem",
    [
        macmahon(2, 2),
        rings(2, 3, 3),
        torus(3),
        torus(3) | {"fixed": [{"piece": "1", "row": 2, "col": 2}]},
        latin_square(4, xor) | {"border": "x"},
        glued(random.Random(1), 6, 2),
        {"pieces": [list("aaaa")] * 64},
    ],
)
def test_the_least_steps_come_to_what_one_call_gives(problem, monkeypatch):
    puzzle = pack(puzzle_of(problem))
    at_once = analyse_listing(*puzzle, 60, True)
    monkeypatch.setattr(steps, "_LEAST_SECONDS", -1)
    monkeypatch.setattr(difficulty, "_FIRST_NODES", 23)
    step, rests = analyse_listing(*puzzle, -1, True), set()
    while step.rest is not None:
        assert step.rest.isascii()
        assert step.rest not in rests
        assert step.fingerprint in (None, at_once.fingerprint)
        assert step.difficulty in (None, at_once.difficulty)
        rests.add(step.rest)
        step = analyse_listing(*puzzle, -1, True, step.rest)
    assert step == at_once
    assert len(rests) > 1


def test_a_small_puzzle_takes_one_step_however_short():
    assert analyse_listing(*pack(SAMPLE), 0, True) == (edgematch.analyse(SAMPLE).fingerprint, 505.375, None)


def test_a_rest_of_another_version_starts_again():
    assert analyse_listing(*pack(SAMPLE), 1, True, "0:anything") == analyse_listing(*pack(SAMPLE), 1, True)


def test_a_count_that_is_no_longer_wanted_is_dropped():
    puzzle = pack(puzzle_of(teeming(5)))
    step = analyse_listing(*puzzle, 0, True)
    assert step.rest
    assert analyse_listing(*puzzle, 60, False, step.rest) == analyse_listing(*puzzle, 60, False)


def test_the_rest_of_a_long_fingerprint_stays_small():
    puzzle, rest = pack(puzzle_of(SYMMETRIC)), None
    for _ in range(4):
        rest = analyse_listing(*puzzle, 0, False, rest).rest
        assert len(rest) < 10_000


def test_a_symmetric_board_stops_at_its_time_limit():
    assert edgematch.analyse(puzzle_of(SYMMETRIC), 0.05) == edgematch.Analysis(None, None)


def test_a_slow_fingerprint_leaves_time_for_the_difficulty():
    # A ring that can start with any piece. Each label above is below another piece, so all look alike.
    below = random.Random(1).sample(range(256), 256)
    pieces = [[f"up {at}", (at + 1) % 256, f"up {below[at]}", at] for at in range(256)]
    puzzle = pack(edgematch.Puzzle(pieces, rows=1, rotate=False))
    step = analyse_listing(*puzzle, 0, True)
    while step.rest and not step.difficulty:
        step = analyse_listing(*puzzle, 0, True, step.rest)
    assert step[:2] == (None, 256)


@pytest.mark.parametrize("problem", [teeming(8), endless()])
def test_a_slow_count_or_search_leaves_time_for_the_fingerprint(problem):
    puzzle = puzzle_of(problem)
    expected = analyse_listing(*pack(puzzle), 60, False).fingerprint
    assert edgematch.analyse(puzzle, time_limit=0.1) == edgematch.Analysis(expected, None)


def test_the_solver_says_that_there_is_no_solution_where_the_count_would_never_end():
    pieces = [*planted(random.Random(1), 8, 8, 2)[1:], list("wxyz")]
    fixed = [edgematch.Fixed("64", 8, 8)]
    analysis = edgematch.analyse(edgematch.Puzzle(pieces, fixed=fixed), time_limit=None)
    assert analysis.fingerprint
    assert analysis.difficulty is None


def test_a_signal_interrupts_an_analysis_without_a_limit():
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            edgematch.analyse(puzzle_of(teeming(8)), None)
    finally:
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("time_limit", [0, -1, True, "5", float("nan")])
def test_a_bad_time_limit_is_refused(time_limit):
    with pytest.raises(edgematch.InputError, match="time_limit must be a number of seconds above 0"):
        edgematch.analyse(SAMPLE, time_limit)


def test_a_problem_is_not_taken_for_its_puzzle():
    with pytest.raises(TypeError, match=r"such as problem\.puzzle, not a Problem"):
        edgematch.analyse(edgematch.Problem("1", SAMPLE))


def test_an_analysis_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        edgematch.analyse(SAMPLE).difficulty = 1


def test_the_loops_load_on_first_use_and_give_the_same_without_a_compiler():
    program = (
        "import sys\n"
        "sys.modules['edgematch._analysis.kernel'] = sys.modules['edgematch._solver.kernel'] = None\n"
        "import edgematch\n"
        "assert 'edgematch._analysis.loops' not in sys.modules\n"
        "print(edgematch.analyse(edgematch.read(sys.stdin.read())[0].puzzle))"
    )
    text = edgematch.to_input([SAMPLE])
    printed = subprocess.check_output([sys.executable, "-c", program], input=text, text=True)
    assert printed == f"{edgematch.analyse(SAMPLE)}\n"
