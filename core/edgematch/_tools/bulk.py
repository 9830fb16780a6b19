"""A whole batch, solved and written as it goes."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import NamedTuple, TypeVar

from edgematch._analysis.steps import analyse_listing
from edgematch._model.batch import Batch
from edgematch._model.board import Board
from edgematch._model.puzzle import Problem, pack
from edgematch._model.result import Progress, Result, StoppedBy, boards_of, unpacked_boards, variants
from edgematch._solver.deadline import Stop
from edgematch._solver.driver import OnProgress
from edgematch._solver.solve import first_boards, start_solving
from edgematch._solver.solving import Asked, Solving
from edgematch._tools.sieve import Sieve
from edgematch._write.csv import ANALYSIS_KEYS, COUNT_KEYS, csv_lines
from edgematch._write.json import Json, json_list, result_chunks, streamed_result, summary_json
from edgematch._write.judge import judge_text, packed_judge_text
from edgematch._write.svg.board import svg_text

T = TypeVar("T")

_PASS_ALL = Sieve()


class Stopped(NamedTuple):
    """A search that a limit ended, in a format that cannot say so."""

    name: str
    stopped_by: StoppedBy
    progress: Progress


class _Ended(NamedTuple):
    result: Result
    summary: Json
    timed_out: bool
    """In the search or in the analysis."""


def _summary(end: Callable[[], _Ended]) -> Json:
    return end().summary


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
    count: bool = False
    interrupted: Stop = lambda: False
    while_searching: Callable[[], object] = lambda: None
    """It is called many times a second in a long search."""

    # What is left to say once the answers are out.
    counted: list[Json] = field(default_factory=list, init=False)
    """The summaries of counts, in a format that cannot show them."""
    stopped: list[Stopped] = field(default_factory=list, init=False)
    any_unsolvable: bool = field(default=False, init=False)
    undecided: int = field(default=0, init=False)
    """How many the sieve held back whose time had run out."""

    def first_as_judge(self) -> Iterator[str]:
        is_plain = self.sieve == _PASS_ALL and not self._any_counted
        return self._first_as_judge() if is_plain else self._first_of_results()

    def first_as_svg(self) -> Iterator[str]:
        for problem, board in zip(self.batch, self._first_boards(), strict=False):
            if board:
                yield svg_text(problem.name, problem.puzzle, board, self.hint)

    def all_as_judge(self) -> Iterator[str]:
        for problem, boards, end in self._streams():
            yield from (judge_text(problem.name, problem.puzzle, board, self.hint) for board in boards)
            result, summary, _ = end()
            if result.outcome == "unsolvable":
                yield judge_text(problem.name, problem.puzzle, ())
            self._note(result, summary)

    def as_json(self, solutions: int | None) -> Iterator[str]:
        return json_list("results", self._each_as_json(solutions, spaced=True))

    def as_ndjson(self, solutions: int | None) -> Iterator[str]:
        for chunks in self._each_as_json(solutions, spaced=False):
            yield from chunks
            yield "\n"

    def as_csv(self) -> Iterator[str]:
        any_analysed = self.analyse or any(analyse for _, _, analyse, _ in self.batch.own_options.values())
        keys = ("name", *COUNT_KEYS, *ANALYSIS_KEYS * any_analysed, *("listed_count",) * self._any_counted)
        return csv_lines(keys, (ended.summary for _, ended in self._results(0)))

    @property
    def _any_counted(self) -> bool:
        return self.count or any(count for *_, count in self.batch.own_options.values())

    def _each_as_json(self, solutions: int | None, *, spaced: bool) -> Iterator[Iterator[str]]:
        if solutions is None:
            for problem, boards, end in self._streams():
                yield streamed_result(problem, boards, partial(_summary, end), self.hint, spaced)
            return
        write = partial(
            result_chunks, solutions=solutions, distinct=self.distinct, hint=self.hint, spaced=spaced
        )
        for problem, (result, summary, _) in self._results(solutions):
            yield write(summary, problem.puzzle, boards_of(result))

    def _first_of_results(self) -> Iterator[str]:
        for problem, (result, summary, _) in self._results(1):
            if result.outcome != "unknown":
                yield judge_text(problem.name, problem.puzzle, next(iter(boards_of(result)), ()), self.hint)
            if result.outcome == "unknown" or "listed_count" in summary:
                self._note(result, summary)

    def _first_as_judge(self) -> Iterator[str]:
        batch, hint = self.batch, self.hint
        columns = zip(batch.names, batch.rules, batch.listings, self._first_boards(), strict=False)
        for name, rules, listing, board in columns:
            if board is not None:
                yield packed_judge_text(name, rules, listing, board, hint)

    def _first_boards(self) -> Iterator[Board | None]:
        found = first_boards(self.batch, self.time_limit, self.threads, self.on_progress, self._stop)
        for name, board in zip(self.batch.names, found, strict=True):
            if isinstance(board, Progress):
                self.stopped.append(
                    Stopped(name, "interrupted" if self.interrupted() else "time_limit", board)
                )
                yield None
            else:
                self.any_unsolvable |= not board
                yield board
            if self.interrupted():
                return

    def _streams(self) -> Iterator[tuple[Problem, Iterator[Board], Callable[[], _Ended]]]:
        """Each problem's solutions as they are found, and what gives its result once they have been taken."""
        if self.sieve != _PASS_ALL:
            # Whether a puzzle passes is known only at its end, so its boards must wait.
            for problem, ended in self._results(sys.maxsize):
                yield problem, self._until_interrupted(self._shown(ended.result)), ended._replace
            return
        for problem in self._until_interrupted(self.batch):
            begun = self._start(problem)
            boards = self._shown(begun) if isinstance(begun, Result) else self._as_found(problem, begun)
            yield problem, self._until_interrupted(boards), partial(self._ended, problem, begun, b"")

    def _as_found(self, problem: Problem, solving: Solving) -> Iterator[Board]:
        for packed in solving.boards():
            boards = unpacked_boards(packed, pack(problem.puzzle)[0].size)
            if solving.has_variants and not self.distinct:
                boards = (board for _, _, board in variants(problem.puzzle, boards))
            yield from boards

    def _shown(self, result: Result) -> Iterator[Board]:
        if self.distinct or result.solution_count == result.distinct_count:
            return boards_of(result)
        return (board for _, _, board in variants(result.puzzle, boards_of(result)))

    def _results(self, most_boards: int) -> Iterator[tuple[Problem, _Ended]]:
        """Those that pass the sieve."""
        fingerprints = set[str]()
        for problem in self._until_interrupted(self.batch):
            begun, kept = self._start(problem), bytearray()
            for boards in () if isinstance(begun, Result) else begun.boards():
                kept += boards[: max(most_boards * 2 * pack(problem.puzzle)[0].size - len(kept), 0)]
            result, summary, timed_out = ended = self._ended(problem, begun, kept)
            fingerprint = summary.get("fingerprint")
            if self.sieve.passes(summary, fingerprint in fingerprints):
                self.any_unsolvable |= result.outcome == "unsolvable"
                yield problem, ended
            else:
                self.undecided += timed_out
            if fingerprint and self.sieve.unique:
                fingerprints.add(fingerprint)

    def _start(self, problem: Problem) -> Result | Solving:
        wanted = min((problem.max_solutions or self.max_solutions) + 1, sys.maxsize)
        seconds, count = (
            problem.time_limit or self.time_limit,
            self.count if problem.count is None else problem.count,
        )
        return start_solving(
            problem.puzzle, Asked(wanted, seconds, count, True, self.threads, self._stop, self.on_progress)
        )

    def _ended(self, problem: Problem, begun: Result | Solving, kept: bytes | bytearray) -> _Ended:
        result = begun if isinstance(begun, Result) else begun.result(kept)
        # A stream that is interrupted has not shown all that was found.
        if result.stopped_by == "stop" or (self.interrupted() and not kept and result.distinct_count):
            result.stopped_by = "interrupted"
        summary, timed_out = summary_json(problem.name, result), result.stopped_by == "time_limit"
        if (self.analyse if problem.analyse is None else problem.analyse) and not self.interrupted():
            with_difficulty = bool(result.distinct_count) and not timed_out
            step = analyse_listing(
                *pack(problem.puzzle), problem.time_limit or self.time_limit, with_difficulty
            )
            summary |= {"fingerprint": step.fingerprint, "difficulty": step.difficulty}
            timed_out |= step.rest is not None
        return _Ended(result, summary, timed_out)

    def _note(self, result: Result, summary: Json) -> None:
        self.any_unsolvable |= result.outcome == "unsolvable"
        if "listed_count" in summary:
            self.counted.append(summary)
        if result.stopped_by and (progress := result.progress):
            self.stopped.append(Stopped(summary["name"], result.stopped_by, progress))

    def _stop(self) -> bool:
        self.while_searching()
        return self.interrupted()

    def _until_interrupted(self, items: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: not self.interrupted(), items)
