"""A scripted model that answers rightly about whatever it is shown, and knows nothing else."""

import re
from collections import Counter

from assay import jsonvalues, pointers
from assay.documents.tokens import estimate_tokens
from assay.engines.base import Completion, EngineInfo, Finish, PromptTooLong
from assay.evidence.quotes import quotes_of
from assay.settings import Backend

CONTEXT_TOKENS = 8192
_DOCUMENT = re.compile(r"(?s)<(document[\w-]*)>\n(.*)\n</\1>")


class RightModel:
    """It has the labels of one document. Shown a part, it gives the items whose lines are there, and of
    their values only those that the part prints. Like a real model, it has a context and a token limit.
    """

    concurrency = 8

    def __init__(self, task, expected):
        self._task, self._expected = task, expected
        quotes = quotes_of(task.contract.schema, expected)
        evidence = task.index.cite(quotes)
        self._printed = {quote.path: quote for quote in quotes if quote.path in evidence}
        lines_by_item = {}
        for path, quote in self._printed.items():
            line = task.index.lines[task.index.line_at(evidence[path][0].start)]
            lines_by_item.setdefault(quote.item, Counter())[line] += 1
        self._homes = {item: lines.most_common(1)[0][0] for item, lines in lines_by_item.items()}

    async def ready(self, *, fresh=False):
        return EngineInfo(
            engine="scripted", model="right", backend=Backend.LLGUIDANCE, context_tokens=CONTEXT_TOKENS
        )

    async def complete(self, request):
        prompt_tokens = sum(estimate_tokens(message.content) for message in request.messages)
        if prompt_tokens >= CONTEXT_TOKENS:
            raise PromptTooLong("The prompt is too long.")
        shown = _DOCUMENT.search(request.messages[-1].content)[2]
        record = self._expected if shown == self._task.document.text else self._seen_in(shown)
        text = jsonvalues.dumps(_with_keys_of(request.grammar, record), indent=0)
        tokens, room = estimate_tokens(text), min(request.max_tokens, CONTEXT_TOKENS - prompt_tokens)
        return Completion(
            text=text if tokens <= room else text[: len(text) * room // tokens],
            finish=Finish.STOP if tokens <= room else Finish.LENGTH,
            prompt_tokens=prompt_tokens,
            output_tokens=min(tokens, room),
        )

    def _seen_in(self, shown):
        printed, lines = self._task.index.of_text(shown), Counter(map(str.strip, shown.split("\n")))
        givers = {}  # Of equal lines, as many as are shown give their items.

        def is_shown(item):
            home = self._homes.get(item)
            if home is not None and home not in givers and lines[home.text.strip()] > 0:
                lines[home.text.strip()] -= 1
                givers[home] = True
            return home in givers

        def seen(value, path):
            if isinstance(value, dict):
                return {key: seen(member, pointers.join(path, key)) for key, member in value.items()}
            if isinstance(value, list):
                paths = (pointers.join(path, index) for index in range(len(value)))
                return [seen(item, at) for item, at in zip(value, paths, strict=True) if is_shown(at)]
            quote = self._printed.get(path)
            return value if quote is None or any(printed.matches(quote.value, quote.format)) else None

        return seen(self._expected, "")


def _with_keys_of(grammar, value):
    """Only the fields that were asked for, so that the others cost no tokens."""
    if isinstance(value, list):
        return [_with_keys_of(grammar, item) for item in value]
    if isinstance(value, dict):
        return {key: _with_keys_of(grammar, each) for key, each in value.items() if f'"{key}\\"' in grammar}
    return value
