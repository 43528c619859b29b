"""Trying a contract on a pasted or uploaded document. It is an ordinary submission."""

from collections.abc import Mapping

from fastapi import Request, Response

from assay.api.guard import TheService
from assay.api.problems import Problem, problem_of
from assay.api.uploads import read_form
from assay.contracts.contract import Contract
from assay.contracts.problems import Unusable
from assay.documents.pieces import File
from assay.web.forms.editing import value_of
from assay.web.forms.fields import Field, label_for
from assay.web.forms.values import plain_lines
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Submitter, require_own_page
from assay.workflow.access.keys import Caller
from assay.workflow.access.reach import require_contract
from assay.workflow.queue.intake import Submission
from assay.workflow.refusals import Invalid, NotFound, QueueFull
from assay.workflow.service import Service

router = page_router()

_WAIT_SECONDS = 1
_MAX_PARTS = 1000


@router.get("/try")
async def try_page(request: Request, caller: Submitter, service: TheService, contract: str = "") -> Response:
    return await _show(request, service, caller, {"contract": contract})


@router.post("/try")
async def submit(request: Request, caller: Submitter, service: TheService) -> Response:
    parts = await read_form(request, _MAX_PARTS)
    require_own_page(request, parts.get("csrf"))
    form = {name: plain_lines(part) for name, part in parts.items() if isinstance(part, str)}
    contract = await _contract(service, caller, form.get("contract", ""))
    locale = contract.definition.locale
    given = {name: value_of(each, form.get(each.id, ""), locale) for name, each in _inputs(contract).items()}
    try:
        submission = Submission(
            contract=contract.reference,
            content=_content(parts.get("file"), form.get("text", "")),
            inputs={name: value for name, value in given.items() if value is not None},
            caller=caller,
        )
        extraction = await service.submit(caller.tenant, submission, awaited=True)
    except (Invalid, Unusable, QueueFull) as refusal:
        return await _show(request, service, caller, form, problem_of(refusal))
    await service.wait(caller.tenant, extraction, _WAIT_SECONDS)
    return go(request, url(request, f"/extractions/{extraction.id}"))


async def _contract(service: Service, caller: Caller, reference: str) -> Contract:
    await require_contract(service.database, caller.reach, reference)
    return await service.contracts.find(caller.tenant, reference)


def _content(part: str | File | None, text: str) -> str | File:
    file = part if isinstance(part, File) and part.content else None
    if bool(file) == bool(text.strip()):
        raise Invalid(
            "Paste a document or choose a file, and not both."
            if file
            else "Paste a document, or choose a file that isn't empty."
        )
    return file or text


def _inputs(contract: Contract) -> dict[str, Field]:
    return {
        name: Field(pointer=name, label=label_for(name, shape), shape=shape, value=None)
        for name, shape in contract.inputs_shape.fields().items()
    }


async def _show(
    request: Request,
    service: Service,
    caller: Caller,
    form: Mapping[str, str],
    problem: Problem | None = None,
) -> Response:
    listed = await service.contracts.listed(caller.reach)
    if not listed:
        raise NotFound("Your key reaches no stored contract, so there is none to try.")
    own_first = min(listed, key=lambda each: each.bundled)
    contract = await _contract(service, caller, form.get("contract") or own_first.name)
    return await render(
        request,
        "try.html",
        problem.status if problem else 200,
        listed=listed,
        contract=contract,
        inputs=_inputs(contract).values(),
        form=form,
        problem=problem,
    )
