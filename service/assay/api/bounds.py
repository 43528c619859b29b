"""Importing labels, and the state of the error bound."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from assay.api.bodies import BINARY, answer, read_bytes, takes
from assay.api.guard import Admin, Reader, TheService
from assay.api.parameters import KNOWN_QUERY, Name
from assay.api.problems import may_answer
from assay.api.reviews import JSON_LINES, LabelsVersion
from assay.evaluation.cases import BadCases, parse_cases
from assay.workflow.learning.bound import Bound
from assay.workflow.learning.importing import Imported
from assay.workflow.refusals import Invalid

router = APIRouter(tags=["contracts"], dependencies=[KNOWN_QUERY])

ExamplesOnly = Annotated[
    bool, Query(description="The cases are no fair sample of the traffic, so they may teach and never test.")
]


@router.post(
    "/contracts/{name}/labels",
    response_model=Imported,
    responses=may_answer(404, 413),
    openapi_extra=takes(None, dict.fromkeys([JSON_LINES, "application/octet-stream"], BINARY)),
)
async def import_labels(
    name: Name,
    request: Request,
    caller: Admin,
    service: TheService,
    version: LabelsVersion = None,
    examples_only: ExamplesOnly = False,
) -> Response:
    """Store cases, one to a line and each with its `text`, as reviewed records."""
    contract = await service.contracts.find(caller.tenant, f"{name}@{version}" if version else name)
    body = await read_bytes(request)
    try:
        cases = await service.checker.run(parse_cases, body, contract, "The body", None, size=len(body))
    except BadCases as error:
        raise Invalid(str(error)) from error
    return answer(await service.importer.add(caller, contract, cases, examples_only=examples_only))


@router.get("/contracts/{name}/bound", response_model=Bound, responses=may_answer(404))
async def get_bound(name: Name, caller: Reader, service: TheService) -> Response:
    """Whether the error bound is shown, what it lets through, and how many more reviews it needs."""
    return answer(await service.bounds.get(caller.tenant, name))
