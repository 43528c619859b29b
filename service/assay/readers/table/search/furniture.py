"""A page's header and footer, which stand among a table's rows and are no part of them."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from assay.documents.lines import has_digits
from assay.evidence.naming import Term, terms_of

if TYPE_CHECKING:
    from assay.readers.table.search.cells import Line

_EDGE = 6  # So many lines at a page's head, or at its foot, may be printed on every page.
_LINE_SPACING = 0.6  # In heights of a line. Lines that are closer are one block.


def furniture_in(lines: Sequence["Line"], text: str) -> set["Line"]:
    """The lines at a page's edge that number it, or that another page has too and that stand apart.

    The rest of a wrapped cell may end two pages alike, but it stands close to its row.
    """
    edges = [line for line in lines if _is_at_an_edge(line, lines)]
    pages_with = Counter(wording for wording, _ in {(line.text, line.page) for line in edges})
    numbered = {line for line in edges if has_digits(line.text) and Term.PAGE in terms_of(line.text)}
    repeated = {line for line in edges if pages_with[line.text] > 1}
    marked = numbered | repeated
    return numbered | {line for line in repeated if not _hangs_on_a_row(line, lines, marked, text)}


def _is_at_an_edge(line: "Line", lines: Sequence["Line"], reach: int = _EDGE) -> bool:
    above, below = line.number - reach, line.number + reach
    return above < 0 or below >= len(lines) or lines[above].page != lines[below].page


def _hangs_on_a_row(line: "Line", lines: Sequence["Line"], marked: set["Line"], text: str) -> bool:
    if line.measure is not None and _is_at_an_edge(line, lines, reach=1):
        return False  # Plain text may leave no space under a page's first line, or above its last.
    for step in (-1, 1):
        near = line
        for number in range(line.number + step, line.number + step * _EDGE, step):
            if not (0 <= number < len(lines) and _are_close(near, lines[number], text)):
                break
            near = lines[number]
            if len(near.cells) > (1 if near.has_figures else 2) and near not in marked:
                return True
    return False


def _are_close(one: "Line", other: "Line", text: str) -> bool:
    upper, lower = (one, other) if one.number < other.number else (other, one)
    if upper.page != lower.page:
        return False
    if upper.measure is None:
        return lower.top - upper.bottom < _LINE_SPACING * (lower.bottom - lower.top)
    return text.count("\n", upper.end, lower.start) <= 1
