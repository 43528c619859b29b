"""A document as lines, and the form that makes a line a row of some table."""

import re
from functools import lru_cache
from itertools import groupby
from types import EllipsisType
from typing import NamedTuple

from assay.documents.tokens import estimate_tokens

# A long line is cut small, after spaces if it has any. Blank lines go with the line above. A very long gap is
# taken whole, or each piece of it would look through the rest for a blank line.
_LINE = re.compile(
    r"(?:[^\S\n]{601,}+|^.{1,600}$|.{1,200}$|.{1,200}(?<=\s)|.{200})(?:[^\S\n]*+\n)*+", re.MULTILINE
)
_DELIMITERS = {
    "tab": re.compile(r"\t"),
    "bar": re.compile(r"\|"),
    "semicolon": re.compile(r";(?! )"),
    "comma": re.compile(r',(?! )(?=(?:[^"]*"[^"]*")*[^"]*$)'),
    "gap": re.compile(r"(?<=\S) {2,}(?=\S)"),
}
_GROUPED_AMOUNT = re.compile(r"(?<![^\s(-])\W?\d{1,3}(?:[.,]\d{2,3})+(?![^\s)])")
_DIGIT = re.compile(r"\d")
_MOST_WORDS_IN_A_ROW = 12


class Form(NamedTuple):
    """What the rows of one table have in common."""

    columns: str
    is_delimited: bool
    has_digits: bool


class TextLine:
    """A long document has millions, so each is kept small, and is measured only when somebody asks."""

    __slots__ = ("_form", "_tokens", "start", "text")

    def __init__(self, start: int, text: str) -> None:
        self.start = start
        self.text = text
        self._tokens: int | None = None
        self._form: Form | EllipsisType | None = ...

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def tokens(self) -> int:
        if self._tokens is None:
            self._tokens = estimate_tokens(self.text)
        return self._tokens

    @property
    def form(self) -> Form | None:
        """None for prose, and for a line that is only drawn."""
        if self._form is ...:
            self._form = _form_of(self.text)
        return self._form

    @property
    def is_delimited(self) -> bool:
        return bool(self.form and self.form.is_delimited)


def lines_of(text: str) -> list[TextLine]:
    """Every line that isn't blank."""
    return [TextLine(match.start(), match[0]) for match in _LINE.finditer(text) if not match[0].isspace()]


def _form_of(text: str) -> Form | None:
    if not any(map(str.isalnum, text)):
        return None
    delimited = _delimited(text)
    columns = delimited or _spaced(text)
    return _shared_form(columns, bool(delimited), bool(_DIGIT.search(text))) if columns else None


_shared_form = lru_cache(maxsize=1024)(Form)  # So that a million rows have one between them.


def _delimited(text: str) -> str | None:
    text = _GROUPED_AMOUNT.sub("9", text.rstrip("\r\n "))
    counts = ((name, len(delimiter.findall(text))) for name, delimiter in _DELIMITERS.items())
    return next((f"{count} {name}" for name, count in counts if count), None)


def _spaced(text: str) -> str | None:
    """Whether it opens and closes with a number. What lies between varies too much."""
    words = text.split()
    if len(words) > _MOST_WORDS_IN_A_ROW:
        return None
    ends = (bool(_DIGIT.search(word)) for word in (words[0], words[-1]))
    return " ".join("number" if is_number else "word" for is_number, _ in groupby(ends))
