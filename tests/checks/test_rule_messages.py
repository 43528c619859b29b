import logging
from decimal import Decimal

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.task import Task
from support.records import NUMBER, STRING, closed, run
from support.scripted import ScriptedEngine

CONTRACT = {
    "schema": closed(net=NUMBER, total=NUMBER, note=STRING, lines={"type": "array", "items": NUMBER}),
    "inputs": closed(limit=NUMBER),
    "catalogs": {"prices": [4321]},
}
RECORD = {"net": Decimal("100.50"), "total": 130, "note": "n" * 5_000, "lines": [*range(1, 101)]}


def message_of(check, **keys):
    contract = build_contract(CONTRACT | {"rules": [{"name": "r", "check": check, **keys}]})
    verdict = verify(Task(contract=contract, document=Document("x"), inputs={"limit": 9876}), dumps(RECORD))
    return next(finding.message for finding in verdict.findings if finding.rule == "r")


@pytest.mark.parametrize(
    ("check", "shown"),
    [
        ("data.net + 20 == data.total", "It read /net = 100.50, /total = 130, and compared 120.5 with 130."),
        ("approx(data.net * 2, 9, 1)", "It read /net = 100.50, and compared 201 with 9."),
        ("data.net == data.total", "It read /net = 100.50, /total = 130."),
        ("data.net * 2 > 0 && data.total < 5", "It read /total = 130."),
        ("data.lines.all(n, n * 2 < 200)", "It read /lines/99 = 100, and compared 200 with 200."),
        ("size(data.lines) < 3", "It read /lines = a list of 100, and compared 100 with 3."),
        ("data.total == inputs.limit", "It read /total = 130, and compared 130 with 9876."),
    ],
)  # fmt: skip
def test_a_failed_rule_shows_the_values_that_decided_it(check, shown):
    assert message_of(check, message="Wrong") == f"Wrong. {shown}"
    assert message_of(check) == f"The rule r does not hold: {check}. {shown}"


def test_many_values_and_long_ones_are_cut_short():
    assert message_of("sum(data.lines) == 1").endswith("/lines/7 = 8 and 92 more, and compared 5050 with 1.")
    assert len(message_of('upper(data.note) == "a"')) < 250


def test_nothing_from_a_catalog_is_shown():
    assert "4321" not in message_of("catalogs.prices.exists(p, p + 0 == data.total)")


@pytest.mark.parametrize("on_fail", ["repair", "review"])
async def test_a_look_up_reaches_neither_the_model_nor_the_log(on_fail, caplog):
    caplog.set_level(logging.DEBUG)
    rule = {"name": "r", "check": "data.total + 0 == inputs.limit", "on_fail": on_fail}
    contract = {"schema": closed(total=NUMBER), "inputs": closed(limit=NUMBER), "rules": [rule]}
    engine = ScriptedEngine({"total": 7}, {"total": 130})
    await run(contract, "Total 130", engine, inputs={"limit": 9876})
    assert len(engine.requests) > 1
    assert not any("9876" in message.content for each in engine.requests for message in each.messages)
    assert "9876" not in caplog.text
