"""A form's boxes, with one character in each, as they are typed or left by OCR: `4 0 8 1` and `|1|4|0|3|`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FEWEST = 4
_MOST = 40  # There is room for an IBAN.
_CHARACTER = r"[0-9a-z](?![0-9a-z]|[.,:/'-][0-9a-z]{2})"
_MARK = r"[-.,/]"
# The first gap sets the kind for all, so that a run in one cell ends with that cell.
_GAPS = (r" {1,2}", r"\t", r" ?\|(?: ?\|)? ?", r" ?\] ?\[ ?")
_RUN = re.compile(
    rf"(?<![0-9a-z'])(?<![0-9a-z][.,/-]){_CHARACTER}(?:"
    + "|".join(rf"(?:(?:{gap}(?:{_MARK}{gap})?|{_MARK}){_CHARACTER}){{{_FEWEST - 1},}}+" for gap in _GAPS)
    + ")"
)
_BETWEEN = r"[-.,/ \t|\[\]]"
_TWO_BOXES = re.compile(rf"{_BETWEEN}[0-9a-z]{_BETWEEN}++[0-9a-z]{_BETWEEN}")
"""The middle of any run. Few texts have this, and it is quicker to search for."""
_NO_CHARACTER = re.compile(r"[\s|\[\]]+")


class Boxed(NamedTuple):
    start: int
    end: int
    joined: str
    """With any marks that are printed between the boxes, as in `14/08/2026`."""


def boxed_in(text: str) -> Iterator[Boxed]:
    """In order. `text` is folded. A run is whole: no part of one is a value."""
    for run in _RUN.finditer(text) if _TWO_BOXES.search(text) else ():
        joined = _NO_CHARACTER.sub("", run[0])
        if len(joined) <= _MOST and _NO_CHARACTER.search(run[0]):
            yield Boxed(*run.span(), joined)
