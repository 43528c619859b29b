"""What the pages of a contract say, in Chromium, under each state of its policy."""

import pytest
from playwright.async_api import expect

from assay.evaluation.cases import read_cases
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Canary, Policy
from assay.workflow.releases import comparison
from assay.workflow.releases.promotions import NewPromotion
from support import shops
from support.browsing import assert_accessible
from support.records import STRING, closed
from support.service import BILL, RIGHT, TOO_LARGE

FIELDS = BILL["schema"]["properties"]
REWORDED = BILL | {"prompt": "Read the bill."}


def with_kinds(*kinds):
    return BILL | {"schema": closed(**FIELDS, kind={"enum": list(kinds)})}


async def store(site, name, *versions):
    for number, written in enumerate(versions, start=2 if name == "bill" else 1):
        await site.service.contracts.add("default", name, number, written)


async def set_policy(site, name="bill", **policy):
    await site.service.contracts.change_policy("default", name, Policy(**policy), merge=True)


async def reviewed(site, record=RIGHT, contract="bill", **more):
    id_ = await site.add(record | TOO_LARGE, contract=contract, **more)
    await site.service.reviewing.decide(LOCAL_CALLER, id_, "accept", record, None)
    return id_


async def assert_says(page, path, *sentences, never=()):
    await page.goto(path)
    said = " ".join((await page.get_by_role("main").inner_text()).split())
    for sentence in sentences:
        assert sentence in said
    for sentence in never:
        assert sentence not in said


async def test_an_export_keeps_a_canarys_reviews_and_says_what_it_leaves_out(site, new_page, tmp_path):
    with_inputs = with_kinds("goods", "work") | {"inputs": closed(hint=STRING)}
    await store(site, "sorted", with_kinds("goods", "work"), with_kinds("goods", "work", "rent"), with_inputs)
    await set_policy(site, "sorted", canary=Canary(version=2, share=0.1))
    goods = RIGHT | {"kind": "goods"}
    whole = await reviewed(site, goods, "sorted@1")
    canary = await reviewed(site, RIGHT | {"kind": "rent"}, "sorted@2")
    await reviewed(site, goods, "sorted@3", inputs={"hint": "None."})
    await site.service.reviewing.report(LOCAL_CALLER, await reviewed(site, goods, "sorted@1"), "Wrong.", [])

    page = await new_page()
    await page.goto("/contracts/sorted")
    await page.get_by_role("link", name="Export reviewed").click()
    await expect(page.get_by_role("heading", name="The file holds 2 cases")).to_be_visible()
    await expect(page.get_by_text("1 is partial")).to_be_visible()
    await expect(page.get_by_role("listitem")).to_have_text(
        [
            "1 Reviewed under v3. The inputs don't suit this version. Export as v3",
            "1 The record was reported as wrong, and waits for another review.",
        ]
    )
    await assert_accessible(page)
    async with page.expect_download() as started:
        await page.get_by_role("link", name="Download").click()
    await (await started.value).save_as(tmp_path / "cases.jsonl")
    cases = read_cases(tmp_path / "cases.jsonl", await site.service.contracts.find("default", "sorted"))
    assert [(each.id, each.labels.expected, each.unlabelled) for each in cases] == [
        (whole, goods, []),
        (canary, RIGHT, ["/kind"]),
    ]
    await page.get_by_role("link", name="Export as v3").click()
    await expect(page.get_by_role("heading", name="The file holds 1 case")).to_be_visible()


async def test_no_empty_file_is_offered_or_sent(site, new_page):
    unjoined = BILL | {"schema": closed(**FIELDS, note=STRING), "migrate": {"from": 3}}
    await store(site, "bill", closed(colour=STRING))
    await site.service.contracts.add("default", "bill", 4, unjoined)
    page, nothing = await new_page(), "There is nothing to export"
    await assert_says(page, "/contracts/bill/export", nothing, "no reviewed record", never=["Download"])

    await reviewed(site)
    await assert_says(page, "/contracts/bill/export?version=2", nothing, "this version can't use")
    await assert_says(page, "/contracts/bill/export?version=4", nothing, "No chain of migrations")
    await assert_says(page, "/contracts/bill/export", "holds 1 case", "No review is left out.")
    await set_policy(site, retention_days=0)
    await site.service.retention.sweep()
    await page.get_by_role("link", name="Download").click()
    await expect(page.get_by_role("heading", name=nothing)).to_be_visible()
    await expect(page.get_by_role("listitem")).to_contain_text("1 The document was erased")


@pytest.mark.parametrize(("version", "counts"), [(1, [2, 1, 3, 1, 0]), (2, [4, 0, 1, 0, 1])])
async def test_each_tile_counts_the_list_that_it_links_to(site, new_page, monkeypatch, version, counts):
    monkeypatch.setattr(comparison, "WINDOW", 2)  # What waits is older than the latest extractions.
    await store(site, "bill", REWORDED)
    for contract in ["bill"] * 3 + ["bill@2"]:
        await site.add(contract=contract)
    await reviewed(site)
    await site.service.reviewing.decide(LOCAL_CALLER, await site.add(), "reject", None, None)
    await site.add(text=b" ", contract="bill@2")
    for contract in ["bill"] * 2 + ["bill@2"] * 4:
        await site.add(RIGHT, contract=contract)

    page = await new_page()
    await page.goto(f"/contracts/bill?version={version}")
    await expect(page.locator(".tiles strong")).to_have_text([str(count) for count in counts])
    links = [*await page.locator(".tiles a").all(), page.get_by_role("link", name=f"under v{3 - version}")]
    promised = [
        (await link.get_attribute("href"), int((await link.inner_text()).split()[0])) for link in links
    ]
    for address, count in promised:
        await page.goto(address)
        assert await page.locator(".opening").count() == count, address


async def test_a_canary_under_a_bound_says_why_it_all_goes_to_review(site, new_page):
    await site.bound(labels=70)
    await site.service.contracts.add("default", "shop", 2, {"schema": shops.SCHEMA, "prompt": "Read it."})
    await set_policy(site, "shop", canary=Canary(version=2, share=0.005), audit_rate=0.0025)
    text, record = shops.bill("Heron Freight", "new")
    await site.add(record, text, "shop@2")
    page, promise = await new_page(), "at most 40% of the records accepted without a review are wrong"
    await assert_says(
        page,
        "/contracts/shop",
        promise,
        "except for the 0.5% that is drawn for the canary",
        "Canary · 0.5%",
        "1 No error bound for this version",
        "no record of the canary is accepted without a review",
        "Audits 0.25% of documents",
        "which the error bound takes",
    )
    await assert_accessible(page)
    held = "No record of v2 is accepted without a review."
    await assert_says(page, "/contracts/shop?version=2", "It reads 0.5% of", held, never=[promise])
    await assert_says(page, "/contracts/shop/bound", "While the bound holds, 0.25%", "the canary, v2")

    forced = NewPromotion(version=2, force=True, reason="It is better.")
    await site.service.promotions.ask(LOCAL_CALLER, "shop", forced)
    for path in ("/contracts/shop", "/contracts/shop/bound"):
        await assert_says(page, path, "Withdrawn", "Nothing is accepted without a review", never=[promise])
    await assert_says(page, "/contracts/shop?version=1", "This version is not live.", never=["canary"])


async def test_a_review_keeps_its_reason_once_decided_until_its_document_is_erased(site, new_page):
    await reviewed(site)
    await site.service.reviewing.report(LOCAL_CALLER, await site.add(RIGHT), "Wrong.", [])
    page = await new_page()
    await assert_says(page, "/contracts/bill", "1 Breaks a rule", "1 Reported as wrong")
    await set_policy(site, retention_days=0)
    await site.service.retention.sweep()
    await assert_says(page, "/contracts/bill", "1 Reason erased with the document", "1 Reported as wrong")


async def test_the_pages_say_what_each_policy_accepts(site, new_page):
    page = await new_page()
    for policy, sentence in [
        ({}, "is accepted if its confidence is at least 60%."),
        ({"audit_rate": 0.005}, "at least 60%, unless it is among the 0.5% drawn at random for an audit."),
        ({"min_confidence": 0.9995}, "at least 99.95%, unless"),
        ({"min_confidence": 0, "audit_rate": None}, "is accepted whatever its confidence."),
        ({"audit_rate": 1}, "Every document is drawn for an audit"),
        ({"max_error": 0.0005}, "Nothing is accepted without a review until a bound of 0.05% is shown."),
    ]:
        await set_policy(site, **policy)
        for path in ("/contracts/bill", "/contracts/bill/bound"):
            await assert_says(page, path, sentence)


async def test_the_pages_say_how_long_documents_are_kept_and_what_that_costs_a_bound(site, new_page):
    page = await new_page()
    await set_policy(site, redact_paths=["/vendor"], max_error=0.1)
    await assert_says(page, "/contracts/bill", "Until they are deleted", "once a retention period is set")
    await set_policy(site, retention_days=1)
    await assert_says(page, "/contracts/bill", "For 1 day from submission, or until they are decided")
    await assert_says(page, "/contracts/bill/bound", "erased 1 day after submission")
    await set_policy(site, retention_days=0)
    await assert_says(page, "/contracts/bill", "Only until they are decided")
    await assert_says(page, "/contracts/bill/bound", "raise the policy’s retention_days")


async def test_no_reviews_are_asked_for_a_bound_that_counts_a_field_which_is_gone(site, new_page):
    await store(site, "bill", closed(vendor=STRING))
    await set_policy(site, max_error=0.1, counted_paths=["/total"])
    await site.service.promotions.ask(LOCAL_CALLER, "bill", NewPromotion(version=2, force=True, reason="."))
    await assert_says(await new_page(), "/contracts/bill/bound", "no bound can be shown", never=["needed"])


async def test_a_key_that_only_submits_is_told_of_its_own_work_and_its_tenant(site, new_page):
    await site.add()
    page = await new_page()
    keys = [await site.key(role="submit"), await site.key(tenant="acme")]
    for key, path, sentence in [
        (keys[0], "/contracts/bill", "This version has no extractions of yours."),
        (keys[1], "/contracts", "NAME@1 PATH --tenant acme"),
    ]:
        await page.goto("/sign-in")
        await page.get_by_label("Your key").fill(key)
        async with page.expect_navigation():
            await page.keyboard.press("Enter")
        await assert_says(page, path, sentence)
        await page.context.clear_cookies()


async def test_confidence_explains_itself_by_mouse_keyboard_and_touch(site, new_page):
    id_ = await site.add()
    page = await new_page(has_touch=True)
    about = page.get_by_role("dialog", name="About confidence")
    for path in (f"/review/{id_}", f"/extractions/{id_}", "/contracts/bill", "/contracts/bill/bound"):
        await page.set_viewport_size({"width": 1280, "height": 800})
        await page.goto(path)
        term = page.locator("button.explained").first
        await expect(about).to_be_hidden()
        await term.press("Enter")
        await expect(about).to_be_focused()
        await expect(about).to_contain_text("It is a rough guide")
        await page.keyboard.press("Escape")
        await expect(term).to_be_focused()
        await term.click()
        await page.mouse.click(2, 2)
        await expect(about).to_be_hidden()

        await page.set_viewport_size({"width": 360, "height": 640})
        await term.tap()
        await expect(about).to_be_in_viewport(ratio=1)
        if path.startswith("/extractions"):
            await assert_accessible(page)
        await about.get_by_role("button", name="Close").tap()
        await expect(about).to_be_hidden()


async def test_calibrated_confidence_is_explained_as_a_chance(site, new_page):
    await site.bound(labels=70)
    text, record = shops.bill("Heron Freight", "new")
    page = await new_page()
    await page.goto(f"/extractions/{await site.add(record, text, 'shop')}")
    await page.locator("button.explained").first.click()
    about = page.get_by_role("dialog", name="About confidence")
    await expect(about).to_contain_text("about nine in ten should be right")
    await expect(about).not_to_contain_text("rough guide")
