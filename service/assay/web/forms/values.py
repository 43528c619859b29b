"""One value to the text in its control, and back. Numbers never pass through a float."""

import re
from contextlib import suppress

from assay.contracts.shapes import Number, Shape, Text
from assay.evidence import Printed
from assay.jsonvalues import Json, MalformedJson, dumps, loads

_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_NEITHER_DIGIT_NOR_MARK = re.compile(r"[^\W\d]")


def text_of(value: Json) -> str:
    """What a browser sends back for the value if nobody touches it, line breaks aside."""
    if isinstance(value, str):
        return plain_lines(value).replace("\0", "\ufffd")
    return "" if value is None else dumps(value)


def plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def choices_of(shape: Shape) -> list[Json]:
    return list({dumps(value): value for value in shape.choices if value is not None}.values())


def takes_number(shape: Shape) -> bool:
    return any(isinstance(each, Number) for each in shape.variants)


def takes_text(shape: Shape) -> bool:
    return any(isinstance(each, Text) for each in shape.variants)


def takes_date(shape: Shape) -> bool:
    return any(isinstance(each, Text) and each.format == "date" for each in shape.variants)


def typed(text: str, shape: Shape, locale: str | None, *, was_text: bool = False) -> Json:
    """The value that someone means by the text. Text that means none stays text, for the checks to refuse."""
    if takes_date(shape):
        found = [] if _ISO_DATE.fullmatch(text) else readings(text, shape, locale)
        return found[0] if len(found) == 1 else text
    if was_text and takes_text(shape):
        return text
    with suppress(MalformedJson):
        value = loads(text)
        if not isinstance(value, str) and shape.variants_for(value):
            return value
    # `5k` and `5½` print a 5, and don't mean it.
    if takes_number(shape) and not takes_text(shape) and not _NEITHER_DIGIT_NOR_MARK.search(text):
        found = readings(text.replace("%", ""), shape, locale)  # Whoever types `20%` means 20.
        return found[0] if len(found) == 1 else text
    return text


def readings(text: str, shape: Shape, locale: str | None) -> list[Json]:
    """The values for this field that a piece of the document may print, as the evidence check reads it."""
    printed, plain = Printed(text, locale), " ".join(text.split())
    if takes_date(shape):
        return [day.isoformat() for day in printed.dates()]
    if shape.is_choice:
        return [each for each in choices_of(shape) if isinstance(each, str) and printed.find(each)]
    if takes_number(shape) and (numbers := printed.numbers()):
        whole = all(each.integer for each in shape.variants if isinstance(each, Number))
        with suppress(MalformedJson, ValueError):  # Python won't write an integer of over 4,300 digits.
            found = [loads(f"{int(each) if whole and each == int(each) else each}") for each in numbers]
            # In a field that takes text too, `Flat 12` is text.
            if not takes_text(shape) or not any(map(str.isalpha, text)):
                return found
    return [plain] if plain and takes_text(shape) else []
