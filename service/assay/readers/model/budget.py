"""How many tokens a reply may take. Too few cost a second call; too many let a loop run long."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice

from assay import jsonvalues, pointers
from assay.contracts.outline import below, grows_with_document
from assay.contracts.shapes import Origin, Shape, Text
from assay.documents.tokens import estimate_tokens
from assay.jsonvalues import JsonObject
from assay.learning.reviewed import Reviewed

LARGER = 4
"""A reply that was cut off gets this many times its budget, once."""

LONGEST_REPLY = 4096
"""The most that a first attempt is given."""

_LEAST = 256
_PER_KEY = 3
_PER_VALUE = 12
_PER_STRING = 48
_PER_JUDGED_STRING = 160
_PER_PICTURE = 1024  # For rows that are written by hand, and so add nothing to the text.
_LEAST_REPEATS = 24
_MOST_VALUES = LONGEST_REPLY // _PER_VALUE
_FEWEST_ANSWERS = 16
"""A new answer is longer than the longest of so many about one time in 17, and seldom by much."""
_SPARE = 16
_MOST_SPREAD = 3
"""How many times the usual length the longest may be, in a field whose values are much of one length."""
_LEAST_EXPECTED = 64


def token_budget(fields: Iterable[Shape], document: str, *, pictures: int = 0) -> int:
    """An allowance for each value and, where the record has a list, room to repeat the whole document.

    A table's rows take more tokens as JSON than as print: about one for each character, and then the keys.
    So 900 characters on 30 lines, with keys of 12 tokens an item, get 900 + 30 × 12 tokens for the rows.
    """
    shapes = list(islice(chain.from_iterable(map(_shapes_in, fields)), _MOST_VALUES))
    tokens = sum(map(_allowance, shapes))
    if growing := list(filter(grows_with_document, shapes)):
        tokens += len(document) + document.count("\n") * max(map(tokens_per_item, growing))
        tokens += pictures * _PER_PICTURE
    return max(_LEAST, min(LONGEST_REPLY, tokens))


def expected_tokens(fields: Mapping[str, Shape], reviewed: Sequence[Reviewed]) -> int | None:
    """Room for the longest of the reviewed answers for these fields, and for its longest value once more.

    None if there are too few, or if the reply has a list or prose, whose length reviews don't foretell.
    """
    answers = _whole_answers(reviewed)
    if not answers:
        return None
    for shape in chain.from_iterable(map(_shapes_in, fields.values())):
        if grows_with_document(shape) or Origin.INFERRED in _origins_of_texts(shape):
            return None
    longest_answer = longest_value = ""
    for answer in answers:
        asked: JsonObject = {path: pointers.get(answer, path) for path in fields}
        longest_answer = max(longest_answer, jsonvalues.dumps(asked, indent=0), key=len)
        for _, value in pointers.leaves(asked):
            longest_value = max(longest_value, str(value), key=len)
    text = longest_answer + longest_value
    # Outside ASCII, a tokenizer may take a token for each byte.
    tokens = estimate_tokens(text) + len(text.encode(errors="replace")) - len(text)
    return max(_LEAST_EXPECTED, tokens + _SPARE)


def is_far_too_long(text: str, path: str, reviewed: Sequence[Reviewed]) -> bool:
    """Whether it is twice as long as any reviewed value of a field whose values are much of one length.

    Addresses of 40 to 130 characters make one of 260 absurd. Notes of 5 to 130 say little about the next.
    """
    values = (pointers.get(answer, path) for answer in _whole_answers(reviewed))
    lengths = [len(value) for value in values if isinstance(value, str)]
    if len(lengths) < _FEWEST_ANSWERS:
        return False
    return max(lengths) <= _MOST_SPREAD * statistics.median(lengths) and len(text) > 2 * max(lengths)


def _whole_answers(reviewed: Sequence[Reviewed]) -> list[JsonObject]:
    """Empty if there are too few to go by."""
    answers = [each.record for each in reviewed if not each.unlabelled]
    return answers if len(answers) >= _FEWEST_ANSWERS else []


def tokens_per_item(items: Shape) -> int:
    """What an item of a list takes besides its values."""
    return sum(estimate_tokens(path.rpartition("/")[2]) + _PER_KEY for path, _ in below(items)[1:])


def max_repeats(document: str) -> int:
    """More repeats than this are a loop: the document has no word that often."""
    return max([_LEAST_REPEATS, *(count + 2 for count in word_counts(document).values())])


def word_counts(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.casefold()))


@lru_cache(maxsize=256)
def _shapes_in(field: Shape) -> tuple[Shape, ...]:
    return tuple(shape for _, shape in islice(field.outline(), _MOST_VALUES))


def _origins_of_texts(shape: Shape) -> list[Origin]:
    return [each.origin for each in shape.variants if isinstance(each, Text)]


def _allowance(shape: Shape) -> int:
    origins = _origins_of_texts(shape)
    if Origin.INFERRED in origins:
        return _PER_VALUE + _PER_JUDGED_STRING
    return _PER_VALUE + _PER_STRING if origins else _PER_VALUE
