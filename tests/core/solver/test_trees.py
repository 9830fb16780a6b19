"""Every way in which the kernel goes down a tree is held to the plain solver."""

import random
from operator import itemgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch._model.choosing import checked_board, empty_board
from edgematch._model.puzzle import pack
from edgematch._model.rules import Rules
from edgematch._solver import reference
from edgematch._solver.part import MOST_PIECES_WITHOUT_STAGES, Part, Stage, opening_nodes, whole
from edgematch._solver.plan import bare_plan
from edgematch._solver.pruning import plan_of
from edgematch._solver.routes import other_routes, usual_route
from edgematch._solver.survey import Survey
from edgematch._solver.tree import Tree, bare_tree, first_in_opening, open_listing
from tests.harness.any_board import ANY_BOARD, puzzle_from
from tests.harness.puzzles import planted, puzzle_of
from tests.harness.servers import needs_kernel
from tests.harness.small_boards import EVERY_KIND, PLANTED, SMALL, TINY

ALL = 1 << 60
PUZZLES = EVERY_KIND.map(puzzle_of) | ANY_BOARD.map(puzzle_from)
RANDOMS = st.integers().map(random.Random)


@pytest.fixture(autouse=True, scope="module")
def _kernel():
    needs_kernel()


def any_part(rules, rng):
    """Mostly on a route that could win a race, and sometimes on one that jumps about."""
    routes = [whole(rules).route, *other_routes(rules._replace(rotate=False))]
    if len(routes[0]) <= 6:
        routes.append(bytes(rng.sample(routes[0], len(routes[0]))))
    return Part(Stage.TREE, rng.choice(routes))


def opening_of(rules):
    """Also for a board that is too small to have stages."""
    route = whole(rules).route
    return Part(Stage.OPENING, route, left=opening_nodes(len(route)))


def assert_opens_as_a_plan_does(puzzle, wanted):
    opening, opened = opening_of(pack(puzzle)[0]), open_listing(*pack(puzzle), wanted)
    tree = Tree(plan_of(puzzle))
    if len(opening.route) > MOST_PIECES_WITHOUT_STAGES or opened[3] is None:
        assert opened == tree.walk(opening, opening.left if opened[3] else ALL, wanted)
    else:
        assert (*opened[:2], None) == itemgetter(0, 1, 3)(
            tree.walk(opening._replace(stop=opened[3]), ALL, ALL)
        )
    if opened[0] or opened[3] is None:
        assert (
            first_in_opening(*pack(puzzle)) == memoryview(opened[0]).cast("H").tolist()[: len(opening.route)]
        )


def assert_trees_agree(plan, part, nodes, wanted):
    """Walks pause at the same node. Sweeps are given the stretch that the walk came through."""
    expected = boards, solution_count, _, rest = reference.Tree(plan).walk(part, nodes, wanted)
    assert Tree(plan).walk(part, nodes, wanted) == expected
    for vectors in (True, False):
        assert Tree(plan, vectors).sweep(part, nodes, wanted)[0].startswith(boards)
        stretch = part._replace(stop=rest or part.stop)
        assert Tree(plan, vectors).sweep(stretch, ALL, ALL) == (
            boards,
            solution_count,
            *Tree(plan).walk(stretch, ALL, ALL)[2:],
        )
    return expected


def test_the_kernel_is_compiled():
    assert Tree is not reference.Tree


@settings(max_examples=300)
@given(PUZZLES, RANDOMS)
def test_walks_and_sweeps_find_the_same_boards_in_the_same_order(puzzle, rng):
    plan = plan_of(puzzle)
    assert_trees_agree(plan, any_part(plan.rules, rng), 3000, 100)


@settings(max_examples=200)
@given((TINY | SMALL | PLANTED).map(puzzle_of) | ANY_BOARD.map(puzzle_from))
def test_the_short_cut_walks_as_a_plan_does(puzzle):
    rules, _ = pack(puzzle)
    if rules.fixed or rules.wild or rules.frame or rules.spare or puzzle.backs or rules.geometry.self_seams:
        assert (open_listing(*pack(puzzle), 1), first_in_opening(*pack(puzzle))) == (None, None)
    else:
        assert_opens_as_a_plan_does(puzzle, 500)


@pytest.mark.parametrize(
    ("rows", "cols"), [(4, 4), (4, 5), (6, 6), (8, 8), (9, 10), (12, 12), (16, 16), (1, 256)]
)
@pytest.mark.parametrize("border", [None, "rim", 0])
@pytest.mark.parametrize("rotate", [True, False])
def test_they_agree_at_every_width_of_set(rows, cols, border, rotate):
    rng = random.Random(rows * cols)
    pairs = [[label, label + 1] for label in range(0, 40, 2)]
    for pictures in (1, 3, 20):
        pieces = planted(rng, rows, cols, pictures, border=border, rotate=rotate)
        puzzle = edgematch.Puzzle(pieces, rows=rows, pairs=pairs, border=border, rotate=rotate)
        plan, opening = plan_of(puzzle), whole(pack(puzzle)[0])
        assert_trees_agree(plan, opening._replace(stage=Stage.TREE), 2000, 3)
        assert_opens_as_a_plan_does(puzzle, 3)
        assert_opens_as_a_plan_does(puzzle, 5000)


@settings(max_examples=100)
@given(PUZZLES, RANDOMS)
def test_samples_are_the_same(puzzle, rng):
    plan = plan_of(puzzle)
    part, population, seed = any_part(plan.rules, rng), rng.choice([1, 5, 64]), rng.getrandbits(64)
    for each in (part, *Survey(Tree(plan), part).cut(rng.randrange(1, 100))):
        assert Tree(plan).sample(each, population, seed) == reference.Tree(plan).sample(
            each, population, seed
        )


@settings(max_examples=200)
@given(PUZZLES, RANDOMS, st.sampled_from([Tree, Tree, reference.Tree]))
def test_a_search_that_is_cut_and_paused_at_random_finds_the_same_boards_in_the_same_order(puzzle, rng, kind):
    plan = plan_of(puzzle)
    part = any_part(plan.rules, rng)
    boards, solution_count, _, rest = Tree(plan).walk(part, 2000, 200)
    tree, parts, found, counted = kind(plan), [part._replace(stop=rest or part.stop)], b"", 0
    while parts:
        part = parts.pop(0)
        if rng.random() < 0.3:
            cut = tuple(rng.randrange(len(plan.edges)) for _ in part.route)
            cut = (part.start[: rng.randrange(len(cut))] + cut)[: rng.randint(1, len(cut))]
            if part.start < cut < part.stop:
                parts[:0] = part._replace(stop=cut), part._replace(start=cut)
                continue
        search = rng.choice([tree.walk, tree.sweep])
        more, solutions, _, start = search(part, rng.choice([1, 10, 300]), rng.choice([1, 2, 50]))
        found, counted = found + more, counted + solutions
        if start is not None:
            parts.insert(0, part._replace(start=start))
    assert (found, counted) == (boards, solution_count)


@settings(max_examples=200)
@given(PUZZLES, RANDOMS)
def test_neither_routes_nor_tallies_change_a_count(puzzle, rng):
    plan = plan_of(puzzle)
    boards, solution_count, _, rest = Tree(plan).walk(opening_of(plan.rules), 1 << 22, ALL)
    if rest is None:
        other = Tree(plan).sweep(any_part(plan.rules, rng), ALL, ALL)
        assert (len(other[0]), other[1]) == (len(boards), solution_count)


@pytest.mark.parametrize("bordered", [False, True])
@pytest.mark.parametrize(
    "board",
    [f"rectangle:{size}" for size in ("1x1", "1x9", "2x2", "3x7", "7x3", "6x6", "16x16")]
    + ["triangle:5", "hexagon:4", "torus:3x5", "cylinder:4x1", "cube:3", "dodecahedron"],
)
def test_a_route_fills_every_cell_once(board, bordered):
    rules = Rules(empty_board(checked_board(board)), rotate=False, border="x" if bordered else None)
    for route in (usual_route(rules.geometry, bordered), *other_routes(rules)):
        assert sorted(route) == list(range(rules.size))


@settings(max_examples=100)
@given(PUZZLES, st.sampled_from([1, 4, 50, 1000]))
def test_layouts_are_counted_alike(puzzle, nodes):
    assert_layouts_agree(puzzle, nodes)


@pytest.mark.parametrize("pictures", [1, 3])
@pytest.mark.parametrize("length", [4, 9, 16])
def test_layouts_are_counted_alike_on_large_boards(length, pictures):
    assert_layouts_agree(
        edgematch.Puzzle(planted(random.Random(1), length, length, pictures), pairs=[[0, 1]]), 500
    )


def assert_layouts_agree(puzzle, nodes):
    plan, last = bare_plan(*pack(puzzle)), ()
    for _ in range(3):
        counted = reference.Tree(plan).count_layouts(last, nodes)
        assert bare_tree(*pack(puzzle)).count_layouts(last, nodes) == counted
        assert Tree(plan).count_layouts(last, nodes) == counted
        last = counted[2]


@pytest.mark.parametrize(
    "change", [{"route": b"\0\1\2"}, {"route": b"\0\1\2\2"}, {"route": b"\0\1\2\7"}, {"start": (0,) * 5}]
)
def test_a_part_of_another_board_is_refused(change):
    plan = plan_of(edgematch.Puzzle([list("aaaa")] * 4))
    with pytest.raises(ValueError, match="another board"):
        Tree(plan).walk(whole(plan.rules)._replace(**change), ALL, ALL)
