"""Problems written as input."""

import json
import re
from collections.abc import Iterable, Iterator

from edgematch._model.checks import checked_count, checked_time_limit
from edgematch._model.contest import IDS, LABELS, PAIRS
from edgematch._model.errors import Fault, InputError
from edgematch._model.puzzle import Problem
from edgematch._model.rules import partners
from edgematch._write.json import json_list, problem_json

_JUDGE_PARTNERS = partners(PAIRS)


def json_input(problems: Iterable[Problem]) -> Iterator[str]:
    return json_list("problems", ([_json_problem(problem)] for problem in problems))


def judge_input(problems: Iterable[Problem]) -> Iterator[str]:
    for problem in problems:
        if needs := _judge_needs(problem):
            raise InputError(Fault(f"judge input takes only {needs}; use JSON", problem=problem.name))
        lines = (f"{piece.id} {' '.join(piece.edges)}\n" for piece in problem.puzzle.pieces)
        yield f"{problem.name}\n{''.join(lines)}"
    yield "0\n"


def _json_problem(problem: Problem) -> str:
    own: dict[str, float] = {}
    if problem.time_limit is not None:
        # JSON has no infinity, and a limit this large reads back as none.
        own["time_limit"] = min(checked_time_limit(problem.time_limit), 1e308)
    if problem.max_solutions is not None:
        own["max_solutions"] = checked_count(problem.max_solutions, "max_solutions")
    flags = {"analyse": problem.analyse, "count": problem.count}
    own |= {key: bool(flag) for key, flag in flags.items() if flag is not None}
    return json.dumps(problem_json(problem.name, problem.puzzle) | own, ensure_ascii=False)


def _judge_needs(problem: Problem) -> str | None:
    puzzle, partner = problem.puzzle, partners(problem.puzzle.pairs)
    labels = {label for piece in puzzle.pieces for label in piece.edges}
    needs = {
        "3×3 boards": (puzzle.rows, puzzle.cols) == (3, 3),
        "puzzles without a frame, spare pieces or backs": not (puzzle.frame or puzzle.spare or puzzle.backs),
        "pieces that may turn, with no border": puzzle.rotate and puzzle.border is None,
        "puzzles without fixed pieces": not puzzle.fixed,
        "puzzles without a wild label": puzzle.wild is None,
        f"the labels {' '.join(LABELS)}, each fitting its other half": all(
            label in partner and partner[label] == _JUDGE_PARTNERS.get(label) for label in labels
        ),
        "pieces numbered 1 to 9, in order": [piece.id for piece in puzzle.pieces] == list(IDS),
        "names that are numbers above 0": re.fullmatch("[1-9][0-9]*", problem.name),
        "problems without limits of their own": problem.time_limit is None and problem.max_solutions is None,
        "problems without `analyse`": problem.analyse is None,
        "problems without `count`": problem.count is None,
    }
    return next((need for need, met in needs.items() if not met), None)
