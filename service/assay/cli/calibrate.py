"""`assay calibrate`."""

from functools import partial
from itertools import count
from typing import Annotated

import typer

from assay.cli.arguments import Tenant, resolve_contract, with_service
from assay.cli.terminal import NOT_ACCEPTED, print_json, say
from assay.cli.waiting import counting, ready_engine
from assay.contracts.contract import Contract
from assay.contracts.names import INLINE, learning_name
from assay.jsonvalues import dumps
from assay.learning.confidence import MIN_LESSONS
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.learning.bound import Bound, BoundStatus
from assay.workflow.learning.gating import state_for
from assay.workflow.service import Service

_CALIBRATED = "Confidence is calibrated."
_NOT_CALIBRATED = f"Confidence is not calibrated. It takes {MIN_LESSONS} reviewed records."


def calibrate(
    contract: Annotated[
        str,
        typer.Argument(
            metavar="CONTRACT",
            help="A name, for its live version, a path, or a Pydantic model as models.py:Invoice.",
        ),
    ],
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Fit confidence and test the error bound now, and print its state. `assay serve` does this by itself."""
    settings = Settings()
    resolved = resolve_contract(contract, settings, tenant)
    if resolved.name == INLINE:
        calibrated = with_service(settings, partial(_calibrate_inline, tenant, resolved))
        print_json(dumps({"contract": resolved.reference, "calibrated": calibrated}))
        say(_CALIBRATED if calibrated else _NOT_CALIBRATED)
        raise typer.Exit(0 if calibrated else NOT_ACCEPTED)

    bound = with_service(settings, partial(_calibrate_stored, tenant, contract))
    print_json(bound.to_json())
    say(_CALIBRATED if bound.calibrated else _NOT_CALIBRATED)
    say(bound.detail)
    if not bound.calibrated or bound.status not in (BoundStatus.OFF, BoundStatus.SHOWN):
        raise typer.Exit(NOT_ACCEPTED)


async def _calibrate_stored(tenant: str, name: str, service: Service) -> Bound:
    await service.bounds.get(tenant, name)  # A wrong name is told before any model loads.
    await _calibrate(tenant, name, service)
    return await service.bounds.get(tenant, name)


async def _calibrate_inline(tenant: str, contract: Contract, service: Service) -> bool:
    """Whether its confidence is then calibrated. It can have no bound."""
    await service.contracts.keep(tenant, contract)
    await _calibrate(tenant, learning_name(contract.name, contract.digest), service)
    return bool((await service.database.read(state_for, tenant, contract)).active)


async def _calibrate(tenant: str, name: str, service: Service) -> None:
    async with ready_engine(service.settings) as engine:
        with counting("Read {} labelled documents") as show:
            readings = count(1)
            await service.calibration.run(tenant, name, engine, lambda: show(next(readings)))
