"""A reviewer moves a bundle's cuts on its thumbnails, in Chromium."""

from playwright.async_api import expect

from assay.workflow.bundles.intake import BundleSubmission
from support import post
from support.browsing import assert_accessible, sign_in
from support.files import mail
from support.post import ADVERT, as_pdf, as_text, delivery, invoice, split_as

PAGES = [*invoice(101, 500, pages=2), *invoice(102, 640), *delivery(7001), ADVERT]
WRONG = [(1, 1, "invoice", "end"), (2, 3, "invoice", "start"), (4, 4, None), (5, 5, None)]


async def send(site, content):
    site.service.engine.script = [post.read]
    await post.store_contracts(site.service)
    submission = BundleSubmission(contracts=post.NAMES, content=content)
    return await site.service.bundles.wait(
        "default", await site.service.bundles.submit("default", submission)
    )


async def assert_thumbnails_show(page, count):
    await expect(page.locator(".paper img")).to_have_count(count)
    assert await page.evaluate(
        "Promise.all([...document.images].map((each) => each.decode())).then(() => true)"
    )


async def test_a_reviewer_moves_a_cut_and_names_a_type_by_keyboard(site, new_page, monkeypatch):
    split_as(monkeypatch, *WRONG)
    bundle = await send(site, as_pdf(PAGES))
    page = await new_page()
    await page.goto(f"/review/{bundle.extractions[0].id}")
    await expect(page.get_by_text("The page after its last may belong to it.")).to_be_visible()
    await page.get_by_role("link", name="Check the cuts").click()
    await assert_thumbnails_show(page, 5)
    await assert_accessible(page)
    await page.get_by_label("Page 2 starts a document").press("Space")
    await expect(page.get_by_label("What the document from page 2 is")).to_be_hidden()
    await page.get_by_label("Page 3 starts a document").press("Space")
    await page.get_by_label("What the document from page 4 is").select_option("delivery@1")
    await page.get_by_role("button", name="Save the cuts").press("Enter")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    await assert_thumbnails_show(page, 5)
    after = await site.service.bundles.wait("default", bundle)
    assert [(each.pages, each.status, (each.data or {}).get("total")) for each in after.extractions] == [
        ((1, 2), "accepted", 500),
        ((3, 3), "accepted", 640),
        ((4, 4), "accepted", None),
        ((5, 5), "rejected", None),
    ]


async def test_text_and_names_stay_text_and_a_reader_cannot_save(site, new_page):
    markup = "</text><script>alert(1)</script> & \x01"
    attachments = {
        "<img src=x>.txt": as_text([markup, *invoice(101)]).encode(),
        "b.pdf": b"%PDF-1.4 cut short",
    }
    bundle = await send(site, mail(**attachments).as_bytes())
    page = await new_page()
    key = await site.key(role="read")
    await page.goto(f"/bundles/{bundle.id}")
    await sign_in(page, key)
    await assert_thumbnails_show(page, 2)
    await expect(page.get_by_text("<img src=x>.txt")).to_be_visible()
    await expect(page.get_by_text("The file can’t be read.")).to_be_visible()
    await expect(page.get_by_role("button", name="Save the cuts")).to_have_count(0)
    await page.goto(await page.locator(".paper img").first.get_attribute("src"))
    await expect(page.locator("text").first).to_contain_text("<script>alert(1)</script>")


async def test_a_page_that_is_out_of_date_undoes_nothing(site, monkeypatch):
    split_as(monkeypatch, *WRONG)
    bundle = await send(site, as_text(PAGES))
    types = {f"type-{page}": "invoice@1" for page in range(1, 6)}
    async with site.visitor() as client:
        first = await client.send_form(f"/bundles/{bundle.id}", revision="0", **types, **{"starts-3": "on"})
        second = await client.send_form(f"/bundles/{bundle.id}", revision="0", **types)
    assert (first.status_code, second.status_code) == (200, 409)
    after = await site.service.bundles.get("default", bundle.id)
    assert [each.pages for each in after.extractions] == [(1, 2), (3, 5)]
