"""How quick the review page is on a long list, in Chromium.

    python -m benchmarks.grid [--rows 2000]

A delivery note of five fields to a row is put in the queue, as text and as a PDF, with a wrong value in every
twentieth row. A key's time runs from the browser's time stamp on it until the next frame has been painted.
"""

import argparse
import asyncio
import socket
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.async_api import async_playwright, expect

from assay.api.server import Server
from assay.settings import Settings
from assay.web.app import create_site

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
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
    print(f"  {name:22} median {middle:.0f} ms, 95th percentile {high:.0f} ms, most {max(times):.0f} ms")


async def measure(page, url):
    started = time.perf_counter()
    await page.goto(url)
    await expect(page.locator("tbody .editor")).to_be_focused()
    print(f"  {'Open':22} {time.perf_counter() - started:.1f} s")
    await time_key(page, "Next doubt", ["Alt+j"], moves=True)
    await time_key(page, "Arrow down", ["ArrowDown"], moves=True)

    started = time.perf_counter()
    async with page.expect_response("**/check") as asked:
        await page.keyboard.press("Alt+x")
    answer = await asked.value
    sent, received = len(answer.request.post_data), len(await answer.body())
    print(f"  {'Check':22} {time.perf_counter() - started:.1f} s, {sent:,} bytes sent, {received:,} received")

    await time_key(page, "Insert or remove a row", ["Alt+i", "Alt+x"], moves=False)
    await time_key(page, "Type a digit", ["1", "Backspace"], moves=False)


async def run(settings, rows):
    delivery = Delivery(rows)
    record = delivery.record({row: {"price": delivery.list_prices[row]} for row in range(7, rows, EVERY)})
    async with working(settings, ScriptedEngine("")) as service, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program("chromium"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = Server(service, create_site)
            serving = asyncio.create_task(server.serve([listener]))
            for form in ("text", "pdf"):
                id_ = await plant(service, getattr(delivery, form), record)
                print(f"{rows:,} rows, {form}", flush=True)
                page = await browser.new_page(viewport={"width": 1440, "height": 900})
                await measure(page, f"http://127.0.0.1:{listener.getsockname()[1]}/review/{id_}")
                await page.close()
            server.should_exit = True
            await serving


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=2000)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(Settings(data_dir=folder), parser.parse_args().rows))
