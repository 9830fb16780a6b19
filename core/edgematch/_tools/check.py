"""The special judge: any valid solution is right, not only the one that we would print."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Literal

from edgematch._model.checks import allowed_seconds
from edgematch._model.errors import InputError, quoted
from edgematch._model.limits import DEFAULT_TIME_LIMIT
from edgematch._model.puzzle import Problem, Puzzle
from edgematch._read.reading import read_input
from edgematch._read.text import decode
from edgematch._solver.deadline import Deadline, Stop
from edgematch._solver.solve import first_board
from edgematch._tools.answers import (
    NO_SOLUTION,
    Answer,
    Words,
    cells_of,
    every_reading,
    field_count,
    fields_of,
    has_spaces,
    respelt,
    split_answers,
    stray_place,
    words_of,
)
from edgematch._tools.mistakes import mistakes

# Finer than a verdict's yes or no, as contest systems ask.
Grade = Literal["accepted", "wrong", "malformed", "unverified"]


@dataclass(frozen=True, slots=True)
class Verdict:
    name: str
    accepted: bool
    reason: str | None


@dataclass(frozen=True, slots=True)
class Report:
    """A verdict for each problem of the input, and for each answer that belongs to none."""

    accepted: bool
    problems: tuple[Verdict, ...]


@dataclass(slots=True)
class _Budget:
    """The seconds left for searching. Reading a long output spends none of them."""

    seconds: float
    stop: Stop | None

    @contextmanager
    def spending(self) -> Iterator[Deadline]:
        yield (deadline := Deadline(monotonic() + self.seconds, self.stop))
        self.seconds = deadline.seconds_left


def check(
    input: str | bytes | Iterable[Problem],
    output: str | bytes,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    stop: Stop | None = None,
) -> Report:
    """Judges `output`, in judge text, as the answer to `input`: problems, or anything that `read` takes.

    A "No Solution" needs a search. All searches share `time_limit` seconds, and a claim that is not verified
    by then, or once `stop` returns true, is not accepted.
    """
    problems = list(read_input(input, as_it_stands=True).batch if isinstance(input, str | bytes) else input)
    if not problems:
        raise InputError("there are no problems to check")
    for problem in problems:
        if not isinstance(problem, Problem):
            raise TypeError(
                f"check takes Problems, not a {type(problem).__name__}: an output answers each by its name, "
                'so give Problem("1", puzzle)'
            )
    verdicts = tuple(verdict for _, verdict in _graded_verdicts(problems, output, time_limit, stop))
    return Report(all(verdict.accepted for verdict in verdicts), verdicts)


def overall_grade(
    problems: Sequence[Problem], output: str | bytes, time_limit: float | None
) -> tuple[Grade, list[Verdict]]:
    """One grade for a whole output, and the verdicts against it. The first of them gave the grade."""
    faults = [each for each in _graded_verdicts(problems, output, time_limit) if each[0] != "accepted"]
    # One certain fault settles it, whatever could not be verified.
    faults.sort(key=lambda fault: fault[0] == "unverified")
    return faults[0][0] if faults else "accepted", [verdict for _, verdict in faults]


def _graded_verdicts(
    problems: Sequence[Problem], output: str | bytes, time_limit: float | None, stop: Stop | None = None
) -> Iterator[tuple[Grade, Verdict]]:
    budget = _Budget(allowed_seconds(time_limit), stop)
    try:
        words = words_of(decode(output), problems)
    except InputError as error:
        # Whatever the output holds, it is a wrong answer and not a fault in the judge's own data.
        for problem in problems:
            yield "malformed", Verdict(problem.name, False, f"the output cannot be read: {error}")
        return
    names = {problem.name for problem in problems}
    any_case = {problem.name for problem in problems if problem._any_case}
    for answer in split_answers(problems, words):
        if answer.puzzle and answer.words and answer.name in any_case:
            answer = answer._replace(words=respelt(answer.puzzle, answer.words))
        grade, reason = _judge(answer, names, budget)
        yield grade, Verdict(answer.name[:200], grade == "accepted", reason)


def _judge(answer: Answer, names: set[str], budget: _Budget) -> tuple[Grade, str | None]:
    name, puzzle, words = answer
    if words is None:
        return "malformed", "missing: the output has no answer to this problem in its place"
    if puzzle is None:
        if not words[0].endswith(":"):
            found = quoted(f"{words[0]} :" if words[1:2] == (":",) else words[0])
            return "malformed", f'expected a problem\'s name and a colon, such as "1:", not {found}'
        if name in names:
            return "malformed", "extra: this problem is answered twice, or out of order"
        return "malformed", "extra: the input has no such problem"
    if words == NO_SOLUTION:
        return _judge_no_solution(puzzle, budget)
    return _judge_solution(puzzle, words, budget)


def _judge_no_solution(puzzle: Puzzle, budget: _Budget) -> tuple[Grade, str | None]:
    with budget.spending() as deadline:
        outcome, _ = first_board(puzzle, deadline)
    if outcome == "solved":
        return "wrong", 'the answer is "No Solution", but the puzzle has a solution'
    if outcome == "unknown":
        return "unverified", '"No Solution" could not be verified within the time limit'
    return "accepted", None


def _judge_solution(puzzle: Puzzle, words: Words, budget: _Budget) -> tuple[Grade, str | None]:
    fields, wanted = fields_of(puzzle, words), field_count(puzzle)
    grade: Grade = "wrong"
    if len(fields) == wanted and (reason := stray_place(puzzle, fields)):
        grade = "malformed"
    elif len(fields) == wanted:
        reason = next(mistakes(puzzle, cells_of(puzzle, fields)), None)
    else:
        found = len(fields) if len(fields) < wanted else "more"
        if 0 < len(fields) < 5:
            # Too few for even one piece, so most likely "No Solution" misspelt.
            found = quoted(" ".join(words))
        grade = "malformed"
        reason = f'expected "No Solution" or the {wanted} labels and ids of a full board, but found {found}'
    if reason is None:
        return "accepted", None
    if has_spaces(puzzle):
        with budget.spending() as deadline:
            readings = every_reading(puzzle, words, deadline.has_passed)
            fits = any(not any(mistakes(puzzle, cells)) for cells in readings)
        if fits:
            return "accepted", None
        if budget.seconds <= 0:
            return (
                "unverified",
                f"{reason}; the time limit passed before other ways to split labels were tried",
            )
    return grade, reason
