"""Contracts with `images`: what the model is shown, and what may be accepted on its word."""

import io
from dataclasses import replace
from hashlib import sha256

import pytest
from PIL import Image

from assay.contracts.contract import build_contract
from assay.documents.document import PAGE_BREAK, Document, DrawnPage, Page, PageSource, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import draw_page, read_document
from assay.engines.base import Finish, PromptTooLong
from assay.findings import Code, Status
from assay.jsonvalues import dumps
from assay.learning.reviewed import Reviewed
from assay.pipeline import run
from assay.pipeline.run import extract
from assay.task import Task
from support.files import mail, pdf
from support.forms import (
    CORRECTED,
    ORDER,
    ORDER_PAGE,
    PRINTED,
    STAMP,
    page,
    pictures_in,
    read_order,
    sees_the_stamp,
)
from support.records import closed
from support.scripted import ScriptedEngine, reply


def seeing(*script, max_pictures=4, **options):
    return ScriptedEngine(*script, max_pictures=max_pictures, **options)


def with_images(**fields):
    return {"schema": closed(**fields), "images": True}


def of_file(contract, content):
    file = File(content, is_for_pictures=True)

    async def draw(source):
        return draw_page(file, source, 400)

    return Task(contract=build_contract(contract), document=read_document(file), draw_page=draw)


def of_pages(contract, *texts):
    """Each page's picture is its number."""
    pages, start = [], 0
    for index, text in enumerate(texts):
        source = PageSource(index=index)
        pages.append(Page(number=index + 1, start=start, end=start + len(text), source=source, words=b""))
        start += len(text) + len(PAGE_BREAK)

    async def draw(source):
        return DrawnPage(b"%d" % (source.index + 1), 10, 10)

    document = Document(PAGE_BREAK.join(texts), tuple(pages))
    return Task(contract=build_contract(contract), document=document, draw_page=draw)


def pages_in(request):
    return [int(picture.data) for picture in pictures_in(request)]


async def test_values_that_the_text_prints_are_accepted():
    engine = seeing(read_order)
    outcome = await extract(of_file(ORDER, pdf(ORDER_PAGE)), engine)

    assert outcome.data == PRINTED
    [picture] = pictures_in(engine.requests[0])
    assert Image.open(io.BytesIO(picture.data)).size == (picture.width, picture.height)
    assert "Quantity: 100" in engine.requests[0].messages[-1].content


async def test_a_correction_by_hand_is_held_with_its_page_and_never_repaired_into_the_print():
    engine = seeing(read_order, PRINTED)
    outcome = await extract(of_file(ORDER, pdf(page("Terms of sale"), ORDER_PAGE + STAMP)), engine)

    assert (outcome.candidate, len(engine.requests)) == (CORRECTED, 1)
    [finding] = outcome.findings
    assert (finding.code, finding.paths) == (Code.NOT_IN_DOCUMENT, ("/quantity",))
    assert finding.message.endswith("Look at pages 1 to 2. It should be on page 2.")
    assert [span.page for span in finding.spans] == [2]
    assert outcome.fields["/quantity"].evidence == ()


async def test_a_correction_that_happens_to_be_printed_elsewhere_is_not_repaired_either():
    task = of_pages(ORDER, "Customer: Heron Freight\nQuantity: 100\nPostage: 150")
    outcome = await extract(task, seeing(CORRECTED, {"quantity": 100}))

    assert (outcome.status, outcome.record) == (Status.NEEDS_REVIEW, CORRECTED)


async def test_a_reply_that_looped_is_asked_for_again_with_its_pictures_and_a_free_grammar():
    engine = seeing(reply('{"customer": "a a a', Finish.REPETITION), CORRECTED)
    outcome = await extract(of_pages(ORDER, "Customer: Heron Freight\nQuantity: 100"), engine)

    assert outcome.candidate == CORRECTED
    assert pages_in(engine.requests[1]) == [1]
    assert "Heron" not in engine.requests[1].grammar


async def test_a_rule_rejects_nothing_on_the_word_of_a_picture():
    rule = {"name": "signed", "check": "data.signed", "paths": ["/signed"], "on_fail": "reject"}
    task = of_pages(with_images(signed={"type": "boolean"}) | {"rules": [rule]}, "Signed: ______")

    assert (await extract(task, seeing({"signed": False}))).status is Status.NEEDS_REVIEW


async def test_no_reader_of_text_settles_a_value_ahead_of_the_model(monkeypatch):
    class Unwanted:
        async def read(self, *_):
            pytest.fail("It can't see a stamp.")

    monkeypatch.setattr(run, "READERS", [Unwanted()])

    assert (await extract(of_file(ORDER, pdf(ORDER_PAGE + STAMP)), seeing(read_order))).record == CORRECTED


BOOLEAN = {"type": "boolean"}
METHOD = {"enum": ["cash", "card"]}
DECISION = {"enum": ["approved", "rejected"]}


@pytest.mark.parametrize(
    ("name", "schema", "value", "text", "is_accepted"),
    [
        ("insured", BOOLEAN, True, "Insured: yes", True),
        ("insured", BOOLEAN, False, "Insured\tNo", True),
        ("is_insured", BOOLEAN, True, "☒ Insured\n☐ Fragile", True),
        ("insured", BOOLEAN, False, "Insured? ☐ Yes ☒ No", True),
        ("insured", BOOLEAN, False, "☐ Insured", True),
        ("insured", BOOLEAN, True, "☐ Insured", False),
        ("insured", BOOLEAN, True, "Insured: no", False),
        ("insured", BOOLEAN, True, "Insured", False),
        ("insured", BOOLEAN, False, "Insured\tYes\tNo", False),
        ("insured", BOOLEAN, False, "Insured ☐ Yes ☐ No", False),
        ("insured", BOOLEAN, True, "Insured ☐ Yes ☒ No", False),
        ("insured", BOOLEAN, True, "☒ Fragile", False),
        ("insured", BOOLEAN, True, "Fragile ☒\tInsured ☐", False),
        ("insured", BOOLEAN | {"default": False}, False, "Insured", False),
        ("payment", METHOD, "card", "Payment: card", True),
        ("payment", METHOD, "card", "Thank you. You paid by card.", False),
        ("payment", METHOD, "card", "☐ Cash ☒ Card", True),
        ("payment", METHOD, "card", "Cash ☒ Card ☐", False),
        ("payment", METHOD, "cash", "Cash ☒ Card ☐", True),
        ("insured", BOOLEAN, False, "Insured Yes ☒ No ☐", False),
        ("insured", BOOLEAN, True, "☒ Fragile\tInsured", False),
        ("payment", METHOD, "cash", "☐ Cash ☒ Card", False),
        ("payment", METHOD, "cash", "Payment: Cash\tCard", False),
        ("payment", METHOD, "cash", "Payment:\nCash\nCard", False),
        ("payment", METHOD, "card", "Tick here to pay by card", False),
        ("payment", METHOD, "card", "Payment", False),
        ("payment", METHOD | {"x-assay-origin": "document"}, "card", "Cash\tCard", False),
        ("payment", {"type": "string"}, "Card", "☐ Cash ☐ Card", False),
        ("decision", DECISION, "approved", "Approved by", False),
        ("decision", DECISION, "approved", "Date approved: ", False),
        ("currency", {"enum": ["EUR", "USD"]}, "EUR", "Total\t€12.00", True),
    ],
)
async def test_a_choice_is_accepted_only_if_the_text_states_it(name, schema, value, text, is_accepted):
    task = of_pages(with_images(number={"type": "string"}, **{name: schema}), f"Number: A-17\n\n{text}")
    outcome = await extract(task, seeing({"number": "A-17", name: value}))

    assert outcome.record[name] == value
    held = [each.paths for each in outcome.findings if each.code is Code.NOT_IN_DOCUMENT]
    assert (outcome.status is Status.ACCEPTED, held) == (is_accepted, [] if is_accepted else [(f"/{name}",)])


STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
DATE = {"type": "string", "format": "date"}
PAID = {"enum": ["paid", "void"]}
CURRENCY = {"enum": ["EUR", "USD"]}
EXTRAS = {"type": "array", "items": {"enum": ["fragile", "express"]}}


async def read_form(name, schema, value, text):
    task = of_pages(with_images(**{name: schema}), text)
    return await extract(task, seeing({name: value}))


@pytest.mark.parametrize(
    ("name", "schema", "value", "text"),
    [
        # A choice's word in running text.
        ("stamp", PAID, "paid", "Total 500.00, to be paid within 30 days"),
        ("status", DECISION, "approved", "Status (stamp here):\nGoods ship only once approved."),
        ("status", DECISION, "approved", "Status: not yet approved"),
        ("status", DECISION, "approved", "Previous status: approved"),
        ("payment", METHOD, "cash", "Payment: ____\nWe do not accept cash."),
        ("currency", CURRENCY, "USD", "Ask us about paying in USD."),
        ("insured", BOOLEAN, True, "Not insured: yes"),
        # A label before a blank.
        ("signed_by", STRING, "John Smith", "Signed by: ____\nDriver: John Smith"),
        ("signed_by", STRING, "John Smith", "Signed by ........\nDriver: John Smith"),
        ("signed_by", STRING, "John Smith", "Signed by:\nDriver: John Smith"),
        ("signed_by", STRING, "John Smith", "Signed by:\nYour driver is John Smith"),
        ("signed_by", STRING, "John Smith", "Signed by:\tDriver: John Smith"),
        ("signed_by", STRING, "John Smith", "Signed by: ____ Driver: John Smith"),
        ("signed_by", STRING, "John Smith", "Driver: John Smith Signed by: ____"),
        ("signed_by", STRING, "John Smith", "Driver: John Smith\nSigned by (print name): ____"),
        ("signed_by", STRING, "John Smith", "Driver: John Smith\n________\nSigned by\tDate"),
        ("signed_by", STRING, "John Smith", "Signed by: ____\nJohn Smith"),
        ("quantity", INTEGER, 30, "Qty: ____ pcs\nReturn within 30 days"),
        ("quantity", INTEGER | {"default": 1}, 1, "Quantity: ____"),
        ("total", NUMBER, 50, "Amount: 50.00\nTip: $____\nTotal: $____"),
        ("rating", INTEGER, 5, "Rating: ____ / 5"),
        ("rating", INTEGER, 5, "Rating (1 to 5): ____"),
        ("rating", INTEGER, 5, "Rating (1 to 5):"),
        ("payment", METHOD, "card", "Payment: ____\nDeposit: ☒ Card"),
        ("currency", CURRENCY, "EUR", "Currency: ____\nFee: €12.00"),
        # A scale, or a row of options.
        ("rating", INTEGER, 4, "Rating: 1 2 3 4 5"),
        ("rating", INTEGER, 1, "Rating:\t1\t2\t3\t4\t5"),
        ("rating", INTEGER, 4, "Room 4\nRating: 1 2 3 4 5"),
        ("rating", INTEGER, 4, "How did we do?\n5  4  3  2  1"),
        ("rating", INTEGER, 2, "How did we do? 1 Poor 2 Fair 3 Good"),
        ("rating", INTEGER, 1, "Rating:\n1 Poor\n2 Fair\n3 Good"),
        ("rating", {"enum": [1, 2, 3]}, 1, "Rating: 1 2 3"),
        ("size", INTEGER, 20, "Size: 10 20 50"),
        ("size", STRING, "Medium", "Size: Small / Medium / Large"),
        ("payment", METHOD, "cash", "Payment:\tCash\tVisa"),
        ("insured", BOOLEAN, True, "Insured: Yes\nNo"),
        ("insured", BOOLEAN, False, "Insured: No\n\nYes (give the policy)"),
        ("insured", BOOLEAN, True, "Insured: Yes\tFragile: Yes\nNo\tNo"),
        ("insured", BOOLEAN, False, "Insured: ☐ Yes\n☐ No"),
        ("insured", BOOLEAN, True, "Insured: Yes [ ] No [x]"),
        # Several ticks.
        ("payment", METHOD, "card", "[x] Cash [x] Card"),
        ("payment", METHOD, "card", "Payment: ☒ Cash\n☒ Card"),
        ("payment", METHOD, "card", "☒ Card ☒ Voucher"),
        ("payment", STRING, "Card", "☒ Cash\n☒ Card"),
        ("insured", BOOLEAN, True, "Insured: ☒ Yes ☒ No"),
        ("insured", BOOLEAN, True, "Insured: ☒ Yes\n☒ No"),
    ],
)
async def test_what_only_a_mark_can_settle_is_held(name, schema, value, text):
    outcome = await read_form(name, schema, value, text)

    held = [each.paths for each in outcome.findings if each.code is Code.NOT_IN_DOCUMENT]
    assert (outcome.status, held) == (Status.NEEDS_REVIEW, [(f"/{name}",)])


@pytest.mark.parametrize(
    ("name", "schema", "value", "text"),
    [
        ("insured", BOOLEAN, False, "Insured: Yes [ ] No [x]"),
        ("insured", BOOLEAN, True, "Insured: ☐ No ☒ Yes"),
        ("insured", BOOLEAN, False, "Insured:\n☐ Yes\n☒ No"),
        ("insured", BOOLEAN, True, "Insured: Yes\nNo. of parcels: 3"),
        ("insured", BOOLEAN, True, "Insured: Yes\nNo returns after 30 days"),
        ("insured", BOOLEAN, True, "Fragile: No\tInsured: Yes\tUrgent: No"),
        ("insured", BOOLEAN, True, "Fragile: No  Insured: Yes"),
        ("payment", METHOD, "card", "Payment method: Card"),
        ("payment_method", METHOD, "card", "Payment: Card"),
        ("payment", METHOD, "card", "Payment\tCard"),
        ("payment", METHOD, "card", "Payment:\nCard"),
        ("payment", METHOD, "card", "Payment: Card\tDate: 3 March 2026"),
        ("payment", METHOD, "card", "Payment:\n☐ Cash\n☒ Card\nA card costs no more."),
        ("payment", METHOD, "card", "Deposit: ☒ Cash ☐ Card\nPayment: ☐ Cash ☒ Card"),
        ("payment", STRING, "Card", "Payment: ☐ Cash ☒ Card\nDelivery: ☒ Post ☐ Courier"),
        ("extras", EXTRAS, ["fragile", "express"], "☒ Fragile ☒ Express"),
        ("status", PAID, "paid", "Invoice\tStatus\tTotal\nA-17\tPaid\t12.00"),
        ("currency", CURRENCY, "EUR", "Item\tAmount (EUR)\nRope\t12.00"),
        ("rating", INTEGER, 4, "Rating: 4\nOur scale is 1 2 3 4 5"),
        ("rating", INTEGER, 4, "Rating: 4 / 5"),
        ("shop_name", STRING, "Heron Stores", "Heron Stores\n12 Mill Lane\nTotal 12.00\nName: ____"),
        ("signed_by", STRING, "John Smith", "Signed by: John Smith\nSignature: ____"),
        ("signed_by", STRING, "John Smith", "Signed by: __John Smith__"),
        ("signed_by", STRING, "John Smith", "Signed by:\nJohn Smith"),
        ("customer", STRING, "Heron Freight", "Bill to:\tShip to:\nHeron Freight\tAlder Mills"),
        ("customer_city", STRING, "Leeds", "Bill to:\nHeron Freight\n12 Mill Lane, Leeds"),
        ("customer", STRING, "John Smith", "Customer:\nMr John Smith"),
        ("total", NUMBER, 12, "Total:\nEUR 12.00"),
        ("total", NUMBER, 12, "Total ........ 12.00"),
        ("total", NUMBER, 12, "Item\tTotal\nRope\t7.00\nTape\t5.00\nAmount due: 12.00"),
        ("invoice_date", DATE, "2026-03-03", "Date: 3 March 2026\nSigned: ____ Date: ____"),
    ],
)
async def test_what_the_text_of_a_form_states_is_accepted(name, schema, value, text):
    outcome = await read_form(name, schema, value, text)

    assert (outcome.findings, outcome.data) == ((), {name: value})


@pytest.mark.parametrize(
    ("schema", "value", "cells", "is_accepted"),
    [
        ({"enum": ["sound", "broken"]}, "broken", "broken", True),
        ({"enum": ["sound", "broken"]}, "broken", "☐ sound ☒ broken", True),
        ({"enum": ["sound", "broken"]}, "broken", "☒ sound ☒ broken", False),
        ({"enum": ["sound", "broken"]}, "broken", "return it if broken", False),
        (INTEGER, 4, "4", True),
        (INTEGER, 4, "1 2 3 4 5", False),
        (INTEGER, 4, "____\nReturn within 4 days", False),
    ],
)
async def test_a_rows_value_must_be_stated_too(schema, value, cells, is_accepted):
    contract = with_images(rows={"type": "array", "items": closed(item=STRING, state=schema)})
    task = of_pages(contract, f"Item\tState\nLadder\t{cells}")
    outcome = await extract(task, seeing({"rows": [{"item": "Ladder", "state": value}]}))

    held = [each.paths for each in outcome.findings if each.code is Code.NOT_IN_DOCUMENT]
    assert (outcome.status is Status.ACCEPTED, held) == (
        is_accepted,
        [] if is_accepted else [("/rows/0/state",)],
    )


async def test_numbers_that_happen_to_count_down_are_no_scale():
    record = {"ordered": 3, "sent": 2, "owed": 1}
    task = of_pages(with_images(**dict.fromkeys(record, INTEGER)), "Ordered\tSent\tOwed\n3\t2\t1")

    assert (await extract(task, seeing(record))).data == record


async def test_a_choice_in_a_list_is_judged_by_its_own_row():
    row = closed(item={"type": "string"}, state={"enum": ["sound", "broken"]})
    text = "Item\tState\nLadder\tsound\nRope\tbroken\nHelmet\tsound\tbroken"
    states = {"Ladder": "sound", "Rope": "broken", "Helmet": "sound"}
    record = {"rows": [{"item": item, "state": state} for item, state in states.items()]}
    outcome = await extract(of_pages(with_images(rows={"type": "array", "items": row}), text), seeing(record))

    assert [each.paths for each in outcome.findings] == [("/rows/2/state",)]


@pytest.mark.parametrize(("from_text", "status"), [("angry", Status.ACCEPTED), (None, Status.NEEDS_REVIEW)])
async def test_a_declared_judgement_is_accepted_if_the_text_alone_leads_to_it(from_text, status):
    contract = with_images(tone={"enum": ["calm", "angry"], "x-assay-origin": "inferred"})
    engine = seeing(lambda request: {"tone": "angry" if pictures_in(request) else from_text})
    outcome = await extract(of_pages(contract, "This is the third time that I write!"), engine)

    assert (outcome.status, outcome.record, len(outcome.attempts)) == (status, {"tone": "angry"}, 2)


async def test_a_page_with_no_text_reaches_the_model():
    outcome = await extract(of_file(ORDER, pdf(STAMP)), seeing(read_order))

    assert outcome.candidate == CORRECTED
    assert [each.message.endswith("Look at page 1.") for each in outcome.findings] == [True, True]


async def test_a_document_with_no_pages_is_read_and_repaired_as_any_text_is():
    task = Task(contract=build_contract(ORDER), document=Document("Customer: Heron Freight\nQuantity: 100"))
    engine = seeing(CORRECTED, {"quantity": 100})

    assert (await extract(task, engine)).data == PRINTED
    assert not any(map(pictures_in, engine.requests))


@pytest.mark.parametrize("blank", [(), (1,), (5, 6), (11,), range(1, 12)])
async def test_every_page_of_a_long_document_is_shown_once_beside_its_own_text(blank):
    texts = ["" if number in blank else f"Clause {number} applies." for number in range(1, 12)]
    engine = seeing(lambda request: {"note": "Call Ada" if 11 in pages_in(request) else None})
    task = of_pages(with_images(note={"type": ["string", "null"]}), *texts)
    outcome = await extract(task, engine)

    assert sorted(number for each in engine.requests for number in pages_in(each)) == [*range(1, 12)]
    for request in engine.requests:
        shown = [text for text in texts if text and text in request.messages[-1].content]
        assert shown == [texts[number - 1] for number in pages_in(request) if number not in blank]
    [finding] = outcome.findings
    assert outcome.candidate == {"note": "Call Ada"}
    assert "pages 10 to 11" in finding.message


async def test_pictures_that_overflow_the_context_are_read_in_smaller_parts():
    read = []

    def one_at_most(request):
        if len(pictures_in(request)) > 1:
            return PromptTooLong("Too long.")
        read.extend(pages_in(request))
        return PRINTED if read[-1] == 2 else {"customer": None, "quantity": None}

    task = of_pages(ORDER, "Cover", "Customer: Heron Freight\nQuantity: 100", "")

    assert (await extract(task, seeing(one_at_most))).data == PRINTED
    assert sorted(read) == [1, 2, 3]


async def test_a_correction_on_a_later_page_is_not_dropped_for_the_print_on_an_earlier_one():
    engine = seeing(lambda request: PRINTED if 1 in pages_in(request) else CORRECTED, max_pictures=1)
    outcome = await extract(of_pages(ORDER, "Customer: Heron Freight\nQuantity: 100", ""), engine)

    assert outcome.candidate == CORRECTED
    assert {each.paths for each in outcome.findings} == {("/quantity",)}


async def test_a_long_list_keeps_the_rows_that_only_a_picture_shows():
    contract = with_images(rows={"type": "array", "items": closed(part={"type": "string"})})
    rows = {1: ["Bolt", "Washer"], 2: ["Hinge"], 3: ["Gasket", "Valve"]}
    engine = seeing(
        lambda request: {"rows": [{"part": each} for each in rows[pages_in(request)[0]]]}, max_pictures=1
    )
    outcome = await extract(of_pages(contract, "Part\nBolt\nWasher", "", "Gasket\nValve"), engine)

    assert [row["part"] for row in outcome.candidate["rows"]] == [
        "Bolt",
        "Washer",
        "Hinge",
        "Gasket",
        "Valve",
    ]
    [finding] = [each for each in outcome.findings if each.code is Code.NOT_IN_DOCUMENT]
    assert (finding.paths, finding.spans[0].page) == (("/rows/2/part",), 2)


async def test_a_mails_own_words_and_its_attachments_pages_are_all_read():
    content = mail("Customer: Heron Freight", **{"a.pdf": pdf(page("Cover"), STAMP)}).as_bytes()
    engine = seeing(
        lambda request: CORRECTED | ({} if sees_the_stamp(request) else {"quantity": None}), max_pictures=1
    )

    assert (await extract(of_file(ORDER, content), engine)).candidate == CORRECTED
    assert sum(len(pictures_in(each)) for each in engine.requests) == 2


@pytest.mark.parametrize(("max_pictures", "status"), [(1, Status.NEEDS_REVIEW), (4, Status.FAILED)])
async def test_a_page_that_cant_be_drawn_is_never_taken_for_one_that_was_seen(max_pictures, status):
    task = of_pages(ORDER, "Customer: Heron Freight\nQuantity: 100", "Terms")

    async def draw(source):
        if source.index:
            raise UnreadableDocument("It is damaged.")
        return await task.draw_page(source)

    outcome = await extract(replace(task, draw_page=draw), seeing(PRINTED, max_pictures=max_pictures))

    assert outcome.status is status
    assert "Page 2 can't be drawn. It is damaged." in [each.message for each in outcome.findings]


async def test_pages_are_not_read_as_text_alone_once_their_file_is_gone():
    engine = seeing(PRINTED)
    outcome = await extract(replace(of_pages(ORDER, "Quantity: 100"), draw_page=None), engine)

    assert (outcome.status, engine.requests) == (Status.FAILED, [])


async def test_an_engine_without_vision_refuses_and_names_the_fix():
    engine = ScriptedEngine(PRINTED)
    outcome = await extract(of_pages(ORDER, "Quantity: 100"), engine)

    [finding] = outcome.findings
    assert (finding.code, engine.requests) == (Code.UNUSABLE_CONTRACT, [])
    assert "ASSAY_VISION=true" in finding.message


async def test_examples_carry_no_pictures():
    example = Reviewed(
        text="Customer: Alder Mills\nQuantity: 7",
        record={"customer": "Alder Mills", "quantity": 7},
        similarity=0.9,
    )
    task = replace(of_pages(ORDER, "Customer: Heron Freight\nQuantity: 100"), reviewed=[example])
    await extract(task, engine := seeing(PRINTED))

    assert [len(each.pictures) for each in engine.requests[0].messages] == [0, 0, 0, 1]


async def test_the_prompts_digest_covers_its_pictures_and_without_any_only_roles_and_contents():
    digests = set()
    for content in (pdf(ORDER_PAGE), pdf(ORDER_PAGE + STAMP)):
        digests.add((await extract(of_file(ORDER, content), seeing(PRINTED))).attempts[0].prompt_digest)
    plain = await extract(of_file(ORDER | {"images": False}, pdf(ORDER_PAGE)), engine := seeing(PRINTED))

    assert len(digests) == 2
    messages = [{"role": each.role, "content": each.content} for each in engine.requests[0].messages]
    assert plain.attempts[0].prompt_digest == sha256(dumps(messages).encode()).hexdigest()
