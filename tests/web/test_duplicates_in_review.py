"""A duplicate beside its twin, in Chromium."""

import pytest
from playwright.async_api import expect

from support.browsing import assert_accessible, leave_by, sign_in
from support.records import NUMBER, STRING, closed
from support.twins import INVOICE, codes, invoice, read_rightly

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
async def add(site):
    await site.service.contracts.add("default", "invoice", 1, INVOICE)
    return lambda text, **more: site.add(read_rightly, text, "invoice", **more)


async def rows_in(page, selector):
    rows = await page.locator(f"#twin tbody {selector}").all()
    return [await row.locator("th, td").all_inner_texts() for row in rows]


async def test_a_reviewer_sees_what_differs_follows_the_link_and_rejects(site, add, new_page):
    first = await add(invoice(vendor=MARKUP), file_name=f"{MARKUP}.txt")
    second = await add(invoice(total=130, vendor=MARKUP))
    page = await new_page()
    await page.goto("/?reason=duplicate")
    await leave_by(page, "Enter")
    await expect(page.locator("#doubts")).to_contain_text("Duplicate. A record with the same “Vendor” and")
    await expect(page.locator("#twin")).to_contain_text("One value differs.")
    assert await rows_in(page, ".differs") == [["Total", "130", "120"]]
    assert await rows_in(page, "tr:not(.differs)") == [["Vendor", MARKUP, MARKUP], ["Number", "A-17", "A-17"]]
    async with page.context.expect_page() as opened:
        await page.get_by_role("link", name="The earlier record").click()
    await expect(await opened.value).to_have_url(f"{site.url}/extractions/{first}")
    await assert_accessible(page)

    await leave_by(page, "Alt+r", "Enter")
    await page.goto(f"/extractions/{second}")
    await assert_accessible(page)
    await page.get_by_role("link", name="an earlier extraction").click()
    await expect(page).to_have_url(f"{site.url}/extractions/{first}")
    await site.service.records.erase("default", first)
    await page.goto(f"/extractions/{second}")
    await expect(page.locator("#duplicate-of")).to_contain_text("has been erased")


@pytest.mark.usefixtures("no_places")
async def test_the_twin_goes_when_the_number_is_corrected(site, add, new_page):
    await add(invoice())
    second = await add(invoice(copy="or B-2"))
    page = await new_page()
    await page.goto(f"/review/{second}")
    await expect(page.locator("#twin")).to_contain_text("No value differs.")
    await expect(page.get_by_role("textbox", name="Vendor")).to_be_focused()
    await page.get_by_role("textbox", name="Number").fill("B-2")
    await expect(page.locator("#twin")).to_be_hidden()
    await leave_by(page, "Control+Enter")
    accepted = await site.get(second)
    assert (accepted.data["number"], accepted.duplicate_of) == ("B-2", None)


async def test_a_twin_that_is_accepted_while_the_page_is_open_is_shown_before_a_note_counts(
    site, add, new_page
):
    held = await add(invoice(total=9001))
    page = await new_page()
    await page.goto(f"/review/{held}")
    await page.get_by_label("Note").fill("Large, but agreed.")
    await expect(page.locator("#twin")).to_be_hidden()
    twin = await add(invoice())
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#standing")).to_contain_text("There is a new doubt.")
    assert await rows_in(page, ".differs") == [["Total", "9001", "120"]]
    await leave_by(page, "Control+Enter")
    accepted = await site.get(held)
    assert (codes(accepted), accepted.duplicate_of) == (["duplicate", "rule_failed"], twin)


@pytest.mark.usefixtures("no_places", "no_tables")
async def test_rows_are_matched_before_they_are_compared(site, new_page):
    schema = closed(number=STRING, items={"type": "array", "items": closed(name=STRING, price=NUMBER)})
    await site.service.contracts.add("default", "order", 1, {"schema": schema, "identity": ["/number"]})

    def order(**prices):
        items = [{"name": name, "price": price} for name, price in prices.items()]
        text = "\n".join(["Order K-1", *(f"{name} {price}" for name, price in prices.items())])
        return site.add({"number": "K-1", "items": items}, text, "order")

    await order(Rope=11, Lamp=22, Tent=33)
    page = await new_page()
    await page.goto(f"/review/{await order(Lamp=22, Tent=44)}")
    assert await rows_in(page, ".differs") == [
        ["Price, row 2", "44", "33"],
        ["Items", "Not stated", '{"name":"Rope","price":11}'],
    ]
    await assert_accessible(page)


async def test_a_submit_keys_page_does_not_name_anothers_extraction(site, add, new_page):
    first, key = await add(invoice()), await site.key("Ben", "submit")
    async with site.visitor(key) as ben:
        body, headers = {"contract": "invoice", "text": invoice()}, {"Authorization": f"Bearer {key}"}
        second = (await ben.post("/v1/extractions", json=body, headers=headers)).json()["id"]
        shown = (await ben.get(f"/extractions/{second}")).text
    assert "Duplicate." in shown
    assert first not in shown
    page = await new_page()
    await page.goto(f"/extractions/{second}")
    await sign_in(page, await site.key("Asha", "read"))
    await expect(page.locator("#duplicate-of a")).to_have_attribute("href", f"/extractions/{first}")
