"""A stand-in for vLLM that reads the load tests' invoices, as slowly and as badly as it is told to."""

import asyncio
import json
import logging
import random
import re
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any

import msgspec
import typer
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from assay.jsonvalues import dumps
from loadtests.invoices import read_invoice

HANG = "The stand-in never answers this document."
_MODEL = {"id": "stand-in", "max_model_len": 131_072}
_CHARACTERS_PER_TOKEN = 4
_PROSE = "Certainly! Here is what I found."
_ONE_LITERAL = re.compile(r'start: ("(?:[^"\\]|\\.)*")')


class Fault(StrEnum):
    UNAVAILABLE = "503"
    ERROR = "500"
    DROP = "drop"
    TRUNCATE = "truncate"
    MALFORMED = "malformed"
    IGNORE_GRAMMAR = "ignore-grammar"


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    latency: float = 0
    jitter: float = 0
    concurrency: int = 256
    faults: dict[Fault, float] = field(default_factory=dict)
    """The share of calls that each fault spoils."""
    seed: int = 0


Reader = Callable[[str], Awaitable[dict[str, Any]]]
"""From a prompt to the record that answers it."""


class StandIn:
    def __init__(self, read: Reader, behaviour: Behaviour) -> None:
        self._read = read
        self._behaviour = behaviour
        self._chance = random.Random(behaviour.seed)
        self._slots = asyncio.Semaphore(behaviour.concurrency)
        self._running = self._waiting = 0
        self._app = Starlette(
            routes=[
                Route("/health", Response()),
                Route("/metrics", self._metrics),
                Route("/version", JSONResponse({"version": "0.32.0+stand-in"})),
                Route("/v1/models", JSONResponse({"data": [_MODEL]})),
                Route("/tokenize", _tokenize, methods=["POST"]),
                Route("/v1/chat/completions", self._chat, methods=["POST"]),
            ]
        )

    def server(self) -> uvicorn.Server:
        config = uvicorn.Config(self._app, log_config=None, access_log=False, lifespan="off")
        return uvicorn.Server(config)

    async def _metrics(self, request: Request) -> Response:
        """Two of vLLM's gauges, as it writes them. Like vLLM, this doesn't say how many it could run."""
        lines = []
        for state, count in (("running", self._running), ("waiting", self._waiting)):
            name = f"vllm:num_requests_{state}"
            lines += [f"# TYPE {name} gauge", f'{name}{{engine="0",model_name="{_MODEL["id"]}"}} {count:.1f}']
        return PlainTextResponse("\n".join([*lines, ""]))

    async def _chat(self, request: Request) -> Response:
        call = msgspec.json.decode(await request.body())
        if probed := self._answer_to_probe(call):
            return probed
        if HANG in call["messages"][-1]["content"]:
            await request.receive()  # Until the caller hangs up.
            return Response()
        behaviour = self._behaviour
        await self._take_time(behaviour.latency + self._chance.uniform(-1, 1) * behaviour.jitter)
        reply = dumps(await self._read(call["messages"][-1]["content"]), indent=0)
        shares = [*behaviour.faults.values(), max(0, 1 - sum(behaviour.faults.values()))]
        return _answer(call, reply, self._chance.choices([*behaviour.faults, None], shares)[0])

    async def _take_time(self, seconds: float) -> None:
        self._waiting += 1
        async with self._slots:
            self._waiting -= 1
            self._running += 1
            await asyncio.sleep(seconds)
            self._running -= 1

    def _answer_to_probe(self, call: dict[str, Any]) -> Response | None:
        """Assay asks for one forced text, and tells llguidance from XGrammar by the schema it refuses."""
        constraint = call.get("structured_outputs", {})
        if schema := constraint.get("json"):
            return _error(400, "Grammar error") if "not" in schema else _completion(call, "5", "length")
        if forced := _ONE_LITERAL.fullmatch(constraint.get("grammar", "")):
            obeys = self._behaviour.faults.get(Fault.IGNORE_GRAMMAR) != 1
            return _completion(call, json.loads(forced[1]) if obeys else _PROSE)
        return None


class _Dropped(Response):
    """A body that ends before its stated length, upon which uvicorn closes the connection."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"99")]})


def _answer(call: dict[str, Any], reply: str, fault: Fault | None) -> Response:
    match fault:
        case None:
            return _completion(call, reply)
        case Fault.UNAVAILABLE | Fault.ERROR:
            return _error(int(fault), "The stand-in was told to fail.")
        case Fault.DROP:
            return _Dropped()
        case Fault.TRUNCATE:
            return _completion(call, reply[: len(reply) // 2], "length")
        case Fault.MALFORMED:
            return Response("<html>This is not vLLM.</html>")
        case Fault.IGNORE_GRAMMAR:
            return _completion(call, _PROSE)


def _completion(call: dict[str, Any], text: str, finish: str = "stop") -> Response:
    tokens = [text[at : at + _CHARACTERS_PER_TOKEN] for at in range(0, len(text), _CHARACTERS_PER_TOKEN)]
    logprobs = [
        {"token": each, "logprob": -0.01, "bytes": list(each.encode()), "top_logprobs": []} for each in tokens
    ]
    choice = {
        "delta" if call.get("stream") else "message": {"role": "assistant", "content": text},
        "logprobs": {"content": logprobs} if call.get("logprobs") else None,
        "finish_reason": finish,
    }
    usage = {"prompt_tokens": _prompt_tokens(call), "completion_tokens": len(tokens)}
    usage["total_tokens"] = sum(usage.values())
    body = msgspec.json.encode({"choices": [choice], "usage": usage})
    if call.get("stream"):
        return Response(b"data: %b\n\ndata: [DONE]\n\n" % body, media_type="text/event-stream")
    return Response(body, media_type="application/json")


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": {"message": message, "code": status}}, status)


def _prompt_tokens(call: dict[str, Any]) -> int:
    return sum(len(message["content"]) for message in call.get("messages", ())) // _CHARACTERS_PER_TOKEN


async def _tokenize(request: Request) -> Response:
    return JSONResponse(
        {"count": _prompt_tokens(msgspec.json.decode(await request.body())), "token_strs": []}
    )


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port))
    # Nagle's delay would add 40 ms to every call.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def parse_faults(options: list[str]) -> dict[Fault, float]:
    advice = f"Write NAME=SHARE. The names are {', '.join(Fault)}, and the shares add up to at most 1."
    try:
        faults = {Fault(name): float(share) for name, share in (each.split("=") for each in options)}
    except ValueError:
        raise typer.BadParameter(advice, param_hint="--fault") from None
    if not (all(share >= 0 for share in faults.values()) and round(sum(faults.values()), 9) <= 1):
        raise typer.BadParameter(advice, param_hint="--fault")
    return faults


def main(
    host: str = "127.0.0.1",
    port: int = 8000,
    latency: Annotated[float, typer.Option(min=0, help="Seconds that a call takes.")] = 0.5,
    jitter: Annotated[float, typer.Option(min=0, help="Seconds more or less, at most.")] = 0,
    concurrency: Annotated[int, typer.Option(min=1, help="Calls served at once. Others wait.")] = 256,
    fault: Annotated[list[str] | None, typer.Option(help="Such as `503=0.05`. Repeatable.")] = None,
    seed: int = 0,
) -> None:
    """Stand in for vLLM."""
    faults = parse_faults(fault or [])
    behaviour = Behaviour(latency=latency, jitter=jitter, concurrency=concurrency, faults=faults, seed=seed)
    # uvicorn would report each connection that is dropped on purpose.
    logging.getLogger("uvicorn.error").addFilter(lambda line: "without completing" not in line.getMessage())
    with listen(host, port) as listener:
        print(f"Listening on http://{host}:{listener.getsockname()[1]}", flush=True)
        StandIn(read_invoice, behaviour).server().run([listener])


if __name__ == "__main__":
    typer.run(main)
