"""The long runs of digits in a document, however they are grouped."""

import re
from collections import defaultdict
from collections.abc import Iterator

from assay.evidence.matches import DRAWERS, Extent, Offsets, offsets
from assay.evidence.rewritten.source import SourceText

FEWEST_DIGITS = 5
DIALS_ABROAD = re.compile(r"\(?(?:\+|00) ?(?=[1-9])")
_LONGEST_PHONE = 15  # Digits, by E.164.
_LONGEST_RUN = 200  # Characters. A longer one is a row of numbers.
_NOT_DIGITS = re.compile("[^0-9]+")
# Such as `20-45-77`, `+49 (0)30 / 12 34 56` or `(206) 555-0147`. Two spaces end a run, and so does a comma.
_RUN = re.compile(r"(?:\(?\+ ?|\()?[0-9]++(?:(?:\) ?[-/.]? ?| ?\(| ?[-/] ?|[. ])[0-9]++)*+")
# Where two phone numbers make one run, these are they.
_ONE_OF_SEVERAL = re.compile(r"(?:\+[0-9]{1,3} )?(?:\([0-9]++\) ?)?[0-9]++(?:[-.][0-9]++)*+")
_BETWEEN_NUMBERS = re.compile(r" [/-] ")
_SHORTEST_PHONE = 9
_RUNS_ON_LEFT = re.compile(r"(?:[a-z0-9][-/_]?|[0-9][.,])\Z")
# An extension, as in `555-0147x12`, is no part of the number.
_RUNS_ON_RIGHT = re.compile(r"(?!x[0-9])[-/_]?[a-z0-9]|,[0-9]{1,3}(?![0-9-])|%")


def digits_of(text: str) -> str:
    return _NOT_DIGITS.sub("", text)


class DigitRuns:
    def __init__(self, source: SourceText) -> None:
        self._text = source.printed.folded.text
        self._drawers: dict[int, Offsets] = defaultdict(offsets)  # Starts and ends, by turns.
        self.international: list[Extent] = []
        """The runs that start as a phone number with a country code does."""
        for run in _RUN.finditer(self._text):
            if not FEWEST_DIGITS <= len(run[0]) <= _LONGEST_RUN:
                continue
            self._add(*run.span())
            if len(digits_of(run[0])) > _LONGEST_PHONE:
                self._add_parts(run)

    def with_digits(self, digits: str) -> Iterator[Extent]:
        """The runs that have just these, in the folded text."""
        drawer = self._drawers.get(hash(digits) % DRAWERS, offsets())
        for start, end in zip(drawer[::2], drawer[1::2], strict=True):
            if digits_of(self._text[start:end]) == digits:
                yield start, end

    def _add(self, start: int, end: int) -> None:
        run = self._text[start:end]
        self._drawers[hash(digits_of(run)) % DRAWERS].extend((start, end))
        if DIALS_ABROAD.match(run):
            self.international.append((start, end))

    def _add_parts(self, run: re.Match[str]) -> None:
        parts = {each.span() for each in _ONE_OF_SEVERAL.finditer(self._text, *run.span())}
        start = run.start()
        for gap in _BETWEEN_NUMBERS.finditer(self._text, *run.span()):
            parts.add((start, gap.start()))
            start = gap.end()
        parts.add((start, run.end()))
        for start, end in parts - {run.span()}:
            if len(digits_of(self._text[start:end])) >= _SHORTEST_PHONE:
                self._add(start, end)


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether this stretch of a folded text is no part of a longer identifier or of an amount."""
    return not (_RUNS_ON_LEFT.search(text[max(0, start - 2) : start]) or _RUNS_ON_RIGHT.match(text, end))
