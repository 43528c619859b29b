"""The form that exports records, in Chromium."""

from datetime import UTC, datetime

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from support.exports import sheets_of
from support.service import RIGHT


async def test_the_list_leads_to_a_workbook_of_its_contract(site, new_page):
    await site.add(RIGHT, file_name="march.txt", metadata={"batch": 3})
    await site.add(RIGHT, file_name="april.txt", metadata={"batch": 4})
    await site.add(file_name="held.txt", metadata={"batch": 3})
    page = await new_page(timezone_id="UTC")
    await page.goto("/extractions?contract=bill")
    await page.get_by_role("link", name="Export records").click()
    await page.get_by_label("Needs review").check()
    await page.get_by_label("Metadata name").fill("batch")
    await page.get_by_label("Metadata value").fill("3")
    await page.get_by_label("Decided to").fill(f"{datetime.now(UTC).year + 1}-01-01")
    assert not (await Axe().run(page)).violations_count

    await page.get_by_label("A row for each item of").fill("/lines")
    await page.get_by_role("button", name="Download").click()
    await expect(page.get_by_role("alert")).to_contain_text("no list at `/lines`")
    await page.get_by_label("A row for each item of").clear()
    async with page.expect_download() as started:
        await page.get_by_role("button", name="Download").click()

    download = await started.value
    assert download.suggested_filename.startswith("bill-")
    sheets = sheets_of((await download.path()).read_bytes())
    assert {name: [row["file"] for row in rows] for name, rows in sheets.items()} == {
        "Accepted": ["march.txt"],
        "Held": ["held.txt"],
    }


async def test_the_days_are_those_of_the_decision_in_the_chosen_zone(site):
    await site.add(RIGHT)
    asked = {"contract": "bill", "format": "jsonl", "status": "accepted", "tz": "Asia/Kolkata"}
    async with site.visitor() as client:
        assert (
            len(
                (
                    await client.get("/extractions/export", params=asked | {"from": "2020-01-01"})
                ).text.splitlines()
            )
            == 1
        )
        earlier = await client.get("/extractions/export", params=asked | {"to": "2020-01-01"})
        assert (earlier.text, earlier.headers["assay-until"]) == ("", "2020-01-01T18:30:00Z")
