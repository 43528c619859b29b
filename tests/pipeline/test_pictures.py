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
        ("payment", METHOD, "card", "Thank you. You paid by card.", True),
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
