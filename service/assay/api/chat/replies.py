"""What a program is told of a finished extraction: the record if it was accepted, and otherwise why not."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from assay.apart.checking import size_of_check
from assay.api.chat.conversation import Reask
from assay.api.chat.fitting import Misfit, fitted
from assay.api.chat.orders import Order
from assay.api.reviews import MAX_NOTE
from assay.findings import Status
from assay.jsonvalues import JsonObject, dumps, loads, same
from assay.workflow.refusals import Conflict, Expired
from assay.workflow.service import Service
from assay.workflow.views import Extraction, FindingView

_MOST_FINDINGS = 20
_MOST_PATHS = 5
_STATES = {Status.NEEDS_REVIEW: "needs a review", Status.REJECTED: "was rejected", Status.FAILED: "failed"}


@dataclass(frozen=True)
class Delivered:
    extraction: Extraction
    record: str
    """As JSON, in the form that the program asked for."""


@dataclass(frozen=True)
class Withheld:
    extraction: Extraction
    refusal: str


ChatReply: TypeAlias = Delivered | Withheld


async def reply_to(service: Service, order: Order, extraction: Extraction) -> ChatReply:
    if extraction.status is not Status.ACCEPTED:
        return _not_accepted(extraction)
    accepted = f"Extraction {extraction.id} was accepted, but"
    if extraction.data is None or await _may_be_redacted(service, order, extraction):
        return Withheld(extraction, f"{accepted} retention has since erased values of its record.")
    try:
        record = await _as_wanted(service, order, extraction, extraction.data)
    except Misfit as misfit:
        return Withheld(extraction, f"{accepted} its record doesn't fit your schema. {misfit}")
    if order.reask is not None:
        is_refused = await asyncio.to_thread(_complains_of, order.reask, record)
        if is_refused:
            return await _report(service, order, extraction, order.reask.complaint)
    return Delivered(extraction, record)


async def _may_be_redacted(service: Service, order: Order, extraction: Extraction) -> bool:
    """An idempotency key can bring back an old record, where a null may stand for an erased value."""
    if extraction.expired_at is None:
        return False
    name = extraction.contract.partition("@")[0]
    return bool((await service.contracts.policy(order.caller.tenant, name)).redact_paths)


async def _as_wanted(service: Service, order: Order, extraction: Extraction, data: JsonObject) -> str:
    written = await asyncio.to_thread(dumps, data)
    if order.own_type is None:
        return written
    # The extraction's own version, which may be a canary.
    stored = (
        await service.contracts.find(order.caller.tenant, extraction.contract) if order.is_stored else None
    )
    size = size_of_check(order.own_type.written, len(written), "")
    return await service.checker.run(fitted, data, order.own_type, stored, size=size)


def _complains_of(reask: Reask, record: str) -> bool:
    return reask.record is not None and same(reask.record, loads(record))


async def _report(service: Service, order: Order, extraction: Extraction, complaint: str) -> Withheld:
    """The program's own validator has refused the record, so it must not stay accepted.

    The model is not asked again. Told what a validator wants, it may write that whether or not it is true.
    """
    note = f"The caller's program refused this record. {complaint}"[:MAX_NOTE]
    with suppress(Conflict, Expired):  # Someone else has reported it, or there is no document to review.
        return _not_accepted(await service.reviewing.report(order.caller, extraction.id, note))
    return Withheld(extraction, f"Extraction {extraction.id} has no other record to give. {note}")


def _not_accepted(extraction: Extraction) -> Withheld:
    lines = [f"Extraction {extraction.id} {_STATES[extraction.status]}, so there is no record to give."]
    lines += map(_line_of, extraction.findings[:_MOST_FINDINGS])
    if (more := len(extraction.findings) - _MOST_FINDINGS) > 0:
        lines.append(f"- And {more} more.")
    return Withheld(extraction, "\n".join(lines))


def _line_of(finding: FindingView) -> str:
    """Such as `- rule_failed (small) at /total: The total is too large.`"""
    rule = f" ({finding.rule})" if finding.rule else ""
    paths = ", ".join(filter(None, finding.paths[:_MOST_PATHS]))
    return f"- {finding.code}{rule}{f' at {paths}' if paths else ''}: {finding.message}"
