"""What a string stands for, where the schema says that it is more than text.

JSON has no dates, and many programs write a decimal as a string. A workbook gives such a string the cell of
its meaning, and an identity compares it by that.
"""

import re
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from enum import Enum, auto

from assay.contracts.kinds import KIND, Kind, words_of
from assay.contracts.shapes import Choice, Number, Shape, Text
from assay.jsonvalues import Json

EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
"""The context in which no decimal is rounded."""
_PYDANTIC_DECIMAL = r"^(?!^[-+.]*$)[+-]?0*"
"""How the pattern starts that some versions of Pydantic give a `Decimal` as a string."""
# No exponent, plus sign or leading zero: such a string would not read the same once it was a number.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


class Meaning(Enum):
    TEXT = auto()
    DECIMAL = auto()
    DATE = auto()
    DATE_TIME = auto()


def meaning_of(shape: Shape, pointer: str) -> Meaning:
    """Only the schema makes a string more than text. The order number 2026-03-04 is no date."""
    texts = [each for each in shape.variants if isinstance(each, Text)]
    formats = {each.format for each in texts}
    if formats & {"date-time", "local date-time"}:
        return Meaning.DATE_TIME
    is_named_date = words_of(pointer.rpartition("/")[2])[-1:] == [Kind.DATE]
    if "date" in formats or shape.keywords.get(KIND, Kind.DATE if is_named_date else None) == Kind.DATE:
        return Meaning.DATE
    # Pydantic describes a `Decimal` as a number or a string, or as a string with a pattern.
    kinds = {type(each) for each in shape.variants} - {Choice}
    is_fraction = any(isinstance(each, Number) and not each.integer for each in shape.variants)
    has_pattern = any((each.pattern or "").startswith(_PYDANTIC_DECIMAL) for each in texts)
    if (kinds == {Number, Text} and is_fraction) or has_pattern or "decimal" in formats:
        return Meaning.DECIMAL
    return Meaning.TEXT


def as_number(value: Json, meaning: Meaning) -> Json:
    """A decimal that was written as a string becomes a number. Anything else stays as it is."""
    if meaning is Meaning.DECIMAL and isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value):
        return Decimal(value)
    return value
