"""A whole batch, solved and written as it goes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from edgematch._analysis.steps import analyse_listing
from edgematch._model.batch import Batch
from edgematch._model.board import Board
from edgematch._model.puzzle import Problem, pack
from edgematch._model.result import Progress, Result, StoppedBy, boards_of, variants
from edgematch._solver.driver import OnProgress
from edgematch._solver.solve import first_boards, solve
from edgematch._tools.sieve import Sieve
from edgematch._write.csv import ANALYSIS_KEYS, COUNT_KEYS, csv_lines
from edgematch._write.json import Json, json_list, result_chunks, summary_json
from edgematch._write.judge import judge_text, packed_judge_text
from edgematch._write.svg.board import svg_text

_PASS_ALL = Sieve()


class Stopped(NamedTuple):
    """A search that a limit ended, in a format that cannot say so."""

    name: str
    stopped_by: StoppedBy
    progress: Progress


@dataclass
class Answers:
    """Each method streams the answers in one format. The limits are for problems without their own."""

    batch: Batch
    time_limit: float
    max_solutions: int
    distinct: bool = False
    hint: int | None = None
    threads: int = 1
    on_progress: OnProgress | None = None
    analyse: bool = False
    sieve: Sieve = _PASS_ALL

    # What is left to say once the answers are out.
    stopped: list[Stopped] = field(default_factory=list, init=False)
    any_unsolvable: bool = field(default=False, init=False)
    undecided: int = field(default=0, init=False)
    """How many the sieve held back whose time had run out."""

    def first_as_judge(self) -> Iterator[str]:
        return self._first_as_judge() if self.sieve == _PASS_ALL else self._first_of_sifted()

    def first_as_svg(self) -> Iterator[str]:
        for problem, board in zip(self.batch, self._first_boards(), strict=True):
            if board:
                yield svg_text(problem.name, problem.puzzle, board, self.hint)

    def all_as_judge(self) -> Iterator[str]:
        for problem, result, _ in self._results():
            if result.outcome == "unsolvable":
                yield judge_text(problem.name, problem.puzzle, ())
            boards = boards_of(result)
            if not self.distinct and result.solution_count != result.distinct_count:
                boards = (board for _, _, board in variants(problem.puzzle, boards))
            yield from (judge_text(problem.name, problem.puzzle, board, self.hint) for board in boards)
            self._note_stop(problem, result)

    def as_json(self, solutions: int | None) -> Iterator[str]:
        return json_list("results", self._each_as_json(solutions, spaced=True))

    def as_ndjson(self, solutions: int | None) -> Iterator[str]:
        for chunks in self._each_as_json(solutions, spaced=False):
            yield from chunks
            yield "\n"

    def as_csv(self) -> Iterator[str]:
        any_analysed = self.analyse or any(analyse for *_, analyse in self.batch.own_options.values())
        keys = ("name", *COUNT_KEYS, *(ANALYSIS_KEYS if any_analysed else ()))
        return csv_lines(keys, (summary for *_, summary in self._results()))

    def _each_as_json(self, solutions: int | None, *, spaced: bool) -> Iterator[Iterator[str]]:
        write = partial(
            result_chunks, solutions=solutions, distinct=self.distinct, hint=self.hint, spaced=spaced
        )
        return (
            write(summary, problem.puzzle, boards_of(result)) for problem, result, summary in self._results()
        )

    def _first_of_sifted(self) -> Iterator[str]:
        for problem, result, _ in self._results():
            if result.outcome == "unknown":
                self._note_stop(problem, result)
            else:
                yield judge_text(problem.name, problem.puzzle, next(iter(boards_of(result)), ()), self.hint)

    def _first_as_judge(self) -> Iterator[str]:
        batch, hint = self.batch, self.hint
        columns = zip(batch.names, batch.rules, batch.listings, self._first_boards(), strict=True)
        for name, rules, listing, board in columns:
            if board is not None:
                yield packed_judge_text(name, rules, listing, board, hint)

    def _first_boards(self) -> Iterator[Board | None]:
        found = first_boards(self.batch, self.time_limit, self.threads, self.on_progress)
        for name, board in zip(self.batch.names, found, strict=True):
            if isinstance(board, Progress):
                self.stopped.append(Stopped(name, "time_limit", board))
                yield None
            else:
                self.any_unsolvable |= not board
                yield board

    def _results(self) -> Iterator[tuple[Problem, Result, Json]]:
        """Those that pass the sieve, each with its summary."""
        fingerprints = set[str]()
        for problem in self.batch:
            result, summary, timed_out = self._solve(problem)
            fingerprint = summary.get("fingerprint")
            if self.sieve.passes(summary, fingerprint in fingerprints):
                self.any_unsolvable |= result.outcome == "unsolvable"
                yield problem, result, summary
            else:
                self.undecided += timed_out
            if fingerprint and self.sieve.unique:
                fingerprints.add(fingerprint)

    def _solve(self, problem: Problem) -> tuple[Result, Json, bool]:
        """The result, its summary, and whether the search or the analysis ran out of time."""
        seconds = problem.time_limit or self.time_limit
        result = solve(
            problem.puzzle,
            time_limit=seconds,
            max_solutions=problem.max_solutions or self.max_solutions,
            threads=self.threads,
            on_progress=self.on_progress,
        )
        summary, timed_out = summary_json(problem.name, result), result.stopped_by == "time_limit"
        if self.analyse if problem.analyse is None else problem.analyse:
            step = analyse_listing(
                *pack(problem.puzzle), seconds, bool(result.distinct_count) and not timed_out
            )
            summary |= {"fingerprint": step.fingerprint, "difficulty": step.difficulty}
            timed_out |= step.rest is not None
        return result, summary, timed_out

    def _note_stop(self, problem: Problem, result: Result) -> None:
        if result.stopped_by and (progress := result.progress):
            self.stopped.append(Stopped(problem.name, result.stopped_by, progress))
