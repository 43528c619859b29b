"""A default says that nothing is printed, so a repair may write it."""

import json

from assay.contracts.bundled import find_bundled
from assay.documents.document import Document
from assay.pipeline.run import extract
from assay.task import Task
from support.grammars import matcher_for
from support.records import NUMBER, STRING, closed, run
from support.scripted import ScriptedEngine


async def test_a_repair_may_write_each_fields_own_default():
    schema = closed(tax=NUMBER | {"default": 0}, tip=NUMBER, unit=STRING | {"default": "each"})
    engine = ScriptedEngine({"tax": 7, "tip": 7, "unit": "box"})
    await run(schema, "Tea 0.50", engine)
    accepts = matcher_for(engine.requests[1].grammar)
    for tax in ("0", "0.00", "0.50"):
        assert accepts(f'{{"tax": {tax}, "tip": 0.50, "unit": "each"}}')
    assert not accepts('{"tax": 0, "tip": 0, "unit": "each"}')
    assert not accepts('{"tax": 7, "tip": 0.50, "unit": "each"}')


async def test_a_gst_invoice_that_prints_no_zero_is_repaired():
    contract = find_bundled("gst-invoice")
    example = contract.definition.examples[1]
    amounts = {name: example.record[name] for name in ("taxable_value", "cgst", "sgst", "igst")}
    repair = amounts | {"total": example.record["total"]}
    engine = ScriptedEngine(example.record | {"supply_type": None, "igst": 77}, repair)
    outcome = await extract(Task(contract=contract, document=Document(example.text)), engine)
    assert matcher_for(engine.requests[1].grammar)(json.dumps(repair))
    assert outcome.record["igst"] == 0
    assert not outcome.findings


async def test_two_taxes_that_are_withdrawn_together_are_confirmed_by_the_sum():
    tax = NUMBER | {"default": 0}
    rule = {"name": "adds_up", "check": "data.net + data.local + data.state + data.duty == data.total"}
    written = {"schema": closed(net=NUMBER, local=tax, state=tax, duty=tax, total=NUMBER), "rules": [rule]}
    right = {"net": 100, "local": 0, "state": 0, "duty": 18, "total": 118}
    engine = ScriptedEngine(right | {"local": 7, "state": 7}, {"local": 0, "state": 0})
    assert (await run(written, "Net 100\nDuty 18\nTotal 118", engine)).data == right
