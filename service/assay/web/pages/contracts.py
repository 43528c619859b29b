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
from assay.workflow.comparison import WINDOW, compare_versions

router = page_router()

_PROMOTIONS = 10


@router.get("/contracts")
async def contracts_page(request: Request, caller: Anyone, service: TheService) -> Response:
    return await render(
        request,
        "contracts.html",
        contracts=await service.contracts.listed(caller.tenant),
        waiting=(await service.reviewing.queue.counts(caller.tenant, None, None)).by_contract,
    )


@router.get("/contracts/{name}")
async def contract_page(
    request: Request, name: Name, caller: Anyone, service: TheService, version: LabelsVersion = None
) -> Response:
    tenant, contracts = caller.tenant, service.contracts
    contract = await contracts.find(tenant, f"{name}@{version}" if version else name)
    return await render(
        request,
        "contract.html",
        contract=contract,
        listed=next(each for each in await contracts.listed(tenant) if each.name == name),
        policy=await contracts.policy(tenant, name),
        enforcement=await asyncio.to_thread(enforcement_report, contract),
        outcomes=await service.records.statuses(tenant, name, WINDOW),
        bound=await service.bounds.get(tenant, name),
        promotions=(await service.promotions.history(tenant, name))[:_PROMOTIONS],
        layers=list(Layer),
        comparison=await compare_versions(service.database, contracts, tenant, name),
    )


@router.get("/contracts/{name}/labels")
async def download_labels(
    name: Name, caller: Reviewer, service: TheService, version: LabelsVersion = None
) -> Response:
    response = await export_labels(name, caller, service, version)
    response.headers["Content-Disposition"] = f'attachment; filename="{name}-cases.jsonl"'
    return response
