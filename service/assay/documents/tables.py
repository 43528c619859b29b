"""The tables of a document: which lines are their rows, and which line heads each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from assay.documents.lines import Form, TextLine

FEWEST_ROWS = 10
"""Fewer lines of one form in a row may be chance."""

_WORD = re.compile(r"[^\W\d_]+")
_ROWS_UNDER_A_HEADING = 3


@dataclass(frozen=True, slots=True)
class Row:
    line: TextLine
    heading: TextLine | None

    @property
    def table(self) -> tuple[Form | None, tuple[str, ...]]:
        """Equal for the rows of one table, over all its pages."""
        return self.line.form, tuple(self.heading.text.split() if self.heading else ())


def rows_of(lines: Sequence[TextLine], names: frozenset[str]) -> list[Row]:
    """`names` are words that a heading is likely to hold."""
    lines = [line for line in lines if any(map(str.isalnum, line.text))]
    runs = [(form, list(run)) for form, run in groupby(lines, key=lambda line: line.form)]
    tabular = _tabular_forms(runs)
    headings: dict[Form, tuple[int, TextLine]] = {}
    rows: list[Row] = []
    above: TextLine | None = None
    for form, run in runs:
        if form in tabular:
            if len(run) >= _ROWS_UNDER_A_HEADING or form not in headings:
                for merit, line in _candidates(above, run[0], names):
                    if _replaces(merit, headings.get(form)):
                        headings[form] = merit, line
            heading = headings[form][1] if form in headings else None
            rows += [Row(line, heading) for line in run if not heading or line.text != heading.text]
        above = run[-1]
    return rows


def words_in(line: TextLine) -> set[str]:
    return set(_WORD.findall(line.text.casefold()))


def _tabular_forms(runs: list[tuple[Form | None, list[TextLine]]]) -> set[Form]:
    """Delimiters mark a row even where a cell wraps onto the next line. Without them it takes a run."""
    counts = Counter[Form]()
    for form, run in runs:
        if form:
            counts[form] = counts[form] + len(run) if run[0].is_delimited else max(counts[form], len(run))
    return {form for form, count in counts.items() if count >= FEWEST_ROWS}


def _candidates(
    above: TextLine | None, first: TextLine, names: frozenset[str]
) -> Iterator[tuple[int, TextLine]]:
    """The lines that may head a run of rows, each with the number of signs that it does."""
    assert first.form
    if first.is_delimited:
        named = len(names & words_in(first)) > 1
        if named or not first.form.has_digits:
            yield (2 * named, first)
    if above and above.form and (first.form.has_digits or names & words_in(above)):
        named = bool(names & words_in(above))
        fits = above.is_delimited and above.form.columns == first.form.columns
        if not above.form.has_digits or named:
            yield (named + 2 * fits, above)


def _replaces(merit: int, current: tuple[int, TextLine] | None) -> bool:
    """A new table has a heading as good as the last one's. A page's title or first row has not."""
    return current is None or merit > current[0] or (merit > 0 and merit >= min(current[0], 2))
