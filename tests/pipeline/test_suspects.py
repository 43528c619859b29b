"""Printed values that are not one whole date, amount or address."""

import pytest

from support.grammars import matcher_for
from support.records import STRING, closed, found, run
from support.scripted import ScriptedEngine

LETTER = """Harbour Tools Ltd
Unit 4, Quay Road,
Leith,
Edinburgh EH6 6QQ
Tel: 0131 496 0000
Sent Thursday, 5 March 2026 14:30, due on receipt
Order 8812-A, 3 items, EUR 1.204,50
Returns go to 9 Mill Lane, and we pay the postage."""
ADDRESS = "Unit 4, Quay Road, Leith, Edinburgh EH6 6QQ"


@pytest.mark.parametrize(
    "record",
    [
        {"date": "5 March 2026"},
        {"date": "2026-03-05"},
        {"date": "Thursday, 5 March 2026"},
        {"sent_date": "Thursday"},
        {"due_date": "on receipt"},
        {"total": "EUR 1.204,50"},
        {"address": ADDRESS},
        {"address": "9 Mill Lane"},
        {"address": "Unit 4, Quay Road", "city": "Edinburgh"},
        {"note": "5 March 2026 14:30"},
    ],
)
async def test_a_whole_value_is_accepted(record):
    outcome = await run(closed(**dict.fromkeys(record, STRING)), LETTER, ScriptedEngine(record))
    assert outcome.data == record


@pytest.mark.parametrize(
    ("name", "first", "offered", "status"),
    [
        ("date", "5 March 2026 14:30", "5 March 2026", "accepted"),
        ("date", "14:30", "5 March 2026", "accepted"),
        ("date", "Harbour Tools Ltd", "5 March 2026", "accepted"),
        ("total", "8812-A", "1.204,50", "needs_review"),
        ("address", "Unit 4, Quay Road", ADDRESS, "accepted"),
        ("address", "Edinburgh EH6 6QQ", ADDRESS, "accepted"),
        ("address", "Unit 4, Quai Road, Leith", ADDRESS, "accepted"),
    ],
)
async def test_a_repair_is_offered_the_whole_value(name, first, offered, status):
    engine = ScriptedEngine({name: first}, {name: offered})
    outcome = await run(closed(**{name: STRING}), LETTER, engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert accepts(f'{{"{name}": "{offered}"}}')
    assert not accepts(f'{{"{name}": "{first}"}}')
    assert (outcome.status, outcome.record) == (status, {name: offered})


async def test_the_finding_says_how_to_turn_the_check_off():
    written = {"schema": closed(date=STRING), "max_repairs": 0}
    outcome = await run(written, LETTER, ScriptedEngine({"date": "14:30"}))
    assert found(outcome) == [("suspect_value", "/date")]
    assert "x-assay-kind: text" in outcome.findings[0].message


@pytest.mark.parametrize(
    ("text", "is_borrowed"),
    [
        ("Invoice M-88, printed 2026-02-03. Payment terms to be agreed.", True),
        ("Date: 3 Feb 2026\nTerms: to be agreed", True),
        ("Invoice date: 3 Feb 2026\nDue date: 3 Feb 2026", False),
        ("Please pay by 3 February 2026.", False),
        ("Fällig am 03.02.2026", False),
    ],
)
async def test_the_date_of_issue_doesnt_pass_for_a_due_date(text, is_borrowed):
    outcome = await run(closed(due=STRING | {"format": "date"}), text, ScriptedEngine({"due": "2026-02-03"}))
    assert found(outcome) == ([("missing_value", "/due")] if is_borrowed else [])


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("Date: soon\nSent 3 Feb 2026", []),
        ("Date: 03/02/2026 soon", [("suspect_value", "/date"), ("misplaced", "/date")]),
    ],
)
async def test_words_pass_for_a_date_only_directly_after_its_label(text, findings):
    written = {"schema": closed(date=STRING), "max_repairs": 0}
    assert found(await run(written, text, ScriptedEngine({"date": "soon"}))) == findings


async def test_a_repair_is_offered_an_amount_whose_name_stands_before_a_quantity():
    engine = ScriptedEngine({"total": "8812-A"}, {"total": "28.50"})
    await run(closed(total=STRING), "Order 8812-A\nTotal tax 4.75\nTotal 40 pcs 28.50\nCash 30.00", engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert (accepts('{"total": "28.50"}'), accepts('{"total": "30.00"}')) == (True, False)
