"""How many tokens a reply may take. Too few cost a second call; too many let a loop run long."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice

from assay.contracts.outline import below, grows_with_document
from assay.contracts.shapes import Origin, Shape, Text
from assay.documents.tokens import estimate_tokens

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


def _allowance(shape: Shape) -> int:
    origins = [each.origin for each in shape.variants if isinstance(each, Text)]
    if Origin.INFERRED in origins:
        return _PER_VALUE + _PER_JUDGED_STRING
    return _PER_VALUE + _PER_STRING if origins else _PER_VALUE
