"""Submitting, reading, reviewing and erasing bundles."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response

from assay.api.bodies import answer, read_json, release_room, takes
from assay.api.guard import Admin, Anyone, Reviewer, Submitter, TheService
from assay.api.parameters import (
    KNOWN_QUERY,
    IdempotencyKey,
    Prefer,
    RawFileName,
    RawObject,
    raw_fields,
    seconds_to_wait,
)
from assay.api.problems import may_answer
from assay.api.submissions import BUNDLE_BODIES, read_bundle
from assay.workflow.access.keys import Caller
from assay.workflow.bundles.reviewing import BundleReview
from assay.workflow.bundles.showing import Bundle

router = APIRouter(tags=["bundles"], dependencies=[KNOWN_QUERY])

BundleId = Annotated[str, Path(alias="id")]

_STORED: dict[int | str, dict[str, Any]] = {
    202: {
        "model": Bundle,
        "description": "The bundle is stored. Poll `Location` until it is `finished`.",
        "headers": {"Location": {"schema": {"type": "string"}}},
    }
}


@router.post(
    "/bundles",
    response_model=Bundle,
    responses=may_answer(400, 404, 413, 429) | _STORED,
    openapi_extra=BUNDLE_BODIES,
)
async def create_bundle(
    request: Request,
    caller: Submitter,
    service: TheService,
    contracts: Annotated[
        list[str] | None, Query(description="Names, with commas between. Makes the body the file itself.")
    ] = None,
    file_name: RawFileName = None,
    inputs: RawObject = None,
    metadata: RawObject = None,
    webhook: Annotated[str | None, Query(description="With a raw body: where to send each outcome.")] = None,
    prefer: Prefer = None,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Split a file among contracts, and read each of its documents as an extraction."""
    query = raw_fields(
        contracts=",".join(contracts) if contracts else None,
        file_name=file_name,
        inputs=inputs,
        metadata=metadata,
        webhook=webhook,
    )
    seconds = seconds_to_wait(prefer, service.settings.wait_seconds)
    # The submission is kept in no variable, so that a caller who waits holds no file.
    bundle = await service.bundles.submit(
        caller.tenant,
        replace(await read_bundle(request, query, idempotency_key), caller=caller),
        awaited=seconds is not None,
    )
    await release_room(request)
    headers = {"Location": f"{request.scope.get('root_path', '')}/v1/bundles/{bundle.id}"}
    if seconds is None:
        return await _answer(caller, bundle, 202, headers | {"Preference-Applied": "respond-async"})
    bundle = await service.bundles.wait(caller.tenant, bundle, seconds)
    return await _answer(caller, bundle, 202 if bundle.pending else 200, headers)


@router.get("/bundles/{id}", response_model=Bundle, responses=may_answer(404))
async def get_bundle(id_: BundleId, caller: Anyone, service: TheService) -> Response:
    """A bundle, with the extractions that have its pages now."""
    return await _answer(caller, await service.bundles.get(caller.tenant, id_))


@router.post(
    "/bundles/{id}/review",
    response_model=Bundle,
    responses=may_answer(400, 404, 409, 410, 413),
    openapi_extra=takes(BundleReview),
)
async def review_bundle(id_: BundleId, request: Request, caller: Reviewer, service: TheService) -> Response:
    """Say where its documents are, and what each is. One that changes is replaced by a new extraction."""
    await service.bundles.review(caller, id_, await read_json(request, BundleReview))
    return await _answer(caller, await service.bundles.get(caller.tenant, id_))


@router.delete("/bundles/{id}", status_code=204, responses=may_answer(404))
async def erase_bundle(id_: BundleId, caller: Admin, service: TheService) -> None:
    """Erase the bundle, split or not, with every extraction that was cut from it."""
    await service.bundles.erase(caller.tenant, id_)


async def _answer(
    caller: Caller, bundle: Bundle, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    shown = bundle.model_copy(
        update={"extractions": [each.seen_by(caller.reach) for each in bundle.extractions]}
    )
    return await asyncio.to_thread(answer, shown, status, headers)
