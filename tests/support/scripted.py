"""An engine that replies from a script, so that everything around the model runs for real."""

import inspect
import math
from dataclasses import replace

from assay.engines.base import Completion, EngineInfo, Finish, Token
from assay.jsonvalues import dumps
from assay.settings import Backend


def reply(text, finish=Finish.STOP):
    return Completion(text=text, finish=finish, prompt_tokens=100, output_tokens=max(1, len(text) // 4))


def written_with(record, **chances):
    """A flat record's reply, with the chance that the model gave each value. It was sure of the others."""
    tokens = []
    for name, value in record.items():
        tokens.append(Token(f"{', ' if tokens else '{'}{dumps(name)}: ", 0))
        tokens.append(Token(dumps(value), math.log(chances.get(name, 1))))
    tokens.append(Token("}", 0))
    return replace(reply("".join(token.text for token in tokens)), tokens=tuple(tokens))


class ScriptedEngine:
    """Each step is a reply's text, a record, a `Completion`, an exception to raise, or a function of the
    request (async or not) that gives one of those. The last step repeats."""

    concurrency = 8

    def __init__(self, *script, backend=Backend.LLGUIDANCE, context_tokens=8192, max_pictures=0):
        self.script = script
        self.requests = []
        self.outage = None  # An exception for `ready` to raise.
        self.info = EngineInfo(
            engine="scripted 1",
            model="scripted",
            backend=backend,
            context_tokens=context_tokens,
            max_pictures=max_pictures,
        )

    async def ready(self, *, fresh=False):
        if self.outage:
            raise self.outage
        return self.info

    async def complete(self, request):
        step = self.script[min(len(self.requests), len(self.script) - 1)]
        self.requests.append(request)
        if callable(step):
            step = step(request)
        if inspect.isawaitable(step):
            step = await step
        if isinstance(step, Exception):
            raise step
        if not isinstance(step, Completion):
            step = reply(step if isinstance(step, str) else dumps(step, indent=0))
        if request.on_text:
            request.on_text(step.text)
        return step
