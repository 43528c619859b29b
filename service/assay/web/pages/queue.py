"""The queue, and the way from one of its items to the next."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

from fastapi import Depends, Query, Request, Response

from assay.api.extractions import Cursor
from assay.api.guard import TheService
from assay.api.reviews import ReasonFilter
from assay.contracts.names import parse_filter
from assay.store.columns import ID_PATTERN
from assay.store.reach import Reach
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Anyone, Posted, Reviewer
from assay.workflow.access.keys import Caller, Role
from assay.workflow.review.claims import Counts, ReviewQueue
from assay.workflow.service import Service

router = page_router()

CLAIM_SECONDS = 120
"""Short, since an open page renews it. What a closed one held is soon free."""
PAGE_SIZE = 50


@dataclass(frozen=True)
class QueueFilter:
    """The part of the queue that a reviewer is working through. Every link and form carries it."""

    contract: str | None = None
    reason: ReasonFilter = None

    @property
    def query(self) -> dict[str, str | None]:
        return asdict(self)


@dataclass(frozen=True)
class Last:
    """What the reviewer has just done, for the next page to confirm."""

    did: Literal["accept", "reject", "skip"] | None = None
    to: Annotated[str | None, Query(pattern=f"^{ID_PATTERN}$")] = None


TheQueueFilter = Annotated[QueueFilter, Depends()]
TheLast = Annotated[Last, Depends()]


@router.get("/")
async def queue_page(
    request: Request,
    caller: Anyone,
    service: TheService,
    part: TheQueueFilter,
    last: TheLast,
    cursor: Cursor = None,
) -> Response:
    if not caller.may(Role.REVIEW):
        return go(request, url(request, "/try" if caller.may(Role.SUBMIT) else "/extractions"))
    queue = service.reviewing.queue
    page = await queue.page(caller.reach, part.contract, part.reason, cursor, PAGE_SIZE)
    return await render(
        request,
        "queue.html",
        page=page,
        openings=await service.search.openings([item.id for item in page.items]),
        counts=await _facets(queue, caller.reach, part),
        waiting=await queue.size(caller.reach, part.contract, part.reason),
        part=part,
        last=last,
        cursor=cursor,
    )


async def _facets(queue: ReviewQueue, reach: Reach, part: QueueFilter) -> Counts:
    """How many each facet's link leads to. The chosen ones are there even if they lead to none."""
    name, version = parse_filter(part.contract)
    counts = await queue.counts(reach, name, part.reason)
    by_contract, by_reason = dict(counts.by_contract), dict(counts.by_reason)
    if part.contract and version is not None:
        by_contract[part.contract] = await queue.size(reach, part.contract, part.reason)
        sizes = {reason: await queue.size(reach, part.contract, reason) for reason in by_reason}
        by_reason = {reason: size for reason, size in sizes.items() if size}
    if name:
        by_contract.setdefault(name, 0)
    if part.reason:
        by_reason.setdefault(part.reason, 0)
    return Counts(by_contract=by_contract, by_reason=by_reason)


@router.post("/next")
async def start(
    request: Request, caller: Reviewer, service: TheService, part: TheQueueFilter, _: Posted
) -> Response:
    await service.reviewing.queue.forget_skips(caller)
    return await to_next(request, service, caller, part, Last())


async def to_next(
    request: Request, service: Service, caller: Caller, part: QueueFilter, last: Last
) -> Response:
    item = await service.reviewing.queue.claim_next(
        caller, part.contract, part.reason, seconds=CLAIM_SECONDS, resume=True
    )
    return go(request, url(request, f"/review/{item.id}" if item else "/", **part.query, **asdict(last)))
