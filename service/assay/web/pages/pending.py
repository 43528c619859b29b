"""Why an extraction has no outcome yet, and why a new one would have to wait.

Each replica has its own view of the engine, and any of them may take the work. So the database is asked
first, and what is said of the engine is said of this server.
"""

import asyncio

from fastapi import Response
from fastapi.responses import PlainTextResponse

from assay.api.extractions import ExtractionId
from assay.api.guard import TheService
from assay.engines.base import EngineMisconfigured, EngineStarting, EngineUnavailable
from assay.findings import Status
from assay.store import queue
from assay.web.rendering import page_router
from assay.web.visitors import Anyone, Submitter
from assay.workflow.service import Service

router = page_router()

_PATIENCE_SECONDS = 2


@router.get("/extractions/{id}/pending")
async def why_pending(id_: ExtractionId, caller: Anyone, service: TheService) -> Response:
    """The reason in words, or 204 once there is an outcome."""
    extraction = await service.records.get(caller.tenant, id_)
    if not extraction.pending:
        return Response(status_code=204)
    read = service.database.read
    if await read(queue.has_lapsed, id_):
        reason = "The server that was reading it has gone silent, so it will be started again."
    elif extraction.status is Status.RUNNING:
        reason = "The model is reading it."
    elif await read(queue.is_any_running):
        # The others may be with a replica whose engine works, or may not have got as far as the engine.
        reason = (
            f"It is waiting its turn, behind other documents. {await _engine_trouble(service) or ''}".strip()
        )
    elif trouble := await _engine_trouble(service):
        reason = f"{trouble} The document is stored, and will be read as soon as the model is ready."
    else:
        reason = "It is waiting for a server to take it."
    return PlainTextResponse(f"{reason} This page will show the outcome.")


@router.get("/try/engine")
async def warn_of_engine(_: Submitter, service: TheService) -> Response:
    """A warning in words, or none."""
    if not (trouble := await _engine_trouble(service)):
        return PlainTextResponse("")
    return PlainTextResponse(
        f"{trouble} What you submit is stored, and is read as soon as the model is ready."
    )


async def _engine_trouble(service: Service) -> str | None:
    try:
        engine = service.engine
    except EngineUnavailable:  # This process leaves the work to others, and knows nothing of their engine.
        return None
    try:
        await asyncio.wait_for(engine.ready(), _PATIENCE_SECONDS)
    except TimeoutError:
        return "The model hasn’t answered this server yet."
    except EngineStarting:
        return "The model is still loading, which can take minutes."
    except EngineUnavailable as outage:
        is_unfit = isinstance(outage, EngineMisconfigured)
        state = "The model is set up wrongly." if is_unfit else "This server can’t reach the model."
        if await service.access.has_keys():  # The reason names hosts and files, which are the operator's.
            return f"{state} The service’s log says why."
        return f"{state} {str(outage).rstrip('.')}."
    return None
