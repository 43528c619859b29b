"""A scripted model that answers rightly about whatever it is shown, and knows nothing else."""

import re
from collections import Counter, defaultdict

from assay import jsonvalues, pointers
from assay.documents.tokens import estimate_tokens
from assay.engines.base import Completion, EngineInfo, Finish, PromptTooLong
from assay.evidence.quotes import quotes_of
from assay.settings import Backend

CONTEXT_TOKENS = 8192
_FEW = 3
_DOCUMENT = re.compile(r"(?s)<(document[\w-]*)>\n(.*)\n</\1>")


class RightModel:
    """It has the labels of one document. Shown a part, it gives the items whose lines are there, and of
    their values only those that the part prints. Like a real model, it has a context and a token limit.
    """

    concurrency = 8

    def __init__(self, task, expected):
        self._task, self._expected = task, expected
        quotes = quotes_of(task.contract.schema, expected)
        self._evidence = task.index.cite(quotes)
        self._printed = {quote.path: quote for quote in quotes if quote.path in self._evidence}
        self._quotes = defaultdict(list)  # By item.
        items_on = defaultdict(set)
        for quote in self._printed.values():
            self._quotes[quote.item].append(quote)
            items_on[self._line_of(quote)].add(quote.item)
        # An item's own line has most of its values, and is no heading that many items have one from.
        self._items_at = defaultdict(lambda: defaultdict(list))  # By that line's text, and then by the line.
        for item, own in self._quotes.items():
            counts = Counter(map(self._line_of, own))
            home = min(counts, key=lambda line, counts=counts: (len(items_on[line]) > _FEW, -counts[line]))
            self._items_at[home.text.strip()][home].append(item)

    def _line_of(self, quote):
        index = self._task.index
        return index.lines[index.line_at(self._evidence[quote.path][0].start)]

    async def ready(self, *, fresh=False):
        return EngineInfo(
            engine="scripted", model="right", backend=Backend.LLGUIDANCE, context_tokens=CONTEXT_TOKENS
        )

    async def complete(self, request):
        prompt_tokens = sum(estimate_tokens(message.content) for message in request.messages)
        if prompt_tokens >= CONTEXT_TOKENS:
            raise PromptTooLong("The prompt is too long.")
        shown = document_in(request)
        record = self._expected if shown == self._task.document.text else self._seen_in(shown)
        text = jsonvalues.dumps(with_keys_of(request.grammar, record), indent=0)
        tokens, room = estimate_tokens(text), min(request.max_tokens, CONTEXT_TOKENS - prompt_tokens)
        return Completion(
            text=text if tokens <= room else text[: len(text) * room // tokens],
            finish=Finish.STOP if tokens <= room else Finish.LENGTH,
            prompt_tokens=prompt_tokens,
            output_tokens=min(tokens, room),
        )

    def _seen_in(self, shown):
        printed = self._task.index.of_text(shown)

        def is_printed(quote):
            words = quote.value.split() if isinstance(quote.value, str) else []
            is_wrapped = len(words) > 1 and all(word in shown for word in words)
            return is_wrapped or any(printed.matches(quote.value, quote.format))

        def values_shown(items):
            quotes = [quote for item in items for quote in self._quotes[item]]
            return sum(any(printed.matches(quote.value, quote.format)) for quote in quotes)

        # Of equal lines, as many as are shown give their items: those of which most is shown.
        items, start = set(), self._task.document.text.find(shown)
        for text, count in Counter(map(str.strip, shown.split("\n"))).items():
            homes = self._items_at[text]
            here = [homes[line] for line in homes if start < 0 or start <= line.start < start + len(shown)]
            items.update(*sorted(here, key=values_shown, reverse=True)[:count])

        def seen(value, path):
            if isinstance(value, dict):
                return {key: seen(member, pointers.join(path, key)) for key, member in value.items()}
            if isinstance(value, list):
                paths = (pointers.join(path, index) for index in range(len(value)))
                return [seen(item, at) for item, at in zip(value, paths, strict=True) if at in items]
            quote = self._printed.get(path)
            return value if quote is None or is_printed(quote) else None

        return seen(self._expected, "")


def document_in(request):
    """The text that the model is asked about."""
    return _DOCUMENT.search(request.messages[-1].content)[2]


def with_keys_of(grammar, value):
    """Only the fields that were asked for, so that the others cost no tokens."""
    if isinstance(value, list):
        return [with_keys_of(grammar, item) for item in value]
    if isinstance(value, dict):
        return {key: with_keys_of(grammar, each) for key, each in value.items() if f'"{key}\\"' in grammar}
    return value
