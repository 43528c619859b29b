"""A form with what the checks make of it."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Literal

from assay.checks.verdict import FieldReport
from assay.findings import Code, Status
from assay.jsonvalues import dumps
from assay.web.forms.edits import edits_of, parse_work
from assay.web.forms.form import Form, packed
from assay.web.forms.remarks import Offer, Remark, Topic, offers_in, remarks_on, topics_of
from assay.web.forms.twin import SideBySide, side_by_side
from assay.workflow.refusals import Conflict, needs_no_review
from assay.workflow.review.deciding import ExtractionDetail, Reviewing
from assay.workflow.review.duplicates import earlier_record
from assay.workflow.review.standing import Doubt, Standing


@dataclass(frozen=True, kw_only=True)
class CheckedForm:
    form: Form
    remarks: list[Remark]
    topics: list[Topic]
    offers: list[Offer]
    evidence: dict[str, str]
    """By address, for the values that were typed."""
    twin: SideBySide | None = None

    @property
    def standing(self) -> Literal["broken", "overriding", "doubted", "clear"]:
        if any(remark.doubt.breaks_schema for remark in self.remarks):
            return "broken"
        return "overriding" if self.marks else "doubted" if self.remarks else "clear"

    @property
    def marks(self) -> set[str]:
        """Of the doubts that a note would override."""
        return {remark.mark for remark in self.remarks if remark.doubt.needs_note}


def with_doubts(form: Form, doubts: Sequence[Doubt], reports: Mapping[str, FieldReport]) -> CheckedForm:
    remarks = remarks_on(form, doubts)
    evidence = {}
    for field in form.typed():
        if (report := reports.get(field.pointer or "")) and report.evidence:
            evidence[field.address] = packed(report.evidence)
    return CheckedForm(
        form=form,
        remarks=remarks,
        topics=topics_of(remarks),
        offers=offers_in(form, remarks),
        evidence=evidence,
    )


async def standing_of(reviewing: Reviewing, detail: ExtractionDetail, form: Form) -> Standing:
    lineage = await asyncio.to_thread(lambda: form.lineage)
    return await reviewing.check(detail, form.record, lineage)


async def check(reviewing: Reviewing, detail: ExtractionDetail, form: Form) -> CheckedForm:
    standing = await standing_of(reviewing, detail, form)
    checked = await asyncio.to_thread(with_doubts, form, standing.doubts, standing.verdict.fields)
    place = (reviewing.database, reviewing.contracts, detail.row.tenant, detail.contract)
    if standing.twin and (earlier := await earlier_record(*place, standing.twin)):
        return replace(checked, twin=await asyncio.to_thread(side_by_side, form, earlier))
    return checked


def basis_of(detail: ExtractionDetail) -> str:
    """Names the record that edits start from. It changes if that is decided and then reported."""
    # During the review a twin may come to light, or its cut be confirmed. Neither changes the record.
    passing = (Code.DUPLICATE, Code.UNSURE_SPLIT)
    findings = [each.message for each in detail.extraction.findings if each.code not in passing]
    return sha256(dumps([detail.record, findings]).encode()).hexdigest()[:16]


def require_current(detail: ExtractionDetail, posted: Mapping[str, str]) -> None:
    """Edits to an earlier state of the record would land on the wrong values, or undo another's work."""
    if detail.extraction.status is not Status.NEEDS_REVIEW:
        raise needs_no_review(detail.extraction.status)
    if posted.get("basis") != basis_of(detail):
        raise Conflict("This extraction has changed since you opened it. Reload the page.")


async def posted_form(detail: ExtractionDetail, posted: Mapping[str, str]) -> Form:
    def build() -> Form:
        require_current(detail, posted)
        return Form(detail, edits_of(parse_work(posted.get("work", "")).steps))

    return await asyncio.to_thread(build)
