"""Contracts: what each asks for, how that is enforced, and how its versions have done."""

import asyncio

from fastapi import Request, Response

from assay.api.guard import TheService
from assay.api.parameters import Name
from assay.api.reviews import LabelsVersion, export_labels
from assay.evaluation.summary import Layer
from assay.grammar.report import enforcement_report
from assay.store import tallies
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Anyone, Reviewer
from assay.workflow.access.keys import Role
from assay.workflow.learning.bound.wording import acceptance_without_bound
from assay.workflow.learning.labels import Export
from assay.workflow.releases.comparison import compare_versions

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
    policy = await contracts.policy(tenant, name)
    listed = next(each for each in await contracts.listed(caller.reach) if each.name == name)
    bound, promotions, comparison = None, [], None
    if caller.may(Role.READ):  # These are drawn from everyone's documents.
        bound = await service.bounds.get(tenant, name)
        promotions = await service.promotions.history(tenant, name)
        comparison = await compare_versions(service.database, contracts, tenant, name)
    # Only the live version is ever calibrated. None means that this caller can't know.
    calibrated = contract.version == listed.live_version and (bound.calibrated if bound else None)
    return await render(
        request,
        "contract.html",
        contract=contract,
        listed=listed,
        policy=policy,
        calibrated=calibrated,
        acceptance=acceptance_without_bound(
            policy.min_confidence, policy.audit_rate, calibrated is not False
        ),
        enforcement=await asyncio.to_thread(enforcement_report, contract),
        outcomes=await service.database.read(tallies.by_outcome, caller.reach, name, contract.version),
        waiting=await service.database.read(tallies.waiting_by_version, caller.reach, name),
        bound=bound,
        promotions=promotions[:_PROMOTIONS],
        layers=list(Layer),
        comparison=comparison,
    )


@router.get("/contracts/{name}/export")
async def export_page(
    request: Request, name: Name, caller: Reviewer, service: TheService, version: LabelsVersion = None
) -> Response:
    contract = await service.contracts.find(caller.tenant, f"{name}@{version}" if version else name)
    contents = await Export(service.database, service.contracts, caller.tenant, contract).contents()
    return await render(request, "export.html", contract=contract, contents=contents)


@router.get("/contracts/{name}/labels")
async def download_labels(
    request: Request, name: Name, caller: Reviewer, service: TheService, version: LabelsVersion = None
) -> Response:
    response = await export_labels(name, caller, service, version)
    if response.headers["Assay-Cases"] == "0":  # The last may have expired since the page offered the file.
        return go(request, url(request, f"/contracts/{name}/export", version=version))
    stem = f"{name}-v{version}" if version else name
    response.headers["Content-Disposition"] = f'attachment; filename="{stem}-cases.jsonl"'
    return response
