"""Contracts: what each asks for, how that is enforced, and how its versions have done."""

import asyncio

from fastapi import Request, Response

from assay.api.guard import TheService
from assay.api.parameters import Name
from assay.api.reviews import LabelsVersion, export_labels
from assay.evaluation.summary import Layer
from assay.grammar.report import enforcement_report
from assay.web.rendering import page_router, render
from assay.web.visitors import Anyone, Reviewer
from assay.workflow.access.keys import Role
from assay.workflow.releases.comparison import WINDOW, compare_versions

router = page_router()

_PROMOTIONS = 10


@router.get("/contracts")
async def contracts_page(request: Request, caller: Anyone, service: TheService) -> Response:
    return await render(
        request,
        "contracts.html",
        contracts=await service.contracts.listed(caller.reach),
        waiting=await service.reviewing.queue.sizes_by_contract(caller.reach),
    )


@router.get("/contracts/{name}")
async def contract_page(
    request: Request, name: Name, caller: Anyone, service: TheService, version: LabelsVersion = None
) -> Response:
    tenant, contracts = caller.tenant, service.contracts
    contract = await contracts.find(tenant, f"{name}@{version}" if version else name)
    bound, promotions, comparison = None, [], None
    if caller.may(Role.READ):  # These are drawn from everyone's documents.
        bound = await service.bounds.get(tenant, name)
        promotions = await service.promotions.history(tenant, name)
        comparison = await compare_versions(service.database, contracts, tenant, name)
    return await render(
        request,
        "contract.html",
        contract=contract,
        listed=next(each for each in await contracts.listed(caller.reach) if each.name == name),
        policy=await contracts.policy(tenant, name),
        enforcement=await asyncio.to_thread(enforcement_report, contract),
        outcomes=await service.records.statuses(caller.reach, name, WINDOW),
        bound=bound,
        promotions=promotions[:_PROMOTIONS],
        layers=list(Layer),
        comparison=comparison,
    )


@router.get("/contracts/{name}/labels")
async def download_labels(
    name: Name, caller: Reviewer, service: TheService, version: LabelsVersion = None
) -> Response:
    response = await export_labels(name, caller, service, version)
    response.headers["Content-Disposition"] = f'attachment; filename="{name}-cases.jsonl"'
    return response
