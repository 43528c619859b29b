"""Claims, and forms that are sent twice, in Chromium on two replicas."""

import asyncio

import pytest
from playwright.async_api import expect
from sqlalchemy import func, select

from assay.store.columns import NOW
from assay.store.tables import extractions
from assay.workflow.review.claims import RELOAD_SECONDS
from support.browsing import leave_by, sign_in
from support.processes import eventually
from support.service import RIGHT


@pytest.fixture
def site(replicas):
    return replicas


async def reviewing(page, id_, key=None):
    """Open an extraction, and wait for the answer to its claim."""
    async with page.expect_response("**/claim") as claiming:
        await page.goto(f"/review/{id_}")
        if key:
            await sign_in(page, key)
    await (await claiming.value).finished()
    await expect(page.get_by_label("Total")).to_be_focused()
    return (await claiming.value).status


async def claims(site):
    """How many there are, less those that are about to end."""
    lasting = select(func.count()).where(extractions.c.claim_ends_at > NOW + float(RELOAD_SECONDS))
    return await site.service.database.read(lambda connection: connection.scalar(lasting))


async def until_claims(site, wanted):
    async def are_as_wanted():
        return await claims(site) == wanted

    await eventually(are_as_wanted, seconds=30)


async def press_twice(page, name):
    """A double click whose first request is taken, and whose answer the browser drops for the second's."""

    async def twice(route):
        answers = await asyncio.gather(*(route.fetch(max_redirects=0) for _ in range(2)))
        assert len({(each.status, each.headers.get("location")) for each in answers}) == 1
        await route.fulfill(response=answers[1])

    button = page.get_by_role("button", name=name)
    await page.route(await button.evaluate("(button) => button.form.action"), twice, times=1)
    async with page.expect_navigation():
        await button.click()


async def test_signing_out_ends_the_claims_of_that_browser_and_no_others(site, new_page):
    mine, theirs, key = await site.add(), await site.add(), await site.key()
    page, colleague = await new_page(), await new_page()
    await reviewing(page, mine, key)
    await reviewing(colleague, theirs, key)
    tab = await new_page(beside=page)
    await tab.goto("/")

    await press_twice(tab, "Sign out")

    await expect(tab.get_by_label("Your key")).to_be_visible()
    ben = await site.service.access.holder_of(await site.key("Ben"))
    assert (await site.service.reviewing.queue.claim_next(ben)).id == mine
    assert await site.service.reviewing.queue.claim_next(ben) is None


@pytest.mark.parametrize("keyed", [True, False])
async def test_a_claim_is_still_its_holders_after_a_restart_of_the_browser(site, new_page, keyed):
    id_, page = await site.add(), await new_page()
    await page.add_init_script("navigator.sendBeacon = () => true")  # A browser that crashes sends nothing.
    await reviewing(page, id_, await site.key() if keyed else None)

    page = await new_page(restarting=page)
    assert await claims(site) == 1
    await page.goto("/")
    async with page.expect_response("**/claim") as claiming:
        await page.get_by_role("button", name="Start reviewing").click()

    assert ((await claiming.value).status, page.url) == (200, f"{site.url}/review/{id_}")


async def test_a_claim_under_ones_own_key_can_be_taken_over_and_anothers_cannot(site, new_page):
    id_, key = await site.add(), await site.key()
    first, second, ben = await new_page(), await new_page(), await new_page()
    await first.clock.install()
    await reviewing(first, id_, key)
    await reviewing(second, id_, key)
    await reviewing(ben, id_, await site.key("Ben"))
    await expect(ben.get_by_text("claimed by Asha")).to_be_visible()
    await expect(ben.get_by_role("button", name="Take it over")).to_have_count(0)
    async with site.visitor(await site.key("Cy")) as cy:
        assert (await cy.send_form(f"/review/{id_}/claim", take_over="")).status_code == 409
        await cy.send_form(f"/review/{id_}/release", until=1e12)
    assert await claims(site) == 1

    await second.get_by_role("button", name="Take it over").click()

    await expect(second.get_by_text("claimed under your name")).to_have_count(0)
    await first.clock.fast_forward(31_000)
    await expect(first.get_by_text("claimed under your name")).to_be_visible()
    await second.get_by_label("Total").fill("7400.10")
    await leave_by(second, "Control+Enter")
    assert (await site.get(id_)).data == RIGHT


async def test_a_claim_is_given_up_with_the_last_page_that_shows_it(site, new_page):
    id_, page = await site.add(), await new_page()
    await page.clock.install()
    await reviewing(page, id_)
    await page.get_by_role("link", name="Contracts").click()
    await until_claims(site, 0)

    await reviewing(page, id_)
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))
    tab = await new_page(beside=page)
    await reviewing(tab, id_)
    async with page.expect_response("**/claim"):
        await tab.goto("/contracts")
    assert await claims(site) == 1

    await page.close(run_before_unload=True)
    await until_claims(site, 0)


async def test_a_release_that_arrives_after_the_reloaded_pages_claim_changes_nothing(site):
    id_ = await site.add()
    async with site.visitor() as client:
        old, new = [(await client.send_form(f"/review/{id_}/claim")).json() for _ in range(2)]
        await client.send_form(f"/review/{id_}/release", **old)
        assert await claims(site) == 1
        await client.send_form(f"/review/{id_}/release", **new)
        assert await claims(site) == 0
        assert (await client.send_form(f"/review/{id_}/release", until="soon")).status_code == 422


async def test_a_page_left_open_claims_nothing_for_the_next_person_to_sign_in(site, new_page):
    id_, page = await site.add(), await new_page()
    await page.clock.install()
    await reviewing(page, id_, await site.key())
    csrf = await page.locator("#review [name=csrf]").input_value()
    await page.request.post("/sign-in", form={"csrf": csrf, "key": await site.key("Ben")})

    await page.clock.fast_forward(31_000)

    await expect(page.get_by_text("signed in with another key").first).to_be_visible()
    assert await claims(site) == 0


async def test_a_double_click_on_start_reviewing_claims_one_extraction(site, new_page):
    first, *_ = [await site.add() for _ in range(3)]
    page = await new_page()
    await page.goto("/")
    await press_twice(page, "Start reviewing")
    assert page.url == f"{site.url}/review/{first}"
    async with site.visitor() as client:
        await asyncio.gather(*(client.send_form("/next") for _ in range(8)))
    assert await claims(site) == 2


async def test_a_double_click_on_report_stores_one_report_and_ends_at_the_review(site, new_page):
    id_, page = await site.add(RIGHT), await new_page()
    await page.goto(f"/extractions/{id_}")
    await page.get_by_text("Report as wrong").click()
    await page.get_by_label("What is wrong").fill("Cut\nshort.")

    await press_twice(page, "Report")

    assert page.url == f"{site.url}/review/{id_}"
    async with site.visitor() as client:
        path = f"/extractions/{id_}/report"
        refused = [
            await client.send_form(path, note="Something else."),
            await client.send_form(path, note="Cut\nshort.", path="/total"),
            await client.post(f"/v1{path}", json={"note": "Cut\nshort."}),
        ]
    assert [each.status_code for each in refused] == [409, 409, 409]
    assert len(await site.service.records.reviews("default", id_)) == 1


async def test_a_double_click_on_extract_stores_one_extraction(site, new_page):
    page = await new_page()
    await page.goto("/try")
    await page.get_by_label("Paste a document").fill("Bill")
    await press_twice(page, "Extract")
    [stored] = (await site.service.records.page("default")).items
    assert page.url == f"{site.url}/extractions/{stored.id}"
