"""A notebook draws whatever has a `_repr_svg_`, unless that gives None."""

import edgematch
from tests.harness.puzzles import SAMPLE_IN


def test_answers_draw_themselves():
    solved, unsolvable, _ = (edgematch.solve(problem.puzzle) for problem in edgematch.read(SAMPLE_IN))
    assert solved._repr_svg_() == next(solved.solutions())._repr_svg_() == edgematch.to_svg(solved)
    assert unsolvable._repr_svg_() is None
    assert edgematch.find_best(unsolvable.puzzle)._repr_svg_().count("<title>Piece") == 8
