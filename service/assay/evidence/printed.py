"""What one document prints."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias

from assay.documents.document import Span
from assay.evidence.conventions import conventions_of
from assay.evidence.currencies import Currencies, is_currency
from assay.evidence.dates import Dates
from assay.evidence.folding import Folded, fold
from assay.evidence.matches import NOWHERE, Extent, Matches
from assay.evidence.numbers import Numbers
from assay.evidence.numerals import is_padded, magnitudes, signs
from assay.evidence.strings import Strings
from assay.evidence.times import Times

Value: TypeAlias = str | int | Decimal

_MOST_DATES = 1_000
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ISO_DATE_TIME = re.compile(rf"{_ISO_DATE.pattern}[t ][0-9]{{2}}:[0-9]{{2}}.*")
_ISO_TIME = re.compile(r"[0-9]{2}:[0-9]{2}.*")
_SIGNED_NUMERAL = re.compile(r"(-?)([0-9][0-9.,']*)")


class Printed:
    """The index of one document. Each part is built when a value first needs it.

    `locale` is spelled as in Babel (`en_IN`). It settles `03/04/2026` and `1.234`; with none, either
    reading is evidence.
    """

    def __init__(self, text: str, locale: str | None) -> None:
        self._original = text
        self._conventions = conventions_of(locale)
        self._matches: dict[tuple[Value, str | None], Matches] = {}

    def numbers(self) -> list[Decimal]:
        """The distinct numbers printed, in order, with every reading of an ambiguous print."""
        return list(dict.fromkeys(self._numbers.all()))

    def has_numbers(self) -> bool:
        return self._numbers.any()

    def dates(self) -> list[date]:
        """The distinct dates printed, in order, with every reading of an ambiguous print."""
        return list(dict.fromkeys(day for printed in self._dates.printed for day in printed.readings))

    def date_texts(self) -> list[str]:
        """The distinct dates, in every wording that they are printed in."""
        spans = (span for day in self.dates()[:_MOST_DATES] for span in self.find(day.isoformat()))
        return list(dict.fromkeys(" ".join(span.text.split()) for span in spans))

    def find(self, value: Value, format: str | None = None) -> list[Span]:  # noqa: A002 (JSON Schema's word)
        """Every span that prints the value, in order."""
        return [self.folded.span(extent) for extent in sorted(set(self.matches(value, format)))]

    def matches(self, value: Value, value_format: str | None = None) -> Matches:
        """As `find`, but lazily and in offsets of the folded text."""
        key = (value, value_format)
        if key not in self._matches:
            self._matches[key] = self._search(value, value_format)
        return self._matches[key]

    @cached_property
    def folded(self) -> Folded:
        return Folded(self._original)

    def _search(self, value: Value, value_format: str | None) -> Matches:
        if not isinstance(value, str):
            return self._numbers.find(Decimal(value))
        text = fold(value).strip()
        if (moments := self._search_moments(text, value_format)) is not None:
            return moments
        if numeral := _SIGNED_NUMERAL.fullmatch(text):
            return self._search_numeral(text, numeral[1], numeral[2])
        verbatim = self._strings.find(text)
        return self._currencies.find(value) if is_currency(value) and not any(verbatim) else verbatim

    def _search_moments(self, text: str, value_format: str | None) -> Matches | None:
        """None if the text is not a date or a time."""
        try:
            if _ISO_DATE.fullmatch(text):
                return self._dates.find(date.fromisoformat(text))
            if value_format == "date-time" and _ISO_DATE_TIME.fullmatch(text):
                moment = datetime.fromisoformat(text.upper())
                return self._times.find(moment.timetz(), moment.date())
            if value_format == "time" and _ISO_TIME.fullmatch(text):
                return self._times.find(time.fromisoformat(text.upper()))
        except ValueError:
            return None
        return None

    def _search_numeral(self, text: str, minus: str, numeral: str) -> Matches:
        """A string of digits is printed letter for letter, or as the number that it holds."""
        verbatim = self._strings.find(text)
        readings = () if is_padded(numeral) else magnitudes(numeral, self._conventions.decimal_mark)
        if not readings:
            return verbatim

        def confirm(start: int) -> Extent | None:
            extent = verbatim.at(start)
            return extent if extent and 1 in signs(self.folded.text, *extent) else None

        # In a string, as in JSON, a single point is the decimal mark whatever the locale.
        number = Decimal(numeral) if numeral.replace(".", "", 1).isdigit() else readings[0]
        as_number = self._numbers.find(number.copy_negate() if minus else number, padded=False)
        return (NOWHERE if minus else Matches(verbatim.candidates, confirm)) | as_number

    @cached_property
    def _currencies(self) -> Currencies:
        return Currencies(self._original, self.folded.text, self._conventions.locale)

    @cached_property
    def _dates(self) -> Dates:
        return Dates(self.folded.text, self._conventions)

    @cached_property
    def _times(self) -> Times:
        return Times(self.folded.text, self._dates)

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self.folded.text, self._conventions, self._dates)

    @cached_property
    def _strings(self) -> Strings:
        return Strings(self.folded.text, self._numbers)
