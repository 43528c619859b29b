"""Routes for whatever runs and watches the service."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from assay.api.guard import MetricsTenant, TheService
from assay.api.problems import Problem, may_answer
from assay.engines.base import EngineStarting, EngineUnavailable
from assay.workflow.views import View

router = APIRouter(tags=["health"])


class Health(View):
    status: Literal["ok"] = "ok"


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz")
async def is_alive() -> Health:
    """The process answers. Neither the engine nor the database is asked."""
    return Health()


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", responses={503: {"model": Problem, "description": "`detail` says what is wrong."}})
async def is_ready(service: TheService) -> Health:
    """The database can be written to, and the engine has proved that grammars bind it."""
    await service.database.require_writable()
    try:
        await service.ready()
    except EngineUnavailable as outage:
        # With no key, only this machine can ask. With one anybody can, and the reason names hosts and files.
        if not await service.access.has_keys():
            raise
        state = "is loading its model" if isinstance(outage, EngineStarting) else "can't be used just now"
        raise EngineUnavailable(f"The engine {state}. The service's log says more.") from outage
    return Health()


@router.get("/metrics", response_class=PlainTextResponse, responses=may_answer(401, 403, 503))
async def get_metrics(tenant: MetricsTenant, service: TheService) -> Response:
    """Prometheus text: the series of the key's tenant or, for `ASSAY_METRICS_TOKEN`, of every tenant."""
    return Response(await service.render_metrics(tenant), media_type=CONTENT_TYPE_PLAIN_0_0_4)
