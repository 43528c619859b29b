"""A stand-in for vLLM that reads a bill's vendor and total. As a program, it serves a given port."""

import asyncio
import re
import sys

from support.fake_vllm import FakeVllm, chat


class BillReader(FakeVllm):
    """`before_reply` is awaited with each document's prompt."""

    def __init__(self, before_reply):
        super().__init__()
        self.models = [{"id": "tiny", "max_model_len": 8192}]
        self._before_reply = before_reply
        self._prompts = {}

    def _chat(self, body):
        prompt = body["messages"][-1]["content"]
        if not (found := re.search(r"Bill from (.+)\nTotal (\d+)", prompt)):
            return super()._chat(body)
        self._prompts[asyncio.current_task()] = prompt
        return chat(f'{{"vendor": "{found[1]}", "total": {found[2]}}}')

    async def _exchange(self, reader, writer):
        reply = _Held()
        goes_on = await super()._exchange(reader, reply)
        if prompt := self._prompts.pop(asyncio.current_task(), None):
            await self._before_reply(prompt)
        writer.write(reply)
        return goes_on


class _Held(bytearray):
    write = bytearray.extend


def bill_text(total, vendor="Zanzibar Traders"):
    return f"Bill from {vendor}\nTotal {total}"


async def _serve(port):
    reader = BillReader(lambda prompt: asyncio.sleep(0.2))
    server = await asyncio.start_server(reader.serve, "127.0.0.1", port, reuse_port=True, backlog=512)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1])))
