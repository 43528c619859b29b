"""One extraction under review. The form holds all the edits, so nothing is stored before a decision."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal

import msgspec
from fastapi import Request, Response
from fastapi.responses import JSONResponse

from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.api.problems import problem_of
from assay.api.reviews import require_short_note
from assay.documents.document import Box
from assay.findings import Finding, Status
from assay.jsonvalues import dumps
from assay.web.forms.annotations import Annotations, still_standing
from assay.web.forms.editing import EditedRecord, parse_record
from assay.web.forms.values import plain_lines, readings
from assay.web.pages.queue import CLAIM_SECONDS, Last, QueueFilter, TheLast, TheQueueFilter, to_next
from assay.web.rendering import from_script, go, page_router, render, url
from assay.web.visitors import Posted, Reviewer
from assay.workflow.access.keys import Caller
from assay.workflow.refusals import Conflict, Invalid, RecordRefused
from assay.workflow.review.deciding import ExtractionDetail
from assay.workflow.service import Service
from assay.workflow.views import verification_of

router = page_router()

_MAX_SELECTION = 10_000
_MAX_READINGS = 8


@dataclass(frozen=True)
class Malformed:
    """What was typed as JSON, and isn't yet."""

    text: str
    mistake: str


@dataclass(kw_only=True)
class ReviewScreen:
    """All that the page shows."""

    detail: ExtractionDetail
    edited: EditedRecord
    part: QueueFilter
    last: Last = field(default_factory=Last)
    note: str = ""
    as_json: bool = False
    focus: str | None = None
    """The pointer of the field to go to."""
    refusal: Exception | None = None
    malformed: Malformed | None = None

    @property
    def basis(self) -> str:
        """Changes when the extraction is decided and then reported, perhaps while a page stands open."""
        findings = [each.message for each in self.detail.extraction.findings]
        return sha256(dumps([self.detail.record, findings]).encode()).hexdigest()[:16]


@router.get("/review/{id}")
async def review_page(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    part: TheQueueFilter,
    last: TheLast,
) -> Response:
    detail = await service.reviewing.detail(caller.tenant, id_)
    if detail.extraction.status is not Status.NEEDS_REVIEW:
        return go(request, url(request, f"/extractions/{id_}"))
    edited = await asyncio.to_thread(_as_stored, detail)
    return await _show(
        request, service, caller, ReviewScreen(detail=detail, edited=edited, part=part, last=last)
    )


@router.post("/review/{id}")
async def act(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    part: TheQueueFilter,
    form: Posted,
) -> Response:
    action, _, target = form.get("action", "check").partition(":")
    if action == "skip":
        await service.reviewing.queue.skip(caller, id_)
        return await to_next(request, service, caller, part, Last("skip", id_))
    detail = await service.reviewing.detail(caller.tenant, id_)
    try:
        edited, malformed = await asyncio.to_thread(_as_posted, detail, form), None
    except Invalid as mistake:
        if "as_json" not in form:
            raise
        edited = await asyncio.to_thread(_as_stored, detail)
        malformed = Malformed(plain_lines(form.get("record", "")), problem_of(mistake).detail)
    screen = ReviewScreen(
        detail=detail,
        edited=edited,
        malformed=malformed,
        part=part,
        note=plain_lines(form.get("note", "")),
        as_json=action == "json" or ("as_json" in form and (action != "form" or bool(malformed))),
    )
    try:
        if malformed and action not in ("check", "reject"):
            raise Invalid(malformed.mistake)
        if action in ("accept", "reject"):
            is_open = detail.extraction.status is Status.NEEDS_REVIEW
            if is_open and form.get("basis", screen.basis) != screen.basis:
                raise Conflict("This extraction has changed since you opened it. Reload the page.")
            decision: Literal["accept", "reject"] = "accept" if action == "accept" else "reject"
            if decision == "accept":
                await _require_seen(service, screen, form.get("seen", ""))
            await _decide(service, caller, screen, decision)
            return await to_next(request, service, caller, part, Last(decision, id_))
        if action == "add":
            screen.focus = screen.edited.add(
                screen.edited.field(target), form.get(f"key-{target}", "").strip()
            )
        elif action == "remove":
            screen.focus = screen.edited.remove(screen.edited.field(target))
    except (Conflict, Invalid) as refusal:
        screen.refusal = refusal
    return await _show(request, service, caller, screen)


@router.post("/review/{id}/claim")
async def renew_claim(id_: ExtractionId, caller: Reviewer, service: TheService, _: Posted) -> Response:
    await service.reviewing.queue.claim(caller, id_, CLAIM_SECONDS)
    return Response(status_code=204)


@router.post("/review/{id}/readings")
async def read_selection(
    id_: ExtractionId, caller: Reviewer, service: TheService, _room: RoomForDocument, form: Posted
) -> Response:
    """What a field's control should hold for something selected in the document: one entry per reading."""
    detail = await service.reviewing.detail(caller.tenant, id_)
    if len(selection := _selected(detail, form)) > _MAX_SELECTION:
        raise Invalid(f"That is over {_MAX_SELECTION:,} characters. Select less.")
    target = (await asyncio.to_thread(_as_posted, detail, form)).field(form.get("field", ""))
    found = await asyncio.to_thread(readings, selection, target.shape, detail.contract.definition.locale)
    return JSONResponse([target.text_for(value) for value in found[:_MAX_READINGS]])


def _selected(detail: ExtractionDetail, form: Mapping[str, str]) -> str:
    if "area" not in form or detail.document is None:
        return form.get("selection", "")
    try:
        area = msgspec.json.decode(form["area"], type=Box)
    except msgspec.DecodeError as error:
        raise Invalid(f"That is not an area of a page: {error}.") from error
    if not (text := detail.document.text_in(area)):
        raise Invalid("No text was read there. Type the value in.")
    return text


def _as_stored(detail: ExtractionDetail) -> EditedRecord:
    return EditedRecord(detail.contract, detail.contract.filled(detail.record or {}, detail.inputs))


def _as_posted(detail: ExtractionDetail, form: Mapping[str, str]) -> EditedRecord:
    edited = EditedRecord(detail.contract, parse_record(form.get("record", "")))
    edited.edit(form)
    return edited


async def _require_seen(service: Service, screen: ReviewScreen, seen: str) -> None:
    """A note overrides only what the page has shown, and not a slip made a moment before accepting."""
    findings = (await service.reviewing.check(screen.detail, screen.edited.record)).findings
    if not _marks(findings) <= set(seen.split()):
        raise RecordRefused("The record has new findings.", findings)


def _marks(findings: Iterable[Finding]) -> set[str]:
    return {sha256(dumps([each.code, each.rule, each.paths]).encode()).hexdigest()[:8] for each in findings}


async def _decide(
    service: Service, caller: Caller, screen: ReviewScreen, decision: Literal["accept", "reject"]
) -> None:
    require_short_note(screen.note)
    data = screen.edited.record if decision == "accept" else None
    await service.reviewing.decide(
        caller, screen.detail.extraction.id, decision, data, screen.note.strip() or None
    )


async def _show(request: Request, service: Service, caller: Caller, screen: ReviewScreen) -> Response:
    detail, record = screen.detail, screen.edited.record
    verdict = await service.reviewing.check(detail, record)
    checked = verification_of(verdict)
    findings = still_standing(
        detail.extraction.findings, checked.findings, detail.record, record, detail.contract
    )
    problem = problem_of(screen.refusal) if screen.refusal else None
    waiting = None
    if not from_script(request):
        waiting = await service.reviewing.queue.size(caller.reach, screen.part.contract, screen.part.reason)
    return await render(
        request,
        "parts/draft.html" if from_script(request) else "review.html",
        problem.status if problem else 200,
        screen=screen,
        extraction=detail.extraction,
        annotations=Annotations(screen.edited.root, detail.extraction, findings, checked.fields),
        record=screen.malformed.text
        if screen.malformed
        else dumps(record, indent=2 if screen.as_json else None),
        is_broken=screen.malformed or any(finding.breaks_schema for finding in verdict.findings),
        seen=" ".join(sorted(_marks(verdict.findings))),
        needs_note=bool(checked.findings),
        is_refused=isinstance(screen.refusal, RecordRefused),
        trouble=problem.detail if problem and not isinstance(screen.refusal, RecordRefused) else None,
        waiting=waiting,
    )
