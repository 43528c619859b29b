"""What documents print in place of a zero: `FREE`, `nil`, or a dash in a column of amounts."""

import re
from collections.abc import Iterator
from decimal import Decimal

from assay.evidence.folding import fold
from assay.evidence.matches import Extent
from assay.evidence.notations.spelling import WORD_LETTER
from assay.evidence.notations.worded import WordedNumber
from assay.evidence.numerals import SYMBOL

_WORDS = fold(
    "free of charge|no charge|no cost|no fee|free|nil|waived|complimentary|gratis|grátis|kostenlos|kostenfrei"
    "|versandkostenfrei|gratuite?s?|gratuit[oa]|offerte?|sans frais|sin cargo|sin costo|néant|nihil|percuma"
    "|ücretsiz|bezpłatn[aeiy]|za darmo|zdarma|ingyenes|ilmainen|бесплатно|безкоштовно|δωρεάν|مجان[اي]|חינם"
    "|मुफ़्त|निःशुल्क|miễn phí"
)
_ZERO = re.compile(rf"(?<![\w-])(?:{_WORDS})(?!{WORD_LETTER}|-)|{fold('無料|免费|免費|包邮|무료|ฟรี')}")
_FREE_OF_SOMETHING = re.compile(r"(?:sugar|gluten|fat|alcohol|dairy|toll|duty|feel|hands|smoke|error) \Z")
# `free` has too many other uses in the middle of a sentence.
_OPENS_A_CELL = re.compile(r"(?:\A|[\n\t|:;(*]|  |\b(?:is|are|for) ) *\Z")
_CLOSES_A_CELL = re.compile(r"[.!*)]* ?(?:\Z|[\n\t|;,]| (?: |\Z))")
_REACH = 16

_CELL_EDGE = r"(?:[\t|]|  )"
_DASH = re.compile(r"(?<![^\s|])-{1,2}(?![^\s|])")
_LAST_BEFORE_A_DASH = re.compile(rf"(?:(?:{_CELL_EDGE}|{SYMBOL}|:) *|(?<![^\n]) *)\Z")
_AFTER_A_DASH = re.compile(rf" *(?:{SYMBOL} *)?(?:\|? *(?:\n|\Z)|{_CELL_EDGE})")
_AMOUNT_NEXT = re.compile(rf"[ \t|]+(?:{SYMBOL} ?)?(?:\(?[0-9][0-9.,]*\)?|-)(?![^\s|])")


def zero_words(text: str) -> Iterator[WordedNumber]:
    """In order. `text` is folded."""
    for word in _ZERO.finditer(text):
        start, end = word.span()
        reach = max(0, start - _REACH)
        if word[0] == "free":
            is_apart = _OPENS_A_CELL.search(text, reach, start) or _CLOSES_A_CELL.match(text, end)
            if not is_apart or _FREE_OF_SOMETHING.search(text, reach, start):
                continue
        yield WordedNumber(start, end, (Decimal(0),))


def dashes(text: str) -> Iterator[Extent]:
    """Those that fill a cell. One that starts a line is a bullet, unless an amount comes next."""
    for dash in _DASH.finditer(text):
        start, end = dash.span()
        before = _LAST_BEFORE_A_DASH.search(text, max(0, start - _REACH), start)
        if before and _AFTER_A_DASH.match(text, end):
            starts_its_line = not text[max(0, start - _REACH) : start].rpartition("\n")[2].strip()
            if not starts_its_line or _AMOUNT_NEXT.match(text, end):
                yield start, end
