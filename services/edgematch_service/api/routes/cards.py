from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response

from edgematch._engine import sheet_svg
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.negotiation import MEDIA_TYPES, other_formats
from edgematch_service.api.parameters import Id
from edgematch_service.store import boards, puzzles

router = APIRouter(tags=["puzzles"])


@router.get(
    "/puzzles/{id}/cards", response_class=Response, responses=other_formats("svg") | documented(404, 409)
)
async def get_cards(
    context: AppContext,
    id: Id,
    text: Annotated[bool, Query(description="Prints each label along its edge.")] = False,
    answer: Annotated[bool, Query(description="Draws the same cards as the first stored solution.")] = False,
) -> Response:
    """A sheet of the puzzle's cards, shuffled and turned, to print on A4 or Letter and cut out."""

    def body() -> str:
        stored, board = context.database.read(puzzles.get, id), None
        if answer:
            if not (stored.counts and stored.counts.distinct_count):
                raise HTTPException(409, "there is no answer to draw: no search has found a solution")
            board = next(boards.stream(context.database, stored.id, stored.puzzle, 0, 1))
        return sheet_svg(f"Puzzle {stored.id[:8]}", stored.puzzle, text=text, answer=board).svg

    return Response(await context.reads.run(body), media_type=MEDIA_TYPES["svg"])
