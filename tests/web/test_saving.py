"""Nothing typed is lost, and no message about it is false. Two replicas on PostgreSQL answer in turn."""

import asyncio

import pytest
from playwright.async_api import expect

from assay.store.tables import extractions, sessions
from assay.workflow.access.keys import LOCAL_CALLER
from support.browsing import change_all, is_kept, leave_by, sign_in, warned_of_leaving
from support.processes import eventually
from support.service import RIGHT, TOO_LARGE, everything_stored

IN_BROWSER = "JSON.stringify([localStorage, sessionStorage])"


@pytest.fixture
def site(replicas):
    return replicas


async def at_work(new_page, id_, key=None, **options):
    page = await new_page(**options)
    await page.goto(f"/review/{id_}")
    if key:
        await sign_in(page, key)
    await expect(page.locator("#review")).not_to_have_attribute("aria-busy", "true")
    return page


async def close_while_offline(page):
    """Chromium stops playing offline for a closing tab, whose last request would then sometimes arrive."""
    await page.evaluate("window.fetch = () => Promise.reject(new TypeError('Failed to fetch')); undefined")
    await page.close()


def decisions(page, id_, handle, **options):
    def route(route):
        return handle(route) if route.request.method == "POST" else route.continue_()

    return page.route(f"**/review/{id_}", route, **options)


@pytest.mark.parametrize("is_last_request_lost", [False, True])
async def test_edits_outlast_a_tab_that_is_closed_at_once_and_follow_the_key(
    site, new_page, is_last_request_lost
):
    id_, key = await site.add(), await site.key()
    page = await at_work(new_page, id_, key)
    await page.clock.install()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 5"))  # No pause in typing ever ends.
    await page.get_by_label("Total").fill("7400.10")
    await page.get_by_label("Note").fill("Half a thought")
    await (close_while_offline(page) if is_last_request_lost else page.close(run_before_unload=True))

    again = await at_work(new_page, id_, beside=page)
    await again.clock.resume()  # All tabs of a browser share the clock.
    await expect(again.get_by_role("alert")).to_contain_text("Your unsaved edits are back.")
    await is_kept(again)
    elsewhere = await at_work(new_page, id_, key)
    for each in (again, elsewhere):
        await expect(each.get_by_label("Total")).to_have_value("7400.10")
        await expect(each.get_by_label("Note")).to_have_value("Half a thought")
    assert "7400" not in await again.evaluate(IN_BROWSER)

    await again.get_by_role("button", name="Discard them").click()
    await expect(again.get_by_label("Total")).to_have_value("9999.00")
    await again.get_by_role("button", name="Bring them back").click()
    await expect(again.get_by_label("Total")).to_have_value("7400.10")
    await expect(again.get_by_label("Note")).to_have_value("Half a thought")


async def test_edits_made_offline_reach_the_server_from_any_later_page(site, new_page):
    id_ = await site.add()
    page = await at_work(new_page, id_)
    await page.context.set_offline(True)
    await page.get_by_label("Total").fill("7400.10")
    await expect(page.locator("#kept")).to_have_text("Your last edits are kept only in this browser.")
    await expect(page.locator("#standing")).to_have_text("Not checked. Assay can’t be reached.")
    await close_while_offline(page)
    await page.context.set_offline(False)

    queue = await new_page(beside=page)
    async with queue.expect_response("**/edits"):
        await queue.goto("/")
    await expect((await at_work(new_page, id_)).get_by_label("Total")).to_have_value("7400.10")


async def test_edits_that_arrive_while_a_reload_is_on_its_way_are_on_the_new_page(site, new_page):
    id_ = await site.add()
    page = await at_work(new_page, id_)

    async def have_arrived():
        return "Half a thought" in await everything_stored(site.service)

    async def answer_slowly(reload):
        without_the_edits = await reload.fetch()
        await eventually(have_arrived, seconds=30)
        await asyncio.sleep(0.5)  # The old page hears of it. It can't be asked while it is being left.
        await reload.fulfill(response=without_the_edits)

    await page.route(f"**/review/{id_}", answer_slowly)
    await page.evaluate("addEventListener('input', () => location.reload())")
    async with page.expect_navigation():
        await page.get_by_label("Note").fill("Half a thought")
    await expect(page.get_by_label("Note")).to_have_value("Half a thought")
    await is_kept(page)


async def test_where_nothing_can_keep_the_edits_the_browser_asks_before_leaving(site, new_page):
    page = await at_work(new_page, await site.add())
    await page.evaluate("Storage.prototype.setItem = () => { throw new Error('Full'); }; undefined")
    await page.route("**/edits", lambda route: route.abort())
    await page.keyboard.type("7400.10")
    await expect(page.locator("#kept")).to_have_text("Your last edits are only on this page.")
    async with warned_of_leaving(page, stay=True):
        await page.close(run_before_unload=True)
    await expect(page.get_by_label("Total")).to_have_value("7400.10")


async def test_during_a_slow_save_the_form_takes_no_typing_that_the_record_would_lack(site, new_page):
    id_, held = await site.add(), asyncio.Queue()
    page = await at_work(new_page, id_)
    await decisions(page, id_, held.put)
    await page.keyboard.type("7400.10")
    await page.keyboard.press("Control+Enter")
    saving = await held.get()
    await expect(page.get_by_role("alert")).to_contain_text("The form is locked until Assay answers.")
    for keys in ("9", "Control+z", "Alt+n", "x"):
        await page.keyboard.press(keys)
    await expect(page.locator("[id='/total']")).to_have_value("7400.10")
    await expect(page.get_by_label("Note")).to_have_value("")
    async with page.expect_navigation():
        await saving.continue_()
    assert (await site.get(id_)).data == RIGHT


@pytest.mark.parametrize("keys", [["Control+Enter"], ["Alt+r", "Enter"]])
async def test_a_save_whose_answer_is_lost_goes_on_as_saved(site, new_page, keys):
    id_ = await site.add()
    page = await at_work(new_page, id_, await site.key())

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await decisions(page, id_, lose_the_answer, times=1)
    await page.keyboard.type("7400.10")
    await leave_by(page, *keys)
    await expect(page.get_by_role("status")).to_contain_text("Rejected" if "Alt+r" in keys else "Accepted")
    assert len(await site.service.records.reviews("default", id_)) == 1


async def test_while_no_answer_comes_the_page_claims_neither_that_it_saved_nor_that_it_didnt(site, new_page):
    id_ = await site.add()
    page = await at_work(new_page, id_)
    alert, total = page.get_by_role("alert"), page.get_by_label("Total")

    async def lose_the_answer(route):
        await route.fetch()
        await route.fulfill(status=502)

    await decisions(page, id_, lose_the_answer, times=2)
    await total.fill("7400.10")
    await page.keyboard.press("Control+Enter")
    await expect(alert).to_contain_text("It may or may not have been saved.")
    await expect(alert).not_to_contain_text("Not saved")

    await total.fill("7400")
    await page.keyboard.press("Control+Enter")
    await expect(alert).to_contain_text("Not saved. You have already accepted it, with other values")
    await total.fill("7400.10")
    await page.get_by_label("Note").fill("An afterthought.")
    await page.keyboard.press("Control+Enter")
    await expect(alert).to_contain_text("Not saved. You have already accepted it, with another note")
    await page.get_by_label("Note").fill("")
    await leave_by(page, "Control+Enter")
    assert (await site.get(id_)).data == RIGHT


@pytest.mark.parametrize("ending", ["signs out", "is timed out"])
async def test_the_next_person_at_the_tab_gets_none_of_the_edits_and_their_author_gets_all(
    site, new_page, ending
):
    id_, asha, ben = await site.add(), await site.key(), await site.key("Ben")
    page = await at_work(new_page, id_, asha)
    await page.get_by_label("Note").fill("Asha’s")
    if ending == "signs out":
        await page.get_by_role("button", name="Sign out").click()
        await expect(page.get_by_label("Your key")).to_be_focused()
    else:
        await is_kept(page)
        await change_all(site, sessions.update().values(ends_at=1.0))
        await page.get_by_label("Total").fill("1234.56")
        await expect(page.get_by_role("alert")).to_contain_text("You are signed out.")

    await page.goto(f"/review/{id_}")
    await sign_in(page, ben)
    await expect(page.get_by_label("Total")).to_be_focused()
    await expect(page.get_by_label("Total")).to_have_value("9999.00")
    await expect(page.get_by_label("Note")).to_have_value("")
    assert await page.evaluate(IN_BROWSER) == "[{},{}]"
    await expect((await at_work(new_page, id_, asha)).get_by_label("Note")).to_have_value("Asha’s")


async def test_a_page_left_open_neither_keeps_nor_decides_under_the_next_persons_name(site, new_page):
    id_, asha, ben = await site.add(), await site.key(), await site.key("Ben")
    page = await at_work(new_page, id_, asha)
    csrf = await page.locator("#review [name=csrf]").input_value()
    await page.request.post("/sign-in", form={"csrf": csrf, "key": ben})  # No page is there to tell this one.

    await page.get_by_label("Total").fill("7400.10")
    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_role("alert")).to_contain_text("Not saved. Since this page was opened")
    assert (await site.get(id_)).status == "needs_review"
    assert "7400.10" not in await everything_stored(site.service)


async def test_an_edit_survives_a_lost_claim_a_reload_and_a_new_sign_in(site, new_page):
    id_, key = await site.add(), await site.key()
    ben = await site.service.access.holder_of(await site.key("Ben"))
    page = await at_work(new_page, id_, key)
    total, alert = page.get_by_label("Total"), page.get_by_role("alert")
    await change_all(
        site, extractions.update().values(claim_holder=ben.holder, claimed_by="Ben", claim_ends_at=4e9)
    )
    await total.fill("7400.10")
    await page.keyboard.press("Control+Enter")
    await expect(alert).to_contain_text("Not saved. This extraction is claimed by Ben")
    await site.service.reviewing.queue.skip(ben, id_)

    await change_all(site, sessions.update().values(ends_at=1.0))
    await page.get_by_label("Note").fill("Typed while signed out.")
    await page.keyboard.press("Control+Enter")
    await expect(alert).to_contain_text("Not saved. You are signed out.")
    await page.reload()
    await sign_in(page, key)
    await expect(alert).to_contain_text("Your unsaved edits are back.")
    await leave_by(page, "Control+Enter")
    [review] = await site.service.records.reviews("default", id_)
    assert (review.data, review.note) == (RIGHT, "Typed while signed out.")
    assert await page.evaluate(IN_BROWSER) == "[{},{}]"


async def test_a_stale_tab_does_not_overwrite_the_edits_of_another_unasked(site, new_page):
    id_ = await site.add()
    stale = await at_work(new_page, id_)
    page = await at_work(new_page, id_, beside=stale)
    await page.get_by_label("Total").fill("7400.10")
    await is_kept(page)

    await stale.get_by_label("Note").fill("Later")
    await expect(stale.get_by_role("alert")).to_contain_text("also edited this record in another tab")
    await stale.get_by_role("button", name="Show those").click()
    await expect(stale.get_by_label("Total")).to_have_value("7400.10")

    await stale.get_by_label("Note").fill("Later")
    await is_kept(stale)
    await page.get_by_label("Note").fill("Latest")
    await page.get_by_role("button", name="Keep these").click()
    await is_kept(page)
    await stale.reload()
    await expect(stale.get_by_label("Note")).to_have_value("Latest")


@pytest.mark.usefixtures("no_places")
async def test_a_page_left_open_does_not_undo_a_correction_made_meanwhile(site, new_page):
    id_ = await site.add(TOO_LARGE | {"vendor": "Zanzibar"})
    page = await at_work(new_page, id_)
    await page.get_by_label("Total").fill("7400.10")
    await change_all(site, extractions.update().values(claim_holder=LOCAL_CALLER.holder))
    await site.service.reviewing.decide(LOCAL_CALLER, id_, "accept", RIGHT, None)
    await site.service.reviewing.report(LOCAL_CALLER, id_, "Is that the total?")

    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_role("alert")).to_contain_text("Not saved. This extraction has changed")
    await page.reload()
    await expect(page.get_by_label("Vendor")).to_have_value("Zanzibar Traders")


async def test_two_tabs_that_are_offline_each_keep_their_own_edits(site, new_page):
    id_ = await site.add()
    one = await at_work(new_page, id_)
    other = await at_work(new_page, id_, beside=one)
    await one.context.set_offline(True)
    await one.get_by_label("Note").fill("From the first")
    await other.get_by_label("Total").fill("7400.10")
    await close_while_offline(one)
    await other.context.set_offline(False)
    await is_kept(other)

    await other.reload()
    await expect(other.get_by_label("Note")).to_have_value("From the first")
    await other.get_by_role("button", name="Show those").click()
    await expect(other.get_by_label("Total")).to_have_value("7400.10")


async def test_signing_out_asks_before_it_discards_edits_and_then_closes_the_other_tabs(site, new_page):
    id_, questions = await site.add(), asyncio.Queue()
    page = await at_work(new_page, id_, await site.key())
    other = await new_page(beside=page)
    await other.goto(f"/extractions/{id_}")
    await page.route("**/edits", lambda route: route.fulfill(status=503))
    await page.get_by_label("Note").fill("Not stored")

    async def answer(dialog):
        await (dialog.dismiss() if questions.empty() else dialog.accept())
        questions.put_nowait(dialog.message)

    page.on_dialog = answer
    async with page.expect_event("dialog") as asked:
        await page.get_by_role("button", name="Sign out").click()
    assert "signing out discards them" in (await asked.value).message
    await expect(page.get_by_label("Note")).to_have_value("Not stored")
    await page.get_by_role("button", name="Sign out").click()
    for each in (page, other):
        await expect(each.get_by_label("Your key")).to_be_visible()


async def test_a_report_that_is_refused_says_so_and_keeps_its_words(site, new_page):
    id_, key = await site.add(RIGHT), await site.key()
    page = await new_page()
    await page.goto(f"/extractions/{id_}")
    await sign_in(page, key)
    await page.get_by_text("Report as wrong").click()
    await page.get_by_label("What is wrong").fill("The total.")
    await site.service.reviewing.report(LOCAL_CALLER, id_, "The vendor.")
    await page.get_by_role("button", name="Report").click()
    await expect(page.get_by_role("alert")).to_contain_text("Not reported. It is no longer accepted")
    await change_all(site, sessions.update().values(ends_at=1.0))
    await page.get_by_role("button", name="Report").click()
    await expect(page.get_by_role("alert")).to_contain_text("Not reported. You are signed out.")
    await expect(page.get_by_label("What is wrong")).to_have_value("The total.")


async def test_a_decision_from_a_browser_that_lost_its_claim_offers_to_take_it_back(site, new_page):
    id_, key = await site.add(), await site.key()
    page = await at_work(new_page, id_, key)
    await page.get_by_label("Total").fill("7400.10")
    await is_kept(page)
    elsewhere = await at_work(new_page, id_, key)
    async with elsewhere.expect_response("**/claim"):
        await elsewhere.get_by_role("button", name="Take it over").click()
    await page.get_by_role("button", name="Accept").click()
    await expect(page.get_by_role("alert")).to_contain_text("Not saved.")
    await page.get_by_role("button", name="Take it over").click()
    await expect(page.get_by_role("alert")).to_be_empty()
    await leave_by(page, "Control+Enter")
