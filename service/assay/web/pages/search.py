"""The list of past extractions, and the search in it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import Depends, Query, Request, Response

from assay.api.extractions import Cursor
from assay.api.guard import TheService
from assay.contracts.names import INLINE, BadReference, parse_filter
from assay.findings import Status
from assay.store.columns import ID_PATTERN
from assay.store.reach import Reach
from assay.store.search import Scope
from assay.web import wording
from assay.web.pages.queue import PAGE_SIZE
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Anyone
from assay.workflow.records.matching import Words
from assay.workflow.refusals import Invalid
from assay.workflow.service import Service

router = page_router()

_COUNTED = 10_000
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# Nothing is submitted outside these, and a day can't be added to the calendar's last.
_EARLIEST, _LATEST = date(1970, 1, 1), date(9000, 1, 1)


@dataclass(frozen=True)
class ListFilter:
    """What the list is narrowed to, as its form sends it. Other pages link here with the same parameters."""

    q: Annotated[str, Query(max_length=500)] = ""
    contract: str = ""
    status: Status | Literal[""] = ""
    decided_by: Literal["checks", "reviewer", ""] = ""
    first_day: Annotated[str, Query(alias="from")] = ""
    last_day: Annotated[str, Query(alias="to")] = ""
    tz: str = ""
    """The time zone of the days, by its IANA name. Empty is UTC."""

    @property
    def has_days(self) -> bool:
        return bool(self.first_day or self.last_day)

    @property
    def query(self) -> dict[str, str]:
        days = {"from": self.first_day, "to": self.last_day, "tz": self.tz} if self.has_days else {}
        return {
            "q": self.q,
            "contract": self.contract,
            "status": self.status,
            "decided_by": self.decided_by,
        } | days

    @property
    def zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.tz) if self.tz and self.has_days else UTC
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise Invalid(
                f"There is no time zone “{self.tz[:80]}”. Choose UTC, or one such as Asia/Kolkata."
            ) from None

    def scope(self, reach: Reach) -> Scope:
        name, version = parse_filter(self.contract or None)
        first, last = _day("From", self.first_day), _day("To", self.last_day)
        if first and last and first > last:
            raise Invalid(
                f"From ({self.first_day}) is later than To ({self.last_day}). Swap them, or clear one."
            )
        return Scope(
            reach=reach.under(name),
            version=version,
            status=self.status or None,
            decided_by=self.decided_by or None,
            since=datetime.combine(first, time.min, self.zone) if first else None,
            before=datetime.combine(last + timedelta(days=1), time.min, self.zone) if last else None,
        )


def _day(label: str, written: str) -> date | None:
    if not written:
        return None
    with suppress(ValueError):
        if _DAY.fullmatch(written):
            return min(max(date.fromisoformat(written), _EARLIEST), _LATEST)
    raise Invalid(f"{label} is not a date: “{written[:40]}”. Give a year, month and day, such as 2026-03-31.")


async def contracts_to_choose(service: Service, reach: Reach, chosen: str) -> dict[str, str]:
    """The options of a form's list of contracts."""
    names = [each.name for each in await service.contracts.listed(reach)]
    if reach.has_contract(INLINE):
        names.append(INLINE)
    return {name: name for name in (*names, chosen) if name}


@router.get("/extractions")
async def list_page(
    request: Request,
    caller: Anyone,
    service: TheService,
    asked: Annotated[ListFilter, Depends()],
    cursor: Cursor = None,
) -> Response:
    id_ = asked.q.strip()
    if re.fullmatch(ID_PATTERN, id_) and await service.records.has(caller.reach, id_):
        return go(request, url(request, f"/extractions/{id_}"))
    form = {
        "asked": asked,
        "contracts": await contracts_to_choose(service, caller.reach, asked.contract),
        "statuses": {status: wording.words(status) for status in Status},
    }
    try:
        scope = asked.scope(caller.reach)
    except (Invalid, BadReference) as refusal:
        return await render(request, "extractions.html", 422, refusal=str(refusal), **form)
    words = Words(asked.q)
    found = await service.search.page(scope, words, cursor, PAGE_SIZE)
    return await render(
        request,
        "extractions.html",
        refusal=None,
        found=found,
        words=words,
        openings=await service.search.openings([item.id for item in found.items]),
        total=None if words.patterns else await service.search.count(scope, _COUNTED + 1),
        most_counted=_COUNTED,
        cursor=cursor,
        **form,
    )
