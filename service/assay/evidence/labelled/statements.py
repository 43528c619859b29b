"""Every value that a document states under a label."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from assay.evidence.labelled.cells import CELL_BREAK
from assay.evidence.labelled.label import FIGURE, ValueLabel
from assay.evidence.labelled.labels import LabelReader
from assay.evidence.matches import Extent
from assay.evidence.naming.lexicon import ACCENT, ASCII_WORD, WORD, Words, lexicon, words_in
from assay.evidence.naming.phrases import each_phrase, phrases_of
from assay.evidence.naming.terms import KNOWN, Terms
from assay.evidence.printed import Printed

_EACH_END = 10_000
"""In characters, about three pages. A long document says what it is at its start, and sums up at its end."""
_LONGEST_TEXT = 120
_WORDS_IN_RUN_ON = 4

# It matches whether or not a word follows. To fail and try again would take minutes on a long gap.
_AFTER_BREAK = re.compile(rf"(?:^|:|;|{CELL_BREAK.pattern})[^\w\n:;\t|]*(?=(?P<word>\w?))", re.MULTILINE)
_TO_VALUE = re.compile(r"[^\w\n:;\t|]*(?=\w)")
# A code stops a label whole, though it may start with a word, as INV-101 does.
_STOP = r"(?P<stop>[\n\t|:;]|[0-9]+|[a-z]{1,6}+[-/]?[0-9]+)"
_WORD_OR_STOP = re.compile(rf"{_STOP}|(?:{WORD.pattern}|{ACCENT})+")
_ASCII_WORD_OR_STOP = re.compile(f"{_STOP}|{ASCII_WORD.pattern}")
_TOKEN = re.compile(r"\S+")


class Statement(NamedTuple):
    extent: Extent
    """Of the value. Where a text ends is a guess: with its cell, or before the next label."""
    label: ValueLabel
    readings: tuple[Decimal, ...] | tuple[date, ...] = ()


class Statements:
    """Each part is found when it is first asked for. A value with two labels makes two statements."""

    def __init__(self, printed: Printed, own_words: Terms) -> None:
        self.text = printed.folded.text
        self.labels = LabelReader(printed, own_words)
        self.lines = self.labels.lines
        self._printed = printed
        self._ours = KNOWN | own_words

    @cached_property
    def of_numbers(self) -> list[Statement]:
        found = []
        for start, end in self.ranges:
            for extent, readings in self._printed.numbers_between(start, end):
                found += [Statement(extent, label, readings) for label in self.labels.of_number(extent)]
        return found

    @cached_property
    def of_dates(self) -> list[Statement]:
        found = []
        for start, end in self.ranges:
            for extent, readings in self._printed.dates_between(start, end):
                found += [Statement(extent, label, readings) for label in self.labels.of_date(extent)]
        return found

    @cached_property
    def of_texts(self) -> list[Statement]:
        found = []
        for start in self._starts_of_texts():
            labels = self.labels.of_text(start)
            if labels and (extent := self._text_at(start)):
                found += [Statement(extent, label) for label in labels]
        return found

    @cached_property
    def ranges(self) -> Sequence[Extent]:
        """The parts of the text that are searched."""
        length = len(self.text)
        return [(0, length)] if length <= 2 * _EACH_END else [(0, _EACH_END), (length - _EACH_END, length)]

    def _starts_of_texts(self) -> Iterable[int]:
        """A text starts a cell, follows a colon, or follows a word that may end a label."""
        starts = set[int]()
        for start, end in self.ranges:
            starts.update(each.end() for each in _AFTER_BREAK.finditer(self.text, start, end) if each["word"])
            starts.update(self._after_known_words(start, end))
        return sorted(starts)

    def _after_known_words(self, start: int, end: int) -> Iterator[int]:
        """Where each run of words that we know ends, as "Bill to" does in `Bill to Alder Ltd`."""
        found, words = _words_and_stops(self.text, start, end)
        position, run_end = 0, None
        for phrase in each_phrase(words):
            position += phrase.length
            last = found[position - 1]
            if not self._ours.issuperset(phrase.terms) or last["stop"]:
                if run_end and (gap := _TO_VALUE.match(self.text, run_end)) and gap[0]:
                    yield gap.end()
                run_end = None
            elif run_end or not phrase.is_idle:
                run_end = last.end()

    def _text_at(self, start: int) -> Extent | None:
        """None if what stands there is more of a label, or says that there is no value."""
        line = self.lines.at(start)
        cell = self.text[start : min(line.cell_at(start)[1], start + _LONGEST_TEXT)].partition("</")[0]
        value, colon, after = cell.partition(":")
        if colon and (after[:1].isdigit() or after.startswith("//")):  # A time, or a link.
            value, colon = cell, ""
        tokens = list(islice(_TOKEN.finditer(value), _WORDS_IN_RUN_ON + 1 if line.is_run_on else None))
        if line.is_run_on and len(tokens) > _WORDS_IN_RUN_ON:
            tokens, colon = tokens[:_WORDS_IN_RUN_ON], ""
        elif colon and line.cell_at(start)[0] == start:
            return None
        if colon:  # The last words are the next label.
            tokens = tokens[:-1]
            while tokens and self._is_label(tokens[-1][0]):
                tokens.pop()
        text = value[: tokens[-1].end()] if tokens else ""
        if not text or (words_in(text) in lexicon().signs["nothing"] and not FIGURE.search(text)):
            return None
        if line.is_run_on and self._is_label(tokens[0][0].partition(".")[0].partition(":")[0]):
            return None
        is_opened = start > 0 and self.text[start - 1] in "(+"  # As a phone number is.
        return start - is_opened, start + len(text)

    def _is_label(self, text: str) -> bool:
        if FIGURE.search(text):
            return False
        return all(self._ours.issuperset(each.terms) for each in phrases_of(words_in(text)))


def _words_and_stops(text: str, start: int, end: int) -> tuple[list[re.Match[str]], Words]:
    """Each match, and each as the vocabulary spells it."""
    if text.isascii():
        found = list(_ASCII_WORD_OR_STOP.finditer(text, start, end))
        return found, tuple(map(itemgetter(0), found))
    found = list(_WORD_OR_STOP.finditer(text, start, end))
    return found, tuple(each[0] if each[0].isascii() else "".join(words_in(each[0])) for each in found)
