"""The first check: did the model finish, and with a JSON object?"""

import re
from decimal import Decimal
from itertools import takewhile

from assay import pointers
from assay.checks.parse import parse_reply
from assay.contracts.definition import OnFail
from assay.engines.base import Completion, Finish
from assay.findings import Code, Finding
from assay.grammar.terminals import MAX_DIGITS
from assay.jsonvalues import Json, JsonObject
from assay.readers.model.budget import word_counts

_REFUSED = Finding(code=Code.REFUSED, message="The model declined to answer.")
TRUNCATED = Finding(code=Code.TRUNCATED, message="The reply was cut off at the token limit.")
LOOP = Finding(code=Code.REPETITION, message="The reply repeats itself without end.", on_fail=OnFail.REPAIR)
_LONGEST_LOOP = 400
_LEAST_LOOPS = 5
_STRING_OR_MARK = re.compile(r'(?s)"(?:[^"\\]|\\.)*+"?|[][{},]')
_DEPTHS = {"{": 1, "[": 1, "}": -1, "]": -1}


def read_completion(completion: Completion, document: str) -> JsonObject | Finding:
    """The reply's object. An unfinished reply has none, even if its text happens to parse."""
    if completion.finish is Finish.REFUSAL:
        return _REFUSED
    if completion.finish is Finish.LENGTH:
        return LOOP if _ends_in_loop(completion.text, document) else TRUNCATED
    if completion.finish is Finish.REPETITION:
        return LOOP
    parsed = parse_reply(completion.text)
    return LOOP if isinstance(parsed, dict) and _has_run_on(parsed) else parsed


def _ends_in_loop(text: str, document: str) -> bool:
    """Whether the text ends in a phrase said more often than the document says any of its words.

    A larger budget would only buy more of it.
    """
    for length in range(1, _LONGEST_LOOP):
        phrase = text[-length:]
        if text.endswith(phrase * _LEAST_LOOPS) and (words := word_counts(phrase)):
            printed = word_counts(document)
            return text.endswith(phrase * (1 + max(printed[word] for word in words)))
    return False


def _has_run_on(value: Json) -> bool:
    """Whether some number in it stopped only because the grammar allows no more digits."""
    numbers = (leaf for _, leaf in pointers.leaves(value) if isinstance(leaf, int | Decimal))
    return any(len(run) >= MAX_DIGITS for number in numbers for run in str(number).split("."))


def finished_fields(reply: str) -> JsonObject:
    """The object's own members that a comma follows. The last may be cut anywhere, even in a number."""
    depth = end = 0
    for found in _STRING_OR_MARK.finditer(reply):
        depth += _DEPTHS.get(found[0], 0)
        if found[0] == "," and depth == 1:
            end = found.start()
    parsed = parse_reply(reply[:end] + "}")
    members = () if isinstance(parsed, Finding) else parsed.items()
    return dict(takewhile(lambda member: not _has_run_on(member[1]), members))
