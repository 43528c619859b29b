import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.pipeline.run import extract
from assay.task import Task
from support.readers import reader
from support.records import NULLABLE, NUMBER, STRING, closed, found
from support.scripted import ScriptedEngine

LOGO = "A small picture wasn't read."
PROSE = "The parties went on to discuss other matters, none of which bears on the present case.\n" * 2000


def task_of(schema, text="Total 5\nTea", **options):
    return Task(contract=build_contract(schema), document=Document(text, small_unread=(LOGO,)), **options)


def with_total(**optional):
    return closed(total=NUMBER, **optional) | {"required": ["total"]}


@pytest.mark.parametrize(
    ("field", "rest", "path"),
    [
        (NULLABLE, {"stamp": None}, "/stamp"),
        (STRING, {}, "/stamp"),
        (STRING | {"default": "none"}, {"stamp": "none"}, "/stamp"),
        ({"type": "array", "items": STRING}, {"stamp": []}, "/stamp"),
        (closed(name=STRING, town=STRING) | {"required": []}, {"stamp": {"name": "Tea"}}, "/stamp/town"),
    ],
)
def test_a_small_unread_part_may_state_what_the_record_does_not(field, rest, path):
    [finding] = verify(task_of(with_total(stamp=field)), dumps({"total": 5} | rest)).findings
    assert finding.code == "incomplete"
    assert finding.message == f"{LOGO} It may state `{path}`, which the record doesn't."


def test_it_does_not_hold_a_record_that_states_everything():
    assert not verify(task_of(with_total(name=STRING)), '{"total": 5, "name": "Tea"}').findings


def test_it_cannot_state_what_is_the_callers_to_give():
    schema = with_total(batch=NULLABLE | {"x-assay-origin": "input"})
    assert not verify(task_of(schema), '{"total": 5}').findings


async def test_a_repair_that_fills_the_gap_ends_the_doubt():
    engine = ScriptedEngine({"total": 5, "order": None}, {"order": "PO-1"})
    outcome = await extract(task_of(closed(total=NUMBER, order=NULLABLE), "Order: PO-1\nTotal: 5"), engine)
    assert outcome.data == {"total": 5, "order": "PO-1"}


@pytest.mark.parametrize(("line", "findings"), [("Carrier: Heron\n", []), ("", [("incomplete",)])])
async def test_a_long_document_is_judged_as_a_whole(line, findings):
    def read(text):
        return {
            "depot": "North" if "North" in text else None,
            "carrier": "Heron" if "Heron" in text else None,
        }

    task = task_of(closed(depot=STRING, carrier=NULLABLE), f"Depot: North\n{PROSE}{line}")
    outcome = await extract(task, reader(read))
    assert found(outcome) == findings
    assert "part" in [attempt.purpose for attempt in outcome.attempts]
