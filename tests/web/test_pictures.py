"""The review of a value that only a picture shows, in Chromium."""

from dataclasses import replace

import pytest
from playwright.async_api import expect

from support.files import pdf
from support.forms import CORRECTED, ORDER, ORDER_PAGE, STAMP, page

TERMS = [page("Terms apply.")] * 3
FILES = {
    "under its label": (pdf(*TERMS, ORDER_PAGE + STAMP), 4),
    "on a page with no text": (pdf(page("Customer: Heron Freight"), *TERMS, STAMP), 5),
    "in a file with no text": (pdf(STAMP), 1),
}


@pytest.mark.parametrize(("file", "number"), FILES.values(), ids=FILES)
async def test_the_review_opens_at_the_values_page_and_takes_no_note(site, new_page, file, number):
    engine = site.service.engine
    engine.info = replace(engine.info, max_pictures=8)
    id_ = await site.add(CORRECTED, file, ORDER)
    review = await new_page()
    await review.goto(f"/review/{id_}")

    await expect(review.get_by_text("Only in the picture").last).to_be_visible()
    await expect(review.locator("#document-pages figure").nth(number - 1).locator("img")).to_be_in_viewport()
    async with review.expect_navigation():
        await review.keyboard.press("Control+Enter")
    assert (await site.get(id_)).data == CORRECTED
