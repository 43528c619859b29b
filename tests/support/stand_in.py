"""The load tests' stand-in for vLLM, reading a bill's vendor and total. As a program, it serves a port."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager, nullcontext

from loadtests.engine import Behaviour, StandIn, listen


class BillReader(StandIn):
    """`before_reply` is awaited with each bill's prompt."""

    def __init__(self, before_reply):
        async def read(prompt):
            if not (found := re.search(r"Bill from (.+)\nTotal (\d+)", prompt)):
                return {}
            await before_reply(prompt)
            return {"vendor": found[1], "total": int(found[2])}

        super().__init__(read, Behaviour())

    @asynccontextmanager
    async def listening(self):
        async with listening(self) as self.url:
            yield self


@asynccontextmanager
async def listening(stand_in):
    """Serves it in the test's own loop, and yields its URL."""
    server = stand_in.server()
    server.capture_signals = nullcontext  # They are pytest's.
    server.config.timeout_graceful_shutdown = 0
    with listen("127.0.0.1", 0) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await serving


def bill_text(total, vendor="Zanzibar Traders"):
    return f"Bill from {vendor}\nTotal {total}"


if __name__ == "__main__":
    listener = listen("127.0.0.1", int(sys.argv[1]))
    BillReader(lambda prompt: asyncio.sleep(0.2)).server().run([listener])
