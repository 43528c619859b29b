"""Trying a contract in Chromium: its inputs, its samples, a refusal, and an engine that is down."""

from decimal import Decimal

import pytest
from playwright.async_api import expect

from assay.contracts.bundled import bundled_contracts
from assay.engines.base import EngineStarting, EngineUnavailable
from assay.store.tables import extractions, sessions
from assay.web.inputs import form_of, input_fields, read_inputs
from assay.web.samples import samples_for
from assay.workflow.queue.intake import Submission
from support.browsing import assert_accessible, change_all, sign_in
from support.records import NULLABLE, NUMBER, STRING, closed
from support.service import BILL, RIGHT, TEXT, Gate

INPUTS = {
    "type": "object",
    "required": ["ticket", "currency", "copies", "tags", "remark"],
    "properties": {
        "ticket": {"type": "string", "pattern": "^T-[0-9]{6}$", "description": "The id in your system."},
        "currency": {"enum": ["EUR", "INR"]},
        "copies": {"type": "integer", "minimum": 1, "maximum": 9},
        "limit": NUMBER,
        "due": {"type": "string", "format": "date"},
        "urgent": {"type": "boolean"},
        "remark": NULLABLE,
        "tags": {"type": "array", "items": STRING},
        "sizes": {"type": "array", "items": {"type": "integer"}},
        "channels": {"type": "array", "items": {"enum": ["mail", "post", "fax"]}},
        "rates": {"type": "object", "additionalProperties": NUMBER},
        "buyer": closed(name=STRING, email={"type": "string", "format": "email"}),
        "orders": {"type": "array", "items": closed(number=STRING)},
    },
}
FILE = {"name": "bill.txt", "mimeType": "text/plain", "buffer": TEXT.encode()}


def control(page, label):
    return page.get_by_label(label).first


async def extract(page):
    await page.get_by_role("button", name="Extract").click()


async def stored(site, page):
    await page.wait_for_url("**/extractions/*")
    return await site.service.reviewing.detail("default", page.url.rpartition("/")[2])


async def test_inputs_have_fields_with_plain_errors_and_a_refusal_keeps_the_file(site, new_page):
    await site.service.contracts.add("default", "order", 1, BILL | {"inputs": INPUTS})
    page = await new_page()
    await page.goto("/try")
    await page.get_by_label("Or choose a file").set_input_files(FILE)
    await page.get_by_label("Contract").select_option("order@1")
    await expect(control(page, "Ticket")).to_have_accessible_name("Ticket required")
    await expect(control(page, "Tags")).to_have_accessible_name("Tags")
    await expect(control(page, "Ticket")).to_have_accessible_description(
        "The id in your system. Text like T-000000."
    )
    entries = [
        ("Ticket", "12", "This must be text like T-000000.", "T-123456"),
        ("Copies", "ten", "This must be a whole number (at least 1, at most 9).", "3"),
        ("Sizes", "1\n\nlarge", "Entry 2 must be a whole number.", "1\n2"),
        ("Rates", "EUR 1.10", "Write “EUR 1.10” as a name, a colon and a value.", "EUR: 1.10"),
        ("Name", "", "Fill this in.", "007"),
        ("Email", "ada", "This must be an email address.", "ada@example.com"),
        ("Orders", "[{", "This is not JSON", '[{"number": "A"}]'),
    ]
    for label, wrong, _, _ in entries:
        await control(page, label).fill(wrong)
    await control(page, "Limit").fill("1,250.50")
    await control(page, "Due").fill("2026-03-31")
    await control(page, "Urgent").select_option(label="No")
    await control(page, "post").check()

    await extract(page)

    await expect(control(page, "Ticket")).to_be_focused()
    await expect(control(page, "Currency")).to_have_accessible_description("Choose one.")
    await assert_accessible(page)
    for label, _, error, right in entries:
        notes = await control(page, label).get_attribute("aria-describedby")
        await expect(page.locator(f"#{notes}")).to_contain_text(error)
        await control(page, label).fill(right)
    await control(page, "Currency").select_option("INR")
    await extract(page)

    detail = await stored(site, page)
    assert detail.document.text == TEXT
    assert detail.inputs == {
        "ticket": "T-123456",
        "currency": "INR",
        "copies": 3,
        "limit": Decimal("1250.50"),
        "due": "2026-03-31",
        "urgent": False,
        "remark": None,
        "tags": [],
        "sizes": [1, 2],
        "channels": ["post"],
        "rates": {"EUR": Decimal("1.10")},
        "buyer": {"name": "007", "email": "ada@example.com"},
        "orders": [{"number": "A"}],
    }


async def test_the_file_outlasts_a_lost_connection_and_an_ended_session_and_can_be_removed(site, new_page):
    page, key = await new_page(), await site.key(role="submit")
    await page.goto("/try")
    await sign_in(page, key)
    await page.get_by_label("Or choose a file").set_input_files(FILE)
    await page.get_by_label("Paste a document").fill("Another bill")
    await extract(page)
    await expect(page.get_by_text("and not both")).to_be_visible()
    await page.context.set_offline(True)
    await extract(page)
    await expect(page.get_by_role("alert")).to_contain_text("No answer came")
    await page.context.set_offline(False)
    await change_all(site, sessions.delete())
    await extract(page)
    await expect(page.get_by_role("alert")).to_have_text("You are signed out. Sign in")

    tab = await new_page(beside=page)
    await tab.goto("/try")
    await sign_in(tab, key)
    await page.get_by_role("button", name="Remove the file").click()
    await extract(page)
    assert (await stored(site, page)).document.text == "Another bill"


async def test_a_sample_fills_in_the_document_and_its_inputs(site, new_page):
    examples = [{"text": TEXT, "record": RIGHT}]
    await site.service.contracts.add("default", "bill", 2, BILL | {"examples": examples})
    page = await new_page()
    await page.goto("/try?contract=bill@2")
    await page.get_by_label("Paste a document").fill("My own")
    await page.get_by_role("link", name="Example 1").click()
    await expect(page.get_by_label("Paste a document")).to_have_value(TEXT)
    await page.get_by_role("button", name="Put back what I had").click()
    await expect(page.get_by_label("Paste a document")).to_have_value("My own")

    await page.get_by_label("Or choose a file").set_input_files(FILE)
    await page.get_by_label("Contract").select_option("ticket-triage@2")
    await page.get_by_role("link", name="Refund").click()
    await expect(page.get_by_label("Ticket ID")).to_have_value("T-104233")
    await extract(page)
    detail = await stored(site, page)
    assert (detail.inputs, "desk lamp" in detail.document.text) == ({"ticket_id": "T-104233"}, True)


def test_every_bundled_contract_has_samples_whose_inputs_pass_through_the_form():
    for versions in bundled_contracts().values():
        for contract in versions.values():
            fields, samples = input_fields(contract), samples_for(contract)
            assert samples
            for sample in samples:
                assert read_inputs(fields, form_of(fields, sample.inputs), None) == sample.inputs
                contract.check_inputs(sample.inputs)


class TestOnTwoReplicas:
    @pytest.fixture
    def site(self, replicas):
        return replicas

    async def test_the_pages_say_why_work_waits_until_the_engine_is_back(self, site, new_page):
        engine, page = site.service.engine, await new_page()
        engine.outage, engine.script = EngineUnavailable("No answer from gpu-7"), [gate := Gate()]
        status = page.get_by_role("status")
        await page.goto("/try")
        await expect(status).to_contain_text("can’t reach the model. No answer from gpu-7.")
        await page.get_by_label("Paste a document").fill(TEXT)
        await extract(page)
        await expect(status).to_contain_text("gpu-7. The document is stored")

        key = await site.key(role="admin")
        await expect(status).to_have_text("You are signed out.")
        await page.reload()
        await sign_in(page, key)
        await expect(status).to_contain_text("can’t reach the model. The service’s log says why.")
        engine.outage = EngineStarting("Loading.")
        await expect(status).to_contain_text("The model is still loading")
        engine.outage = None
        await expect(status).to_contain_text("The model is reading it.")
        gate.opened.set()
        await expect(page.get_by_role("heading", name="History")).to_be_visible()


async def test_while_another_process_is_reading_both_that_and_this_servers_trouble_are_told(site):
    site.service.engine.outage = EngineUnavailable("Away.")
    submission = Submission(contract="bill", content=TEXT)
    elsewhere, waiting = [(await site.service.submit("default", submission)).id for _ in range(2)]
    taken = extractions.update().where(extractions.c.id == elsewhere)
    await change_all(site, taken.values(status="running", lease="theirs", due_at=1e12))
    async with site.visitor() as client:
        assert "The model is reading it." in (await client.get(f"/extractions/{elsewhere}/pending")).text
        reason = (await client.get(f"/extractions/{waiting}/pending")).text
        assert reason.startswith("It is waiting its turn, behind other documents. This server can’t reach")
        assert (await client.get("/try/engine")).text.startswith("This server can’t reach the model.")


async def test_inputs_come_back_after_another_contract_was_chosen(site, new_page):
    await site.service.contracts.add("default", "order", 1, BILL | {"inputs": INPUTS})
    page = await new_page()
    await page.goto("/try?contract=order")
    await control(page, "Copies").fill("3")
    await page.get_by_label("fax").check()
    await page.get_by_label("Contract").select_option("bill@1")
    await expect(control(page, "Copies")).to_be_hidden()
    await page.get_by_label("Contract").select_option("order@1")
    await expect(control(page, "Copies")).to_have_value("3")
    await expect(page.get_by_label("fax")).to_be_checked()
