"""The currency that a document's amounts are in, for a record that has a default or a null there."""

import re

from assay.checks.places.fields import SingleField
from assay.checks.places.page import FormPage
from assay.documents.document import Span
from assay.evidence.currencies import is_currency

_SYMBOL = r"[$£¥\u20a0-\u20c0]"
_CODE = r"\b[A-Z]{3}\b"
_CENTS = r"[.,][0-9]{2}\b"
# A code needs an amount with cents beside it, since ALL, CUP and TOP are words too.
_BESIDE_AN_AMOUNT = re.compile(
    rf"({_SYMBOL}) ?[0-9]|[0-9] ?({_SYMBOL})|({_CODE}) ?[0-9][0-9,.]{{0,16}}{_CENTS}|{_CENTS} ?({_CODE})"
)
_SHARED_SYMBOLS = "$¥"
_SEARCHED = 20_000  # In characters.


def stated_currency(page: FormPage, field: SingleField) -> tuple[Span, ...]:
    """Empty if the default is printed too. A `$` rules out EUR, but names no currency for a null."""
    if isinstance(field.value, str) and any(page.printed.matches(field.value)):
        return ()
    for found in _BESIDE_AN_AMOUNT.finditer(page.original, 0, _SEARCHED):
        group = found.lastindex or 0
        mark = found[group]
        if is_currency(mark) if mark.isalpha() else (field.value or mark not in _SHARED_SYMBOLS):
            return (Span(*found.span(group), mark),)
    return ()
