import random
import threading
from math import inf

import pytest

import edgematch
from edgematch import Fixed, InputError, Puzzle, find_best
from edgematch._solver.best import reference, search
from edgematch._solver.deadline import Deadline
from edgematch._write.best import best_json
from tests.harness.best import checked_faults, fewest_faults, random_problem
from tests.harness.puzzles import SAMPLE_IN, endless, named, planted, puzzle_of
from tests.harness.servers import needs_kernel

SMALL = [(1, 1), (1, 2), (3, 1), (2, 2), (1, 5), (2, 3), (3, 2)]
each_goal = pytest.mark.parametrize("goal", ["pieces", "edges"])


@pytest.fixture(params=["compiled", "plain"])
def _each_search(request, monkeypatch):
    if request.param == "compiled":
        needs_kernel()
    else:
        monkeypatch.setattr(search, "improve", reference.improve)
        monkeypatch.setattr(search, "QUICKLY_PROVED", reference.QUICKLY_PROVED)


each_search = pytest.mark.usefixtures("_each_search")


def problems(sizes, count, most_pictures=3):
    rng = random.Random(str(sizes))
    return (random_problem(rng, *rng.choice(sizes), rng.randint(1, most_pictures)) for _ in range(count))


def faults_of(problem, best):
    return checked_faults(problem, best_json(best))


def proof_of(standing):
    from edgematch._solver.best.proof import Proof

    return Proof(standing.tables, lambda: False)


def started(sizes, count, goal, most_pictures=3):
    """Each problem that is not refused, with a search that has only its first board."""
    for problem in problems(sizes, count, most_pictures):
        try:
            yield problem, search.start(puzzle_of(problem), goal, Deadline(inf))
        except InputError:
            continue


@each_goal
@each_search
def test_no_placement_is_better_and_only_the_impossible_is_refused(goal):
    seen = set()
    for problem in problems(SMALL, 250):
        seen.add(fewest := fewest_faults(problem, goal))
        if fewest == inf:
            with pytest.raises(InputError):
                find_best(puzzle_of(problem), goal)
        else:
            best = find_best(puzzle_of(problem), goal, time_limit=None)
            assert (faults_of(problem, best), best.complete) == (fewest, True), problem
    assert seen >= {0, 1, 2, 3, inf}


@each_goal
def test_the_proof_alone_rules_out_no_board_that_exists(goal):
    """In a whole search the beam mostly has the best board first, which would hide a false proof."""
    needs_kernel()
    for problem, standing in started([(2, 3), (3, 3), (4, 2), (1, 7)], 120, goal):
        floor, proof = standing.floor, proof_of(standing)
        faults = next(faults for faults in range(20) if proof.search(faults, 10**12))
        standing.floor = 0
        reference.improve(standing)
        assert floor <= faults == standing.faults, problem


@each_goal
@each_search
@pytest.mark.parametrize("time_limit", [1e-9, 0.05])
def test_a_large_board_keeps_the_rules_however_soon_it_is_stopped(goal, time_limit):
    for problem, _ in started([(5, 5), (7, 9), (1, 70), (30, 2), (16, 16)], 12, goal, most_pictures=12):
        faults_of(problem, find_best(puzzle_of(problem), goal, time_limit))


@each_search
def test_eight_cards_fit_in_the_samples_second_problem():
    boards = [find_best(problem.puzzle) for problem in edgematch.read(SAMPLE_IN)]
    assert [(best.placed, best.complete) for best in boards] == [(9, True), (8, True), (9, True)]
    assert boards[0].grid[1][1].turns == 0


def test_a_card_that_fits_nothing_is_seen_among_countless_boards_of_the_rest():
    needs_kernel()
    rng = random.Random(1)
    pieces = [rng.choices("abc", k=4) for _ in range(24)] + [list("wxyz")]
    standing = search.start(Puzzle(pieces), "pieces", Deadline(inf))
    assert proof_of(standing).search(0, 10**6) is False


@each_goal
def test_a_solution_is_the_best_board(goal):
    needs_kernel()
    problem = named("Brendan Owen 6x6 benchmark")
    best = find_best(puzzle_of(problem), goal, time_limit=None)
    assert (faults_of(problem, best), best.complete) == (0, True)


@pytest.mark.parametrize(
    "puzzle",
    [
        puzzle_of(named("Brendan Owen 6x6 benchmark")),
        Puzzle(planted(random.Random(1), 14, 14, 3), pairs=[(0, 1), (2, 3), (4, 5)]),
    ],
    ids=["framed", "halves with a free rim"],
)
def test_one_sweep_of_the_beam_all_but_solves_a_board(puzzle):
    needs_kernel()
    from edgematch._solver.best.improver import Improver

    standing = search.start(puzzle, "edges", Deadline(inf))
    assert standing.faults > 6
    Improver(standing, random.Random(0), 1).afresh(2000)
    assert standing.faults <= 2


@each_goal
@each_search
def test_a_search_that_time_ends_is_not_complete(goal):
    pieces = planted(random.Random(1), 16, 16, 9, border="rim")
    assert not find_best(
        Puzzle(pieces, pairs=[(n, n + 1) for n in range(0, 18, 2)], border="rim"), goal, 0.1
    ).complete


def test_searches_in_threads_do_not_disturb_each_other():
    problem, found = endless() | {"rows": 8, "cols": 8}, []
    threads = [
        threading.Thread(target=lambda goal=goal: found.append(find_best(puzzle_of(problem), goal, 0.2)))
        for goal in ("pieces", "edges")
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [faults_of(problem, best) > 0 for best in found] == [True, True]


def test_a_board_of_fixed_pieces_is_turned_to_fit():
    pieces = [
        [f"{row}-{col}", f"{row}|{col + 1}", f"{row + 1}-{col}", f"{row}|{col}"]
        for row in range(16)
        for col in range(16)
    ]
    fixed = [Fixed(str(cell + 1), cell // 16 + 1, cell % 16 + 1) for cell in range(256)]
    best = find_best(Puzzle([piece[1:] + piece[:1] for piece in pieces], fixed=fixed))
    assert (best.placed, best.matched, best.complete) == (256, 480, True)


@pytest.mark.parametrize(
    ("goal", "rules", "cause"),
    [
        ("edges", {"border": "a"}, "too few pieces show the border 'a' to fill the rim: 1 for the 2 at"),
        (
            "pieces",
            {"border": "a", "fixed": [Fixed("2", 1, 1)]},
            "piece '2' in row 1, column 1 does not show",
        ),
        ("pieces", {"fixed": [Fixed("1", 1, 1), Fixed("2", 1, 2)]}, "pieces '1', '2' do not fit each other"),
        ("seams", {}, "goal must be pieces or edges, not 'seams'"),
    ],
)
def test_a_refusal_names_its_cause(goal, rules, cause):
    with pytest.raises(InputError, match=cause):
        find_best(Puzzle([["a"] * 4, ["b"] * 4], rows=1, **rules), goal)


def test_bad_arguments_are_refused():
    [problem, *_] = edgematch.read(SAMPLE_IN)
    with pytest.raises(TypeError, match=r"problem\.puzzle"):
        find_best(problem)
    with pytest.raises(InputError, match="time_limit"):
        find_best(problem.puzzle, time_limit=0)
