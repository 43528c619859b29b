"""Trying a contract on a pasted or uploaded document. It is an ordinary submission."""

import asyncio
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from fastapi import Request, Response

from assay.api.guard import TheService
from assay.api.problems import problem_of
from assay.api.uploads import read_form
from assay.contracts.contract import Contract
from assay.contracts.problems import InvalidInputs, Unusable
from assay.documents.pieces import File
from assay.jsonvalues import JsonObject, dumps
from assay.web.forms.values import plain_lines
from assay.web.inputs import InputField, form_of, has_errors, input_fields, place_problems, read_inputs
from assay.web.rendering import from_script, go, page_router, render, url
from assay.web.samples import samples_for
from assay.web.visitors import Submitter, require_own_page, require_same_person
from assay.workflow.access.keys import Caller
from assay.workflow.access.reach import require_contract
from assay.workflow.queue.intake import Submission
from assay.workflow.refusals import Invalid, NotFound, QueueFull
from assay.workflow.service import Service

router = page_router()

_WAIT_SECONDS = 1
_MAX_PARTS = 1000


@dataclass(kw_only=True)
class TryForm:
    """The form as it was filled in, and what is wrong with it."""

    contract: Contract
    inputs: list[InputField]
    form: Mapping[str, str]
    file: File | None = None
    document_error: str | None = None
    refusal: str | None = None


@router.get("/try")
async def try_page(
    request: Request, caller: Submitter, service: TheService, contract: str = "", sample: int = 0
) -> Response:
    chosen = await _contract(service, caller, contract)
    fields, samples, form = input_fields(chosen), samples_for(chosen), {}
    if 1 <= sample <= len(samples):
        form = form_of(fields, samples[sample - 1].inputs) | {"text": samples[sample - 1].text}
    return await _show(request, service, caller, TryForm(contract=chosen, inputs=fields, form=form), 200)


@router.post("/try")
async def submit(request: Request, caller: Submitter, service: TheService) -> Response:
    parts = await read_form(request, _MAX_PARTS)
    require_own_page(request, parts.get("csrf"))
    form = {name: plain_lines(part) for name, part in parts.items() if isinstance(part, str)}
    require_same_person(caller, form)
    contract = await _contract(service, caller, form.get("contract", ""))
    file = part if isinstance(part := parts.get("file"), File) and part.content else None
    filled = TryForm(contract=contract, inputs=input_fields(contract), form=form, file=file)
    try:
        submission = Submission(
            contract=contract.reference,
            content=file or form.get("text", ""),
            inputs=await _checked_inputs(service, filled),
            idempotency_key=await asyncio.to_thread(_idempotency_key, form, file),
            caller=caller,
        )
        extraction = await service.submit(caller.tenant, submission, awaited=True)
    except (Invalid, Unusable, QueueFull) as refusal:
        problem = problem_of(refusal)
        filled.refusal = problem.detail
        return await _show(request, service, caller, filled, problem.status)
    await service.wait(caller.tenant, extraction, _WAIT_SECONDS)
    return go(request, url(request, f"/extractions/{extraction.id}"))


async def _contract(service: Service, caller: Caller, reference: str) -> Contract:
    """With no reference, the tenant's first own contract, or else the first bundled one."""
    if not reference:
        if not (listed := await service.contracts.listed(caller.reach)):
            raise NotFound("Your key reaches no stored contract, so there is none to try.")
        reference = min(listed, key=lambda each: each.bundled).name
    await require_contract(service.database, caller.reach, reference)
    return await service.contracts.find(caller.tenant, reference)


async def _checked_inputs(service: Service, filled: TryForm) -> JsonObject:
    """Raises `Invalid` if anything in the form is wrong, having marked all of it."""
    has_text = bool(filled.form.get("text", "").strip())
    if filled.file and has_text:
        filled.document_error = "Paste a document or choose a file, and not both."
    elif not filled.file and not has_text:
        filled.document_error = "Paste a document, or choose a file that isn't empty."
    inputs = await asyncio.to_thread(
        read_inputs, filled.inputs, filled.form, filled.contract.definition.locale
    )
    try:
        await service.contracts.check_inputs(filled.contract, inputs)
    except InvalidInputs as refusal:
        if unplaced := place_problems(filled.inputs, refusal.problems):
            raise Invalid(f"These inputs don't go together: {unplaced[0].message}") from refusal
    if filled.document_error or has_errors(filled.inputs):
        raise Invalid("Nothing was submitted. Correct what is marked above.")
    return inputs


def _idempotency_key(form: Mapping[str, str], file: File | None) -> str | None:
    """The same for a form that is sent twice unchanged. Each page that is shown has another `once`."""
    if "once" not in form:
        return None
    digest = sha256(dumps(dict(form)).encode())
    if file:
        digest.update(file.content)
    return digest.hexdigest()


async def _show(request: Request, service: Service, caller: Caller, filled: TryForm, status: int) -> Response:
    return await render(
        request,
        "try.html",
        status,
        listed=await service.contracts.listed(caller.reach),
        samples=samples_for(filled.contract),
        once=secrets.token_hex(12),
        lost_file=filled.file and not from_script(request),
        **vars(filled),
    )
