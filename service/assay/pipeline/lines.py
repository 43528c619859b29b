"""A document as lines, and the form that makes a line a row of some table."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from assay.pipeline.tokens import estimate_tokens

# A long line is cut small, after spaces if it has any. Blank lines go with the line above.
_LINE = re.compile(r"(?:^.{1,600}$|.{1,200}$|.{1,200}(?<=\s)|.{200})(?:[^\S\n]*\n)*", re.MULTILINE)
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
    has_digits: bool


@dataclass(frozen=True)
class Line:
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @cached_property
    def form(self) -> Form | None:
        """None for prose, and for a line that is only drawn."""
        if not any(map(str.isalnum, self.text)):
            return None
        columns = self._delimited or self._spaced
        return Form(columns, bool(_DIGIT.search(self.text))) if columns else None

    @property
    def is_delimited(self) -> bool:
        return bool(self._delimited)

    @cached_property
    def _delimited(self) -> str | None:
        text = _GROUPED_AMOUNT.sub("9", self.text.rstrip("\r\n "))
        counts = ((name, len(delimiter.findall(text))) for name, delimiter in _DELIMITERS.items())
        return next((f"{count} {name}" for name, count in counts if count), None)

    @property
    def _spaced(self) -> str | None:
        """Whether it opens and closes with a number. What lies between varies too much."""
        words = self.text.split()
        ends = (bool(_DIGIT.search(word)) for word in (words[0], words[-1]))
        return (
            " ".join("number" if is_number else "word" for is_number, _ in groupby(ends))
            if len(words) <= _MOST_WORDS_IN_A_ROW
            else None
        )


def lines_of(text: str) -> list[Line]:
    """Every line that isn't blank."""
    return [Line(match.start(), match[0]) for match in _LINE.finditer(text) if not match[0].isspace()]
