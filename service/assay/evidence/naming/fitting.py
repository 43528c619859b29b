"""How well a label's terms fit a field's.

| Label            | `total` | `tax` | `policy_number` |
|------------------|--------:|------:|----------------:|
| Grand total      |       1 |    −1 |              −1 |
| Total deductions |    0.63 |     0 |              −1 |
| Total VAT        |      −1 |   0.9 |              −1 |
| Claim no.        |      −1 |    −1 |               0 |
| Policy no.       |      −1 |    −1 |               1 |
"""

from functools import lru_cache

from assay.evidence.naming.fields import FieldName
from assay.evidence.naming.phrases import terms_of
from assay.evidence.naming.terms import KNOWN, MONEY, PARTIES, PARTS, SETTLEMENT, SORTS, WHOLE, Term, Terms

NAMES_IT, NAMES_ANOTHER = 1.0, -1.0
_NEARLY = 0.9  # It leaves out what goes without saying: "Tax" for `tax_amount`.
_LOOSELY = 0.8  # Often the same value, and not always: "Amount due" for `total`.
_PERHAPS = 0.6  # The 10 of "Discount 10%" for `discount`, which is more often its amount.
_VAGUELY = 0.4  # The right sort of value, and no more: "Date" for `due_date`.
_BARELY = 0.2  # "Order date" for `date`, which is right on an order and wrong on an invoice.
# What is left of a fit for each word that only the label has.
_WITH_UNKNOWN_WORD, _WITH_OTHER_MARK = 0.7, 0.5

# Sorts that print the same kind of value.
_KINDRED = (
    MONEY,
    {Term.PRICE, Term.RATE},
    {Term.DATE, Term.TIME},
    {Term.NAME, Term.DESCRIPTION},
    {Term.NUMBER, Term.QUANTITY},
    {Term.TOTAL, Term.QUANTITY},
)
_NO_TOTAL = PARTS | SETTLEMENT | {Term.CARRIED, Term.START, Term.PAGE}
# For a field that is only a `date` or an `amount`, the marks of values that it is surely not.
_NEVER_MEANT = {Term.BIRTH, Term.CHANGE, Term.ROUNDING, Term.POINTS, Term.PAGE}
# A statement is dated by its close, a check by its order, and a delivery note by its delivery.
_MAY_DATE_A_DOCUMENT = {Term.END, Term.ORDER, Term.DELIVERY}
# Marks that say little against a field: a shop's "Ref" may well be its invoice number.
_MILD = {Term.REFERENCE, Term.ITEM}
# Marks that may be idle, but leave a doubt: each page of a statement has a balance that is carried forward.
_BEST_FIT_WITH: dict[str, float] = {Term.CREDIT: _PERHAPS, Term.CARRIED: _WITH_UNKNOWN_WORD}
_OFTEN_ONE = (
    {Term.COMPANY, *PARTIES},
    {Term.BUYER, Term.DELIVERY},
    {Term.DUE, Term.BALANCE, Term.END},
    {Term.BUYER, Term.ACCOUNT},
    {Term.COMPANY, Term.TAX},
    {Term.DUE, Term.PAID, Term.WAGE},
    {Term.CREDIT, Term.PAID},
    {Term.CHARGE, Term.TIP, Term.DELIVERY},
)


def fit(label: str, name: FieldName) -> float:
    """Near 1 if the label names the field, 0 if it says nothing, and −1 if it names something else."""
    return fit_of_terms(terms_of(label), name)


@lru_cache(maxsize=16384)
def fit_of_terms(label: Terms, name: FieldName) -> float:
    if not label:
        return 0
    by_key, *by_others = (_fit(label, wording, name) for wording in name.wordings)
    return max([by_key, *(each for each in by_others if each >= _LOOSELY)])


def is_grand_total(name: FieldName) -> bool:
    """Whether the field is the amount that a bill comes to."""
    return not name.is_in_list and _is_whole(name.terms)


def _is_whole(wording: Terms) -> bool:
    marks = wording - MONEY - {Term.INVOICE, Term.ORDER}
    return bool(wording & MONEY) and marks <= WHOLE and bool(marks or wording & {Term.TOTAL, Term.INVOICE})


def _fit(label: Terms, wording: Terms, name: FieldName) -> float:
    if not _are_of_one_sort(label & SORTS, wording & SORTS):
        return NAMES_ANOTHER
    unknown = label - KNOWN - wording - name.mentioned
    if _is_whole(wording) and not name.is_in_list:
        score = _as_grand_total(label, wording, name.mentioned)
    elif wording - MONEY == {Term.NET, Term.WAGE} and label - MONEY == {Term.DUE}:
        score = _LOOSELY  # "Net à payer".
    else:
        idle = _idle_marks(label, wording, is_in_list=name.is_in_list)
        score = _by_marks(label - idle, wording - idle, name.mentioned)
        score = min([score, *(_BEST_FIT_WITH.get(mark, NAMES_IT) for mark in label & idle)])
    # Words that we don't know may change what the others mean, so they weaken a "no" as they do a "yes".
    return score * _WITH_UNKNOWN_WORD ** len(unknown)


def _idle_marks(label: Terms, wording: Terms, *, is_in_list: bool) -> set[Term]:
    """Those that go without saying for this field."""
    idle = {Term.ITEM} if is_in_list and wording & SORTS else set()
    if Term.COMPANY not in wording or wording & PARTIES:
        idle.add(Term.COMPANY)
    if Term.CREDIT not in wording and wording.isdisjoint(MONEY):  # A credit note's "Credit date".
        idle.add(Term.CREDIT)
    if Term.BALANCE in wording and Term.CARRIED not in wording:
        idle.add(Term.CARRIED)
    if Term.GROSS in label & wording or (Term.WAGE not in wording and label & wording & {Term.NET, Term.TAX}):
        idle.add(Term.WAGE)
    return idle


def _are_of_one_sort(ours: Terms, theirs: Terms) -> bool:
    if not ours or not theirs or ours & theirs:
        return True
    return any(ours & kindred and theirs & kindred for kindred in _KINDRED)


def _as_grand_total(label: Terms, wording: Terms, mentioned: Terms) -> float:
    wanted = (wording | mentioned) & WHOLE
    if label & _NO_TOTAL == {Term.ROUNDING} and Term.TOTAL in label:
        return _LOOSELY
    if Term.QUANTITY in label or (label & _NO_TOTAL and not {Term.NET, Term.DUE} <= label):
        return NAMES_ANOTHER
    if {Term.ACCOUNT, Term.DUE} <= label and Term.DUE not in wording:  # With what earlier bills left owing.
        return _VAGUELY
    if Term.ITEM in label:  # The sum of the lines, before anything is added.
        return _VAGUELY if Term.TOTAL in label else 0
    if label & wanted or (Term.FINAL in label and Term.DUE not in wording):
        return NAMES_IT
    if Term.DUE in label:
        return _LOOSELY
    if label & {Term.TOTAL, Term.GROSS, Term.FINAL} or {Term.INVOICE, Term.AMOUNT} <= label:
        return _LOOSELY if Term.DUE in wording else _NEARLY
    return _VAGUELY if label & {Term.AMOUNT, Term.BALANCE} else 0


def _by_marks(label: Terms, wording: Terms, mentioned: Terms) -> float:
    wanted, marks = wording - SORTS, label - SORTS
    others = (marks & KNOWN) - wanted - mentioned
    sort_fit = _sort_fit(label & SORTS, wording & SORTS)
    if not wanted:
        return _without_marks(others, wording, sort_fit if label & SORTS else 0)
    if shared := wanted & marks:
        if wanted & PARTIES and others & PARTIES and not shared & PARTIES:
            return NAMES_ANOTHER
        others -= {Term.INVOICE, Term.FINAL, *([Term.END] if wanted == {Term.BALANCE} else [])}
        if others and shared != wanted and wanted <= KNOWN and not _may_be_one(wanted - shared, others):
            return NAMES_ANOTHER  # "Opening balance" for `closing_balance`.
        return sort_fit * len(shared) / len(wanted) * _WITH_OTHER_MARK ** len(others)
    if wording == {Term.INVOICE, Term.DATE} and others and others <= _MAY_DATE_A_DOCUMENT:
        return 0
    if others and wanted <= KNOWN and not _may_be_one(wanted, others):
        return NAMES_ANOTHER
    if others or marks - KNOWN or not label & wording:
        return 0
    # The document's own date needs no more words. A bare "No." may as well be a house's.
    return _NEARLY if wording == {Term.INVOICE, Term.DATE} else _VAGUELY


def _without_marks(marks: Terms, wording: Terms, sort_fit: float) -> float:
    """For a field such as `date` or `name`."""
    if marks & _NEVER_MEANT or (Term.DATE in wording and marks & {Term.DUE, Term.END}):
        return NAMES_ANOTHER
    if marks == {Term.INVOICE}:
        return sort_fit
    if marks and wording == {Term.AMOUNT} and marks <= WHOLE:
        return _LOOSELY
    return sort_fit * (_BARELY if marks else _NEARLY)


def _sort_fit(ours: Terms, theirs: Terms) -> float:
    if ours == {Term.RATE} and Term.AMOUNT in theirs:
        return _PERHAPS
    if ours & theirs or not (ours or theirs) or (ours == {Term.TOTAL} and not theirs):
        return NAMES_IT
    if not ours or not theirs or all(each & {Term.AMOUNT, Term.TOTAL} for each in (ours, theirs)):
        return _NEARLY
    return _LOOSELY if (ours | theirs) <= {Term.NAME, Term.DESCRIPTION} else _VAGUELY


def _may_be_one(wanted: Terms, others: Terms) -> bool:
    if others <= _MILD or wanted <= _MILD:
        return True
    if Term.WAGE in wanted:  # It may stand under "Total payments", or "Bank deposit".
        return True
    if wanted & PARTIES and others & PARTIES:
        return False
    return any(wanted & kindred and others & kindred for kindred in _OFTEN_ONE)
