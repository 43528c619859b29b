"""The error bound: whether it is shown, what is still needed, and automation plotted against error."""

from dataclasses import dataclass
from typing import Self

from fastapi import Request, Response

from assay.api.guard import TheService
from assay.api.parameters import Name
from assay.web.rendering import page_router, render
from assay.web.visitors import Reader
from assay.workflow.learning.bound import Bound, CurvePoint

router = page_router()

_TICKS = 5
_STEPS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)


@dataclass(frozen=True)
class Plot:
    """Places in the chart's own units."""

    step: float
    """Of the error axis."""
    left, right, top, bottom = 64, 624, 16, 296

    @classmethod
    def reaching(cls, error: float) -> Self:
        return cls(next((step for step in _STEPS if error <= step * _TICKS), _STEPS[-1]))

    @property
    def errors(self) -> list[float]:
        return [self.step * tick for tick in range(_TICKS + 1)]

    @property
    def automations(self) -> list[float]:
        return [tick / _TICKS for tick in range(_TICKS + 1)]

    def x(self, automation: float) -> float:
        return round(self.left + automation * (self.right - self.left), 1)

    def y(self, error: float) -> float:
        return round(self.bottom - error / (self.step * _TICKS) * (self.bottom - self.top), 1)

    def line(self, curve: list[CurvePoint]) -> str:
        return " ".join(f"{self.x(point.automation)},{self.y(point.error)}" for point in curve)


@router.get("/contracts/{name}/bound")
async def bound_page(request: Request, name: Name, caller: Reader, service: TheService) -> Response:
    bound = await service.bounds.get(caller.tenant, name)
    policy = await service.contracts.policy(caller.tenant, name)
    return await render(request, "bound.html", name=name, bound=bound, policy=policy, plot=_plot_for(bound))


def _plot_for(bound: Bound) -> Plot:
    points = [point for each in (bound.snapshot, bound.successor) if each for point in each.curve]
    return Plot.reaching(max([(bound.max_error or 0) * 1.2, *(point.error for point in points)]))
