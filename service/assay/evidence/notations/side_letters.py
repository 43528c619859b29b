"""Whether the letter of `940,00 S` says Soll, or is a tax class, a size or a unit."""

import re
from collections import defaultdict
from typing import NamedTuple

from assay.evidence.dates import Dates
from assay.evidence.folding import LETTER, Folded
from assay.evidence.naming import Term, terms_of
from assay.evidence.numerals import SYMBOL

_PAIRS = (("s", "h"), ("d", "c"), ("af", "bij"), ("dr", "cr"), ("-", "+"))  # A debit's mark, and a credit's.
_MARKED = re.compile(
    rf"[0-9](?P<cents>[.,][0-9]{{2}})(?:[ \t;]?(?:{SYMBOL}|eur|usd|gbp|inr|chf))?"
    r'(?:[ \t|;"]{0,8}+(?P<letters>[a-z]|xs|x{1,2}l|af|bij)| ?(?P<sign>[-+]))'
    rf'(?=[\t\n|;"]|  | ?\Z| (?!{LETTER})(?<![-+] ))'
)
# After a row's words. After another amount, the mark would be that one's.
_MARKED_BEFORE = re.compile(
    rf"[ \t](?<={LETTER}.)[ \t]{{0,59}}+(?P<letters>af|bij|dr|cr)[ \t]{{1,20}}+(?:{SYMBOL} ?)?"
    r"[0-9]{1,12}+(?:[.,'][0-9]{3}){0,4}+(?P<cents>[.,][0-9]{2})(?![0-9])"
)
_DAY_WITH_NO_YEAR = re.compile(r" {0,8}[0-3][0-9](?:\.[01][0-9]\.|/[0-3][0-9])\s")
_LONGEST_LABEL = 200
_ROWS_PER_STRAY = 4  # A statement may have another letter once in so many rows, and no oftener.


class Mark(NamedTuple):
    side: Term
    end: int


def marks_of_sides(text: str, folded: Folded, dates: Dates) -> dict[int, Mark]:
    """By the end of the amount that each marks."""
    found = defaultdict[str, list[re.Match[str]]](list)
    for marked in _MARKED.finditer(text):
        is_a_unit = len(marked["letters"] or "") == 1 and folded.span(marked.span("letters")).text.islower()
        if not is_a_unit:
            found[marked["letters"] or marked["sign"]].append(marked)
    for marked in _MARKED_BEFORE.finditer(text):
        if not folded.span(marked.span("letters")).text.islower():
            found[marked["letters"]].append(marked)
    if not found:
        return {}
    marks: dict[int, Mark] = {}
    for debit, credit in _PAIRS:
        rows = sorted(found[debit] + found[credit], key=lambda each: each.start())
        strays = sum(len(found[mark]) for mark in found if mark.isalpha() and mark not in (debit, credit))
        # With no credit beside it, a dash may be an empty cell, and `15.00 S` the standard rate of VAT.
        needs_a_credit = debit == "-" or (debit == "s" and all("." in each["cents"] for each in rows))
        if strays * _ROWS_PER_STRAY > len(rows) or (needs_a_credit and not found[credit]):
            continue
        if _has_a_balance(text, rows) or (found[debit] and _are_dated(text, rows, dates)):
            for mark, side in ((debit, Term.DEBIT), (credit, Term.CREDIT)):
                marks |= {each.end("cents"): Mark(side, each.end()) for each in found[mark]}
    return marks


def _has_a_balance(text: str, rows: list[re.Match[str]]) -> bool:
    """A statement opens or closes with one, and marks it as it does the rows between."""
    labels = (text[_line_start(text, each.start()) : each.start()] for each in rows[:2] + rows[-2:])
    return any(Term.BALANCE in terms_of(label) for label in labels)


def _are_dated(text: str, rows: list[re.Match[str]], dates: Dates) -> bool:
    """Most rows of a statement start with a date, and those of a receipt don't."""
    starts = (_line_start(text, each.start()) for each in rows)
    dated = [
        start for start in starts if _DAY_WITH_NO_YEAR.match(text, start) or dates.between(start, start + 8)
    ]
    return 2 * len(dated) >= len(rows)


def _line_start(text: str, offset: int) -> int:
    reach = max(0, offset - _LONGEST_LABEL)
    return max(reach, text.rfind("\n", reach, offset) + 1)
