"""A server that speaks vLLM's HTTP, and misbehaves on request. As a program, it stands in for `vllm`."""

import argparse
import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from collections import deque
from contextlib import asynccontextmanager, suppress
from pathlib import Path

CHAT = "/v1/chat/completions"
USAGE = {"prompt_tokens": 30, "completion_tokens": 7}
TOKEN = re.compile(r"<\|im_end\|>|<think>|\[INST\]|\w+|\S")
HANG = object()


def chat(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": USAGE}


def delta(content, finish_reason=None):
    return {"choices": [{"delta": {"content": content}, "finish_reason": finish_reason}]}


def stream(*events):
    lines = (f"data: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events)
    return 200, f": comment\n\n{''.join(lines)}data: [DONE]\n\n".encode()


def error(status, message="", param=None):
    return status, {"error": {"message": message, "type": "Error", "param": param, "code": status}}


class FakeVllm:
    """It passes the probes as its attributes say. Other chat requests take their answers from `script`.

    An answer is `(status, body)`, `HANG`, or None to drop the connection. A word is one token.
    """

    def __init__(self, *, backend="guidance"):
        self.backend = backend
        self.obeys_grammars = True
        self.models = [{"id": "tiny", "max_model_len": 1000}]
        self.api_key = None
        self.max_pictures, self.picture_tokens = 0, 300
        self.script = deque()
        self.overrides = {}  # Answers by path.
        self.chats, self.tokenized = [], []
        self.proofs = self.connections = 0
        self.hanging, self.abandoned = asyncio.Event(), asyncio.Event()

    @asynccontextmanager
    async def listening(self):
        async with await asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=512) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    async def serve(self, reader, writer):
        self.connections += 1
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while await self._exchange(reader, writer):
                pass
        writer.close()

    async def _exchange(self, reader, writer):
        request_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        content = await reader.readexactly(int(headers.get("content-length", 0)))
        answer = self._answer(request_line.split()[1], headers, json.loads(content or "null"))
        if answer is HANG:
            self.hanging.set()
            await reader.read()
            self.abandoned.set()
        if answer is HANG or answer is None:
            return False
        status, body = answer
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        writer.write(b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n%s" % (status, len(payload), payload))
        return True

    def _answer(self, path, headers, body):
        if self.api_key and headers.get("authorization") != f"Bearer {self.api_key}":
            return 401, {"error": "Unauthorized"}
        if path in self.overrides:
            return self.overrides[path]
        match path:
            case "/health":
                return 200, b""
            case "/version":
                return 200, {"version": "0.32.0"}
            case "/v1/models":
                return 200, {"data": self.models}
            case "/tokenize":
                return self._tokenize(body)
            case "/v1/chat/completions":
                return self._chat(body)
        return 404, {"detail": "Not Found"}

    def _tokenize(self, body):
        parts = []
        for content in (
            [body["prompt"]] if "prompt" in body else [each["content"] for each in body["messages"]]
        ):
            parts += [{"text": content}] if isinstance(content, str) else content
        text = " ".join(part.get("text", "") for part in parts)
        pictures = sum("image_url" in part for part in parts)
        if text.strip() != "What is this?":  # The probe for vision.
            self.tokenized.append(body)
        if pictures > self.max_pictures:
            return error(400, f"At most {self.max_pictures} image(s) may be provided in one prompt.", "image")
        tokens = ["<image>"] * self.picture_tokens * pictures + TOKEN.findall(text)
        return 200, {"count": len(tokens), "token_strs": tokens}

    def _chat(self, body):
        constraint = body["structured_outputs"]
        if "json" in constraint:
            refuser = "xgrammar" if "multipleOf" in constraint["json"] else "guidance"
            return error(400, "Grammar error") if self.backend == refuser else chat("5", "length")
        if "k7-lantern" in constraint["grammar"]:
            self.proofs += 1
            forced = json.loads(constraint["grammar"].removeprefix("start: "))
            return chat(forced if self.obeys_grammars else f"Rain: {body['messages'][-1]['content']}")
        self.chats.append(body)
        return self.script.popleft() if self.script else chat("{}")


async def _serve_like_vllm():
    """The model's name says how to behave. Each start adds a line of its process ids to `--pids`."""
    parser = argparse.ArgumentParser()
    for name in ("serve", "model", "--uds", "--structured-outputs-config", "--pids"):
        parser.add_argument(name)
    options, _ = parser.parse_known_args()
    if options.model == "stubborn":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    worker = await asyncio.to_thread(subprocess.Popen, ["sleep", "300"])
    with open(options.pids, "a") as pids:  # noqa: ASYNC230, PTH123
        print(os.getpid(), worker.pid, options.uds, os.environ["VLLM_NO_USAGE_STATS"], file=pids)
    print("Loading weights", "#" * 100_000, "\nLoaded", flush=True)
    if options.model == "missing":
        print("OSError: missing is not a model", *["  a traceback"] * 30, sep="\n", file=sys.stderr)
        sys.exit(1)
    if options.model == "slow":
        await asyncio.sleep(300)
    fake = FakeVllm(backend=json.loads(options.structured_outputs_config)["backend"])
    await (await asyncio.start_unix_server(fake.serve, Path(options.uds))).serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve_like_vllm())
