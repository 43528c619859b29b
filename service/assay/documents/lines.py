"""A document as lines, and the form that makes a line look like a row of some table."""

import re
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from types import EllipsisType
from typing import NamedTuple, TypeAlias

from assay.documents.tokens import estimate_tokens

Extent: TypeAlias = tuple[int, int]
"""The offsets at which a stretch of text starts and ends."""


class Separator(StrEnum):
    """What divides the cells of a row."""

    TAB = "tab"
    BAR = "bar"
    SEMICOLON = "semicolon"
    COMMA = "comma"
    GAP = "gap"  # Two spaces or more.
    SPACE = "space"  # Nothing tells the space between two cells from one within a cell.


_LINE = re.compile(
    r"""
    (?: [^\S\n]{601,}+    # A very long gap, whole, or each piece would search the rest for a blank line.
      | ^.{1,600}$        # An ordinary line.
      | .{1,200}$         # A longer one is cut small: this is its last piece,
      | .{1,200}(?<=\s)   # this a piece that ends between words,
      | .{200}            # and this a piece with no space in it.
    )
    (?:[^\S\n]*+\n)*+     # The line's end, and any blank lines below it.
    """,
    re.MULTILINE | re.VERBOSE,
)
# The surest sign first. In prose, a space follows a comma or a semicolon.
_DELIMITERS = {
    Separator.TAB: re.compile(r"\t"),
    Separator.BAR: re.compile(r"\|"),
    Separator.SEMICOLON: re.compile(r";(?! )"),
    Separator.COMMA: re.compile(r',(?! )(?=(?:[^"]*"[^"]*")*[^"]*$)'),  # Outside quotes.
    Separator.GAP: re.compile(r"(?<=\S) {2,}(?=\S)"),
}
_GROUPED_AMOUNT = re.compile(r"(?<![^\s(-])\W?\d{1,3}(?:[.,]\d{2,3})+(?![^\s)])")  # As in "$1,204.50".
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS_IN_A_ROW = 12  # A line with more, and with no delimiter, is prose.


class ColumnPattern(NamedTuple):
    """What a table's rows have in common with one another, and with its heading."""

    separator: Separator
    cell_count: int = 0
    """0 where only spaces divide them."""
    numbers_at_ends: tuple[bool, bool] = (False, False)
    """For such a row, whether it opens and closes with a number. What lies between varies too much."""


class Form(NamedTuple):
    columns: ColumnPattern
    has_digits: bool
    """Most rows do, and most headings don't."""

    @property
    def is_delimited(self) -> bool:
        return self.columns.separator is not Separator.SPACE


class TextLine:
    """A long document has millions, so each is kept small, and is measured only when somebody asks."""

    __slots__ = ("_form", "_tokens", "start", "text")

    def __init__(self, start: int, text: str) -> None:
        self.start = start
        self.text = text
        self._tokens: int | None = None
        self._form: Form | EllipsisType | None = ...  # Not yet measured. None is a result.

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def content(self) -> Extent:
        """The line without a page break before it, or the line ends after it."""
        first_line = self.text.partition("\n")[0]
        page_breaks = len(first_line) - len(first_line.lstrip("\f"))
        return self.start + page_breaks, self.start + len(first_line)

    @property
    def tokens(self) -> int:
        if self._tokens is None:
            self._tokens = estimate_tokens(self.text)
        return self._tokens

    @property
    def form(self) -> Form | None:
        """None for prose, and for a line that is only drawn."""
        if self._form is ...:
            columns = _columns_of(self.text)
            self._form = form_of(columns, has_digits(self.text)) if columns else None
        return self._form


form_of = lru_cache(maxsize=1024)(Form)  # So that a million rows have one between them.


def lines_of(text: str) -> list[TextLine]:
    """Every line that isn't blank."""
    return [TextLine(match.start(), match[0]) for match in _LINE.finditer(text) if not match[0].isspace()]


def cells_of(row: str, separator: Separator) -> list[Extent]:
    """Each cell's extent in the row, without the spaces around it. An empty cell has one too."""
    if separator is Separator.SPACE:
        return [word.span() for word in re.finditer(r"\S+", row)]
    searched = _without_amounts(row) if separator is Separator.COMMA else row
    delimiters = [each.span() for each in _DELIMITERS[separator].finditer(searched)]
    cells = []
    for (_, start), (end, _) in pairwise([(0, 0), *delimiters, (len(row), len(row))]):
        cell = row[start:end]
        start += len(cell) - len(cell.lstrip())
        cells.append((start, start + len(cell.strip())))
    return cells


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def has_digits(text: str) -> bool:
    return bool(_DIGIT.search(text))


def is_drawn(text: str) -> bool:
    """Whether it has no letter or digit, as a rule of dashes hasn't."""
    return not any(map(str.isalnum, text))


def _columns_of(line: str) -> ColumnPattern | None:
    if is_drawn(line):
        return None
    row = _without_amounts(line.rstrip("\r\n "))
    for separator, delimiter in _DELIMITERS.items():
        if count := len(delimiter.findall(row)):
            return ColumnPattern(separator, cell_count=count + 1)
    words = line.split()
    if len(words) > _MOST_WORDS_IN_A_ROW:
        return None
    return ColumnPattern(Separator.SPACE, numbers_at_ends=(has_digits(words[0]), has_digits(words[-1])))


def _without_amounts(row: str) -> str:
    """The row with nines in place of its amounts, so that the comma of 1,204.50 divides no cells."""
    return _GROUPED_AMOUNT.sub(lambda amount: "9" * len(amount[0]), row)
