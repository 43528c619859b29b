"""What CSV and a workbook both show of an extraction, beside its record."""

from assay.documents.reading import extras_named_in
from assay.findings import Code, Status
from assay.jsonvalues import JsonObject

ORIGIN = ("pages", "bundle_id", "duplicate_of")
HISTORY = ("rerun_of", "decided_by", "decided_at", "revision", "expired_at")


def accepted_record(extraction: JsonObject) -> JsonObject | None:
    """Only this fills the `data` columns, so that a sum over one never takes in a guess."""
    if extraction["status"] != Status.ACCEPTED:
        return None
    # Redaction may have left it outside the schema, and so in `candidate`. What remains is still no guess.
    record: JsonObject | None = extraction["candidate" if extraction["data"] is None else "data"]
    return record


def facts_of(extraction: JsonObject) -> JsonObject:
    """By the names of their columns."""
    findings = extraction["findings"]
    facts = {
        name: extraction.get(name) for name in ("id", "contract", "status", "confidence", *ORIGIN, *HISTORY)
    }
    return facts | {
        "file": extraction["metadata"].get("file") or extraction.get("file_name"),
        "findings": "; ".join(map(_in_brief, findings)),
        "reasons": " ".join(finding["message"] for finding in findings),
        "metadata": extraction["metadata"] or None,
    }


def extras_wanted_by(finding: JsonObject) -> list[str]:
    """A finding's message is all that a server tells of it."""
    is_of_reading = finding["code"] in (Code.UNREADABLE_DOCUMENT, Code.INCOMPLETE)
    return extras_named_in(finding["message"]) if is_of_reading else []


def _in_brief(finding: JsonObject) -> str:
    extras = (f"(needs the `{extra}` extra)" for extra in extras_wanted_by(finding))
    return " ".join([finding["code"], *finding["paths"], *extras])
