"""How quick the review page is on a long list, in Chromium.

    python -m benchmarks.grid [--rows 2000]

A delivery note of five fields to a row is put in the queue, as text and as a PDF, with a wrong value in every
twentieth row. A key's time runs from the browser's time stamp on it until the next frame has been painted.
"""

import argparse
import asyncio
import socket
import statistics
import time

from playwright.async_api import async_playwright, expect

from assay.api.server import Server
from assay.web.app import create_site
from benchmarks.databases import scratch_settings
from benchmarks.markdown import print_table
from support.deliveries import Delivery, plant
from support.programs import program
from support.scripted import ScriptedEngine
from support.service import working

EVERY = 20
PRESSES = 60
# A message that is posted from an animation frame is handled once that frame has been painted.
TIME_THE_NEXT_KEY = """() => {
    window.painted = new Promise((resolve) => {
        const listening = new AbortController();
        addEventListener("keydown", ({ key, timeStamp }) => {
            if (key === "Alt") return;
            listening.abort();
            requestAnimationFrame(() => {
                const channel = new MessageChannel();
                channel.port1.onmessage = () => resolve(performance.now() - timeStamp);
                channel.port2.postMessage(null);
            });
        }, { capture: true, signal: listening.signal });
    });
}"""
IN_USE = "document.querySelector('.where strong').textContent"


async def time_key(page, name, keys, *, moves):
    times, places = [], set()
    for turn in range(PRESSES):
        await page.evaluate(TIME_THE_NEXT_KEY)
        await page.keyboard.press(keys[turn % len(keys)])
        times.append(await page.evaluate("window.painted"))
        places.add(await page.evaluate(IN_USE))
    assert not moves or len(places) > PRESSES / 2, f"{name} went nowhere."
    middle, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return {f"{name}: median, 95th percentile, slowest": f"{middle:.0f}, {high:.0f}, {max(times):.0f} ms"}


async def measure(page, url):
    started = time.perf_counter()
    await page.goto(url)
    await expect(page.locator("tbody .editor")).to_be_focused()
    figures = {"Opening the page": f"{time.perf_counter() - started:.1f} s"}
    figures |= await time_key(page, "Next doubt", ["Alt+j"], moves=True)
    figures |= await time_key(page, "Arrow down", ["ArrowDown"], moves=True)

    started = time.perf_counter()
    async with page.expect_response("**/check") as asked:
        await page.keyboard.press("Alt+x")
    answer = await asked.value
    sent, received = len(answer.request.post_data), len(await answer.body())
    figures["A check after one edit"] = f"{time.perf_counter() - started:.1f} s"
    figures["Its bytes, sent and received"] = f"{sent:,} and {received:,}"

    figures |= await time_key(page, "Insert or remove a row", ["Alt+i", "Alt+x"], moves=False)
    figures |= await time_key(page, "Type a digit", ["1", "Backspace"], moves=False)
    return figures


async def run(rows):
    delivery, columns = Delivery(rows), []
    record = delivery.record({row: {"price": delivery.list_prices[row]} for row in range(7, rows, EVERY)})
    async with (
        scratch_settings() as settings,
        working(settings, ScriptedEngine("")) as service,
        async_playwright() as playwright,
    ):
        browser = await playwright.chromium.launch(executable_path=program("chromium"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = Server(service, create_site)
            serving = asyncio.create_task(server.serve([listener]))
            for form in ("text", "pdf"):
                id_ = await plant(service, getattr(delivery, form), record)
                page = await browser.new_page(viewport={"width": 1440, "height": 900})
                url = f"http://127.0.0.1:{listener.getsockname()[1]}/review/{id_}"
                columns.append(await measure(page, url))
                await page.close()
            server.should_exit = True
            await serving
    text, pdf = columns
    print_table([f"{rows:,} rows", "Text", "PDF"], ([name, text[name], pdf[name]] for name in text))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=2000)
    asyncio.run(run(parser.parse_args().rows))
