"""Problems, solutions and results as JSON, for the library, the commands and the API alike."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from edgematch._model.board import Board, upright
from edgematch._model.listing import faces_of
from edgematch._model.puzzle import Problem, Puzzle, board_name, pack, rows_and_cols
from edgematch._model.result import Placement, Result, outcome_of, placements_of, variants
from edgematch._model.rules import Rules
from edgematch._write.hints import hidden_cells

Json = dict[str, Any]


def rules_json(rules: Rules) -> Json:
    """A stored puzzle's id is a hash over this, so a new key may appear only when it is set."""
    rows, cols = rows_and_cols(rules.geometry)
    keys: Json = {
        "rows": rows,
        "cols": cols,
        "pairs": [list(pair) for pair in rules.pairs],
        "rotate": rules.rotate,
        "border": rules.border,
    }
    if rules.fixed:
        keys["fixed"] = [
            {key: value for key, value in asdict(fixed).items() if value is not None} for fixed in rules.fixed
        ]
    board = board_name(rules.geometry)
    others = {"wild": rules.wild, "board": board, "frame": list(rules.frame), "spare": rules.spare}
    return keys | {key: value for key, value in others.items() if value}


def problem_json(name: str, puzzle: Puzzle) -> Json:
    rules, listing = pack(puzzle)
    faces = faces_of(listing, rules.geometry.sides)
    pieces = [
        list(edges) if piece_id == str(number) else {"id": piece_id, "edges": list(edges)}
        for number, (piece_id, edges) in enumerate(faces[:: rules.faces], 1)
    ]
    backs = {"backs": [list(edges) for _, edges in faces[1::2]]} if rules.faces == 2 else {}
    return {"name": name, **rules_json(rules), "pieces": pieces, **backs}


def placement_json(laid: Placement) -> Json:
    keys = {"piece": laid.piece, "turns": laid.turns, "edges": list(laid.edges)}
    return keys | {"back": True} if laid.back else keys


def solution_json(puzzle: Puzzle, board: Board, hint: int | None = None) -> Json:
    """The cells that a hint hides are null."""
    rules, _ = pack(puzzle)
    cells = [laid and placement_json(laid) for laid in placements_of(puzzle, upright(rules, board))]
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
    if result._listed is not None:
        summary["listed_count"] = result.listed_count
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
    yield from _listed(
        summary, puzzle, islice(boards, solutions and min(solutions, sys.maxsize)), hint, spaced
    )
    yield "}"


def streamed_result(
    problem: Problem, solutions: Iterable[Board], summary: Callable[[], Json], hint: int | None, spaced: bool
) -> Iterator[str]:
    """As `result_chunks`, but with the counts after the solutions, which are written as they are found."""
    yield from _listed({"name": problem.name}, problem.puzzle, solutions, hint, spaced)
    rest = {key: value for key, value in summary().items() if key != "name"}
    yield (", " if spaced else ",") + _encoded(rest, spaced).removeprefix("{")


def _listed(
    head: Json, puzzle: Puzzle, solutions: Iterable[Board], hint: int | None, spaced: bool
) -> Iterator[str]:
    yield _encoded(
        head | {"puzzle": problem_json(head["name"], puzzle), "solutions": []}, spaced
    ).removesuffix("]}")
    comma = ""
    for board in solutions:
        yield comma + _encoded(solution_json(puzzle, board, hint), spaced)
        comma = ", " if spaced else ","
    yield "]"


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
