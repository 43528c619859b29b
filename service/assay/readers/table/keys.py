"""The column that tells a table's rows apart, and where else the document prints such values."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from assay.documents.lines import has_digits
from assay.readers.table.search.cells import Line, Look
from assay.readers.table.search.tables import Row

_SHORTEST_KEY = 4
_SHORTEST_NUMERIC_KEY = 6  # A shorter number may as well be a year, a postcode or an amount.
_LONGEST_KEY = 40
_MOST_FORMS = 4
_FEWEST_ROWS = 3
_AMOUNT = re.compile(r"\d[.,]\d")
_RUN = re.compile(r"[0-9]+|[A-Z]+|[a-z]+|.")


def key_column(rows: Sequence[Row]) -> int | None:
    """The first in which every row has a code of its own, and the codes have a few forms between them."""
    if len(rows) < _FEWEST_ROWS:
        return None
    for column in sorted(rows[0].cells):
        cells = [row.cells.get(column) for row in rows]
        texts = {
            cell.text for cell in cells if cell and cell.look is not Look.DATE and _may_be_a_key(cell.text)
        }
        if len(texts) == len(rows) and len(set(map(_form, texts))) <= _MOST_FORMS:
            return column
    return None


def keys_in(lines: Sequence[Line], known: Collection[str]) -> Iterator[tuple[Line, list[str]]]:
    """Each line with the words in it that have the form of the known keys, be they among those or not."""
    forms = "|".join(form for form, _ in Counter(map(_form, known)).most_common())
    pattern = re.compile(rf"(?<![\w./-])(?:{forms})(?![\w/-]|[.,]\d)")
    for line in lines:
        yield line, [key for cell in line.cells for key in pattern.findall(cell.text)]


def _may_be_a_key(text: str) -> bool:
    shortest = _SHORTEST_NUMERIC_KEY if text.isdigit() else _SHORTEST_KEY
    return shortest <= len(text) <= _LONGEST_KEY and has_digits(text) and not _AMOUNT.search(text)


def _form(key: str) -> str:
    """`K-0042` has the form `[A-Z]{1}\\-[0-9]{4}`."""
    parts = []
    for run in _RUN.findall(key):
        kind = "[0-9]" if run.isdigit() else "[A-Z]" if run.isupper() else "[a-z]" if run.islower() else ""
        parts.append(f"{kind}{{{len(run)}}}" if kind and run.isascii() else re.escape(run))
    return "".join(parts)
