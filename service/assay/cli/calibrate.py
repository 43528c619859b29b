"""`assay calibrate`."""

from itertools import count
from typing import Annotated

import typer

from assay.cli.arguments import Tenant, with_service
from assay.cli.terminal import NOT_ACCEPTED, print_json, say
from assay.cli.waiting import counting, ready_engine
from assay.learning.confidence import MIN_LESSONS
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.learning.bound import Bound, BoundStatus
from assay.workflow.service import Service


def calibrate(
    contract: Annotated[
        str, typer.Argument(metavar="NAME", help="The contract. Its live version is calibrated.")
    ],
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Fit confidence and test the error bound now, and print its state. `assay serve` does this by itself."""

    async def run(service: Service) -> Bound:
        await service.bounds.get(tenant, contract)  # A wrong name is told before any model loads.
        async with ready_engine(service.settings) as engine:
            with counting("Read {} labelled documents") as show:
                readings = count(1)
                await service.calibration.run(tenant, contract, engine, lambda: show(next(readings)))
        return await service.bounds.get(tenant, contract)

    bound = with_service(Settings(), run)
    print_json(bound.to_json())
    wanting = f"Confidence is not calibrated. It takes {MIN_LESSONS} reviewed records."
    say("Confidence is calibrated." if bound.calibrated else wanting)
    say(bound.detail)
    if not bound.calibrated or bound.status not in (BoundStatus.OFF, BoundStatus.SHOWN):
        raise typer.Exit(NOT_ACCEPTED)
