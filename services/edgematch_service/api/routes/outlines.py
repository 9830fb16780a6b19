from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from edgematch._engine import outline_json
from edgematch_service.api.context import AppContext
from edgematch_service.api.request_schemas import BOARD
from edgematch_service.api.schemas import Schema

router = APIRouter(tags=["puzzles"])

_Edge = Annotated[list[int], Field(min_length=2, max_length=2, description="A cell and its side, from 0.")]


class CellOut(Schema):
    row: int
    col: int
    x: Annotated[float, Field(description="Of its centre, like `y`.")]
    y: float
    angle: Annotated[
        float, Field(description="Which way side 0 faces, in degrees clockwise from straight up.")
    ]
    across: Annotated[list[_Edge | None], Field(description="What each side touches; null on the rim.")]


class OutlineOut(Schema):
    width: float
    height: float
    apothem: Annotated[float, Field(description="From the centre of a cell to the middle of a side.")]
    cells: list[CellOut]
    cuts: Annotated[list[list[_Edge]], Field(description="The seams whose two sides lie apart.")]
    rim: Annotated[list[_Edge], Field(description="In the order of a frame.")]
    from_centre: Annotated[list[int], Field(description="The cells in the order of hints.")]


@router.get("/outline", response_model=OutlineOut)
async def get_outline(
    context: AppContext,
    board: Annotated[str, Query(description=BOARD.partition(". ")[0], examples=["triangle:3"])],
    shape: Literal["triangles", "squares", "pentagons", "hexagons"] | None = None,
) -> object:
    """Where the cells of a board lie in its pictures, and which of them touch."""
    return await context.reads.run(outline_json, board, shape)
