"""Reviewers at work in Chromium."""

import asyncio
import re
from decimal import Decimal

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from assay.jsonvalues import dumps
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Canary, Policy
from support import shops
from support.browsing import assert_accessible, is_kept, leave_by, sign_in
from support.files import HEIGHT, WIDTH, at, mail, pdf
from support.pane import drag_over, highlighted
from support.records import NULLABLE, NUMBER, STRING, closed
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, Gate

MARKUP = (
    '</div></textarea><script>alert(1)</script><img src=x onerror="alert(2)">'
    "<style>*{display:none}</style>{{ 7 * 7 }}&amp;<!--'\">"
)
ORDER = {
    "schema": closed(
        buyer=STRING,
        due={"type": "string", "format": "date"},
        reference={"type": "integer"},
        depot={"anyOf": [closed(city=STRING, gate=NULLABLE), {"type": "null"}]},
        items={"type": "array", "items": closed(name=STRING, price=NUMBER)},
        paid={"type": "boolean"},
    ),
    "max_repairs": 0,
}
ORDER_TEXT = (
    "📦📦 Order\0\r\n𠮷野家 شركة الميناء 様\r\nRef 90071992547409931\rDue 5 March 2026, sent 03/04/2026\r\n"
    + "Terms apply. 😀\n" * 4500
    + "चाय १,२५०.५०\nRope 0.10\nLamp 12,345,678,901,234,567.89\nDepot: Pune"
)
ORDER_REPLY = {
    "buyer": "شركة الميناء",
    "due": "2020-01-01",
    "reference": 90071992547409931,
    "depot": None,
    "items": [{"name": "Rope", "price": Decimal("0.10")}, {"name": "चाय", "price": Decimal("1250.50")}],
    "paid": False,
}


@pytest.mark.usefixtures("no_places")
async def test_two_reviewers_sign_in_and_clear_a_queue_of_markup_by_keyboard_alone(site, new_page):
    text = f"{TEXT}\n{MARKUP}\n"
    plans = ["correct", "override", "reject", "correct", "override", "correct"]
    todo = {await site.add(TOO_LARGE | {"vendor": MARKUP}, text): plan for plan in plans}
    both_at_work = asyncio.Barrier(2)

    async def decide(page, plan):
        await expect(page.get_by_label("Total")).to_be_focused()
        assert await page.locator("#document-text").text_content() == text
        assert await highlighted(page) == ["9,999.00"]
        if plan == "reject":
            return await leave_by(page, "Alt+r", "Enter")
        if plan == "correct":
            await page.keyboard.type("7,400.10")
        else:
            await page.keyboard.press("Control+Enter")
            await expect(page.get_by_label("Note")).to_be_focused()
            await page.keyboard.insert_text(MARKUP)
        return await leave_by(page, "Control+Enter")

    async def work(name):
        page, seen = await new_page(), []
        key = await site.key(name)
        await page.goto("/")
        await sign_in(page, key)
        await expect(page.get_by_role("button", name="Start reviewing")).to_be_focused()
        await leave_by(page, "Enter")
        await both_at_work.wait()
        while found := re.search(r"/review/(\w+)", page.url):
            seen.append(found[1])
            await decide(page, todo[found[1]])
        return page, seen

    (page, by_asha), (_, by_ben) = await asyncio.gather(work("Asha"), work(MARKUP))

    assert sorted(by_asha + by_ben) == list(todo)
    for id_, plan in todo.items():
        [review] = await site.service.records.reviews("default", id_)
        assert review.reviewer.startswith("Asha" if id_ in by_asha else MARKUP)
        record = {"correct": RIGHT, "override": TOO_LARGE}.get(plan)
        assert dumps((await site.get(id_)).data) == dumps(record and record | {"vendor": MARKUP})
        assert review.note == (MARKUP if plan == "override" else None)
    await page.goto("/")
    await expect(page.get_by_role("heading", name="The queue is clear")).to_be_visible()
    await page.goto(f"/extractions/{list(todo)[1]}")
    await expect(page.locator("blockquote")).to_have_text(MARKUP)


async def test_evidence_and_selection_work_in_any_script_and_numbers_stay_exact(site, new_page):
    id_ = await site.add(ORDER_REPLY, ORDER_TEXT, ORDER)
    page = await new_page()
    await page.goto(f"/review/{id_}")
    due, tea = page.get_by_label("Due"), page.get_by_role("gridcell", name="1250.50")
    await expect(due).to_be_focused()
    await expect(due).to_have_accessible_description("Not in the document. Take 2026-03-05")

    for control, printed in [
        (page.get_by_label("Buyer"), "شركة الميناء"),
        (page.get_by_label("Reference"), "90071992547409931"),
        (tea, "१,२५०.५०"),
    ]:
        await control.click()
        assert await highlighted(page) == [printed]
    assert await page.locator("#document-text").evaluate("pane => pane.scrollTop") > 10_000

    await due.focus()
    await drag_over(page, "Order")
    await expect(page.get_by_role("alert")).to_contain_text("holds no value for “Due”")
    await drag_over(page, "03/04/2026")
    await expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["2026-04-03", "2026-03-04"])
    await drag_over(page, "Due 5 March 2026")
    await expect(due).to_have_value("2026-03-05")
    await expect(due).to_have_accessible_description(re.compile("^Was 2020-01-01"))
    assert await highlighted(page) == ["5 March 2026"]

    await page.get_by_role("button", name="Add a row to Items").press("Enter")
    await expect(page.get_by_label("Name, row 3")).to_be_focused()
    await page.keyboard.type("Lamp\n")
    await drag_over(page, "12,345,678,901,234,567.89")
    await expect(page.get_by_label("Price, row 3")).to_have_value("12345678901234567.89")
    await page.get_by_role("button", name="Remove row 2").click()
    await page.get_by_role("button", name="Add Depot").press("Enter")
    await expect(page.get_by_label("City")).to_be_focused()
    await page.keyboard.type("Pune")
    await page.keyboard.press("Control+Enter")  # The row that was removed is printed, so it takes a note.
    await expect(page.get_by_label("Note")).to_be_focused()
    await page.keyboard.insert_text("The tea was not ordered.")
    await leave_by(page, "Control+Enter")

    items = [ORDER_REPLY["items"][0], {"name": "Lamp", "price": Decimal("12345678901234567.89")}]
    changes = {"due": "2026-03-05", "depot": {"city": "Pune", "gate": None}, "items": items}
    assert dumps((await site.get(id_)).data) == dumps(ORDER_REPLY | changes)


async def test_edits_survive_a_slow_redraw_and_json_that_is_half_written(site, new_page):
    id_ = await site.add(ORDER_REPLY | {"buyer": "Hof 1\nBerlin"}, "Order", ORDER)
    page, held = await new_page(), asyncio.Queue()
    await page.goto(f"/review/{id_}")
    buyer, alert = page.get_by_label("Buyer"), page.get_by_role("alert")

    await page.route("**/check", held.put, times=1)
    await page.get_by_role("button", name="Add Depot").click()
    adding = await held.get()
    await buyer.fill("Ho")
    await adding.continue_()
    await expect(page.get_by_label("City")).to_be_visible()
    await page.keyboard.type("f")
    await expect(buyer).to_have_value("Hof")

    await page.reload()
    await expect(buyer).to_have_value("Hof")
    await expect(page.get_by_label("City")).to_be_visible()
    await buyer.press("Alt+u")
    await expect(buyer).to_have_value("Hof 1\nBerlin")

    await page.get_by_role("button", name="Edit as JSON").click()
    await expect(page.get_by_label("The record as JSON")).to_have_value(re.compile("90071992547409931"))
    await page.get_by_label("The record as JSON").fill('{"buyer": "Hof",')
    await page.reload()
    await expect(page.get_by_label("The record as JSON")).to_have_value('{"buyer": "Hof",')
    await expect(page.locator("#standing")).to_contain_text("not valid JSON")
    await page.keyboard.press("Control+Enter")
    await expect(alert).to_contain_text("Not saved. The record is not valid JSON")

    async with page.expect_request(
        lambda sent: sent.url.endswith("/edits") and "Hof+2" in sent.post_data
    ) as sent:
        await page.get_by_label("The record as JSON").fill('{"buyer": "Hof 2"}')
    assert (await sent.value).post_data.count("%22json%22") == 1
    await page.get_by_role("button", name="Edit as a form").click()
    await expect(buyer).to_have_value("Hof 2")
    await leave_by(page, "Alt+r", "Enter")
    assert (await site.get(id_)).status == "rejected"


async def test_enter_leaves_a_long_value_as_it_is_and_only_shift_enter_breaks_a_line(site, new_page):
    vendor = "Zanzibar Traders and Chandlers of the Old Harbour, Stone Town"
    id_, page = await site.add(TOO_LARGE | {"vendor": vendor}, f"{vendor}\n{TEXT}"), await new_page()
    await page.goto(f"/review/{id_}")
    await expect(page.get_by_label("Total")).to_be_focused()
    await page.keyboard.press("Shift+Enter")  # In a single line it must not press a button.
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Vendor")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Note")).to_be_focused()
    await expect(page.get_by_label("Vendor")).to_have_value(vendor)
    await expect(page.locator("#standing")).not_to_contain_text("Not saved")
    await page.get_by_label("Vendor").press("Control+End")
    await page.keyboard.press("Shift+Enter")
    await expect(page.get_by_label("Vendor")).to_have_value(f"{vendor}\n")


async def test_text_that_is_selected_from_the_note_fills_no_field(site, new_page):
    id_, page, asked = await site.add(), await new_page(), []
    page.on("request", lambda request: request.url.endswith("/readings") and asked.append(request))
    await page.goto(f"/review/{id_}")
    await expect(page.get_by_label("Total")).to_be_focused()
    await page.keyboard.press("Alt+n")
    await drag_over(page, "7,400.10")
    await page.get_by_label("Vendor").focus()
    await drag_over(page, "Bill")
    await expect(page.get_by_label("Vendor")).to_have_value("Bill")
    await expect(page.get_by_label("Total")).to_have_value("9999.00")
    assert len(asked) == 1


@pytest.mark.usefixtures("no_places")
@pytest.mark.parametrize("paths", [[], ["/vendor"]])
async def test_a_reported_record_is_not_said_to_pass_nor_accepted_unanswered(site, new_page, paths):
    id_, page = await site.add(RIGHT), await new_page()
    await site.service.reviewing.report(LOCAL_CALLER, id_, "Wrong vendor.", paths)
    await page.goto(f"/review/{id_}")
    await expect(page.locator("#standing")).to_contain_text("One doubt stands.")
    await expect(page.locator("#review")).not_to_have_attribute("aria-busy", "true")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#standing")).to_contain_text("Not saved.")
    await page.keyboard.type("It is the right one.")
    await leave_by(page, "Control+Enter")


async def test_a_value_that_retention_erased_is_not_said_to_be_unstated(site, new_page):
    schema = closed(vendor=STRING, order=NULLABLE, total=NUMBER)
    await site.service.contracts.add("default", "brief", 1, {"schema": schema})
    id_ = await site.add(RIGHT | {"order": None}, "Vendor: Zanzibar Traders\nTotal 7,400.10", "brief")
    policy = Policy(retention_days=0, redact_paths=["/vendor"])
    await site.service.contracts.change_policy("default", "brief", policy)
    await site.service.retention.sweep()
    page = await new_page()
    await page.goto(f"/extractions/{id_}")
    await expect(page.locator(".fixed")).to_have_text(["Erased", "Not stated", "7400.10"])


async def test_a_values_confidence_opens_its_explanation(site, new_page):
    page = await new_page()
    await page.goto(f"/review/{await site.add()}")
    await page.locator(".field .confidence").first.click()
    await expect(page.locator("#about-confidence")).to_be_visible()


async def test_a_point_typed_as_a_german_document_prints_it_is_explained(site, new_page):
    id_ = await site.add(text="Zanzibar Traders\nSumme 1.250", contract=BILL | {"locale": "de-DE"})
    page = await new_page()
    await page.goto(f"/review/{id_}")
    await page.get_by_label("Total").fill("1.250")
    await expect(page.get_by_label("Total")).to_have_accessible_description(re.compile("If you mean 1250,"))


async def test_skipping_undoing_and_a_slip_that_a_note_must_not_cover(site, new_page):
    first, second = await site.add(), await site.add()
    page = await new_page()
    await page.clock.install()
    await page.goto(f"/review/{first}")
    await leave_by(page, "Alt+s")
    assert f"/review/{second}" in page.url

    await page.keyboard.press("Alt+r")
    await page.keyboard.press("Escape")
    await page.keyboard.press("Alt+n")
    await page.keyboard.type("The limit was raised.")
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))  # So no check runs in between.
    await page.keyboard.press("Alt+j")
    await page.keyboard.type("99999")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#standing")).to_contain_text("Your last edit raised a new doubt.")
    await page.clock.run_for(2000)
    await is_kept(page)
    await expect(page.locator("#standing")).to_contain_text("Your last edit raised a new doubt.")
    await page.clock.resume()
    await page.keyboard.press("Alt+u")
    await expect(page.get_by_label("Total")).to_have_value("9999.00")
    await leave_by(page, "Control+Enter")

    assert (await site.get(second)).data == TOO_LARGE
    await expect(page.get_by_text("You had skipped the rest")).to_be_visible()
    await leave_by(page, "Enter")
    assert f"/review/{first}" in page.url


@pytest.mark.usefixtures("no_places")
async def test_a_tried_document_shows_its_outcome_and_can_be_reported_and_corrected(site, new_page):
    inputs = {"type": "object", "properties": {"limit": {"type": "integer"}}}
    await site.service.contracts.add("default", "with-inputs", 1, BILL | {"inputs": inputs})
    site.service.engine.script = [gate := Gate(RIGHT | {"vendor": "Zanzibar"})]
    page = await new_page()
    await page.goto("/try")
    await page.get_by_label("Contract").select_option("with-inputs@1")
    await page.get_by_label("Limit").fill("12")
    file = {"name": "bill.txt", "mimeType": "text/plain", "buffer": TEXT.encode("utf-16")}
    await page.get_by_label("Or choose a file").set_input_files(file)
    await page.get_by_role("button", name="Extract").click()
    await expect(page.get_by_role("status")).to_contain_text("This page will show the outcome.")
    gate.opened.set()

    await page.get_by_text("Report as wrong").click()
    await page.get_by_label("Which field").select_option(label="Vendor")
    await page.get_by_label("What is wrong").fill("Cut short.")
    await page.get_by_role("button", name="Report").click()
    await expect(page.get_by_label("Vendor")).to_have_accessible_description("Reported as wrong. Cut short.")
    await expect(page.get_by_label("Vendor")).to_be_focused()  # So the page's script has run.
    await drag_over(page, "Zanzibar Traders")
    await leave_by(page, "Control+Enter")

    await page.get_by_role("link", name="the last one").click()
    await expect(page.locator(".history ins")).to_have_text("Zanzibar Traders")
    detail = await site.service.reviewing.detail("default", page.url.rpartition("/")[2])
    assert (detail.extraction.data, detail.inputs) == (RIGHT, {"limit": 12})


async def test_a_tried_file_shows_each_value_on_its_page_and_a_drag_there_fills_the_field(site, new_page):
    last = at(60, 400, "Total") + at(300, 400, "7,400.10") + at(60, 700, "Yearly limit 9,999.00")
    attached = pdf(*[at(60, 60, "Terms apply.")] * 5, last)
    content = mail("It is from Zanzibar Traders.", bill=attached).as_bytes()
    page = await new_page()
    await page.goto("/try?contract=bill")
    await page.get_by_label("Or choose a file").set_input_files(
        {"name": "a", "mimeType": "", "buffer": content}
    )
    await page.get_by_role("button", name="Extract").click()
    await page.get_by_role("link", name="Review it").click()
    total, box, sheet = page.get_by_label("Total"), page.locator(".box.current"), page.locator(".sheet").last

    async def on_screen(left, top):
        frame = await sheet.bounding_box()
        return frame["x"] + frame["width"] * left / WIDTH, frame["y"] + frame["height"] * top / HEIGHT

    async def assert_box_covers(left, top):
        await expect(box).to_be_in_viewport(ratio=1)
        (x, y), place = await on_screen(left, top), await box.bounding_box()
        assert 0 < x - place["x"] < place["width"] < 120
        assert 0 < y - place["y"] < place["height"] < 40

    await expect(sheet.locator("img")).to_have_js_property("naturalWidth", 1350)
    await assert_box_covers(130, 697)
    await expect(page.locator(".sheet").nth(2).locator("img")).to_have_count(0)

    await page.get_by_label("Vendor").focus()  # Only the mail itself prints it.
    await expect(sheet).to_be_hidden()
    assert await highlighted(page) == ["Zanzibar Traders"]
    await total.focus()
    await page.locator("#document-pages").evaluate("pane => pane.scrollBy(0, -250)")
    await page.mouse.click(*await on_screen(200, 450))
    await expect(page.get_by_role("alert")).to_contain_text("No text was read there.")
    await page.mouse.move(*await on_screen(350, 405))
    await page.mouse.down()
    await page.mouse.move(*await on_screen(290, 390))
    await page.mouse.up()
    await expect(total).to_have_accessible_description(re.compile("^Was 9999.00"))
    await page.keyboard.press("Alt+z")
    await assert_box_covers(320, 397)
    assert not (await Axe().run(page)).violations_count

    await page.keyboard.press("Alt+t")
    await expect(page.locator("#document-text")).to_be_visible()
    async with page.expect_download() as started:
        await page.get_by_role("link", name="Download").click()
    download = await started.value
    assert (download.suggested_filename[-4:], (await download.path()).read_bytes()) == (".eml", content)
    await leave_by(page, "Control+Enter")
    await page.get_by_role("link", name="the last one").click()
    assert (await site.get(page.url.rpartition("/")[2])).data == RIGHT


async def test_every_page_passes_axe_and_fits_wide_and_light_or_narrow_and_dark(site, new_page):
    await site.service.contracts.add("default", "bill", 2, BILL | {"prompt": "Read the bill."})
    waiting, accepted = await site.add(ORDER_REPLY, ORDER_TEXT[:150], ORDER), await site.add(RIGHT)
    await site.add()
    policy = Policy(canary=Canary(version=2, share=0.1))
    await site.service.contracts.change_policy("default", "bill", policy)
    await site.bound(labels=70)
    text, record = shops.bill("Heron Freight", "new")
    audited = await site.add(record, text, "shop")
    key, page = await site.key(role="admin"), await new_page()

    await page.goto("/")
    await assert_accessible(page)
    await sign_in(page, key)
    extraction_pages = [f"/review/{waiting}", f"/extractions/{accepted}", "/extractions/none"]
    for path in ["/", "/extractions", "/contracts", "/contracts/bill", "/try", *extraction_pages]:
        await page.goto(path)
        await assert_accessible(page)
    await page.goto(f"/review/{audited}")
    await expect(page.get_by_text("Random audit.")).to_be_visible()
    await page.goto("/contracts/shop")
    await page.get_by_role("link", name="Error bound").click()
    await expect(page.get_by_role("img", name="The share of accepted records")).to_contain_text("In force")
    await assert_accessible(page)
