from fastapi import APIRouter, Response

from edgematch._engine import sheet_svg
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.negotiation import MEDIA_TYPES, other_formats
from edgematch_service.api.parameters import Id
from edgematch_service.store import puzzles

router = APIRouter(tags=["puzzles"])


@router.get("/puzzles/{id}/cards", response_class=Response, responses=other_formats("svg") | documented(404))
async def get_cards(context: AppContext, id: Id) -> Response:
    """A sheet of the puzzle's cards, shuffled and turned, to print on A4 or Letter and cut out."""

    def body() -> str:
        stored = context.database.read(puzzles.get, id)
        return sheet_svg(f"Puzzle {stored.id[:8]}", stored.puzzle).svg

    return Response(await context.reads.run(body), media_type=MEDIA_TYPES["svg"])
