"""The list of past extractions, and the search in it."""

import re
from typing import Annotated, Literal

from fastapi import Query, Request, Response

from assay.api.extractions import Cursor
from assay.api.guard import TheService
from assay.findings import Status
from assay.store.columns import ID_PATTERN
from assay.web.pages.queue import PAGE_SIZE
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Anyone
from assay.workflow.records.search import openings, search

router = page_router()


@router.get("/extractions")
async def list_page(
    request: Request,
    caller: Anyone,
    service: TheService,
    q: Annotated[str, Query(max_length=500)] = "",
    status: Status | Literal[""] = "",
    contract: str = "",
    cursor: Cursor = None,
) -> Response:
    if re.fullmatch(ID_PATTERN, q.strip()) and await service.records.has(caller.reach, q.strip()):
        return go(request, url(request, f"/extractions/{q.strip()}"))
    page = await search(
        service.database,
        caller.reach,
        q,
        status=status or None,
        contract=contract or None,
        cursor=cursor,
        limit=PAGE_SIZE,
    )
    return await render(
        request,
        "extractions.html",
        page=page,
        openings=await openings(service.database, [item.id for item in page.items]),
        names=[each.name for each in await service.contracts.listed(caller.reach)],
        statuses=list(Status),
        asked={"q": q, "status": status, "contract": contract},
        cursor=cursor,
    )
