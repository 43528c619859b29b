"""How likely the model thought each value that it wrote."""

import math
import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import TypeAlias

from assay import pointers
from assay.draft import BY_MODEL, Draft, Proposal
from assay.engines.base import Completion
from assay.jsonvalues import JsonObject
from assay.readers.base import Reading

Logprobs: TypeAlias = dict[str, tuple[float, ...]]
"""Of each value's tokens, by pointer."""

_KEY_OR_LEAF = re.compile(r'"(?:[^"\\]|\\.)*+"(?P<colon>:)?|\[\]|\{\}|[^,:\[\]{}"]+')


def value_logprobs(completion: Completion, reply: JsonObject) -> Logprobs:
    """Empty if the tokens don't spell the text. Spaces aside: some tokenisers drop a token's first."""
    text, pieces = _unspaced(completion.text), [_unspaced(token.text) for token in completion.tokens]
    if not "".join(pieces).startswith(text):
        return {}
    ends = list(accumulate(map(len, pieces)))
    leaves = (match for match in _KEY_OR_LEAF.finditer(text) if not match["colon"])
    found = {}
    for (path, _), leaf in zip(pointers.leaves(reply), leaves, strict=False):
        first, last = bisect_right(ends, leaf.start()), bisect_right(ends, leaf.end() - 1)
        found[path] = tuple(token.logprob for token in completion.tokens[first : last + 1])
    return found


def reading_of(draft: Draft, logprobs: Logprobs) -> Reading:
    """The model's draft as proposals, each with the chance that the model gave its tokens."""
    proposals = {path: replace(each, value=draft.value_at(path)) for path, each in draft.chosen.items()}
    for path, tokens in logprobs.items():
        value, source = draft.value_at(path), draft.source_of(path)
        has_since_grown = isinstance(value, dict | list) and bool(value)  # A repair filled in a null.
        if tokens and source in BY_MODEL and not has_since_grown:
            proposals[path] = Proposal(path, value, source, math.exp(sum(tokens)), logprob=min(tokens))
    return Reading(proposals=list(proposals.values()), findings=draft.doubts)


def _unspaced(text: str) -> str:
    return "".join(text.split())
