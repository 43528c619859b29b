"""Captions that scale the table under them: `(in thousands)`, `€m`, `in TEUR`, `単位:百万円`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from assay.evidence.conventions import currency_words
from assay.evidence.folding import fold
from assay.evidence.notations.languages import currency_names
from assay.evidence.notations.scales import is_sure, scale_word_at
from assay.evidence.notations.spelling import WORD_LETTER
from assay.evidence.numerals import SYMBOL

_CODES = "usd|eur|gbp|chf|inr|sek|nok|dkk"
# Every branch of these starts with a plain character, which lets a search skip the rest of the text.
_ZEROS = re.compile(r"000(?:'?s)?(?![0-9]|[.,][0-9])")
_BEFORE_ZEROS = re.compile(rf"(?:(?:{SYMBOL}|\b(?:{_CODES}|rs\.?|rm)) ?'?|(?<![\w.,'])'|\(|\bin )\Z")
_ABBREVIATED = re.compile(rf"[tkm](?<!\w.)(?:{_CODES}|€)(?!\w)|[$£€](?:m|mn|k)(?![\w.])")
_LEADS = ("in", "en", "em", "w", "v", "в", "у", "i", "dalam", "rs", "rs.", "rm", *_CODES.split("|"))
_BEFORE_A_SCALE = re.compile(
    "|".join(
        [*(re.escape(fold(lead)) + " " for lead in _LEADS), *map(re.escape, ("$ ", "€ ", "£ ", "₹ ", "("))]
    )
    + fold("|単位 ?: ?|单位 ?: ?(?:人民币)?|單位 ?: ?|단위 ?: ?")
)
_AFTER_A_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}(?:[.,][0-9]+)? ?\Z")
_WORD = re.compile(f"{WORD_LETTER}+")
_LONGEST_LINE = 140  # A longer one is prose.
_MOST_LINES_WITHOUT_AMOUNTS = 8
_SENTENCE = re.compile(r"(?:[^\s]+ ){8}[^\s]*[^\W0-9]\.\s*\Z")
_LINE = re.compile(r"[^\n]+")
_HAS_FIGURES = re.compile(r"[0-9]\)? *(?:[\t|]|\Z)")
_IS_A_CELL = re.compile(rf"\)?(?:[\t|;]|  |[ \t]*(?:\n|\Z)| (?:{SYMBOL} ?)?[-(0-9])")
# Rows that a caption doesn't speak of, whether or not it says so.
_UNSCALED_ROW = re.compile(
    fold(
        r"\bper\b|\beps\b|\b(?:je|pro) aktie|\bpar action|\bpor acci"
        r"|%|ratio\b|margin|employees|headcount|number of|株当たり|每股"
    )
)
_CELL_EDGE = re.compile(r"[\t|;]|  ")
_ENDS_ROW = re.compile(r"\)?[ \t|]*(?:\n|\Z)")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")


class Caption(NamedTuple):
    start: int
    """Of the text that it speaks of."""
    end: int
    exponent: int
    has_exceptions: bool
    heads_one_column: bool


class CellScale(NamedTuple):
    exponent: int
    is_certain: bool


class Captions:
    def __init__(self, text: str, locale: str | None) -> None:
        self._text = text
        self._locale = locale

    @cached_property
    def exponents(self) -> frozenset[int]:
        return frozenset(caption.exponent for caption in self._captions)

    def scale_of(self, start: int, end: int) -> CellScale | None:
        """For the numeral there, if it is a figure in a table that has a caption."""
        index = bisect_right(self._captions, start, key=lambda caption: caption.start) - 1
        if index < 0 or start >= self._captions[index].end or not _IS_A_CELL.match(self._text, end):
            return None
        caption, numeral = self._captions[index], self._text[start:end]
        label = self._text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
        if _UNSCALED_ROW.search(re.split(r"[0-9]", label)[0]):
            return None
        # It may be a column's year, the number of a note, or an amount per share.
        is_no_amount = _YEAR.fullmatch(numeral) or (
            len(numeral) <= 2 and not _ENDS_ROW.match(self._text, end)
        )
        is_exception = caption.has_exceptions and numeral[-3:-2] in (".", ",")
        return CellScale(caption.exponent, not (is_no_amount or is_exception or caption.heads_one_column))

    @cached_property
    def _captions(self) -> list[Caption]:
        mentions = [each for each in sorted(set(self._mentions())) if self._is_a_caption(*each[:2])]
        limits = [*(start for start, _, _ in mentions[1:]), len(self._text)]
        captions = []
        for (start, end, exponent), limit in zip(mentions, limits, strict=False):
            before, after = self._rest_of_line(start, end)
            # `Revenue ($m)  2.5` speaks of its own row alone, and `($m)  2026  2025` of all below.
            labels_a_row = bool(_HAS_FIGURES.search(_YEAR.sub("", after)))
            table_end = end + len(after) if labels_a_row else self._end_of_table(end + len(after), limit)
            has_exceptions = "," in after or "exce" in after
            heads_one_column = not labels_a_row and bool(_CELL_EDGE.search(before.strip()))
            captions.append(Caption(end, table_end, exponent, has_exceptions, heads_one_column))
        return captions

    def _mentions(self) -> Iterator[tuple[int, int, int]]:
        """The start, the end and the power of ten of each."""
        text = self._text
        for zeros in _ZEROS.finditer(text):
            if lead := _BEFORE_ZEROS.search(text, max(0, zeros.start() - 6), zeros.start()):
                yield lead.start(), zeros.end(), 3
        for short in _ABBREVIATED.finditer(text):
            yield *short.span(), 6 if "m" in short[0] else 3
        for lead in _BEFORE_A_SCALE.finditer(text):
            if lead[0][0].isalpha() and text[lead.start() - 1 : lead.start()].isalnum():
                continue
            exponent, end = 0, lead.end()
            while (word := scale_word_at(text, end, self._locale)) and is_sure(word):
                exponent, end = exponent + word.exponent, word.end  # 百万 is a hundred times ten thousand.
            if 3 <= exponent <= 12:
                yield lead.start(), end, exponent

    def _is_a_caption(self, start: int, end: int) -> bool:
        """`5 TEUR` is none, and nor is `sold in thousands of shops`."""
        before, after = self._rest_of_line(start, end)
        if len(before + after) > _LONGEST_LINE or _AFTER_A_NUMBER.search(before):
            return False
        words = _WORD.findall(re.split(r"[,;:)\t|]|  |exce|unless", after)[0])
        is_money = any(word in currency_words() or word in currency_names() for word in words)
        return not words or (is_money and len(words) <= 5)

    def _rest_of_line(self, start: int, end: int) -> tuple[str, str]:
        before = self._text[max(0, start - _LONGEST_LINE - 1) : start].rpartition("\n")[2]
        return before, self._text[end : end + _LONGEST_LINE + 1].partition("\n")[0]

    def _end_of_table(self, start: int, limit: int) -> int:
        """It ends before prose, or where its figures stop."""
        end, lines_without = start, 0
        for line in _LINE.finditer(self._text, start, limit):
            if _HAS_FIGURES.search(line[0]):
                end, lines_without = line.end(), 0
            elif (
                len(line[0]) > _LONGEST_LINE
                or _SENTENCE.search(line[0])
                or (lines_without := lines_without + 1) > _MOST_LINES_WITHOUT_AMOUNTS
            ):
                break
        return end
