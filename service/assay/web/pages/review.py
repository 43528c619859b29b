"""One extraction under review. The form holds the whole draft, so nothing is stored before a decision."""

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
from assay.web.forms.editing import Draft, parse_record
from assay.web.forms.sheet import Sheet, still_standing
from assay.web.forms.values import plain_lines, readings
from assay.web.pages.queue import CLAIM_SECONDS, Last, Part, TheLast, ThePart, to_next
from assay.web.rendering import from_script, go, page_router, render, url
from assay.web.visitors import Posted, Reviewer
from assay.workflow.access.keys import Caller
from assay.workflow.refusals import Conflict, Invalid, RecordRefused
from assay.workflow.review.deciding import NEVER_OVERRIDDEN, Dossier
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
class Desk:
    """All that the page shows."""

    dossier: Dossier
    draft: Draft
    part: Part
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
        findings = [each.message for each in self.dossier.extraction.findings]
        return sha256(dumps([self.dossier.record, findings]).encode()).hexdigest()[:16]


@router.get("/review/{id}")
async def review_page(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    part: ThePart,
    last: TheLast,
) -> Response:
    dossier = await service.reviewing.dossier(caller.tenant, id_)
    if dossier.extraction.status is not Status.NEEDS_REVIEW:
        return go(request, url(request, f"/extractions/{id_}"))
    draft = await asyncio.to_thread(_stored_draft, dossier)
    return await _show(request, service, caller, Desk(dossier=dossier, draft=draft, part=part, last=last))


@router.post("/review/{id}")
async def act(
    request: Request,
    id_: ExtractionId,
    caller: Reviewer,
    service: TheService,
    _room: RoomForDocument,
    part: ThePart,
    form: Posted,
) -> Response:
    action, _, target = form.get("action", "check").partition(":")
    if action == "skip":
        await service.reviewing.queue.skip(caller, id_)
        return await to_next(request, service, caller, part, Last("skip", id_))
    dossier = await service.reviewing.dossier(caller.tenant, id_)
    try:
        draft, malformed = await asyncio.to_thread(_draft, dossier, form), None
    except Invalid as mistake:
        if "as_json" not in form:
            raise
        draft = await asyncio.to_thread(_stored_draft, dossier)
        malformed = Malformed(plain_lines(form.get("record", "")), problem_of(mistake).detail)
    desk = Desk(
        dossier=dossier,
        draft=draft,
        malformed=malformed,
        part=part,
        note=plain_lines(form.get("note", "")),
        as_json=action == "json" or ("as_json" in form and (action != "form" or bool(malformed))),
    )
    try:
        if malformed and action not in ("check", "reject"):
            raise Invalid(malformed.mistake)
        if action in ("accept", "reject"):
            is_open = dossier.extraction.status is Status.NEEDS_REVIEW
            if is_open and form.get("basis", desk.basis) != desk.basis:
                raise Conflict("This extraction has changed since you opened it. Reload the page.")
            decision: Literal["accept", "reject"] = "accept" if action == "accept" else "reject"
            if decision == "accept":
                await _require_seen(service, desk, form.get("seen", ""))
            await _decide(service, caller, desk, decision)
            return await to_next(request, service, caller, part, Last(decision, id_))
        if action == "add":
            desk.focus = desk.draft.add(desk.draft.field(target), form.get(f"key-{target}", "").strip())
        elif action == "remove":
            desk.focus = desk.draft.remove(desk.draft.field(target))
    except (Conflict, Invalid) as refusal:
        desk.refusal = refusal
    return await _show(request, service, caller, desk)


@router.post("/review/{id}/claim")
async def renew_claim(id_: ExtractionId, caller: Reviewer, service: TheService, _: Posted) -> Response:
    await service.reviewing.queue.claim(caller, id_, CLAIM_SECONDS)
    return Response(status_code=204)


@router.post("/review/{id}/readings")
async def read_selection(
    id_: ExtractionId, caller: Reviewer, service: TheService, _room: RoomForDocument, form: Posted
) -> Response:
    """What a field's control should hold for something selected in the document: one entry per reading."""
    dossier = await service.reviewing.dossier(caller.tenant, id_)
    if len(selection := _selected(dossier, form)) > _MAX_SELECTION:
        raise Invalid(f"That is over {_MAX_SELECTION:,} characters. Select less.")
    target = (await asyncio.to_thread(_draft, dossier, form)).field(form.get("field", ""))
    found = await asyncio.to_thread(readings, selection, target.shape, dossier.contract.definition.locale)
    return JSONResponse([target.text_for(value) for value in found[:_MAX_READINGS]])


def _selected(dossier: Dossier, form: Mapping[str, str]) -> str:
    if "area" not in form or dossier.document is None:
        return form.get("selection", "")
    try:
        area = msgspec.json.decode(form["area"], type=Box)
    except msgspec.DecodeError as error:
        raise Invalid(f"That is not an area of a page: {error}.") from error
    if not (text := dossier.document.text_in(area)):
        raise Invalid("No text was read there. Type the value in.")
    return text


def _stored_draft(dossier: Dossier) -> Draft:
    return Draft(dossier.contract, dossier.contract.filled(dossier.record or {}, dossier.inputs))


def _draft(dossier: Dossier, form: Mapping[str, str]) -> Draft:
    draft = Draft(dossier.contract, parse_record(form.get("record", "")))
    draft.edit(form)
    return draft


async def _require_seen(service: Service, desk: Desk, seen: str) -> None:
    """A note overrides only what the page has shown, and not a slip made a moment before accepting."""
    findings = (await service.reviewing.check(desk.dossier, desk.draft.record)).findings
    if not _marks(findings) <= set(seen.split()):
        raise RecordRefused("The record has new findings.", findings)


def _marks(findings: Iterable[Finding]) -> set[str]:
    return {sha256(dumps([each.code, each.rule, each.paths]).encode()).hexdigest()[:8] for each in findings}


async def _decide(
    service: Service, caller: Caller, desk: Desk, decision: Literal["accept", "reject"]
) -> None:
    require_short_note(desk.note)
    data = desk.draft.record if decision == "accept" else None
    await service.reviewing.decide(
        caller, desk.dossier.extraction.id, decision, data, desk.note.strip() or None
    )


async def _show(request: Request, service: Service, caller: Caller, desk: Desk) -> Response:
    dossier, record = desk.dossier, desk.draft.record
    verdict = await service.reviewing.check(dossier, record)
    checked = verification_of(verdict)
    findings = still_standing(dossier.extraction.findings, checked.findings, dossier.record, record)
    problem = problem_of(desk.refusal) if desk.refusal else None
    waiting = None
    if not from_script(request):
        waiting = await service.reviewing.queue.size(caller.reach, desk.part.contract, desk.part.reason)
    return await render(
        request,
        "parts/draft.html" if from_script(request) else "review.html",
        problem.status if problem else 200,
        desk=desk,
        extraction=dossier.extraction,
        sheet=Sheet(desk.draft.root, dossier.extraction, findings, checked.fields),
        record=desk.malformed.text if desk.malformed else dumps(record, indent=2 if desk.as_json else None),
        is_broken=desk.malformed or any(finding.code in NEVER_OVERRIDDEN for finding in checked.findings),
        seen=" ".join(sorted(_marks(verdict.findings))),
        needs_note=bool(checked.findings),
        is_refused=isinstance(desk.refusal, RecordRefused),
        trouble=problem.detail if problem and not isinstance(desk.refusal, RecordRefused) else None,
        waiting=waiting,
    )
