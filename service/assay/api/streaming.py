"""An extraction as server-sent events."""

import asyncio
from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event

from assay.api.problems import problem_of
from assay.jsonvalues import dumps
from assay.store.reach import Reach
from assay.workflow.queue.watching import Watch
from assay.workflow.refusals import NotFound
from assay.workflow.service import Service
from assay.workflow.views import Extraction

EVENT_STREAM = "text/event-stream"
UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_KEEP_ALIVE_SECONDS = 15


def stream(service: Service, reach: Reach, extraction: Extraction, location: str) -> StreamingResponse:
    # The watch opens before the response starts, since a worker may have the extraction by then.
    watch = service.watches.open(extraction.id)
    watch.wants_text = True
    headers = {"Location": location} | UNBUFFERED
    return StreamingResponse(_events(service, reach, extraction, watch), 200, headers, EVENT_STREAM)


async def _events(
    service: Service, reach: Reach, extraction: Extraction, watch: Watch
) -> AsyncIterator[bytes]:
    yield format_sse_event(event="submitted", data_str=dumps({"id": extraction.id}))
    if extraction.pending:
        async for partial in watch.partials(_KEEP_ALIVE_SECONDS):
            if partial is None:
                yield format_sse_event(comment="waiting")
            else:
                yield format_sse_event(event="partial", data_str=partial.to_json())
    try:
        extraction = (watch.outcome or await service.wait(reach.tenant, extraction, 0)).seen_by(reach)
    except NotFound as erased:
        yield format_sse_event(event="error", data_str=problem_of(erased).to_json())
    else:
        yield format_sse_event(event="extraction", data_str=await asyncio.to_thread(extraction.to_json))
