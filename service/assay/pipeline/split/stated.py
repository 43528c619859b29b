"""What a page states under labels, as far as that tells one document from the next."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from assay.checks.mentions import as_value
from assay.evidence.labelled.statements import Statement, Statements
from assay.evidence.naming import Term, Terms
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.terms import KNOWN, PARTS, SETTLEMENT, SORTS
from assay.evidence.printed import Printed

_HEAD = 1_200
"""In characters. A document says whose it is, and which, within about this many."""
_MOST_VALUES = 2
"""A label with more values than this on one page belongs to the rows of a list."""
_CODE = re.compile(r"(?:[a-z]{1,5} ?[-/] ?|[a-z]{1,3} )?[^\s0-9]{0,12}[0-9]\S*(?: [-/] [0-9]\S*)*")
_NOT_A_CODE = re.compile(r"[0-9]{1,2}[./-][0-9]{1,2}[./-][0-9]{2,4}|[0-9,.]*[.,][0-9]{2}|.{1,2}")
_OF_THE_SENDER = frozenset({Term.TAX, Term.PHONE, Term.FAX, Term.EMAIL, Term.BANK, Term.PAGE, Term.ITEM})
_NUMBERED = frozenset({Term.INVOICE, Term.ORDER, Term.DELIVERY})
_TOTALS_BY_OTHER_NAMES = (
    {Term.DUE},
    {Term.INVOICE, Term.AMOUNT},
    {Term.GROSS, Term.AMOUNT},
    {Term.END, Term.BALANCE},
    {Term.GROSS, Term.WAGE},
)
_NOT_THE_WHOLE = PARTS | SETTLEMENT | {Term.CARRIED, Term.PAGE, Term.QUANTITY, Term.DATE, Term.ITEM}


@dataclass(frozen=True, kw_only=True)
class Stated:
    """The first three have the first value under each label."""

    codes: dict[Terms, str]
    dates: dict[Terms, str]
    texts: dict[Terms, str]
    totals: frozenset[Decimal]
    printed_labels: dict[Terms, str]
    """Of the codes."""

    def compared_with(self, other: "Stated") -> dict[Terms, bool]:
        """For each label that both have, whether they have the same value under it."""
        found: dict[Terms, bool] = {}
        for ours, theirs in ((self.texts, other.texts), (self.dates, other.dates), (self.codes, other.codes)):
            found |= {label: ours[label] == theirs[label] for label in ours.keys() & theirs.keys()}
        return found


def stated_on(text: str) -> Stated:
    statements = Statements(Printed(text, None), frozenset())
    codes: list[tuple[Terms, str]] = []
    texts: list[tuple[Terms, str]] = []
    printed_labels: dict[Terms, str] = {}
    for each in statements.of_texts:
        terms, value = each.label.terms, statements.text[slice(*each.extent)]
        if terms & _OF_THE_SENDER or len(terms - KNOWN) > 2 or _is_in_a_row(each, statements.text):
            continue
        if Term.NUMBER in terms or (terms and terms <= _NUMBERED and not each.label.is_loose):
            if code := code_at_start(value):
                codes.append((terms | {Term.NUMBER}, code))
                printed_labels.setdefault(terms | {Term.NUMBER}, " ".join(each.label.words))
        elif _is_a_name(each, statements.text):
            texts.append((terms, as_value(value)))
    dates = []
    for each in statements.of_dates:
        if each.extent[0] < _HEAD and not _is_in_a_row(each, statements.text):
            dates.append((each.label.terms, str(each.readings)))
    totals = set()
    for each in statements.of_numbers:
        if _is_a_total(each, statements.text):
            totals |= {value for value in each.readings if isinstance(value, Decimal)}
    return Stated(
        codes=_firsts(codes),
        dates=_firsts(dates),
        texts=_firsts(texts),
        totals=frozenset(totals),
        printed_labels=printed_labels,
    )


def code_at_start(folded: str) -> str | None:
    """The identifier that a text starts with, without its punctuation. A date or an amount is none."""
    code = _CODE.match(folded)
    return as_value(code[0]) if code and not _NOT_A_CODE.fullmatch(code[0]) else None


def _is_a_name(statement: Statement, text: str) -> bool:
    if statement.extent[0] >= _HEAD or statement.label.terms & (SORTS - {Term.NAME}):
        return False
    return statement.label.is_paired and _is_beside_its_label(statement, text)


def _is_a_total(statement: Statement, text: str) -> bool:
    terms = statement.label.terms
    is_named = Term.TOTAL in terms or {Term.DUE, Term.AMOUNT} <= terms or terms in _TOTALS_BY_OTHER_NAMES
    return (
        is_named
        and not terms & _NOT_THE_WHOLE
        and len(terms - KNOWN) <= 1
        and not _is_in_a_row(statement, text)
    )


def _is_beside_its_label(statement: Statement, text: str) -> bool:
    start = statement.extent[0]
    return set(statement.label.words) <= set(words_in(text[max(0, start - 200) : start].rpartition("\n")[2]))


def _is_in_a_row(statement: Statement, text: str) -> bool:
    """Whether its label is a column's heading, as "Date" is over the first of a statement's entries."""
    if _is_beside_its_label(statement, text):
        return False
    start = text.rfind("\n", 0, statement.extent[0]) + 1
    line, *below = text[start : start + 600].split("\n")[:3]
    return any(are_like_rows(line, other) for other in below)


def are_like_rows(one: str, other: str) -> bool:
    """Whether two lines have several figures each, and start and end alike."""
    ours, theirs = _form_of(one), _form_of(other)
    if min(ours.count("9"), theirs.count("9")) < 2 or abs(one.count("\t") - other.count("\t")) > 1:
        return False
    return ours[0] == theirs[0] and ours[-1] == theirs[-1]


def _form_of(line: str) -> str:
    return "".join("9" if any(map(str.isdigit, word)) else "a" for word in line.split())


def _firsts(values: list[tuple[Terms, str]]) -> dict[Terms, str]:
    by_label = defaultdict(list)
    for terms, value in values:
        by_label[terms].append(value)
    return {terms: found[0] for terms, found in by_label.items() if len(set(found)) <= _MOST_VALUES}
