import asyncio
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assay.engines.base import EngineUnavailable, Finish, RequestRefused
from assay.jsonvalues import dumps
from support.grammars import matcher_for
from support.readers import reader, shown, table_rows
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found, on_attempts, run
from support.scripted import ScriptedEngine, reply

pytestmark = pytest.mark.usefixtures("no_tables")


def list_of(items, **keywords):
    return {"type": "array", "items": items} | keywords


ROW = closed(id=STRING, debit=NUMBER, credit=NUMBER)
LEDGER = closed(rows=list_of(ROW))
PROSE = "The parties went on to discuss a number of other matters, none of which bears on the present case.\n"


def ledger(count, delimiter=" | "):
    lines = [("id", "credit", "debit"), *((f"T{n}", str(n), "0") for n in range(1, count + 1))]
    return "\n".join(map(delimiter.join, lines))


def rows(count):
    return [{"id": f"T{n}", "credit": n, "debit": 0} for n in range(1, count + 1)]


def read_ledger(text):
    return {"rows": table_rows(text)}


def codes(outcome):
    return {finding.code for finding in outcome.findings}


async def test_two_thousand_rows_come_back_whole_and_in_order_through_a_small_context():
    text = ledger(2000)
    outcome = await run(LEDGER, text, reader(read_ledger))
    assert (found(outcome), outcome.data) == ([], {"rows": rows(2000)})
    assert {attempt.purpose for attempt in outcome.attempts} == {"part"}
    assert outcome.fields["/rows/1999/debit"].evidence[0].end == len(text)


@pytest.mark.parametrize("delimiter", ["\t", ",", ";", "   "])
async def test_the_heading_is_carried_whatever_separates_the_cells(delimiter):
    engine = reader(lambda text: {"rows": table_rows(text, delimiter)})
    assert (await run(LEDGER, ledger(300, delimiter), engine)).data == {"rows": rows(300)}


async def test_the_heading_is_carried_past_page_furniture():
    heading, *lines = ledger(400).splitlines()
    pages = ["\n".join(lines[start : start + 40]) for start in range(0, 400, 40)]
    text = f"{heading}\n--- | --- | ---\n" + "\nPage 1 of 10\n\fHeron Bank statement\n".join(pages)
    assert (await run(LEDGER, text, reader(read_ledger))).data == {"rows": rows(400)}


async def test_a_window_is_told_its_rows_and_its_grammar_ends_a_list_that_runs_on():
    engine = reader(lambda text: {"rows": table_rows(text) * 2}, 1500)
    outcome = await run(LEDGER, ledger(300), engine)
    request = engine.requests[1]
    count = len(table_rows(shown(request)))
    assert request.messages[-1].content.endswith(f"This part has {count} rows.")
    accepts = matcher_for(request.grammar)
    assert accepts(dumps({"rows": [{"id": "T", "debit": 0, "credit": 0}] * count}, indent=0))
    assert not accepts(dumps({"rows": [{"id": "T", "debit": 0, "credit": 0}] * (count + 3)}, indent=0))
    assert "repetition" in codes(outcome)


async def test_a_second_table_is_read_under_its_own_heading():
    second = "\n".join(["id | debit | credit", *(f"U{n} | {n} | 0" for n in range(1, 201))])
    outcome = await run(LEDGER, f"{ledger(200)}\n\nSecond account\n{second}", reader(read_ledger))
    assert outcome.data["rows"] == rows(200) + [
        {"id": f"U{n}", "debit": n, "credit": 0} for n in range(1, 201)
    ]


async def test_a_list_that_is_cut_off_goes_on_in_windows():
    text = ", ".join(f"K{n}" for n in range(700))
    engine = reader(lambda text: {"skus": [{"stock_keeping_unit": sku} for sku in re.findall(r"K\d+", text)]})
    outcome = await run(closed(skus=list_of(closed(stock_keeping_unit=STRING))), text, engine)
    assert outcome.attempts[0].finish == "length"
    assert [item["stock_keeping_unit"] for item in outcome.data["skus"]] == text.split(", ")


@settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True), st.integers(1, 3), st.integers(900, 2000))
def test_real_duplicates_stay_and_overlaps_dont_double(random, kinds, context_tokens):
    items = [random.choice(["Tea", "Bun", "Jam"][:kinds]) for _ in range(500)]
    engine = reader(lambda text: {"lines": text.split()}, context_tokens)
    outcome = asyncio.run(run(closed(lines=list_of(STRING)), "\n".join(items), engine))
    assert (found(outcome), outcome.data) == ([], {"lines": items})


async def test_an_item_of_several_lines_is_whole_wherever_a_window_ends():
    def read(text):
        blocks = [dict(re.findall(r"(\w+): (.+)", block)) for block in text.split("\n\n")]
        return {
            "staff": [{key: block.get(key) for key in ("name", "desk", "phone")} for block in blocks if block]
        }

    staff = [{"name": f"Clerk {n}", "desk": f"D{n}", "phone": f"x{n}"} for n in range(200)]
    text = "\n\n".join("\n".join(f"{key}: {value}" for key, value in each.items()) for each in staff)
    schema = closed(staff=list_of(closed(name=NULLABLE, desk=NULLABLE, phone=NULLABLE)))
    outcome = await run(schema, text, reader(read, 2048))
    assert (found(outcome), outcome.data) == ([], {"staff": staff})


async def test_an_item_longer_than_a_window_is_not_accepted():
    schema = closed(accounts=list_of(closed(entries=list_of(ROW))))
    engine = reader(lambda text: {"accounts": [{"entries": table_rows(text)}]})
    assert "incomplete" in codes(await run(schema, ledger(400), engine))


async def test_limits_and_rules_apply_to_the_whole_list():
    rule = {"name": "adds_up", "check": "sum(data.rows.map(row, row.credit)) == data.total"}
    written = {"schema": closed(total=NUMBER, rows=list_of(ROW, minItems=300)), "rules": [rule]}

    def read(text):
        return read_ledger(text) | {"total": next(map(int, re.findall(r"Total: (\d+)", text)), None)}

    right = await run(written, ledger(400) + "\nTotal: 80200", reader(read))
    wrong = await run(written, ledger(400) + "\nTotal: 80201", reader(read))
    assert (right.data, codes(wrong)) == ({"total": 80200, "rows": rows(400)}, {"rule_failed"})


@pytest.mark.parametrize("context_tokens", [4096, 100_000])
@pytest.mark.parametrize(
    "keep",
    [lambda rows: rows[:2], lambda rows: [], lambda rows: [each for each in rows if each["id"] != "T40"]],
)
async def test_rows_that_a_list_leaves_out_are_overlooked(keep, context_tokens):
    engine = reader(lambda text: {"rows": keep(table_rows(text))}, context_tokens)
    outcome = await run(LEDGER, ledger(120), engine)
    # Windows that disagree over their shared rows make the list `incomplete` instead.
    assert outcome.status == "needs_review"
    assert codes(outcome) in ({"overlooked"}, {"incomplete"})
    # A window may be repaired, but the whole list is not written again.
    assert all(len(table_rows(shown(request))) < 120 for request in engine.requests[1:])


async def test_a_model_that_tires_is_given_shorter_windows():
    engine = reader(lambda text: {"rows": table_rows(text)[:45]})
    assert (await run(LEDGER, ledger(300), engine)).data == {"rows": rows(300)}


async def test_a_list_may_hold_just_the_rows_that_bear_some_mark():
    text = "\n".join(["id | kind", *(f"T{n} | {'refund' if n % 7 == 0 else 'sale'}" for n in range(1, 40))])
    refunds = [f"T{n}" for n in range(7, 40, 7)]
    assert (await run(closed(refunds=list_of(STRING)), text, ScriptedEngine({"refunds": refunds}))).data


async def test_a_total_row_is_not_a_missing_item():
    outcome = await run(LEDGER, ledger(20) + "\nTotal | 210 | 0", ScriptedEngine({"rows": rows(20)}))
    assert outcome.status == "accepted"


async def test_replies_that_are_always_cut_off_end_in_review_and_the_prompts_dont_grow():
    text = "\n".join(f"K-{n:03} x {n}" for n in range(1, 401))
    engine = ScriptedEngine(reply('{"rows": [{"sku": "K-001", "qty": 1}, ', Finish.LENGTH))
    outcome = await run(closed(rows=list_of(closed(sku=STRING, qty=NUMBER))), text, engine)
    assert (outcome.status, codes(outcome)) == ("needs_review", {"truncated", "incomplete"})
    assert len(engine.requests) < 120
    assert all(len(shown(request)) < len(text) for request in engine.requests)


@pytest.mark.parametrize("fault", [RequestRefused("No."), reply("", Finish.REFUSAL), reply("Sure!")])
async def test_a_window_with_no_usable_reply_is_named_and_the_rest_is_kept(fault):
    engine = ScriptedEngine(
        lambda request: fault if "T200 " in shown(request) else read_ledger(shown(request))
    )
    outcome = await run(LEDGER, ledger(400), engine)
    assert (outcome.status, outcome.findings[0].code) == ("needs_review", "incomplete")
    first, last = map(int, re.findall(r"\d+", outcome.findings[0].message))
    assert first <= 201 <= last
    assert (outcome.candidate["rows"][0], outcome.candidate["rows"][-1]) == (rows(1)[0], rows(400)[-1])


async def test_an_engine_that_refuses_every_window_fails_the_extraction():
    outcome = await run(LEDGER, ledger(400), ScriptedEngine(RequestRefused("Grammar error.")))
    assert (outcome.status, found(outcome)) == ("failed", [("engine_error",)])


async def test_an_outage_in_one_window_makes_the_extraction_wait():
    away = EngineUnavailable("Away.")
    engine = ScriptedEngine(
        lambda request: away if "T200 " in shown(request) else read_ledger(shown(request))
    )
    with pytest.raises(EngineUnavailable):
        await run(LEDGER, ledger(400), engine)


async def test_windows_are_read_together_and_the_deadline_keeps_those_that_are_done(let_pass):
    async def step(request):
        if "T400 " not in shown(request):
            await asyncio.Event().wait()
        return read_ledger(shown(request))

    outcome = await run(
        LEDGER,
        ledger(400),
        ScriptedEngine(step),
        on_event=on_attempts(lambda _: let_pass(600)),
        deadline_seconds=600,
    )
    assert codes(outcome) - {"overlooked"} == {"incomplete", "deadline_exceeded"}
    assert outcome.candidate["rows"][-1]["id"] == "T400"


async def test_a_value_from_another_window_is_no_evidence():
    def read(text):
        return {"rows": [row | {"credit": 399} if row["id"] == "T20" else row for row in table_rows(text)]}

    outcome = await run({"schema": LEDGER, "max_repairs": 0}, ledger(400), reader(read))
    assert found(outcome) == [("misplaced", "/rows/19/credit"), ("not_in_document", "/rows/19/credit")]


async def test_windows_that_read_a_shared_row_differently_conflict():
    def read(text):
        is_swapped = "T1 " not in text
        return {
            "rows": [
                row | {"credit": 0, "debit": row["credit"]} if is_swapped else row for row in table_rows(text)
            ]
        }

    assert codes(await run(LEDGER, ledger(200), reader(read))) == {"conflict", "misplaced"}


@pytest.mark.parametrize(("unique", "expected"), [(True, set()), (False, {"conflict"})])
async def test_a_name_that_prose_repeats_is_one_item_only_if_the_schema_says_so(unique, expected):
    mention = "It was then agreed by all of those present that Heron Bank would lend the sum in question.\n"
    engine = reader(lambda text: {"lenders": re.findall("Heron Bank", text)})
    outcome = await run(
        closed(lenders=list_of(STRING, uniqueItems=unique)), (mention + PROSE * 200) * 2, engine
    )
    assert (codes(outcome), outcome.record) == (expected, {"lenders": ["Heron Bank"] * (2 - unique)})


async def test_judged_items_are_read_from_windows_that_share_nothing():
    text = "".join(f"Point {n} was raised. {PROSE}" for n in range(300))
    engine = reader(lambda text: {"points": [f"about {n}" for n in re.findall(r"\d+", text)]})
    outcome = await run(closed(points=list_of(JUDGED)), text, engine)
    assert outcome.data == {"points": [f"about {n}" for n in range(300)]}
