"""A time's offset comes from the document or from the contract, and never from the model."""

import json

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.contracts.diff import diff
from assay.documents.document import Document
from assay.task import Task
from support.records import STRING, closed, run
from support.scripted import ScriptedEngine

TRAIN = "Your train departs Vienna on 14 July 2026 at 16:40 local time."
DEPARTURE = closed(departs={"type": "string", "format": "date-time"})
OFFSETS = ("Z", "+01:00", "+02:00", "+05:30", "-04:00", "-05:00")


def contract(schema=DEPARTURE, timezone=None):
    return {"schema": schema, "timezone": timezone}


def verified(text, value, **keys):
    task = Task(contract=build_contract(contract(**keys)), document=Document(text))
    return verify(task, json.dumps({"departs": value}))


@pytest.mark.parametrize(
    ("text", "timezone", "accepted"),
    [
        ("Departs 14 July 2026 16:40", None, []),
        ("Departs 14 July 2026 16:40", "Europe/Vienna", ["+02:00"]),
        ("Departs 14 July 2026 16:40", "UTC", ["Z"]),
        ("Departs 14 July 2026 16:40 EDT", "Europe/Vienna", ["-04:00"]),
        ("Departs 14 July 2026 4:40 pm (Eastern Time)", None, ["-04:00"]),
        ("Departs 14 July 2026 16:40 Uhr MESZ", None, ["+02:00"]),
        ("Departs 14 July 2026 16:40-17:30 UTC+1", None, ["+01:00"]),
        ("Departs 14 July 2026 16:40 IST", "Asia/Kolkata", ["+05:30"]),
        ("Departs 14 July 2026 16:40 ist richtig", "America/New_York", ["-04:00"]),
        ("Departs 14 July 2026 16:40\n\nAll times are UTC.", "Europe/Vienna", ["Z"]),
        ("Time zone: Europe/London (GMT+0)\nDeparts 14 July 2026 16:40", None, ["+01:00"]),
        ("Departs 14 July 2026 16:40\nBooked at 09:12 UTC", None, []),
        ("Departs 14 July 2026 16:40\nEST. 1921", None, []),
    ],
)
def test_a_time_has_the_documents_zone_or_else_the_contracts(text, timezone, accepted):
    verdicts = {each: verified(text, f"2026-07-14T16:40:00{each}", timezone=timezone) for each in OFFSETS}
    assert [offset for offset, verdict in verdicts.items() if not verdict.findings] == accepted


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("Departs 14 January 2026 at 02:30", ["+01:00"]),
        ("Departs 14 July 2026 at 02:30", ["+02:00"]),
        ("Departs 25 October 2026 at 02:30", ["+01:00", "+02:00"]),
        ("Departs daily at 02:30", ["+01:00", "+02:00"]),
    ],
)
def test_the_day_says_whether_it_is_summer_time(text, accepted):
    schema = closed(departs={"type": "string", "format": "time"})
    verdicts = {
        each: verified(text, f"02:30:00{each}", schema=schema, timezone="Europe/Vienna") for each in OFFSETS
    }
    assert [offset for offset, verdict in verdicts.items() if not verdict.findings] == accepted


async def test_a_time_with_no_zone_goes_to_review_with_advice_and_no_repair():
    outcome = await run(contract(), TRAIN, ScriptedEngine({"departs": "2026-07-14T16:40:00Z"}))
    [finding] = outcome.findings
    assert (outcome.status, finding.paths, len(outcome.attempts)) == ("needs_review", ("/departs",), 1)
    assert "Set the contract's `timezone`" in finding.message


@pytest.mark.parametrize(
    ("text", "offset"), [(TRAIN, "+02:00"), ("Departs 14 July 2026 at 16:40 EDT", "-04:00")]
)
async def test_the_models_time_is_put_in_its_zone(text, offset):
    engine = ScriptedEngine({"departs": "2026-07-14T16:40:00Z"})
    outcome = await run(contract(timezone="Europe/Vienna"), text, engine)
    assert outcome.data == {"departs": f"2026-07-14T16:40:00{offset}"}
    assert len(outcome.attempts) == 1


async def test_each_row_gets_the_offset_of_its_own_day():
    row = closed(name=STRING, time={"type": "string", "format": "time"})
    schema = closed(rows={"type": "array", "items": row})
    engine = ScriptedEngine({"rows": [{"name": name, "time": "09:00:00Z"} for name in ("Audit", "Picnic")]})
    text = "Audit 5 January 2026 09:00\nPicnic 6 July 2026 09:00"
    outcome = await run(contract(schema, "Europe/Vienna"), text, engine)
    assert [each["time"] for each in outcome.data["rows"]] == ["09:00:00+01:00", "09:00:00+02:00"]


def test_a_new_timezone_is_a_change_that_breaks_nobody():
    old, new = build_contract({"schema": DEPARTURE}), build_contract(contract(timezone="Asia/Tokyo"))
    assert [(each.part, each.breaks) for each in diff(old, new, [new])] == [("timezone", ())]


def test_a_stored_schema_with_a_timezone_keyword_of_its_own_still_opens():
    assert build_contract(DEPARTURE | {"timezone": "local"}, is_stored=True).definition.timezone is None
