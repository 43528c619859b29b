"""Promoting a contract's version, rolling back, and the history of both."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response

from assay.api.bodies import answer, read_json, takes
from assay.api.guard import Admin, Reader, TheService
from assay.api.parameters import Name, Prefer, seconds_to_wait
from assay.api.problems import may_answer
from assay.store.promotions import State
from assay.workflow.releases.promotions import NewPromotion, Promotion
from assay.workflow.views import View

router = APIRouter(prefix="/{name}/promotions")

PromotionId = Annotated[str, Path(alias="id")]

_UNDER_WAY: dict[int | str, dict[str, Any]] = {
    202: {
        "model": Promotion,
        "description": "The replay goes on. Poll `Location` for its outcome.",
        "headers": {"Location": {"schema": {"type": "string"}}},
    }
}


class PromotionList(View):
    items: list[Promotion]


@router.post(
    "",
    response_model=Promotion,
    response_description="The outcome, whatever its `status`.",
    responses=may_answer(400, 404, 409, 413) | _UNDER_WAY,
    openapi_extra=takes(NewPromotion),
)
async def promote(
    name: Name, request: Request, caller: Admin, service: TheService, prefer: Prefer = None
) -> Response:
    """Make a version live if it does no worse on the reviewed records. Or force it, or roll back."""
    promotion = await service.promotions.ask(caller, name, await read_json(request, NewPromotion))
    seconds = seconds_to_wait(prefer, service.settings.wait_seconds) or 0
    promotion = await service.promotions.wait(caller.tenant, promotion, seconds)
    location = f"{request.scope.get('root_path', '')}/v1/contracts/{name}/promotions/{promotion.id}"
    return answer(promotion, 202 if promotion.status is State.REPLAYING else 200, {"Location": location})


@router.get("", response_model=PromotionList, responses=may_answer(404))
async def list_promotions(name: Name, caller: Reader, service: TheService) -> Response:
    """The latest 1,000, newest first, refused ones and roll-backs included."""
    return answer(PromotionList(items=await service.promotions.history(caller.tenant, name)))


@router.get("/{id}", response_model=Promotion, responses=may_answer(404))
async def get_promotion(name: Name, id_: PromotionId, caller: Reader, service: TheService) -> Response:
    return answer(await service.promotions.get(caller.tenant, name, id_))


@router.post("/{id}/cancel", response_model=Promotion, responses=may_answer(404, 409))
async def cancel_promotion(name: Name, id_: PromotionId, caller: Admin, service: TheService) -> Response:
    """Stop a replay that is under way. The live version stays."""
    return answer(await service.promotions.cancel(caller, name, id_))
