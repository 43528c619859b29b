"""The queue, the list and its search, in Chromium."""

import re
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect
from sqlalchemy import update

from assay.store.tables import extractions
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Policy
from assay.workflow.records import search
from support.pages import words_of
from support.service import BILL, RIGHT, TEXT

MARKUP = "<img src=x onerror=alert(1)>"


def rows(page):
    return page.locator(".rows li")


async def look_for(page, words):
    await page.get_by_role("searchbox").fill(words)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")


async def follow(page, name):
    async with page.expect_navigation():
        await page.get_by_role("link", name=name).click()


async def add_at(site, moment, name, **more):
    """An extraction that was submitted at this moment by the database's clock, whatever its id says."""
    id_ = await site.add(file_name=name, **more)
    change = update(extractions).where(extractions.c.id == id_).values(created_at=moment.timestamp())
    await site.service.database.write(lambda connection: connection.execute(change))


async def test_a_file_goes_by_its_name_in_the_queue_the_list_and_its_download(site, new_page):
    await site.add(file_name=f"in/{MARKUP}\u202efdp.exe")
    page = await new_page()
    await page.goto("/try?contract=bill")
    file = {"name": "Café März.txt", "mimeType": "text/plain", "buffer": TEXT.encode()}
    await page.locator("input[type=file]").set_input_files(file)
    await page.locator("#try button.primary").click()
    async with page.expect_download() as started:
        await page.get_by_role("link", name="Download").click()
    assert (await started.value).suggested_filename == "Café März.txt"

    for path in ("/", "/extractions"):
        await page.goto(path)
        await expect(page.get_by_role("link", name="Café März.txt Bill from Zanzibar")).to_be_visible()
        await expect(page.get_by_text(f"{MARKUP}fdp.exe", exact=True)).to_be_visible()
        assert not (await Axe().run(page)).violations_count


async def test_search_finds_late_words_plain_spellings_and_names_and_shows_the_match(site, new_page):
    await site.add(text=TEXT + "\nTerms apply." * 4000 + f"\nDeliver to {MARKUP} Kilimanjaro Road")
    await site.add(text=f"{TEXT}\nLunch at Café Müller")
    await site.add(file_name="Scan_0417.txt")
    page = await new_page()
    await page.goto("/extractions")
    for words, shown in [("kilimanjaro", "Kilimanjaro"), ("cafe", "Café"), ("scan_0417", "Scan_0417")]:
        await look_for(page, words)
        await expect(rows(page)).to_have_count(1)
        await expect(page.locator("mark").last).to_have_text(shown)
    await look_for(page, "zanzibar road")
    await expect(page.locator(".passage").last).to_contain_text("alert(1)> Kilimanjaro Road")
    assert not (await Axe().run(page)).violations_count


async def test_a_search_that_stops_early_says_how_far_it_looked_and_goes_on(site, new_page, monkeypatch):
    monkeypatch.setattr(search, "_AT_ONCE", 2)
    monkeypatch.setattr(search, "_SECONDS", 0)
    for text in ("lamp", "lamp", "rope", "lamp", "lamp"):
        await site.add(text=f"{TEXT} {text}")
    page = await new_page()
    await page.goto("/extractions?q=rope")
    await expect(page.locator("main")).to_contain_text(re.compile(r"looking through 2, back to \d+ \w+ 20"))
    await expect(page.get_by_role("heading", name="Nothing so far")).to_be_visible()
    assert not (await Axe().run(page)).violations_count
    await follow(page, "Keep searching")
    await expect(rows(page)).to_have_count(1)
    await follow(page, "Keep searching")
    await expect(page.get_by_role("heading", name="Nothing older matches")).to_be_visible()


async def test_days_are_inclusive_and_in_the_browsers_zone_unless_a_link_gave_them(site, new_page):
    today = datetime.now(UTC).date()
    for time, name in [("18:29", "early.txt"), ("18:30", "late.txt")]:  # Midnight in Colombo is 18:30 UTC.
        await add_at(site, datetime.fromisoformat(f"{today}T{time}Z"), name)
    page = await new_page(timezone_id="Asia/Colombo")
    await page.goto("/extractions")
    await expect(page.get_by_label("Time zone")).to_have_value("Asia/Colombo")
    await expect(rows(page).last).to_contain_text("23:59 GMT+5:30")
    for label in ("From", "To"):
        await page.get_by_label(label, exact=True).fill(str(today))
    await look_for(page, "")
    await expect(rows(page)).to_have_text(
        [re.compile(rf"early.*{today.day} .*{today.year}, 23:59", re.DOTALL)]
    )

    await page.goto(f"/extractions?from={today}&to={today}")
    await expect(page.get_by_label("Time zone").locator(":checked")).to_have_text("UTC")
    await expect(rows(page)).to_contain_text(["18:30 UTC", "18:29 UTC"])
    await page.get_by_label("To", exact=True).fill("2020-01-01")
    await look_for(page, "rope")
    await expect(page.get_by_role("alert")).to_contain_text("is later than To (2020-01-01). Swap them")
    await expect(page.get_by_role("searchbox")).to_have_value("rope")


@pytest.mark.parametrize(
    ("query", "status", "said"),
    [
        ("from=2026-02-30", 422, "From is not a date: “2026-02-30”"),
        ("to=9999-12-31", 200, "Extractions 1 under these filters"),
        ("from=0001-01-01&tz=Asia/Tokyo", 200, "Extractions 1 under these filters"),
        ("to=2026-01-01&tz=../Mars", 422, "There is no time zone"),
        ("to=2026-01-01&tz=Asia", 422, "There is no time zone"),
        ("contract=bill@x", 422, "doesn't name a contract"),
    ],
)
async def test_an_odd_filter_works_or_is_explained(site, query, status, said):
    await site.add()
    async with site.visitor() as client:
        response = await client.get(f"/extractions?{query}")
    assert (response.status_code, said in words_of(response)) == (status, True)


async def test_a_links_filters_are_shown_and_last_through_paging_and_a_new_search(
    site, new_page, monkeypatch
):
    monkeypatch.setattr("assay.web.pages.search.PAGE_SIZE", 1)
    await site.service.contracts.add("default", "bill", 2, BILL | {"prompt": "Read it."})
    for name, contract in [("a.txt", "bill@2"), ("b.txt", "bill@1"), ("c.txt", "bill@2")]:
        await site.add(RIGHT, contract=contract, file_name=name)
    await site.add(contract="bill@2")
    filters = {"contract": "bill@2", "status": "accepted", "decided_by": "checks", "from": "2020-01-01"}
    page = await new_page()
    await page.goto(f"/extractions?{urlencode(filters)}")
    await expect(page.get_by_text("2 under these filters")).to_be_visible()
    await follow(page, "Older")
    await expect(rows(page)).to_contain_text(["a.txt"])
    await look_for(page, "zanzibar")
    await expect(rows(page)).to_contain_text(["c.txt"])
    for name, value in filters.items():
        await expect(page.locator(f"[name={name}]")).to_have_value(value)


async def test_an_erased_document_says_so_and_a_search_says_that_it_could_not_look(site, new_page):
    await site.add(RIGHT, f"{TEXT} rope", file_name="Okonkwo.txt")
    await site.service.contracts.change_policy("default", "bill", Policy(retention_days=0))
    await site.service.retention.sweep()
    page = await new_page()
    await page.goto("/extractions")
    await expect(rows(page)).to_contain_text(["Document erased"])
    await expect(page.locator("main")).not_to_contain_text("Okonkwo")
    await look_for(page, "rope")
    await expect(page.get_by_text("1 of the 1 searched had no text to look in")).to_be_visible()


async def test_under_a_version_the_queues_counts_are_those_of_its_links(site, new_page):
    await site.service.contracts.add("default", "bill", 2, BILL | {"prompt": "Read it."})
    await site.add(RIGHT | {"vendor": "Nobody"}, contract="bill@1")
    await site.add(contract="bill@1")
    id_ = await site.add(contract="bill@2")
    page = await new_page()
    await page.goto("/?contract=bill@2")
    await expect(page.get_by_text("1 waiting under bill@2")).to_be_visible()
    contracts, reasons = (page.get_by_role("navigation", name=name) for name in ("Contract", "Reason"))
    await expect(contracts.get_by_role("link")).to_have_text(["Any", "bill 3", "bill@2 1"])
    await expect(contracts.locator("[aria-current]")).to_have_text("bill@2 1")
    await expect(reasons.get_by_role("link")).to_have_text(["Any", "Breaks a rule 1", "Rule: small 1"])

    await site.service.reviewing.queue.claim(LOCAL_CALLER, id_, 3600)
    await page.goto(f"/?contract=bill@2&cursor={id_}")
    await expect(page.get_by_role("heading", name="Nothing newer is waiting")).to_be_visible()
    await follow(page, "Oldest")
    await expect(page.get_by_text(re.compile(r"the first claim ends on \d+ \w+ 20"))).to_be_visible()
