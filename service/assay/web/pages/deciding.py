"""Accepting, rejecting or skipping the extraction under review. Sending a decision twice does no harm."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from fastapi import Request, Response

from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.api.reviews import require_short_note
from assay.findings import Status
from assay.jsonvalues import same
from assay.web.forms.checked import basis_of, check, posted_form, require_current
from assay.web.forms.edits import parse_work
from assay.web.pages.queue import Last, TheQueueFilter, to_next
from assay.web.rendering import page_router, render
from assay.web.visitors import Posted, Reviewer
from assay.web.wording import person
from assay.workflow.access.keys import Caller
from assay.workflow.refusals import Conflict, Invalid, RecordRefused
from assay.workflow.review.deciding import ExtractionDetail
from assay.workflow.service import Service
from assay.workflow.views import Decision

router = page_router()


@router.post("/review/{id}")
async def act(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    part: TheQueueFilter,
    posted: Posted,
) -> Response:
    if posted.get("action") == "skip":
        await service.reviewing.queue.skip(caller, id_)
        return await to_next(request, service, caller, part, Last("skip", id_))
    detail = await service.reviewing.detail(caller.tenant, id_)
    if posted.get("action") not in ("accept", "reject"):
        raise Invalid("The action must be accept, reject or skip.")
    decision: Decision = "accept" if posted["action"] == "accept" else "reject"
    note = (await asyncio.to_thread(parse_work, posted.get("work", ""))).note.strip() or None
    require_short_note(note or "")
    try:
        if decision == "reject":
            require_current(detail, posted)
            await service.reviewing.decide(caller, id_, decision, None, note)
        elif refusal := await _accept(request, service, caller, detail, posted, note):
            return refusal
    except Conflict:
        if not await _is_repeat(service, caller, detail, decision, note, posted):
            raise
    return await to_next(request, service, caller, part, Last(decision, id_))


async def _accept(
    request: Request,
    service: Service,
    caller: Caller,
    detail: ExtractionDetail,
    posted: Mapping[str, str],
    note: str | None,
) -> Response | None:
    """None once it is stored. Otherwise the doubts that stand in the way."""
    form = await posted_form(detail, posted)
    checked = await check(service.reviewing, detail, form)
    # A note overrides only what the page has shown, and not a slip made a moment before accepting.
    is_overridden = note is not None and checked.marks <= set(posted.get("seen", "").split())
    if checked.standing != "broken" and (is_overridden or not checked.marks):
        id_, twin = detail.extraction.id, checked.twin.earlier.row.id if checked.twin else None
        try:
            await service.reviewing.decide(caller, id_, "accept", form.record, note, form.lineage, twin)
            return None
        except RecordRefused:  # Its twin has been accepted in this very moment.
            checked = await check(service.reviewing, detail, form)
    drawn = posted.get("outline")
    return await render(request, "parts/checked.html", 422, checked=checked, drawn=drawn, refused=note or "")


async def _is_repeat(
    service: Service,
    caller: Caller,
    detail: ExtractionDetail,
    decision: Decision,
    note: str | None,
    posted: Mapping[str, str],
) -> bool:
    """Whether this very decision is stored already, as it is when its answer was lost on the way.

    Where some other decision is, the error says whose.
    """
    reviews = await service.records.reviews(caller.tenant, detail.extraction.id)
    if not reviews or (last := reviews[-1]).decision == "report":
        return False
    did = "accepted" if last.decision == "accept" else "rejected"
    if last.reviewer != caller.name:
        raise Conflict(f"{person(last.reviewer)} has already {did} it.")
    if last.decision != decision or last.previous is None:
        raise Conflict(f"You have already {did} it.")
    before = {"status": Status.NEEDS_REVIEW, "data": None, **dict(last.previous)}
    as_reviewed = replace(detail, extraction=detail.extraction.model_copy(update=before))
    if decision == "accept" and not (
        posted.get("basis") == basis_of(as_reviewed)
        and same((await posted_form(as_reviewed, posted)).record, last.data)
    ):
        raise Conflict("You have already accepted it, with other values than these. Report it to correct it.")
    if last.note != note:
        raise Conflict(f"You have already {did} it, with another note than this.")
    return True
