from fastapi import APIRouter

from edgematch._engine import SOLVER
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.schemas import HealthOut, ReadyOut
from edgematch_service.errors import UnavailableError
from edgematch_service.worker import messages

router = APIRouter(tags=["operations"])


@router.get("/healthz")
async def health() -> HealthOut:
    """The process is alive."""
    return HealthOut()


@router.get("/readyz", responses=documented(503))
def ready(context: AppContext) -> ReadyOut:
    """The database and the broker can take work. Also says which solver this process has."""
    context.database.ping()
    messages.ping(context.runtime.celery)
    if not all(slot.is_alive() for slot in context.slots):
        raise UnavailableError("the embedded worker has stopped")
    return ReadyOut(broker="embedded" if context.settings.embedded else "ok", solver=SOLVER)
