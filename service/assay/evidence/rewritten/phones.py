"""A phone number with its country code, where the document prints it without, and the other way round."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.evidence.folding import fold
from assay.evidence.matches import Extent
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.digit_runs import DIALS_ABROAD, DigitRuns, digits_of, stands_alone
from assay.evidence.rewritten.home import HomeCountries
from assay.evidence.rewritten.source import SourceText, Spans

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

_PHONE = re.compile(r"\(?\+?[0-9 ()./-]{7,30}")


def find(value: str, _quote: Quote, source: SourceText) -> Iterator[Spans]:
    wanted = fold(value).removeprefix("tel:")
    if not _PHONE.fullmatch(wanted):
        return
    number, abroad = _international(wanted), source.part(_printed_with_codes)
    extents = abroad.get(_in_e164(number) if number else digits_of(wanted), [])
    if number and not extents:
        extents = _printed_without_code(number, source)
    for extent in extents:
        if stands_alone(source.printed.folded.text, *extent):
            yield (source.printed.folded.span(extent),)


def _printed_with_codes(source: SourceText) -> dict[str, list[Extent]]:
    """The numbers that have a country code, each under its E.164 and under the digits dialled at home."""
    found: dict[str, list[Extent]] = {}
    for start, end in source.part(DigitRuns).international:
        if number := _international(source.printed.folded.text[start:end]):
            for key in (_in_e164(number), *_national_digits(number)):
                found.setdefault(key, []).append((start, end))
    return found


def _printed_without_code(number: "PhoneNumber", source: SourceText) -> list[Extent]:
    runs, text = source.part(DigitRuns), source.printed.folded.text
    extents = []
    for digits in (*_national_digits(number), _in_e164(number).removeprefix("+")):
        extents += [each for each in runs.with_digits(digits) if "+" not in text[each[0] : each[1]]]
    return extents if extents and _is_at_home(number, source) else []


def _in_e164(number: "PhoneNumber") -> str:
    import phonenumbers

    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _international(text: str) -> "PhoneNumber | None":
    """The number, if the text starts with a country code and has a length that its country uses."""
    if not (prefix := DIALS_ABROAD.match(text)):
        return None
    import phonenumbers

    rest = text[prefix.end() :].replace("(0)", "")
    try:
        number = phonenumbers.parse(f"+{digits_of(rest)}")
    except phonenumbers.NumberParseException:
        return None
    length = phonenumbers.is_possible_number_with_reason(number)
    # The parser forgives the 0 that is dialled only at home, but +44 020... reaches nobody.
    is_exact = _in_e164(number) == f"+{digits_of(rest)}"
    return number if is_exact and length == phonenumbers.ValidationResult.IS_POSSIBLE else None


def _national_digits(number: "PhoneNumber") -> set[str]:
    """How it is printed at home: 020 7946 0958 for +44 20 7946 0958."""
    import phonenumbers

    significant = phonenumbers.national_significant_number(number)
    region = phonenumbers.region_code_for_country_code(number.country_code or 0)
    spellings = {
        digits_of(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)),
        (phonenumbers.ndd_prefix_for_region(region, True) or "") + significant,
    }
    # Many countries leave the 0 off a mobile number. Without it, a landline's digits may be anyone's.
    if phonenumbers.number_type(number) != phonenumbers.PhoneNumberType.FIXED_LINE:
        spellings.add(significant)
    return spellings


def _is_at_home(number: "PhoneNumber", source: SourceText) -> bool:
    """Whether the document or the locale bears out a country code that isn't printed."""
    import phonenumbers

    home, code = source.part(HomeCountries), number.country_code or 0
    countries = phonenumbers.region_codes_for_country_code(code)
    return home.prints_calling_code(code) or any(map(home.includes, countries))
