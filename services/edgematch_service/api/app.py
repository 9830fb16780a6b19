"""The FastAPI app, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from edgematch_service import web
from edgematch_service.api import metrics
from edgematch_service.api.access import check_access, check_operator
from edgematch_service.api.callbacks import Courier
from edgematch_service.api.context import Context
from edgematch_service.api.errors import documented, handle_errors
from edgematch_service.api.guards import Guards
from edgematch_service.api.methods import CompleteAllow, HeadAsGet
from edgematch_service.api.openapi import complete_document
from edgematch_service.api.prefix import UnderPrefix
from edgematch_service.api.routes import (
    batches,
    cards,
    check,
    generate,
    health,
    jobs,
    outlines,
    photos,
    puzzles,
)
from edgematch_service.api.strays import refuse_stray_parameters

_WEB = Path(web.__file__).parent
_DESCRIPTION = """
Solves edge-matching puzzles. `POST /v1/solve` answers in one request. For long work, submit with
`POST /v1/batches`, follow `Location`, and fetch the results when the batch is done.
"""


def create_app(context: Context) -> FastAPI:
    app = FastAPI(
        title="edgematch",
        version=version("edgematch"),
        description=_DESCRIPTION,
        # This is relative to the OpenAPI document, so it holds under any path prefix.
        servers=[{"url": "."}],
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses=documented(403),
        lifespan=_sending_callbacks,
    )
    app.state.context = context
    handle_errors(app)
    # A request passes through these from the last to the first.
    app.add_middleware(CompleteAllow)
    app.add_middleware(HeadAsGet)
    app.add_middleware(Guards, settings=context.settings)
    app.add_middleware(metrics.MeasureRequests)
    app.add_middleware(UnderPrefix)

    has_keys = context.settings.has_keys
    checks = [*([Depends(check_access)] if has_keys else []), Depends(refuse_stray_parameters)]
    for routes in (batches, jobs, puzzles, cards, outlines, photos, check, generate):
        app.include_router(
            routes.router, prefix="/v1", dependencies=checks, responses=documented(401, 422, 503)
        )
    operators = [Depends(check_operator)] if has_keys else []
    app.include_router(metrics.router, dependencies=operators, responses=documented(401, 503))
    app.include_router(health.router)
    app.add_api_route("/", _page, include_in_schema=False)
    app.add_api_route("/docs", _docs, include_in_schema=False)
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/static", StaticFiles(directory=_WEB))

    complete_document(app)
    return app


@asynccontextmanager
async def _sending_callbacks(app: FastAPI) -> AsyncIterator[None]:
    courier = asyncio.create_task(Courier(app.state.context).run())
    yield
    courier.cancel()


async def _page() -> FileResponse:
    return FileResponse(_WEB / "index.html")


async def _docs() -> FileResponse:
    """FastAPI's own page has an inline script, and loads Swagger UI from another site."""
    return FileResponse(_WEB / "docs.html")
