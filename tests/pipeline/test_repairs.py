"""What a repair is asked, and when its answer may be accepted."""

import pytest

from assay.engines.base import EngineFault, Finish, RequestRefused
from assay.readers.model.miscopies import is_the_same_print
from assay.settings import Backend
from support.grammars import matcher_for
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine, reply

TEXT = "Café Nord\nInvoice M-88 of 5 March 2026\nNet 100\nTax 18\nTotal 118\nPaid 120\nChange 2"
UNLABELLED = "Café Nord\n\n100\n\n18\n\n118\n\n120\n\n2"
AMOUNT = {"type": ["number", "null"]}
AMOUNTS = closed(net=AMOUNT, tax=AMOUNT, total=AMOUNT)
ADDS_UP = {"name": "adds_up", "check": "data.net + data.tax == data.total", "on_fail": "repair"}
RIGHT = {"net": 100, "tax": 18, "total": 118}
LINES = closed(lines={"type": "array", "items": STRING})


async def test_a_repair_rewrites_only_the_failing_field_from_what_is_printed():
    engine = ScriptedEngine({"shop": "Café Nord", "number": "M-99"}, {"shop": "Paid", "number": "M-88"})
    outcome = await run(closed(shop=STRING, number=STRING), TEXT, engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert accepts('{"number": "M-88"}')
    assert accepts('{"number": null}')
    assert not accepts('{"number": "M-99"}')
    assert outcome.candidate == {"shop": "Café Nord", "number": "M-88"}
    assert {path: field.source for path, field in outcome.fields.items()} == {
        "/shop": "model",
        "/number": "repair",
    }
    assert found(outcome) == [("unconfirmed_repair", "/number")]
    assert "x-assay-origin" not in engine.requests[1].messages[-1].content


async def test_a_respelling_is_accepted():
    outcome = await run(
        closed(shop=STRING), TEXT, ScriptedEngine({"shop": "Cafe-Nord"}, {"shop": "Café Nord"})
    )
    assert outcome.data == {"shop": "Café Nord"}


async def test_a_second_repair_is_no_respelling_of_the_first():
    written = {"schema": closed(shop=STRING), "max_repairs": 2}
    outcome = await run(
        written, TEXT, ScriptedEngine({"shop": "Bar"}, {"shop": "Cafe-Nord"}, {"shop": "Café Nord"})
    )
    assert found(outcome) == [("unconfirmed_repair", "/shop")]


@pytest.mark.parametrize("first", [120, 999])
async def test_a_rule_over_unchanged_printed_values_confirms_a_repair(first):
    outcome = await run(
        {"schema": AMOUNTS, "rules": [ADDS_UP]}, TEXT, ScriptedEngine(RIGHT | {"total": first}, RIGHT)
    )
    assert outcome.data == RIGHT


@pytest.mark.parametrize(
    ("rule", "first", "repair", "unconfirmed"),
    [
        (ADDS_UP, RIGHT | {"total": 120}, {"net": 118, "tax": 2, "total": 120}, ["/net", "/tax"]),
        (
            ADDS_UP | {"when": "data.total != null"},
            RIGHT | {"total": 120},
            RIGHT | {"total": None},
            ["/total"],
        ),
        (
            ADDS_UP | {"when": "data.tax != null"},
            {"net": 100, "tax": None, "total": 999},
            {"total": 120},
            ["/total"],
        ),
        ({"name": "alone", "check": "data.total > 0"}, RIGHT | {"total": 999}, {"total": 120}, ["/total"]),
    ],
    ids=["two operands changed", "nulled to skip the rule", "rule skipped", "no other operand"],
)
async def test_any_other_replacement_goes_to_review(rule, first, repair, unconfirmed):
    outcome = await run({"schema": AMOUNTS, "rules": [rule]}, UNLABELLED, ScriptedEngine(first, repair))
    assert found(outcome) == [("unconfirmed_repair", path) for path in unconfirmed]


async def test_a_judged_operand_confirms_nothing():
    written = {
        "schema": closed(total=NUMBER, guess=NUMBER | {"x-assay-origin": "inferred"}),
        "rules": [{"name": "agrees", "check": "data.total == data.guess"}],
    }
    outcome = await run(written, UNLABELLED, ScriptedEngine({"total": 999, "guess": 120}, {"total": 120}))
    assert found(outcome) == [("unconfirmed_repair", "/total")]


async def test_one_cell_of_a_table_is_repaired_in_its_place():
    written = closed(rows={"type": "array", "items": closed(label=STRING, n=NUMBER)})
    rows = [{"label": "Net", "n": 100}, {"label": "Tax", "n": 81}]
    engine = ScriptedEngine({"rows": rows}, {"rows": {"1": {"n": 18}}})
    outcome = await run(written, TEXT, engine)
    assert matcher_for(engine.requests[1].grammar)('{"rows": {"1": {"n": 18}}}')
    assert '"label": "Tax"' in engine.requests[1].messages[-1].content
    assert outcome.record == {"rows": [rows[0], {"label": "Tax", "n": 18}]}


@pytest.mark.parametrize(("repair", "status"), [(["Tea", "Bun"], "accepted"), (["Tea"], "needs_review")])
async def test_a_repair_may_merge_duplicates_but_not_drop_a_row(repair, status):
    written = {
        "schema": LINES,
        "rules": [{"name": "once", "check": "unique(data.lines)", "paths": ["/lines"], "on_fail": "repair"}],
    }
    outcome = await run(
        written, "Tea\nTea\nBun", ScriptedEngine({"lines": ["Tea", "Tea", "Bun"]}, {"lines": repair})
    )
    assert (outcome.status, outcome.record) == (status, {"lines": repair})


@pytest.mark.parametrize(
    "loop",
    [
        {"lines": ["Tea"] * 500},
        reply('{"lines": [' + '"Tea", ' * 500, Finish.LENGTH),
        reply('{"lines": [' + '"Tea", ' * 24, Finish.REPETITION),
    ],
    ids=["finished", "cut off", "stopped by the engine"],
)
async def test_a_loop_is_named_and_what_replaces_it_is_reviewed(loop):
    right = {"lines": ["Tea", "Tea", "Tea", "Bun"]}
    engine = ScriptedEngine(loop, right)
    outcome = await run(LINES, "Receipt\nTea\nTea\nTea\nBun", engine)
    assert [finding.code for finding in outcome.attempts[0].findings] == ["repetition"]
    assert purposes(outcome) == ["first", "repair"]
    assert (outcome.candidate, outcome.findings[0].code) == (right, "unconfirmed_repair")
    assert engine.requests[0].max_repeats == 24


async def test_rows_that_really_repeat_are_no_loop():
    engine = ScriptedEngine(reply('{"lines": [' + '"Tea", ' * 30, Finish.LENGTH), {"lines": ["Tea"] * 40})
    outcome = await run(LINES, "Tea\n" * 40, engine)
    assert (outcome.status, purposes(outcome)) == ("accepted", ["first", "larger_budget"])
    assert engine.requests[0].max_repeats > 40


async def test_a_number_that_ran_to_the_grammars_limit_is_a_loop():
    written = {"schema": closed(score=NUMBER | {"x-assay-origin": "inferred"}), "max_repairs": 0}
    assert found(await run(written, TEXT, ScriptedEngine('{"score": ' + "1234567890" * 4 + "}"))) == [
        ("repetition",)
    ]


@pytest.mark.parametrize("trouble", [EngineFault("500"), RequestRefused("Grammar error.")])
async def test_an_engine_that_breaks_on_the_documents_grammar_gets_a_simpler_one(trouble):
    engine = ScriptedEngine({"shop": "Bistro"}, trouble, {"shop": "Café Nord"})
    outcome = await run(closed(shop=STRING), TEXT, engine)
    assert outcome.candidate == {"shop": "Café Nord"}
    assert ["substring" in request.grammar for request in engine.requests] == [False, True, False]


@pytest.mark.parametrize(("backend", "most_bytes"), [(Backend.LLGUIDANCE, 60_000), (Backend.XGRAMMAR, 4_000)])
async def test_a_long_documents_grammar_holds_the_passage_that_matters(backend, most_bytes):
    filler = " ".join(f"word{number}" for number in range(20_000))
    engine = ScriptedEngine({"carrier": "Heron Airways"}, {"carrier": None}, backend=backend)
    await run(closed(carrier=NULLABLE), f"{filler}\nShipped by Heron Freight Ltd\n{filler}", engine)
    assert len(engine.requests[1].grammar) < most_bytes
    assert matcher_for(engine.requests[1].grammar)('{"carrier": "Heron Freight Ltd"}')


async def test_a_miscopied_value_is_offered_the_words_that_it_was_copied_from():
    engine = ScriptedEngine({"carrier": "Heron Fright Ltd"}, {"carrier": "Heron Freight Ltd"})
    outcome = await run(closed(carrier=STRING), "Shipped by Heron Freight Ltd on Monday", engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert [accepts(f'{{"carrier": "{text}"}}') for text in ("Heron Freight Ltd", "Heron")] == [True, False]
    assert outcome.data == {"carrier": "Heron Freight Ltd"}


async def test_a_patterned_field_is_offered_the_printed_matches():
    engine = ScriptedEngine({"id": "M-99"}, {"id": "M-88"})
    await run(closed(id=STRING | {"pattern": r"^M-\d{2}$"}), TEXT + " M-777", engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert [accepts(f'{{"id": "{text}"}}') for text in ("M-88", "M-77", "Net")] == [True, False, False]


async def test_not_stated_is_null_or_left_out_or_a_finding():
    written = closed(id=STRING, nullable=NULLABLE, optional=STRING, due=STRING | {"format": "date"})
    written["required"].remove("optional")
    outcome = await run(
        written, TEXT, ScriptedEngine({"id": "M-88", "nullable": None, "optional": None, "due": None})
    )
    assert outcome.candidate == {"id": "M-88", "nullable": None, "due": None}
    assert (found(outcome), purposes(outcome)) == ([("missing_value", "/due")], ["first"])


async def test_a_key_that_nobody_asked_for_is_kept_only_if_it_passes():
    written = {"type": "object", "properties": {"id": STRING}}
    outcome = await run(
        written, TEXT, ScriptedEngine({"id": "M-88", "net": 100, "mood": "sunny", "none": None})
    )
    assert outcome.data == {"id": "M-88", "net": 100}


async def test_a_forbidden_key_is_repaired_away():
    outcome = await run(closed(id=STRING), TEXT, ScriptedEngine({"id": "M-88", "net": 100}, {"id": "M-88"}))
    assert (outcome.data, purposes(outcome)) == ({"id": "M-88"}, ["first", "repair"])


async def test_the_service_fills_in_constants_and_inputs_whatever_the_model_says():
    written = closed(v={"const": 2}, id=STRING | {"x-assay-origin": "input"}, a=JUDGED)
    outcome = await run(
        written, TEXT, ScriptedEngine({"a": "x", "id": "theirs", "v": 9}), inputs={"id": "mine"}
    )
    assert list(outcome.data.items()) == [("v", 2), ("id", "mine"), ("a", "x")]


@pytest.mark.parametrize(
    ("field", "wrong", "offered", "not_offered"),
    [
        (NUMBER, 100, ["118", "118.00", "100"], "18"),
        (STRING, "100.00", ['"118.00"', '"100.00"'], '"18.00"'),
    ],
)
async def test_a_misplaced_value_is_offered_its_rivals_and_itself(field, wrong, offered, not_offered):
    engine = ScriptedEngine({"total": wrong}, f'{{"total": {offered[0]}}}')
    outcome = await run(closed(total=field), "Subtotal 100.00\nTax 18.00\nTotal 118.00", engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert all(accepts(f'{{"total": {each}}}') for each in offered)
    assert not accepts(f'{{"total": {not_offered}}}')
    assert (outcome.status, outcome.fields["/total"].source) == ("accepted", "repair")


async def test_a_model_that_insists_on_a_misplaced_value_sends_it_to_review():
    outcome = await run(closed(total=NUMBER), "Subtotal 100.00\nTotal 118.00", ScriptedEngine({"total": 100}))
    assert (found(outcome), purposes(outcome)) == ([("misplaced", "/total")], ["first", "repair"])


async def test_an_overlooked_date_is_offered_as_its_field_writes_it():
    written = closed(id=STRING, due_date=NULLABLE | {"format": "date"})
    engine = ScriptedEngine({"id": "M-88", "due_date": None}, {"due_date": "2026-04-20"})
    outcome = await run(written, "Invoice M-88\nIssued: 5 March 2026\nDue date: 20 April 2026", engine)
    accepts = matcher_for(engine.requests[1].grammar)
    assert [accepts(f'{{"due_date": "{day}"}}') for day in ("2026-04-20", "2026-03-05")] == [True, False]
    assert outcome.data == {"id": "M-88", "due_date": "2026-04-20"}


@pytest.mark.parametrize(("more", "status"), [("", "accepted"), ("\n9 June 2026", "needs_review")])
async def test_a_repaired_date_with_no_label_stands_only_if_it_is_the_only_one(more, status):
    engine = ScriptedEngine({"date": "1 May 2020"}, {"date": "5 March 2026"})
    assert (await run(closed(date=STRING), f"Café Nord\n\n5 March 2026{more}", engine)).status == status


@pytest.mark.parametrize(("first", "status"), [("Café Nort", "accepted"), ("Le Bistro", "needs_review")])
async def test_a_repaired_name_with_no_label_stands_only_if_the_first_answer_pointed_at_it(first, status):
    engine = ScriptedEngine({"shop": first}, {"shop": "Café Nord"})
    assert (await run(closed(shop=STRING), TEXT, engine)).status == status


@pytest.mark.parametrize(
    ("name", "text", "first", "offered"),
    [
        (
            "terms",
            "Not suitable for small children",
            "Unsuitable for small children",
            "suitable for small children",
        ),
        ("terms", "It shows typical wear marks", "atypical wear marks", "typical wear marks"),
        ("approver", "John Smithson packed this order.", "John Smith", "John Smithson"),
        ("article", "Steel bolt M8 x 40", "Steel bolt M6 x 45", "Steel bolt M8 x 40"),
        (
            "delivery_address",
            "12 High Street\nLeeds LS1 4AB",
            "123 Main Street, Leeds",
            "12 High Street Leeds LS1 4AB",
        ),
    ],
)
async def test_a_print_that_is_only_like_the_first_answer_confirms_nothing(name, text, first, offered):
    engine = ScriptedEngine({name: first}, {name: offered})
    outcome = await run(closed(**{name: STRING}), f"Heron Freight\n\n{text}\n\nThank you", engine)
    assert found(outcome) == [("unconfirmed_repair", f"/{name}")]


@pytest.mark.parametrize(
    ("before", "after", "is_address"),
    [
        ("Heron Frieght Ltd", "Heron Freight Ltd", False),
        ("Heron Freight", "HERON FREIGHT LTD.", False),
        ("HeronFreight Co Ltd", "Heron Freight CoLtd", False),
        ("Unit 7, Quay Road, Leith", "Unit 4, Quay Road, Leith, Edinburgh", True),
    ],
)
def test_a_slip_of_a_letter_or_a_space_is_still_the_same_print(before, after, is_address):
    assert is_the_same_print(before, after, is_address=is_address)
