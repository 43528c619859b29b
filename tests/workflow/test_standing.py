"""What stands against a reviewer's record, in the workflow that the app uses and over HTTP."""

import re
from contextlib import asynccontextmanager
from decimal import Decimal

import pytest

from assay.checks.run import check
from assay.documents.pieces import File
from assay.draft import Draft, Proposal, Source
from assay.engines.base import Finish
from assay.findings import Code, Finding
from assay.jsonvalues import dumps, loads
from assay.pipeline.outcome import Outcome
from assay.store import extractions
from assay.store.formats.results import stored_outcome
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.records.retention import redacted
from assay.workflow.review.lineage import Lineage
from assay.workflow.review.standing import doubts_as_stored, standing_of
from assay.workflow.review.stored import stored_reading
from support import files
from support.messages import INTENTS
from support.readers import reader, shown
from support.records import JUDGED, NUMBER, STRING, closed, run
from support.scripted import ScriptedEngine, reply, written_with
from support.service import POSTED, RIGHT, assert_problem, serving
from support.tables import LINE, aligned, cells_of, delimited, goods, task_of, with_list, writing

ORDER = with_list(LINE, supplier=STRING)
ROWS = goods(30)
SUPPLIER, RENAMED = "Heron Freight Ltd", "Heron Freight Group"


def order_text(rows):
    return f"Supplier: {SUPPLIER}\nVendor: {RENAMED}\n\n{aligned(cells_of(rows))}"


TEXT = order_text(ROWS)


def order(rows=ROWS, supplier=SUPPLIER):
    return {"supplier": supplier, "lines": rows}


def finding(code, *paths, **more):
    return Finding(code=Code(code), message="It is in doubt.", paths=paths, **more)


class Held:
    """An outcome as it comes back from the database."""

    def __init__(self, task, outcome):
        self.result = loads(dumps(stored_outcome(outcome)))
        self.stored, self.document = stored_reading(self.result, task.contract, {}), task.document

    def standing(self, record, lineage=None):
        standing = standing_of(self.stored, self.document, record, lineage)
        assert any(each.needs_note for each in standing.doubts) == bool(standing.verdict.findings)
        return standing

    def doubts(self, record, lineage=None):
        return [(each.code, *each.paths, each.needs_note) for each in self.standing(record, lineage).doubts]

    def rivals(self, record):
        rivals = [rival for each in self.standing(record).doubts for rival in each.rivals]
        return [(each.path, each.value, each.span and each.span.text) for each in rivals]


def held(record, *doubts, schema=ORDER, text=TEXT, draft=None):
    """A record that a reader gave with these doubts."""
    task = task_of(schema, text)
    verdict = check(task, (draft or Draft.of(record, Source.TABLE)).doubting(doubts))
    return Held(task, Outcome(record=verdict.record, findings=verdict.findings, fields=verdict.fields))


async def read(schema, text, engine):
    outcome = await run(schema, text, engine)
    return Held(task_of(schema, text), outcome), outcome.record


def changed(rows, index, **cells):
    return [*rows[:index], rows[index] | cells, *rows[index + 1 :]]


GAP = finding("incomplete", "/lines")


@pytest.mark.parametrize(
    "record",
    [
        order(ROWS[:12]),
        order(ROWS[:12], RENAMED),
        order(changed(ROWS[:12], 3, description="Steel")),
        order(ROWS[:13]),
        order(ROWS[:29]),
        order([]),
    ],
)
def test_a_list_that_was_read_in_part_stays_incomplete(record):
    assert ("incomplete", "/lines", True) in held(order(ROWS[:12]), GAP).doubts(record)


@pytest.mark.parametrize(("count", "read_rows"), [(30, 12), (30, 0), (5, 2)])
def test_a_list_that_the_checks_show_to_be_whole_takes_no_note(count, read_rows):
    rows = ROWS[:count]
    assert held(order(rows[:read_rows]), GAP, text=order_text(rows)).doubts(order(rows)) == []


def test_a_short_list_is_not_whole_while_another_page_has_rows_like_its_own():
    terms = "\n\nAll goods remain ours until they are paid for.\nSee overleaf.\n\nContinued\n\n"
    text = order_text(ROWS[:6]) + terms + aligned(cells_of(ROWS[6:12], None))
    assert ("incomplete", "/lines", True) in held(order(ROWS[:5]), GAP, text=text).doubts(order(ROWS[:6]))


def test_the_rows_that_were_left_out_are_shown_on_their_page():
    pdf = files.pdf(files.table(cells_of(ROWS[:12])), files.table(cells_of(ROWS[12:])))
    stored = held({"lines": ROWS[:12]}, GAP, schema=with_list(LINE), text=File(pdf))
    for doubt in stored.standing({"lines": ROWS[:12]}).doubts:
        assert (doubt.spans[0].page, doubt.spans[0].text[:6]) == (2, "K-0013")


async def test_a_field_that_no_reply_reached_stands_until_it_is_filled():
    schema = closed(vendor=STRING, total=NUMBER, remark=JUDGED | {"type": ["string", "null"]})
    looping = reply(dumps(RIGHT | {"remark": "so " * 40})[:-2], Finish.REPETITION)
    stored, record = await read(schema, POSTED["text"], ScriptedEngine(looping))
    blank = record | {"vendor": "Zanzibar", "remark": None}
    assert stored.doubts(blank)[:2] == [("repetition", False), ("incomplete", "/remark", True)]
    assert stored.doubts(record | {"remark": "Paid"}) == []


def test_a_reply_that_broke_off_takes_a_note_if_nothing_says_what_is_missing():
    stored = held(order(ROWS[:12]), finding("truncated"))
    assert ("truncated", True) in stored.doubts(order(ROWS[:12], supplier=RENAMED))


async def test_cells_that_no_reply_gave_are_named_and_shown():
    rows = [row | {"trade": "any"} for row in goods(60)]
    schema, text = with_list(closed(**LINE["properties"], trade=JUDGED)), aligned(cells_of(goods(60)))
    right = writing(rows).script[0]

    def refusing_one(request):
        return "No." if "K-0050" in shown(request) and "trade" in request.grammar else right(request)

    stored, record = await read(schema, text, ScriptedEngine(refusing_one))
    [gap] = [
        each for each in stored.standing({"lines": record["lines"][1:]}).doubts if each.code == "incomplete"
    ]
    assert (gap.paths, gap.spans[0].text[:6]) == (("/lines/48/trade",), "K-0050")
    assert stored.doubts({"lines": rows}) == []


@pytest.mark.parametrize("code", ["low_confidence", "conflict", "unconfirmed_repair"])
def test_a_finding_that_asks_for_a_look_follows_its_rows_and_keeps_the_untouched_ones(code):
    stored = held(order([ROWS[5], *ROWS]), finding(code, "/lines/0/code", "/lines/9/code", "/supplier"))
    lineage = Lineage({"/lines": range(1, 31)})
    assert stored.doubts(order(), lineage) == [(code, "/lines/8/code", "/supplier", False)]
    assert stored.doubts(order(supplier=RENAMED), lineage) == [(code, "/lines/8/code", False)]


@pytest.mark.parametrize("code", ["audit", "bound_not_shown"])
def test_a_finding_that_asks_for_a_label_stays_listed(code):
    assert held(order(), finding(code)).doubts(order(supplier=RENAMED)) == [(code, False)]


@pytest.mark.parametrize(
    ("stored", "untouched", "renamed"),
    [
        (finding("reported"), [True], [False]),
        (finding("reported", "/supplier"), [True], []),
        (finding("reported", "/supplier", "/lines/2/code"), [True], [True]),
        (finding("reported", "/lines/30/code"), [True], [True]),
        (finding("reported", "/lines/-"), [True], [True]),
        (finding("reported", "/lines/03/code"), [True], [True]),
        (finding("not_in_document", "/supplier"), [True], []),
        (finding("not_in_document", "/lines/2/code"), [True], [True]),
        (finding("repetition", "/lines"), [True], [True]),
        (finding("incomplete"), [True], [True]),
        (finding("rule_failed", "/supplier", rule="a_validator"), [True], []),
        (finding("rule_failed", "/lines/2/code", rule="a_validator"), [True], [True]),
        (finding("rule_failed", "/supplier", "/lines", rule="a_validator"), [True], [False]),
    ],
)
def test_a_finding_that_no_check_makes_takes_a_note_until_what_it_names_is_changed(
    stored, untouched, renamed
):
    stored = held(order(), stored)
    assert [each[-1] for each in stored.doubts(order())] == untouched
    assert [each[-1] for each in stored.doubts(order(supplier=RENAMED))] == renamed


def test_a_finding_that_the_checks_make_again_is_told_once_at_its_rows_new_place():
    rows = changed(ROWS, 9, description="Gold leaf")
    assert [each for each in held(order([ROWS[5], *rows])).doubts(order(rows)) if each[0] != "misplaced"] == [
        ("not_in_document", "/lines/9/description", True)
    ]


def test_a_row_that_is_no_item_is_named_by_its_path_alone():
    text = "Tea 3.50\nCake 4.25\nSoup 6.00\nTotal 13.75"
    rows = [{"name": line.split()[0], "amount": Decimal(line.split()[1])} for line in text.splitlines()]
    stored = held({"lines": rows}, schema=with_list(closed(name=STRING, amount=NUMBER)), text=text)
    [doubt] = stored.standing({"lines": rows}).doubts
    assert (doubt.paths, doubt.message[:32]) == (("/lines/3",), "This row is a line of the totals")


def test_unclear_print_asks_for_a_look_until_its_value_is_changed():
    schema, text = closed(price=NUMBER), "Price: 480¹²\n12 High Street"
    stored = held({"price": Decimal("480.12")}, schema=schema, text=text)
    assert stored.doubts({"price": Decimal("480.12")}) == [("doubtful_text", "/price", False)]
    assert stored.doubts({"price": 480}) == []


def test_a_value_that_reviews_vouched_for_is_not_faulted_when_another_is_changed():
    schema = closed(vendor=STRING, invoice_number=STRING)
    text = "Vendor: Heron Ltd\nSeller: Heron Group\nInvoice number: A-100\nOrder number: B-200"
    record = {"vendor": "Heron Ltd", "invoice_number": "B-200"}
    taught = Draft(rivals={"/invoice_number": [Proposal("/invoice_number", "B-200", Source.LAYOUT)]})
    stored = held(None, schema=schema, text=text, draft=taught.taking([Proposal("", record, Source.MODEL)]))
    assert stored.doubts(record | {"vendor": "Heron Group"}) == []
    assert held(record, schema=schema, text=text).doubts(record) == [("misplaced", "/invoice_number", True)]


@pytest.mark.parametrize(
    ("name", "field", "line", "wrong", "value"),
    [
        ("due_date", {"type": "string", "format": "date"}, "Due date: 5 March 2026", None, "2026-03-05"),
        ("discount", {"type": "number"}, "Discount: 1,250.50", None, Decimal("1250.50")),
        ("pages", {"type": "integer"}, "Pages: 1,200", 77, 1200),
        ("status", {"enum": ["open", "paid"]}, "Status: Paid", "open", "paid"),
        ("invoice_number", {"type": "string"}, "Invoice number: A-100", "B-200", "A-100"),
    ],
)
def test_what_stands_under_the_label_is_offered_in_the_fields_type(name, field, line, wrong, value):
    record, text = {"vendor": "Heron Ltd", name: wrong}, f"Vendor: Heron Ltd\n{line}\nOrder number: B-200"
    stored = held(record, schema=closed(vendor=STRING, **{name: field}), text=text)
    rivals = set(stored.rivals(record))
    assert rivals == {(f"/{name}", value, line.partition(": ")[2])}
    assert type(rivals.pop()[1]) is type(value)


def test_a_missing_value_is_shown_at_its_label():
    record = {"vendor": "Heron Ltd", "due_date": None}
    schema = closed(vendor=STRING, due_date={"type": "string", "format": "date"})
    [doubt] = held(record, schema=schema, text="Vendor: Heron Ltd\nDue date: soon").standing(record).doubts
    assert (doubt.code, doubt.breaks_schema, doubt.spans[0].text) == ("missing_value", True, "Due date")


async def test_a_repairs_first_answer_is_offered_and_erased_with_the_rest():
    schema, text = closed(code=STRING), "Parcels QX-7741 and ZB-1902 left today."
    stored, record = await read(schema, text, ScriptedEngine({"code": "QX-9999"}, {"code": "ZB-1902"}))
    assert stored.doubts(record) == [("unconfirmed_repair", "/code", False)]
    assert stored.rivals(record) == [("/code", "QX-9999", None)]
    assert [each.value for each in doubts_as_stored(stored.stored, stored.document)[0].rivals] == ["QX-9999"]
    assert "QX-9999" not in dumps(redacted(stored.result, [], None))


METERS = with_list(closed(meter=STRING, day=NUMBER, night=NUMBER))


def swapped(row):
    return row | {"day": row["night"], "night": row["day"]}


@pytest.mark.parametrize("differs_every", [1, 5])
async def test_a_doubt_about_a_column_names_its_cells_and_goes_with_its_values(differs_every, monkeypatch):
    monkeypatch.setattr("assay.readers.table.candidates.similarities", lambda *_: None)
    rows = [
        {"meter": f"M-{n:04}", "day": 1000 + 7 * n, "night": 1000 + 7 * n + 5000 * (n % differs_every == 0)}
        for n in range(300)
    ]
    text = delimited(cells_of(rows, ("Meter", "T1", "T2")))
    stored, record = await read(METERS, text, writing(rows, swapped))
    columns = [("conflict", *(f"/lines/{n}/{key}" for n in range(300)), False) for key in ("day", "night")]
    assert stored.doubts(record) == columns
    assert [each.paths for each in doubts_as_stored(stored.stored, stored.document)] == [
        each[1:-1] for each in columns
    ]
    one_mended = [swapped(record["lines"][0]), *record["lines"][1:]]
    assert [len(each.paths) for each in stored.standing({"lines": one_mended}).doubts[:2]] == [299, 299]
    assert stored.doubts({"lines": list(map(swapped, record["lines"]))}) == []


def test_a_column_that_the_checks_fault_is_told_cell_by_cell_with_the_right_values():
    rows = [{"meter": f"M-{n:04}", "day": 1000 + 7 * n, "night": 5000 + 3 * n} for n in range(300)]
    wrong, text = {"lines": list(map(swapped, rows))}, delimited(cells_of(rows, ("Meter", "Day", "Night")))
    stored = held(wrong, schema=METERS, text=text)
    assert [each.paths for each in stored.standing(wrong).verdict.findings] == [("/lines",)]
    assert stored.rivals(wrong) == [
        (f"/lines/{n}/{key}", row[key], str(row[key]))
        for n, row in enumerate(rows)
        for key in ("day", "night")
    ]
    assert stored.doubts({"lines": rows}) == []


async def test_two_readings_of_a_short_list_are_told_by_the_cells_in_which_they_differ(no_places):
    rows = ROWS[:4]
    written = changed(rows, 2, unit_price=rows[2]["amount"], amount=rows[2]["unit_price"])
    stored, record = await read(with_list(LINE), aligned(cells_of(rows)), ScriptedEngine({"lines": written}))
    shifted, kept = {"lines": record["lines"][1:]}, record["lines"][2]
    assert stored.rivals(shifted) == [
        ("/lines/1/unit_price", kept["amount"], str(kept["amount"])),
        ("/lines/1/amount", kept["unit_price"], str(kept["unit_price"])),
    ]
    assert not any("/2" in each.message for each in stored.standing(shifted).doubts)


async def test_the_models_choice_is_offered_where_the_classifiers_took_its_place():
    engine = ScriptedEngine(written_with({"intent": "age_limit"}, intent=0.4))
    stored, record = await read(INTENTS, "Exchange rates?", engine)
    assert (record, stored.rivals(record)[0]) == ({"intent": "exchange_rate"}, ("/intent", "age_limit", None))


async def test_what_another_part_of_a_long_document_gives_is_offered():
    prose = "The parties went on to discuss other matters, none of which bears on the present case.\n" * 400
    text = f"{prose}Carrier: Heron Freight\n{prose}Carrier: Kite Cargo\n{prose}"
    engine = reader(lambda part: {"carrier": next(iter(re.findall("Carrier: (.+)", part)), None)})
    stored, record = await read(closed(carrier=STRING), text, engine)
    [other] = {"Heron Freight", "Kite Cargo"} - {record["carrier"]}
    assert stored.rivals(record) == [("/carrier", other, other)]


@asynccontextmanager
async def holding(settings, stored):
    """A service in which this result waits for a review."""
    async with serving(settings, ScriptedEngine("No.")) as client:
        posted = {"contract": ORDER, "text": stored.document.text}
        client.item = (await client.post("/v1/extractions", json=posted)).headers["location"]
        client.id = client.item.rpartition("/")[2]
        await client.service.database.write(extractions.replace_result, client.id, stored.result)
        yield client


async def accept(client, data=None, note=None):
    body = dumps({"decision": "accept", "data": data, "note": note})
    return await client.post(f"{client.item}/review", content=body)


async def test_over_http_an_unrelated_change_does_not_answer_an_incomplete_list(on_each_database):
    async with holding(on_each_database, held(order(ROWS[:12]), GAP)) as client:
        assert "spans" not in (await client.get(client.item)).text
        refused = await accept(client, order(ROWS[:12], RENAMED))
        assert_problem(refused, 422, "`note`")
        assert refused.json()["findings"][0]["code"] == "incomplete"
        accepted = await accept(client, order(ROWS[:12], RENAMED), "The rest were cancelled.")
        assert accepted.json()["findings"] == refused.json()["findings"]


async def test_over_http_only_changed_values_and_new_rows_are_the_reviewers(on_sqlite):
    misread = changed([ROWS[20], *ROWS[:4], *ROWS[5:]], 9, quantity=1)
    async with holding(on_sqlite, held(order(misread), finding("audit"))) as client:
        accepted = (await accept(client, order())).json()
    assert accepted["findings"] == []
    by_reviewer = {path for path, field in accepted["fields"].items() if field["source"] != "table"}
    assert by_reviewer == {"/lines/9/quantity", *(f"/lines/4/{key}" for key in ROWS[4])}


async def test_a_given_lineage_says_which_rows_are_new(on_sqlite):
    async with holding(on_sqlite, held(order(), finding("audit"))) as client:
        retyped = Lineage({"/lines": [None, *range(1, 30)]})
        decide = client.service.reviewing.decide
        fields = (await decide(LOCAL_CALLER, client.id, "accept", order(), None, retyped)).fields
    assert (fields["/lines/0/code"].source, fields["/lines/1/code"].source) == ("reviewer", "table")


async def test_a_report_takes_a_change_or_a_note_and_is_not_raised_again(on_sqlite):
    async with holding(on_sqlite, held(order(), finding("audit"))) as client:
        await accept(client)
        await client.post(
            f"{client.item}/report", json={"note": "Wrong price.", "paths": ["/lines/3/amount"]}
        )
        assert_problem(await accept(client, order(supplier=RENAMED)), 422, "`note`")
        overridden = (await accept(client, note="It is printed so.")).json()["findings"]
        assert [(each["code"], each["message"]) for each in overridden] == [("reported", "Wrong price.")]
        await client.post(f"{client.item}/report", json={"note": "Wrong name.", "paths": ["/supplier"]})
        assert (await accept(client, order(supplier=RENAMED))).json()["findings"] == []


def test_with_no_record_a_list_stays_unread_until_it_is_shown_whole():
    stored = held(None, finding("malformed_json"), draft=Draft())
    assert ("incomplete", "/lines", True) in stored.doubts(order(rows=[]))
    assert ("incomplete", "/lines", True) in stored.doubts(order(rows=ROWS[:12]))
    assert stored.doubts(order()) == []


def test_a_reply_that_broke_off_takes_no_note_where_the_record_is_shown_whole():
    assert held(order(), finding("truncated")).doubts(order()) == [("truncated", False)]
    unstated = order(supplier=None)
    assert ("truncated", True) in held(order(), finding("truncated")).doubts(unstated)


def test_a_row_that_is_listed_twice_is_named():
    twice = order([*ROWS[:3], ROWS[2], *ROWS[3:]])
    assert ("repetition", "/lines/3", True) in held(twice).doubts(twice)


def test_a_reply_that_broke_off_is_not_answered_by_correcting_another_finding():
    schema, text = closed(marks={"type": "object", "additionalProperties": NUMBER}), "Red 4\nBlue 5\nGreen 6"
    stored = held({"marks": {"Red": 99}}, finding("truncated"), schema=schema, text=text)
    assert stored.doubts({"marks": {"Red": 4}}) == [("truncated", True)]


def test_an_object_that_was_not_read_is_not_filled_while_its_list_is_empty():
    stored = held({"order": None}, finding("incomplete", "/order"), schema=closed(order=ORDER))
    assert ("incomplete", "/order", True) in stored.doubts({"order": order(rows=[])})
    assert stored.doubts({"order": order()}) == []
