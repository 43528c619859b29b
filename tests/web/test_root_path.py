"""The service under `/assay`, behind a real nginx that strips the prefix and one that doesn't."""

import asyncio
import re
from html import unescape

import httpx
import pytest
from playwright.async_api import expect
from pydantic import ValidationError

from assay.jsonvalues import dumps, loads
from assay.settings import Settings
from assay.web.app import create_site
from assay_client import AsyncAssay
from support.browsing import is_kept
from support.files import at, pdf
from support.nginx import nginx
from support.programs import output_of
from support.replicas import ASSAY, environment
from support.routes import routes_of
from support.service import BILL, LATER, RIGHT, TEXT

PDF = pdf(at(40, 40, "Bill from Zanzibar Traders") + at(40, 80, "Total 7,400.10 of 9,999.00"))


@pytest.fixture
def root_path():
    return "/assay"


@pytest.fixture(params=["strips", "passes on"])
async def proxied(site, tmp_path, request):
    """The site, whose `url` is now that of the sub-path at the proxy."""
    async with nginx(tmp_path, site.url, strips=request.param == "strips") as url:
        site.origin, site.url = url, f"{url}/assay"
        yield site


async def test_every_link_form_and_file_of_every_page_is_under_the_path_and_there(proxied):
    await proxied.add(text=PDF)
    await proxied.add(RIGHT)
    async with proxied.visitor(await proxied.key(role="admin")) as client:
        todo, seen = ["/assay/"], set()
        while todo:
            response = await client.get(proxied.origin + todo.pop())
            assert response.status_code == 200, response.url
            if not response.headers["content-type"].startswith("text/html"):
                continue
            for attribute, link in re.findall(r' (href|src|action|data-image)="([^"#]+)', response.text):
                assert link.startswith("/assay/"), (response.url, link)
                if attribute != "action" and link not in seen:
                    seen.add(link)
                    todo.append(unescape(link))
    for kind in ("/review/", "/extractions/", "/pages/1", "/file", "/bound", "/try", "/static/review.js"):
        assert any(kind in link for link in seen), kind


async def test_redirects_and_cookies_keep_to_the_path(proxied):
    key = await proxied.key()
    async with proxied.visitor() as client:
        client.follow_redirects = False
        assert (await client.get("/")).headers["location"] == "/assay/sign-in"
        assert (await client.get("/try")).headers["location"] == "/assay/sign-in?then=%2Fassay%2Ftry"
        assert (await client.get("/try/")).headers["location"] == f"{proxied.url}/try"
        for then in ("/assay/contracts", "/other", "/assayer", "/assay/../other", "/assay/%2E%2e/other"):
            response = await client.post(
                "/sign-in", params={"then": then}, data={"csrf": client.csrf, "key": key}
            )
            assert response.headers["location"] == (then if "contracts" in then else "/assay/")
        assert [cookie.path for cookie in client.cookies.jar] == ["/assay", "/assay"]

        left = await client.send_form("/sign-out")
        assert left.headers["location"] == "/assay/sign-in"
        assert list(client.cookies) == ["assay_browser"]


async def test_the_api_gives_addresses_that_work_through_the_proxy(proxied):
    await proxied.service.contracts.add("default", "bill", 2, BILL["schema"])
    headers = {"Authorization": f"Bearer {await proxied.key(role='admin')}"}
    async with httpx.AsyncClient(base_url=proxied.url, headers=headers, trust_env=False) as client:
        posted = {"contract": "bill", "text": TEXT}
        for response in (
            await client.post("/v1/extractions", json=posted, headers=LATER),
            await client.post("/v1/extractions", json=posted, headers={"Accept": "text/event-stream"}),
            await client.post("/v1/contracts/bill/promotions", json={"version": 2}, headers=LATER),
        ):
            assert (await client.get(proxied.origin + response.headers["location"])).status_code == 200
        assert (await client.get("/openapi.json")).json()["servers"] == [{"url": "/assay"}]
        assert (await client.put("/v1/extractions")).headers["allow"] == "GET, POST"


async def test_the_client_and_the_command_line_take_a_url_with_a_path(proxied, tmp_path):
    key = await proxied.key(role="submit")
    proxied.service.engine.script = [RIGHT]
    async with AsyncAssay(f"{proxied.url}/", key=key) as client:
        assert (await client.wait((await client.submit("bill", TEXT)).id)).status == "accepted"
    (tmp_path / "bill.txt").write_text(TEXT)
    command = [ASSAY, "extract", "bill", tmp_path / "bill.txt", "--server", proxied.url]
    env = environment(api_key=key, data_dir=tmp_path / "unused")
    assert loads(await asyncio.to_thread(output_of, command, env=env))["data"] == RIGHT


async def test_a_reviewer_signs_in_corrects_a_record_and_signs_out(proxied, new_page):
    id_, _ = await proxied.add(text=PDF), await proxied.add()
    key, page, failed = await proxied.key(), await new_page(), []
    page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    # An Assay at the root of the same host has a cookie of the same name.
    await page.context.add_cookies([{"name": "assay_session", "value": "0" * 48, "url": proxied.origin}])

    await page.goto(f"{proxied.url}/review/{id_}")
    await page.get_by_label("Your key").fill(key)
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Total")).to_be_focused()
    await expect(page.locator("#document-pages img")).not_to_have_js_property("naturalWidth", 0)
    await page.keyboard.type("7,400.10")
    # A check or edits that arrived after the decision would be refused.
    await expect(page.locator("#standing")).not_to_have_attribute("data-standing", "waiting")
    await is_kept(page)
    async with page.expect_navigation():
        await page.keyboard.press("Control+Enter")
    assert dumps((await proxied.get(id_)).data) == dumps(RIGHT)

    await expect(page.get_by_label("Total")).to_be_focused()
    await page.evaluate("""() => {
        localStorage.setItem("another application", "its own");
        localStorage.setItem("assay-edits /assay/review/earlier p", '{"person": "another"}');
    }""")
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.get_by_label("Your key")).to_be_visible()
    assert await page.evaluate("Object.keys(localStorage)") == ["another application"]
    assert failed == []


async def test_probes_answer_with_the_prefix_and_without_and_are_not_counted(site):
    async with httpx.AsyncClient(base_url=site.url, trust_env=False) as client:
        for path in ("/healthz", "/readyz", "/metrics"):
            assert [(await client.get(root + path)).status_code for root in ("", "/assay")] == [200, 200]
        assert b"assay_http_responses_total{" not in await site.service.render_metrics(None)
        assert (await client.get("/assay")).status_code == 200


def test_a_root_path_is_tidied_or_refused():
    assert [Settings(root_path=given).root_path for given in ("/", "/tools/assay/")] == ["", "/tools/assay"]
    own = {route.path.split("/")[1] for route in routes_of(create_site(None))} - {""}
    for given in (
        "assay",
        "//host",
        "/a b",
        "/a;b",
        "/a/../b",
        "https://host/a",
        *(f"/{each}" for each in own),
    ):
        with pytest.raises(ValidationError, match="such as /assay"):
            Settings(root_path=given)
