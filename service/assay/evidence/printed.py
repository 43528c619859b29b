"""What one document prints."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias

from assay.documents.document import Span
from assay.evidence.buddhist import is_thai
from assay.evidence.conventions import conventions_of
from assay.evidence.currencies import Currencies, is_currency
from assay.evidence.dates import Dates
from assay.evidence.folding import RAISED, Folded, fold
from assay.evidence.matches import NOWHERE, Extent, Matches
from assay.evidence.notations.asked import ANY_NUMBER, NumberFormat, Percentages
from assay.evidence.numbers import Numbers
from assay.evidence.numerals import is_padded, magnitudes, signs
from assay.evidence.strings import Strings
from assay.evidence.times import Moment, Times, moment_of
from assay.evidence.zones import Zones

Value: TypeAlias = str | int | Decimal
ValueFormat: TypeAlias = str | NumberFormat | None
"""How a field writes its value: a string's `format`, or what the field says of its number."""

# A string of digits is as likely a code as a number, so it takes only the plainest readings.
_AMOUNT = NumberFormat(is_money=True, percentages=Percentages.AS_PRINTED, keeps_table_units=True)
_MOST_DATES = 1_000
_ROUNDED_DIGITS = 9
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ISO_MONTH = re.compile(r"([0-9]{4})-([0-9]{2})")
_SIGNED_NUMERAL = re.compile(r"(-?)([0-9][0-9.,']*)")


class Printed:
    """The index of one document. Each part is built when a value first needs it.

    `locale` is spelled as in Babel (`en_IN`). It settles `03/04/2026` and `1.234`; with none, the
    document's own dates and numbers may, and otherwise either reading is evidence.
    """

    def __init__(self, text: str, locale: str | None, *, in_thai: bool = False) -> None:
        """`in_thai` is for a piece of a Thai document, whose years are Buddhist though it has no Thai."""
        self._original = text
        self._conventions = conventions_of(locale)
        self._in_thai = in_thai
        self._matches: dict[tuple[Value, ValueFormat], Matches] = {}

    def numbers(self, *formats: NumberFormat) -> list[Decimal]:
        """The distinct numbers printed, in order, with every reading of an ambiguous print.

        Given the formats of some fields, it is whatever has evidence in one of them, the years of dates too.
        """
        found: list[Decimal] = []
        for asked in dict.fromkeys(formats or [ANY_NUMBER]):
            found += self._numbers.all(asked)
        if not all(asked.is_money for asked in formats):
            found += map(Decimal, self._dates.years())
        return list(dict.fromkeys(found))

    def has_numbers(self) -> bool:
        return self._numbers.any()

    def dates(self) -> list[date]:
        """The distinct dates printed, in order, with every reading of an ambiguous print."""
        return list(dict.fromkeys(day for printed in self._dates.printed for day in printed.readings))

    def numbers_between(
        self, start: int, end: int, asked: NumberFormat = ANY_NUMBER
    ) -> Iterator[tuple[Extent, tuple[Decimal, ...]]]:
        """Each number that starts between these offsets of the folded text, in order, with its readings.

        Extents overlap where a print can be divided in two ways, as `2 150.00` can. A date's year and a
        dash are evidence for a number, and yet state none, so they are left out.
        """
        return self._numbers.between(start, end, asked)

    def worded_numbers_between(self, start: int, end: int) -> Iterator[tuple[Extent, tuple[Decimal, ...]]]:
        """Those of `numbers_between` that are more than a numeral, such as `2.5M` and `thirty`."""
        return self._numbers.worded_between(start, end)

    def dates_between(self, start: int, end: int) -> Iterator[tuple[Extent, tuple[date, ...]]]:
        """Each date that starts between these offsets of the folded text, in order, with its readings."""
        for printed in self._dates.between(start, end):
            yield (printed.start, printed.end), printed.readings

    def date_texts(self) -> list[str]:
        """The distinct dates, in every wording that they are printed in."""
        spans = (span for day in self.dates()[:_MOST_DATES] for span in self.find(day.isoformat()))
        return list(dict.fromkeys(" ".join(span.text.split()) for span in spans))

    def find(self, value: Value, format: ValueFormat = None) -> list[Span]:  # noqa: A002 (JSON Schema's word)
        """Every span that prints the value, in order."""
        return [self.folded.span(extent) for extent in sorted(set(self.matches(value, format)))]

    def matches(self, value: Value, value_format: ValueFormat = None) -> Matches:
        """As `find`, but lazily and in offsets of the folded text."""
        key = (value, value_format)
        if key not in self._matches:
            self._matches[key] = self._search(value, value_format)
        return self._matches[key]

    def setting_of(self, span: Span, moment: Moment) -> tuple[Zones, date | None]:
        """The zone, if any is printed, and the day of the time that this span is the evidence for."""
        return self._times.setting_of(span, moment)

    def is_in_doubt(self, span: Span) -> bool:
        """Whether it is a number whose raised digits may as well be cents as a footnote's mark."""
        return RAISED in fold(span.text) and self._numbers.is_in_doubt(*self.folded.extent(span))

    @cached_property
    def in_thai(self) -> bool:
        locale = self._conventions.locale or ""
        return self._in_thai or locale.partition("_")[0] == "th" or is_thai(self._original)

    @cached_property
    def folded(self) -> Folded:
        return Folded(self._original)

    def _search(self, value: Value, value_format: ValueFormat) -> Matches:
        if not isinstance(value, str):
            asked = value_format if isinstance(value_format, NumberFormat) else ANY_NUMBER
            return self._numbers.find(Decimal(value), asked)
        text = fold(value).strip()
        if (moments := self._search_moments(text, value_format)) is not None:
            return moments
        if numeral := _SIGNED_NUMERAL.fullmatch(text):
            return self._search_numeral(text, numeral[1], numeral[2])
        verbatim = self._strings.find(text)
        if month := _ISO_MONTH.fullmatch(text):
            return verbatim | self._dates.find_month(int(month[1]), int(month[2]))
        return self._currencies.find(value) if is_currency(value) and not any(verbatim) else verbatim

    def _search_moments(self, text: str, value_format: ValueFormat) -> Matches | None:
        """None if the text is not a date or a time."""
        if moment := moment_of(text, value_format):
            return self._times.find(moment)
        try:
            return self._dates.find(date.fromisoformat(text)) if _ISO_DATE.fullmatch(text) else None
        except ValueError:
            return None

    def _search_numeral(self, text: str, minus: str, numeral: str) -> Matches:
        """A string of digits is printed letter for letter, or as the number that it holds."""
        verbatim = self._strings.find(text)
        readings = () if is_padded(numeral) else magnitudes(numeral, self._conventions.decimal_mark)
        if not readings:
            return verbatim

        def confirm(start: int) -> Extent | None:
            extent = verbatim.at(start)
            if extent and self._numbers.is_part_of_a_number(*extent):
                return None
            return extent if extent and 1 in signs(self.folded.text, *extent) else None

        # In a string, as in JSON, a single point is the decimal mark whatever the locale.
        number = Decimal(numeral) if numeral.replace(".", "", 1).isdigit() else readings[0]
        as_number = self._numbers.find(number.copy_negate() if minus else number, _AMOUNT, padded=False)
        if len(numeral) >= _ROUNDED_DIGITS and numeral.isdigit():
            as_number = self._without_exponents(as_number)
        return (NOWHERE if minus else Matches(verbatim.candidates, confirm)) | as_number

    def _without_exponents(self, matches: Matches) -> Matches:
        """A spreadsheet shows a long identifier as `4.08173E+11`, and its last digits are lost."""

        def confirm(start: int) -> Extent | None:
            extent = matches.at(start)
            return None if extent and "e+" in self.folded.text[slice(*extent)] else extent

        return Matches(matches.candidates, confirm)

    @cached_property
    def _currencies(self) -> Currencies:
        return Currencies(self._original, self.folded.text, self._conventions.locale)

    @cached_property
    def _dates(self) -> Dates:
        return Dates(self.folded.text, self._conventions, in_thai=self.in_thai)

    @cached_property
    def _times(self) -> Times:
        return Times(self.folded, self._dates)

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self.folded, self._conventions, self._dates)

    @cached_property
    def _strings(self) -> Strings:
        return Strings(self.folded.text, self._numbers)
