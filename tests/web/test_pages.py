"""The pages as the server sends them, with no script run."""

import re
from decimal import Decimal

import pytest

from assay.engines.base import Finish
from assay.jsonvalues import dumps
from assay.store.tables import contracts
from assay.web.app import create_site
from assay.web.pages import bound
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.contracts.policies import Canary, Policy
from assay.workflow.records import search
from support import shops
from support.pages import words_of
from support.records import NUMBER, STRING, closed
from support.routes import routes_of
from support.scripted import reply
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, everything_stored

MARKUP = "<x-y a='\"'>"
ROUTES = [
    (method, route.path)
    for route in routes_of(create_site(None))
    for method in getattr(route, "methods", None) or ()
    if not route.path.startswith(("/v1/", "/healthz", "/readyz", "/metrics", "/openapi"))
]


async def walk(client, id_, form, headers=None, methods=("GET", "POST"), spare=("/sign-in", "/sign-out")):
    """The answer of every route."""
    answers = {}
    for method, path in ROUTES:
        if method in methods and path not in spare:
            body = (
                {} if method == "GET" else {"data": form, "files": {"file": b"x"} if path == "/try" else None}
            )
            where = path.format(id=id_, name="bill", n=1)
            answers[method, path] = await client.request(
                method, where, headers=headers, follow_redirects=False, **body
            )
    return answers


async def act(client, page, action="accept", record=None, note=""):
    """Post from a review page as its script would, with the record typed as JSON."""
    form = dict(re.findall(r'name="(person|basis)" value="(\w+)"', page.text))
    form["seen"] = re.search(r'data-seen="(.*?)"', page.text)[1]
    form["work"] = dumps({"steps": [] if record is None else [{"json": dumps(record)}], "note": note})
    path = f"{page.url.path}/check" if action == "check" else str(page.url)
    return await client.send_form(path, action=action, **form)


def topics_in(response):
    return re.findall(r'<div class="doubt[ "].*?<strong>(.*?)\.</strong>', response.text, re.DOTALL)


def listed(response):
    return re.findall(r'class="opening" dir="auto" href="/\w+/(\w+)', response.text)


@pytest.mark.parametrize("ending", ["never signed in", "signed out", "revoked"])
async def test_once_a_key_exists_no_page_answers_without_a_session(site, ending):
    id_, key = await site.add(), await site.key(role="admin")
    async with site.visitor(None if ending == "never signed in" else key) as client:
        cookies = dict(client.cookies)
        if ending == "signed out":
            [left] = (await client.send_form("/sign-out")).history
            assert left.headers["clear-site-data"] == '"storage"'
            client.cookies = cookies
        elif ending == "revoked":
            await site.service.access.revoke_key(key)
        before = await everything_stored(site.service)
        answers = await walk(client, id_, {"csrf": client.csrf, "action": "reject"})
    assert {each.headers["location"].partition("?")[0] for each in answers.values()} == {"/sign-in"}
    assert await everything_stored(site.service) == before


async def test_signing_in_stores_no_secret_and_leads_only_to_this_site(site):
    key = await site.key()
    async with site.visitor() as client:
        assert "unknown or revoked" in (await client.send_form("/sign-in", key="assay_typo")).text
        client.follow_redirects = False
        for then in ["/contracts?a=1", "//site.example", "/\\site.example", "https://site.example", "/\t/x"]:
            form = {"csrf": client.csrf, "key": f" {key}\n"}
            response = await client.post("/sign-in", params={"then": then}, data=form)
            assert response.headers["location"] == (then if "contracts" in then else "/")
        assert "HttpOnly" in response.headers["set-cookie"]
        assert client.cookies["assay_session"] not in await everything_stored(site.service)
        assert (await client.get("/v1/reviews")).status_code == 401


@pytest.mark.parametrize("keyed", [True, False])
async def test_no_form_works_without_its_token_or_from_another_site(site, keyed):
    id_ = await site.add()
    key = await site.key(role="admin") if keyed else None
    async with site.visitor(key) as client, site.visitor(key) as other:
        before = await everything_stored(site.service)
        for token, headers in [
            ("", {}),
            (other.csrf, {}),
            (client.csrf, {"Origin": "https://site.example"}),
            (client.csrf, {"Origin": "null"}),
            (client.csrf, {"Sec-Fetch-Site": "same-site"}),
        ]:
            form = {"csrf": token, "action": "reject", "key": key}
            answers = await walk(client, id_, form, headers, methods=["POST"], spare=())
            assert {each.status_code for each in answers.values()} == {403}
    assert await everything_stored(site.service) == before


async def test_with_no_key_the_pages_answer_only_under_a_local_name(site):
    async with site.visitor() as client:
        answers = await walk(client, await site.add(), {"csrf": client.csrf}, {"Host": "rebound.example"})
    assert {each.status_code for each in answers.values()} == {403}


async def test_a_role_or_another_tenant_sees_no_more_than_over_the_api(site):
    id_ = await site.add()

    async def refused(status, **key):
        async with site.visitor(await site.key(**key)) as client:
            edits = {"basis": "b", "page": "p", "revision": 1, "loaded": 0}
            answers = await walk(client, id_, {"csrf": client.csrf, "note": "Wrong.", **edits})
        if "tenant" in key:
            assert not any("Zanzibar" in each.text for each in answers.values())
        return {path for (_, path), each in answers.items() if each.status_code == status}

    reviewing = {path for _, path in ROUTES if path.startswith("/review/")}
    reviewing |= {"/next", "/bundles/{id}", "/contracts/{name}/labels", "/contracts/{name}/export"}
    trying = {"/try", "/try/engine"}
    assert await refused(403, role="submit") == reviewing | {"/contracts/{name}/bound"}
    assert await refused(403, role="read") == reviewing | trying | {"/extractions/{id}/report"}
    assert await refused(403, role=["submit", "read"]) == reviewing
    assert await refused(403, role="review") == trying
    everything = {path for _, path in ROUTES if "{" in path}
    assert await refused(404, role="admin", tenant="other") == everything


async def test_markup_stays_text_on_every_page_and_each_has_a_strict_policy(site):
    field = STRING | {"title": MARKUP, "description": MARKUP}
    schema = closed(**{MARKUP: field, "kind": {"enum": [MARKUP, "b"]}}) | {"description": MARKUP}
    rule = {"name": "never", "check": f"data.kind != {dumps(MARKUP)}", "message": MARKUP, "paths": ["/kind"]}
    contract = {"schema": schema, "prompt": MARKUP, "rules": [rule], "inputs": closed(hint=field)}
    await site.service.contracts.add("default", "marked", 1, contract)
    more = {"inputs": {"hint": MARKUP}, "metadata": {MARKUP: MARKUP}}
    id_ = await site.add({MARKUP: MARKUP, "kind": MARKUP}, MARKUP, "marked", **more)
    paths = ["/", f"/review/{id_}", f"/extractions/{id_}", f"/extractions?q={MARKUP}", "/contracts/marked"]
    async with site.visitor(await site.key(MARKUP, "admin")) as client:
        for path in [*paths, "/try?contract=marked", f"/?contract={MARKUP}"]:
            response = await client.get(path)
            assert response.status_code == (422 if path.startswith("/?") else 200)
            assert ("<x-y" in response.text, "&lt;x-y" in response.text) == (False, True), path
            assert "default-src 'none'; script-src 'self'; " in response.headers["content-security-policy"]
            assert response.headers["cache-control"] == "no-store"


async def test_people_who_share_a_key_get_different_items_of_the_part_they_chose(site):
    await site.add()
    invented = [await site.add(RIGHT | {"vendor": "Nobody"}) for _ in range(2)]
    key = await site.key()
    async with site.visitor(key) as one, site.visitor(key) as other:
        part = "?contract=bill&reason=not_in_document"
        assert listed(await one.get(f"/{part}")) == invented
        pages = [await each.send_form(f"/next{part}") for each in (one, other, one)]
        assert [str(page.url) for page in pages] == [
            f"{site.url}/review/{invented[n]}{part}" for n in (0, 1, 0)
        ]
        assert "x-assay-origin" not in pages[0].text
        done = await act(one, pages[0], record=RIGHT)
        assert "1 waiting" in words_of(done)
        assert "Claimed by Asha" in words_of(done)


async def test_no_note_overrides_the_schema(site):
    id_ = await site.add()
    async with site.visitor() as client:
        page = await client.get(f"/review/{id_}")
        response = await act(client, page, record=RIGHT | {"total": "5k"}, note="Trust me.")
    assert response.status_code == 422
    for words in ("This is not a number.", "Not saved. Fix the marked values"):
        assert words in words_of(response)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [({"subtotal": 120, "total": 100}, "Taken from the wrong place."), ({"tax": None}, "Left out.")],
)
async def test_a_finding_on_a_values_place_follows_the_edits_and_yields_to_a_note(site, wrong, said):
    schema = closed(subtotal=NUMBER, tax={"type": ["number", "null"]}, total=NUMBER)
    await site.service.contracts.add("default", "sums", 1, {"schema": schema, "max_repairs": 0})
    right = {"subtotal": 100, "tax": 20, "total": 120}
    id_ = await site.add(right | wrong, "Subtotal 100.00\nTax 20.00\nTotal 120.00", contract="sums")
    async with site.visitor() as client:
        page = await client.get(f"/review/{id_}")
        assert said in words_of(page)
        assert said not in words_of(await act(client, page, "check", right))

        assert "say why in the note" in words_of(await act(client, page))
        await act(client, page, note="The shop's labels are wrong.")
    assert (await site.get(id_)).data == right | wrong


async def test_a_file_of_several_documents_says_so_once_and_can_be_accepted_with_a_note(site):
    await site.service.contracts.add("default", "sums", 1, closed(invoice_number=STRING, total=NUMBER))
    record = {"invoice_number": "A-101", "total": 80}
    text = "Invoice no: A-101\nTotal: 80.00\n\nInvoice no: A-102\nTotal: 95.50\n"
    id_ = await site.add(record, text, contract="sums")
    async with site.visitor() as client:
        page = await client.get(f"/review/{id_}")
        assert words_of(page).count("More than one document.") == 1
        await act(client, page, note="The first one.")
    assert (await site.get(id_)).data == record


async def test_the_pages_say_how_much_confidence_the_policy_takes(site):
    await site.service.contracts.change_policy("default", "bill", Policy(min_confidence=1))
    id_ = await site.add(RIGHT)
    async with site.visitor() as client:
        assert "Confidence needed 100%" in words_of(await client.get("/contracts/bill"))
        page = words_of(await client.get(f"/review/{id_}"))
        assert "Not sure enough." in page
        assert "the contract's policy takes 100%. Compare the values" in page
        await act(client, await client.get(f"/review/{id_}"))
    assert (await site.get(id_)).status == "accepted"


async def test_with_no_record_or_no_usable_contract_an_item_can_still_be_decided(site):
    garbled, stranded = await site.add("Sorry, no."), await site.add()
    async with site.visitor() as client:
        page = topics_in(await client.get(f"/review/{garbled}"))
        assert ("The answer was garbled" in page, page.count("A value is missing")) == (True, 2)

        uninstalled = BILL | {"rules": [{"name": "known", "python": "uninstalled"}]}
        await site.service.database.write(
            lambda db: db.execute(contracts.update().values(written=uninstalled))
        )
        site.service.contracts._kept.clear()
        page = await client.get(f"/review/{stranded}")
        assert "Zanzibar Traders" in page.text
        assert "uninstalled" in (await act(client, page, record=RIGHT)).text
        await act(client, page, "reject")
    assert (await site.get(stranded)).status == "rejected"


async def test_what_no_reply_got_to_stays_marked_and_is_not_accepted_as_it_is_without_a_note(site):
    items = {"type": "array", "items": STRING}
    schema = closed(vendor=STRING, items=items, order=STRING) | {"required": ["vendor", "items"]}
    await site.service.contracts.add("default", "long", 1, schema)
    await site.service.contracts.add("default", "list", 1, closed(items=items))
    looping = reply('{"vendor": "Zanzibar Traders", "items": ["Tea", "Tea', Finish.REPETITION)
    partial, empty = await site.add(looping, contract="long"), await site.add("Sorry.", contract="list")
    async with site.visitor() as client:
        for id_, warnings in [(partial, 2), (empty, 1)]:
            page = await client.get(f"/review/{id_}")
            assert topics_in(page).count("Part of it was not read") == warnings
            assert "say why in the note" in words_of(await act(client, page))
            assert (await site.get(id_)).status == "needs_review"
        await act(client, page, note="There are none.")
        assert (await site.get(empty)).data == {"items": []}

        record = {"vendor": "Zanzibar Traders", "items": [], "order": "Total"}
        page = await act(client, await client.get(f"/review/{partial}"), "check", record)
        assert topics_in(page).count("Part of it was not read") == 1


async def test_search_finds_words_of_documents_records_and_metadata_until_they_are_erased(site, monkeypatch):
    street = await site.add(RIGHT, f"{TEXT}\nGROSSE STRAẞE, Москва")
    tagged = await site.add(metadata={"batch": 8841})
    invented = await site.add(RIGHT | {"vendor": "Nobody"})
    async with site.visitor() as client:

        async def found(q, **filters):
            return listed(await client.get("/extractions", params={"q": q, **filters}))

        assert await found("москва strasse") == await found("", status="accepted") == [street]
        assert (await found("8841"), await found("nobody"), await found("%")) == ([tagged], [invented], [])
        assert await found("zanzibar", contract="bill", status="needs_review") == [invented, tagged]
        assert (await client.get("/extractions", params={"q": tagged})).url.path == f"/extractions/{tagged}"

        monkeypatch.setattr(search, "_AT_ONCE", 2)
        monkeypatch.setattr(search, "_SECONDS", 0)
        unfinished = await client.get("/extractions?q=strasse")
        assert "Older extractions have not been searched" in unfinished.text
        assert await found("strasse", cursor=re.search(r"cursor=(\w+)", unfinished.text)[1]) == [street]

        await site.service.contracts.change_policy("default", "bill", Policy(retention_days=0))
        await site.service.retention.sweep()
        assert await found("strasse", status="accepted") == []
        assert "The document was erased" in (await client.get(f"/extractions/{street}")).text


async def test_a_contracts_page_sets_the_canary_beside_the_live_version(site):
    schema = closed(**BILL["schema"]["properties"], kind={"enum": ["goods", "work"]})
    await site.service.contracts.add("default", "bill", 2, BILL | {"schema": schema})
    await site.add(RIGHT)
    await site.service.reviewing.decide(LOCAL_CALLER, await site.add(), "accept", RIGHT, None)
    await site.add(TOO_LARGE | {"kind": "work"}, contract="bill@2")
    await site.service.contracts.change_policy(
        "default", "bill", Policy(canary=Canary(version=2, share=0.25))
    )
    async with site.visitor() as client:
        page = words_of(await client.get("/contracts/bill"))
        assert (await client.get("/contracts/bill/labels")).json()["expected"]["total"] == 7400.1
    for words in (
        "1 Accepted by the checks 1 Accepted by a reviewer 0 Waiting for a review",
        "v1 Live v2 Canary · 25%",
        "Went to review 50% 1 of 2 (9%–91%) 100% 1 of 1",
        "/kind – 100% work 1",
        "/total number The document Needs evidence type",
        "small data.total < 9000 Review",
    ):
        assert words in page


async def test_until_a_bound_is_shown_the_pages_say_what_it_needs_and_why_an_item_waits(site):
    await site.bound(labels=24)
    text, record = shops.bill("Heron Freight", "new")
    agreed = await site.add(record, text, "shop")
    net = re.search("Carriage (.*)", text)[1]
    disputed = await site.add(record | {"total": Decimal(net)}, text, "shop")
    needed = (await site.service.bounds.get("default", "shop")).reviews_needed
    async with site.visitor() as client:
        assert 'href="/contracts/shop/bound"' in (await client.get("/contracts/shop")).text
        imported = listed(await client.get("/extractions?contract=shop&status=accepted"))[0]
        for path, words in [
            (f"/extractions/{imported}", "Accepted by a reviewer"),
            ("/contracts/bill/bound", "--max-error 0.02"),
            ("/contracts/shop/bound", f"More reviews needed, at least {needed} "),
            (f"/review/{agreed}", "Check every value"),
            (f"/review/{agreed}", "%, uncalibrated"),
            (f"/review/{disputed}", f"Two readings disagree. The model read {net}."),
        ]:
            assert words in words_of(await client.get(path))
        assert "Read from its place in similar documents" in (await client.get(f"/review/{disputed}")).text


def test_the_plot_holds_every_error_and_puts_more_of_it_higher():
    for highest in (0, 0.024, 0.1, 0.101, 1):
        plot = bound.Plot.reaching(highest)
        assert plot.top <= plot.y(highest) <= plot.y(0) == plot.bottom
        assert highest == 0 or plot.y(highest) < (plot.top + 2 * plot.bottom) / 3


async def test_a_trial_that_is_refused_keeps_the_pasted_text(site):
    async with site.visitor() as client:

        async def tried(contract, text, file=b""):
            form = {"csrf": client.csrf, "contract": contract, "text": text}
            return await client.post("/try", data=form, files={"file": ("a.txt", file)})

        for response, words in [
            (await tried("ticket-triage", "My kettle leaks."), "Fill this in."),
            (await tried("bill", "My kettle leaks.", b"Another."), "not both"),
        ]:
            assert (response.status_code, words in response.text) == (422, True)
            assert "My kettle leaks." in response.text
        assert "The file can't be read. The document is empty." in words_of(await tried("bill", "", b" "))


async def test_a_report_names_no_longer_a_path_than_over_the_api(site):
    id_ = await site.add(RIGHT)
    async with site.visitor() as client:
        refused = await client.send_form(f"/extractions/{id_}/report", note="Wrong.", path="/" + "9" * 5000)
    assert (refused.status_code, (await site.get(id_)).status) == (422, "accepted")
