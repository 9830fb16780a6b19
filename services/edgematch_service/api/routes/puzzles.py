from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

import msgspec
from fastapi import APIRouter, HTTPException, Query, Request, Response

from edgematch import InputError, find_best, find_fixes
from edgematch._engine import (
    Board,
    Goal,
    Json,
    best_json,
    best_judge,
    best_svg,
    fixes_json,
    limits,
    solution_json,
    svg_text,
    variants,
)
from edgematch_service.api.access import Team
from edgematch_service.api.context import AppContext, Context
from edgematch_service.api.cursors import StoredInt, read_cursor
from edgematch_service.api.errors import RETRY_SOON, documented
from edgematch_service.api.filters import Grades
from edgematch_service.api.lanes import Stop
from edgematch_service.api.negotiation import MEDIA_TYPES, accepted_format, other_formats
from edgematch_service.api.parameters import Cursor, Hint, Id, Limit
from edgematch_service.api.schemas import BestOut, FixesOut, Page, PuzzleOut, SolutionOut
from edgematch_service.api.streams import page_parts, stream
from edgematch_service.api.views import puzzle_view
from edgematch_service.store import boards, counts, puzzles
from edgematch_service.store.database import Database
from edgematch_service.store.puzzles import Position, PuzzleFilter, StoredPuzzle

router = APIRouter(tags=["puzzles"])

_TimeLimit = Annotated[float, Query(gt=0, description="Seconds, if fewer than the server allows.")]


class _PuzzleCursor(NamedTuple):
    rows: Annotated[int, msgspec.Meta(ge=0, le=limits.MAX_PIECES)]
    cols: Annotated[int, msgspec.Meta(ge=0, le=limits.MAX_PIECES)]
    grade: Annotated[int, msgspec.Meta(ge=-1, lt=2**31)]
    id: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}\\Z")]


class _SolutionCursor(NamedTuple):
    distinct_solution: StoredInt
    variant: Annotated[int, msgspec.Meta(ge=0)]


@router.get("/puzzles", response_model=Page[PuzzleOut])
async def list_puzzles(
    context: AppContext,
    team: Team,
    grades: Grades,
    rows: Annotated[int | None, Query(ge=1)] = None,
    cols: Annotated[int | None, Query(ge=1)] = None,
    fingerprint: Annotated[str | None, Query(pattern="^[0-9a-fA-F]{32}$")] = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Response:
    """The puzzles that have been searched, by board size and then by `distinct_count`."""
    first = Position(*read_cursor("puzzles", cursor, _PuzzleCursor)) if cursor else None
    wanted = PuzzleFilter(team, rows, cols, grades or counts.grades(), fingerprint and fingerprint.lower())

    def items() -> Iterator[tuple[Json, Position | None]]:
        after, missing, may_be_more = first, limit + 1, True
        while missing and may_be_more:
            some, may_be_more = context.database.read(puzzles.searched, wanted, after=after, limit=missing)
            missing -= len(some)
            for position, stored in some:
                yield puzzle_view(stored), after
                after = position

    return await stream(context, page_parts("puzzles", items(), limit), "json")


@router.get("/puzzles/{id}", response_model=PuzzleOut, responses=documented(404))
async def get_puzzle(context: AppContext, id: Id) -> object:
    """The puzzle, with the counts of its furthest search."""
    return puzzle_view(await _get(context, id))


@router.get(
    "/puzzles/{id}/solutions",
    response_model=Page[SolutionOut],
    responses=other_formats("svg") | documented(404, 409),
)
async def list_solutions(
    context: AppContext,
    request: Request,
    id: Id,
    distinct: Annotated[
        bool, Query(description="Only one solution for each way that a solution looks.")
    ] = False,
    format: Annotated[
        Literal["json", "svg"] | None, Query(description="`svg` draws the page's first.")
    ] = None,
    hint: Hint = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Response:
    """Every solution that the furthest search found, each once."""
    list_name = "distinct solutions" if distinct else "solutions"
    start = read_cursor(list_name, cursor, _SolutionCursor) if cursor else (0, 0)
    stored = await _searched(context, id)
    chosen = format or accepted_format(request, "json", "svg")
    found = _solutions(context.database, stored, start, limit + 1 if chosen == "json" else 1, distinct)

    def picture() -> Iterator[bytes]:
        if (first := next(found, None)) is None:
            raise HTTPException(409, "there is no solution to draw")
        yield svg_text("Solution", stored.puzzle, first[0], hint).encode()

    items = ((solution_json(stored.puzzle, board, hint), position) for board, position in found)
    return await stream(
        context, page_parts(list_name, items, limit) if chosen == "json" else picture(), chosen
    )


@router.get("/puzzles/{id}/fixes", response_model=FixesOut, responses=documented(404, 409, 429))
async def list_fixes(
    context: AppContext, team: Team, request: Request, id: Id, time_limit: _TimeLimit = 3600
) -> object:
    """Every change of one edge that makes an unsolvable puzzle solvable, the likeliest slip first."""
    stored = await _searched(context, id)
    if stored.counts and stored.counts.outcome != "unsolvable":
        raise HTTPException(
            409, f"only an unsolvable puzzle has fixes, and this one is {stored.counts.outcome}"
        )
    time_limit = min(time_limit, context.settings.request_time_limit)
    with context.searches.place(team):
        return await context.searches.serve(
            request,
            team,
            lambda stop: fixes_json(find_fixes(stored.puzzle, time_limit=time_limit, stop=stop)),
        )


@router.get(
    "/puzzles/{id}/best",
    response_model=BestOut,
    responses=other_formats("judge", "svg") | documented(404, 409, 429),
)
async def get_best(
    context: AppContext,
    team: Team,
    request: Request,
    id: Id,
    goal: Annotated[
        Goal, Query(description="The most `pieces` with no mismatch, or all with the most `edges` that fit.")
    ] = "pieces",
    time_limit: _TimeLimit = 3600,
    format: Literal["json", "judge", "svg"] | None = None,
) -> Response:
    """The board that comes closest to a solution, for any stored puzzle. The border and fixed pieces hold."""
    stored = await _get(context, id)
    chosen = format or accepted_format(request, "json", "judge", "svg")

    def body(stop: Stop) -> bytes:
        try:
            found = find_best(
                stored.puzzle, goal, min(time_limit, context.settings.request_time_limit), stop=stop
            )
        except InputError as error:
            raise HTTPException(409, str(error)) from None
        best = replace(found, name=stored.id)
        if chosen == "json":
            return msgspec.json.encode(best_json(best))
        return (best_svg if chosen == "svg" else best_judge)(best).encode()

    with context.searches.place(team):
        return Response(await context.searches.serve(request, team, body), media_type=MEDIA_TYPES[chosen])


async def _get(context: Context, puzzle_id: str) -> StoredPuzzle:
    return await context.reads.run(context.database.read, puzzles.get, puzzle_id)


async def _searched(context: Context, puzzle_id: str) -> StoredPuzzle:
    stored = await _get(context, puzzle_id)
    if stored.counts is None:
        awaited = await context.reads.run(context.database.read, puzzles.is_awaited, puzzle_id)
        raise HTTPException(409, "no search of this puzzle has finished", RETRY_SOON if awaited else None)
    return stored


def _solutions(
    database: Database, stored: StoredPuzzle, start: tuple[int, int], count: int, distinct: bool
) -> Iterator[tuple[Board, tuple[int, int]]]:
    """At least `count` solutions if there are so many, each with the two numbers that make its cursor."""
    (first, variant), shown = start, stored.counts.distinct_count if stored.counts else 0
    found = boards.stream(database, stored.id, stored.puzzle, first, min(first + count, shown))
    if distinct:
        return ((board, (number, 0)) for number, board in enumerate(found, first))
    return ((board, (first + at, number)) for at, number, board in variants(stored.puzzle, found, variant))
