"""The public writers. Each gives the text that the commands print."""

from collections.abc import Iterable
from typing import Literal

from edgematch._model.board import Board
from edgematch._model.checks import checked_text
from edgematch._model.errors import InputError, quoted
from edgematch._model.limits import MAX_NAME_LENGTH
from edgematch._model.puzzle import Problem, Puzzle
from edgematch._model.result import Result, Solution, board_of, boards_of
from edgematch._write.input import json_input, judge_input
from edgematch._write.json import result_chunks, summary_json
from edgematch._write.judge import judge_text
from edgematch._write.svg.board import svg_text


def to_judge(answer: Result | Solution, *, name: str = "1", hint: int | None = None) -> str:
    """A solution, a result's first one, or "No Solution". `hint` shows that many unfixed pieces."""
    return judge_text(_checked_name(name), answer.puzzle, _board(answer), hint)


def to_svg(answer: Result | Solution, *, name: str = "1", hint: int | None = None) -> str:
    """A picture of a solution, or of a result's first one."""
    board = _board(answer)
    if not board:
        raise ValueError("the puzzle has no solution to draw")
    return svg_text(_checked_name(name), answer.puzzle, board, hint)


def to_json(result: Result, *, name: str = "1", solutions: int | None = 10, hint: int | None = None) -> str:
    """The outcome, the counts, the puzzle and its first `solutions` (None for all), on one line."""
    if solutions is not None and solutions < 0:
        raise InputError(f"solutions must be 0 or more, not {quoted(solutions)}")
    summary = summary_json(_checked_name(name), result)
    return "".join(result_chunks(summary, result.puzzle, boards_of(result), solutions=solutions, hint=hint))


def to_input(problems: Iterable[Problem | Puzzle], *, format: Literal["json", "judge"] = "json") -> str:
    """Text that `read` turns back into the problems. A bare puzzle is named by its position.

    Raises `InputError` for a problem that judge input cannot express.
    """
    if format not in ("json", "judge"):
        raise InputError(f"format must be json or judge, not {quoted(format)}")
    named = [
        problem if isinstance(problem, Problem) else Problem(str(number), problem)
        for number, problem in enumerate(problems, 1)
    ]
    return "".join(json_input(named) if format == "json" else judge_input(named))


def _checked_name(name: str) -> str:
    return checked_text(name, "the name", MAX_NAME_LENGTH)


def _board(answer: Result | Solution) -> Board:
    if isinstance(answer, Solution):
        return board_of(answer.puzzle, answer.grid)
    if answer.outcome == "unknown":
        raise ValueError("the search was stopped before it found a solution or ruled one out")
    return next(boards_of(answer), ())
