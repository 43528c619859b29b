"""Storing and reading contracts and their policies."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Request, Response

from assay.api import promotions
from assay.api.bodies import answer, read_bytes, read_json, takes
from assay.api.guard import Admin, Anyone, Reader, TheService
from assay.api.parameters import KNOWN_QUERY, Name
from assay.api.problems import may_answer
from assay.contracts.contract import Contract
from assay.contracts.files import parse_contract
from assay.contracts.kinds import Kind
from assay.contracts.names import MAX_VERSION
from assay.grammar.report import enforcement_report
from assay.workflow.contracts.policies import Policy
from assay.workflow.contracts.registry import Diff, Listed
from assay.workflow.releases.comparison import Comparison, compare_versions
from assay.workflow.views import View

router = APIRouter(prefix="/contracts", tags=["contracts"], dependencies=[KNOWN_QUERY])
router.include_router(promotions.router)

Version = Annotated[int, Path(ge=1, examples=[2])]

_WRITTEN = {"type": "object", "description": "A contract, or a bare JSON Schema."}
_POLICY = takes(Policy)


class Enforcement(View):
    """How one field is held to its schema."""

    path: str
    type: str
    origin: str | None
    needs_evidence: bool
    kind: Kind | None
    """For a plain string that is taken for a date, an amount or an address."""
    keywords: dict[str, Literal["grammar", "validator"]]


class StoredContract(View):
    name: str
    version: int
    digest: str
    contract: dict[str, Any]
    """What the author wrote."""
    enforcement: list[Enforcement]


class ContractList(View):
    items: list[Listed]


@router.get("", response_model=ContractList)
async def list_contracts(caller: Anyone, service: TheService) -> Response:
    """The tenant's own contracts, and the bundled ones that they don't hide, if the key reaches them."""
    return answer(ContractList(items=await service.contracts.listed(caller.reach)))


@router.put(
    "/{name}/versions/{n}",
    response_model=StoredContract,
    response_description="The version already held this content.",
    responses=may_answer(409, 413) | {201: {"model": StoredContract, "description": "The version is new."}},
    openapi_extra=takes(None, {"application/json": _WRITTEN, "application/yaml": _WRITTEN}),
)
async def store_contract(
    name: Name, n: Version, request: Request, caller: Admin, service: TheService
) -> Response:
    """Store a version, which can never change afterwards. A name's first version goes live."""
    written = await asyncio.to_thread(parse_contract, await read_bytes(request))
    contract, is_new = await service.contracts.add(caller.tenant, name, n, written)
    return answer(await asyncio.to_thread(_shown, contract, n), 201 if is_new else 200)


@router.get("/{name}/versions/{n}", response_model=StoredContract, responses=may_answer(404))
async def get_contract(name: Name, n: Version, caller: Anyone, service: TheService) -> Response:
    """One version, with what enforces each keyword of its schema."""
    contract = await service.contracts.find(caller.tenant, f"{name}@{n}")
    return answer(await asyncio.to_thread(_shown, contract, n))


@router.get("/{name}/diff", response_model=Diff, responses=may_answer(404))
async def diff_versions(
    name: Name,
    caller: Anyone,
    service: TheService,
    new: Annotated[int, Query(ge=1, le=MAX_VERSION)],
    old: Annotated[int | None, Query(ge=1, le=MAX_VERSION, description="The live one by default.")] = None,
) -> Response:
    """What changed between two versions, and whom it breaks."""
    before = await service.contracts.find(caller.tenant, f"{name}@{old}" if old else name)
    after = await service.contracts.find(caller.tenant, f"{name}@{new}")
    return answer(await service.contracts.diff(caller.tenant, before, after))


@router.get("/{name}/comparison", response_model=Comparison, responses=may_answer(404))
async def get_comparison(name: Name, caller: Reader, service: TheService) -> Response:
    """The live version and the canary side by side, over the latest extractions."""
    return answer(await compare_versions(service.database, service.contracts, caller.tenant, name))


@router.get("/{name}/policy", response_model=Policy, responses=may_answer(404))
async def get_policy(name: Name, caller: Anyone, service: TheService) -> Response:
    """The tenant's settings for this name."""
    return answer(await service.contracts.policy(caller.tenant, name))


@router.put(
    "/{name}/policy", response_model=Policy, responses=may_answer(400, 404, 413), openapi_extra=_POLICY
)
async def replace_policy(name: Name, request: Request, caller: Admin, service: TheService) -> Response:
    """Set the whole policy. It must name every key that is in use, if only to turn it off."""
    return answer(
        await service.contracts.change_policy(caller.tenant, name, await read_json(request, Policy))
    )


@router.patch(
    "/{name}/policy", response_model=Policy, responses=may_answer(400, 404, 413), openapi_extra=_POLICY
)
async def change_policy(name: Name, request: Request, caller: Admin, service: TheService) -> Response:
    """Set only the keys that are given."""
    changes = await read_json(request, Policy)
    return answer(await service.contracts.change_policy(caller.tenant, name, changes, merge=True))


def _shown(contract: Contract, version: int) -> StoredContract:
    return StoredContract(
        name=contract.name,
        version=version,
        digest=contract.digest,
        contract=contract.written,
        enforcement=[Enforcement(**asdict(field)) for field in enforcement_report(contract)],
    )
