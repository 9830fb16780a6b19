"""A planted puzzle, in any notation and side order, is never read as an unsolvable one."""

import random
from itertools import permutations

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import edgematch
from edgematch import InputError, Puzzle, solve
from tests.harness.puzzles import lines, planted

ANIMALS = ["owl", "cat", "ant", "eel"]
PLAIN_NUMBERS = [
    lambda picture, half: f"{picture + 1}{half}",
    lambda picture, half: 8 - picture if half else picture + 1,
]
NOTATIONS = [
    *PLAIN_NUMBERS,
    lambda picture, half: ("abcdef", "ABCDEF")[half][picture],
    lambda picture, half: (picture + 1) * (-1) ** half,
    lambda picture, half: f"{'ABCDEF'[picture]}{'LR'[half]}",
    lambda picture, half: f"{ANIMALS[picture]}/{['head', 'tail'][half]}",
    lambda picture, half: f"{ANIMALS[picture]}_{['top', 'bottom', 'left', 'right'][picture % 2 * 2 + half]}",
    lambda picture, half: f"{'abcdef'[picture]}{chr(39) * half}",
    lambda picture, half: f"{(picture + 1) * (-1) ** half}.0",
    lambda picture, _: ["red", "tan", "sky", "ash"][picture],
    lambda picture, _: picture + 1,
]


@settings(max_examples=400)
@given(
    st.integers(0, 10**6),
    st.sampled_from([(2, 2), (3, 3), (3, 3), (2, 3), (4, 4)]),
    st.sampled_from(NOTATIONS),
    st.sampled_from(list(permutations(range(4)))),
    st.sampled_from([" ", ",", ";", "\t"]),
    st.booleans(),
    st.booleans(),
)
def test_a_solvable_puzzle_is_solved_or_refused_and_never_unsolvable(
    seed, size, spell, order, separator, rotate, is_framed
):
    rng = random.Random(seed)
    pieces = planted(rng, *size, 4, border=99 if is_framed else None, rotate=rotate)
    assert (
        solve(
            Puzzle(pieces, rows=size[0], rotate=rotate, pairs=[(at, at + 1) for at in (0, 2, 4, 6)]),
            max_solutions=1,
        ).outcome
        == "solved"
    )
    # Nothing in plain numbers shows that they are halves unless most halves are there.
    assume(spell not in PLAIN_NUMBERS or len({label for piece in pieces for label in piece} - {99}) > 6)
    written = [["0" if label == 99 else spell(*divmod(label, 2)) for label in piece] for piece in pieces]
    text = "{} {}\n".format(*rng.sample(size, 2)) + lines(written, separator, order)
    try:
        (problem,) = edgematch.read(text, rotate=rotate)
    except InputError:
        return
    assert solve(problem.puzzle, max_solutions=1).outcome == "solved", text
