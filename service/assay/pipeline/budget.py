"""How many tokens a reply may take. Too few cost a second call; too many let a loop run long."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from assay.contracts.shapes import Origin, Shape, Text

LARGER = 4
"""A reply that was cut off gets this many times its budget, once."""

_LEAST, _MOST = 256, 4096
_PER_VALUE = 12
_PER_STRING = 48
_PER_JUDGED_STRING = 160
_LEAST_REPEATS = 24


def token_budget(fields: Iterable[Shape], document: str) -> int:
    shapes = list(islice((shape for field in fields for _, shape in field.outline()), _MOST // _PER_VALUE))
    # A table's rows take more tokens as JSON than as print: about one for each printed character.
    rows = len(document) if any(map(_grows_with_document, shapes)) else 0
    return max(_LEAST, min(_MOST, rows + sum(map(_allowance, shapes))))


def max_repeats(document: str) -> int:
    """More repeats than this are a loop: the document has no word that often."""
    return max([_LEAST_REPEATS, *(count + 2 for count in word_counts(document).values())])


def word_counts(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.casefold()))


def _grows_with_document(shape: Shape) -> bool:
    return any(each.is_map for each in shape.objects) or any(not each.items.is_choice for each in shape.lists)


def _allowance(shape: Shape) -> int:
    origins = [each.origin for each in shape.variants if isinstance(each, Text)]
    return _PER_VALUE + (_PER_JUDGED_STRING if Origin.INFERRED in origins else _PER_STRING if origins else 0)
