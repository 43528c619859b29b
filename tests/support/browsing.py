"""What people do in a browser, for the tests that drive one."""

import asyncio
from contextlib import asynccontextmanager

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect


async def sign_in(page, key):
    await expect(page.get_by_label("Your key")).to_be_focused()
    await page.keyboard.insert_text(key)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Sign out")).to_be_visible()


async def is_kept(page):
    await expect(page.locator("#kept")).to_have_text("Your edits are kept.")


async def leave_by(page, *keys):
    async with page.expect_navigation():
        for key in keys:
            await page.keyboard.press(key)


async def change_all(site, statement):
    await site.service.database.write(lambda connection: connection.execute(statement))


@asynccontextmanager
async def warned_of_leaving(page, *, stay=False):
    """What is done inside must make the browser ask whether to leave the page. It leaves, or will `stay`."""
    usual, answered = page.on_dialog, asyncio.Event()

    async def answer(dialog):
        if dialog.type != "beforeunload":
            return await usual(dialog)
        await (dialog.dismiss() if stay else dialog.accept())
        return answered.set()

    page.on_dialog = answer
    yield
    await asyncio.wait_for(answered.wait(), 30)
    page.on_dialog = usual


async def assert_accessible(page):
    """It passes axe and fits the window, both wide and light, and narrow and dark."""
    for width, scheme in [(1280, "light"), (360, "dark")]:
        await page.set_viewport_size({"width": width, "height": 800})
        await page.emulate_media(color_scheme=scheme)
        results = await Axe().run(page)
        assert not results.violations_count, f"{page.url} {scheme}\n{results.generate_report()}"
        assert await page.evaluate("document.documentElement.scrollWidth") <= width, page.url
