"""Problems, solutions and results as JSON, for the library, the commands and the API alike."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from edgematch._model.board import Board, upright
from edgematch._model.puzzle import Puzzle, fields_of, pack
from edgematch._model.result import Result, outcome_of, variants
from edgematch._model.rules import Rules
from edgematch._write.hints import hidden_cells

Json = dict[str, Any]


def rules_json(rules: Rules) -> Json:
    """A stored puzzle's id is a hash over this, so a new key may appear only when it is set."""
    keys: Json = {
        "rows": rules.rows,
        "cols": rules.cols,
        "pairs": [list(pair) for pair in rules.pairs],
        "rotate": rules.rotate,
        "border": rules.border,
    }
    if rules.fixed:
        keys["fixed"] = [
            {key: value for key, value in asdict(fixed).items() if value is not None} for fixed in rules.fixed
        ]
    if rules.wild is not None:
        keys["wild"] = rules.wild
    return keys


def problem_json(name: str, puzzle: Puzzle) -> Json:
    rules, listing = pack(puzzle)
    fields = fields_of(listing)
    pieces = ((fields[at], fields[at + 1 : at + 5]) for at in range(0, len(fields), 5))
    return {
        "name": name,
        **rules_json(rules),
        "pieces": [
            edges if piece_id == str(number) else {"id": piece_id, "edges": edges}
            for number, (piece_id, edges) in enumerate(pieces, 1)
        ],
    }


def solution_json(puzzle: Puzzle, board: Board, hint: int | None = None) -> Json:
    """The cells that a hint hides are null."""
    rules, listing = pack(puzzle)
    fields = fields_of(listing)
    cells: list[Json | None] = []
    for tile in upright(rules, board):
        at, turns = 5 * (tile // 4), tile % 4
        # The last `turns` labels have come round to the front.
        edges = fields[at + 5 - turns : at + 5] + fields[at + 1 : at + 5 - turns]
        cells.append({"piece": fields[at], "turns": turns, "edges": edges})
    for cell in hidden_cells(rules, hint):
        cells[cell] = None
    return {"grid": rules.geometry.grid(cells)}


def counts_json(stopped_by: str | None, solution_count: int, distinct_count: int) -> Json:
    return {
        "outcome": outcome_of(distinct_count, stopped_by is None),
        "complete": stopped_by is None,
        "stopped_by": stopped_by,
        "solution_count": solution_count,
        "distinct_count": distinct_count,
    }


def summary_json(name: str, result: Result) -> Json:
    summary = {"name": name, **counts_json(result.stopped_by, result.solution_count, result.distinct_count)}
    if result.stopped_by and (progress := result.progress):
        summary["progress"] = asdict(progress)
    return summary


def result_chunks(
    summary: Json,
    puzzle: Puzzle,
    boards: Iterable[Board],
    *,
    solutions: int | None,
    distinct: bool = False,
    hint: int | None = None,
    spaced: bool = True,
) -> Iterator[str]:
    """One result: its summary, which has a name and counts, then its puzzle, then its first `solutions`.

    `boards` has one for each distinct solution. They are written one by one, because there may be more
    than memory holds.
    """
    if not distinct and summary["solution_count"] != summary["distinct_count"]:
        boards = (board for _, _, board in variants(puzzle, boards))
    head = summary | {"puzzle": problem_json(summary["name"], puzzle), "solutions": []}
    yield _encoded(head, spaced).removesuffix("]}")
    comma = ""
    for board in islice(boards, solutions and min(solutions, sys.maxsize)):
        yield comma + _encoded(solution_json(puzzle, board, hint), spaced)
        comma = ", " if spaced else ","
    yield "]}"


def _encoded(value: Json, spaced: bool) -> str:
    # Imported here, so that a command that writes no JSON starts sooner.
    import msgspec

    compact = msgspec.json.encode(value)
    return (msgspec.json.format(compact, indent=0) if spaced else compact).decode()


def json_list(key: str, items: Iterable[Iterable[str]]) -> Iterator[str]:
    """An object that holds one list, streamed. Each item comes as chunks of JSON, and gets its own line."""
    yield f'{{"{key}": ['
    for index, chunks in enumerate(items):
        yield ",\n" if index else "\n"
        yield from chunks
    yield "\n]}\n"
