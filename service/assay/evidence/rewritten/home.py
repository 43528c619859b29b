"""The countries that a document has to do with. One of them must fit a country code that isn't printed."""

import re
from functools import cache, cached_property

from babel import Locale, localedata
from babel.core import get_global

from assay.evidence.rewritten.gazetteer import alpha_3_codes, regions_coded, regions_of, usual_names
from assay.evidence.rewritten.place_names import prints_in, prints_naming
from assay.evidence.rewritten.source import SourceText

# How these countries' addresses end: a region's letters, and then a postcode.
_POSTAL_LINES = {
    "US": re.compile(r"\b([A-Z]{2}),? {1,2}[0-9]{5}(?:-[0-9]{4})?\b(?! [A-Z][a-zäöü])"),
    "CA": re.compile(r"\b([A-Z]{2}),? {1,2}[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]\b"),
    "AU": re.compile(r"\b([A-Z]{2,3}) {1,2}[0-9]{4}\b"),
}
_BRITISH_POSTCODE = re.compile(r"\b[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][ABD-HJLNP-UW-Z]{2}\b")
# The start of an IBAN, of a VAT number, or of a postcode such as CH-8001.
_PREFIX = re.compile(
    r"\b([A-Z]{2})(?:[0-9]{2}(?: ?[0-9A-Z]{4}){3}|[UE]?[ -]?[0-9][0-9.]{7}|-[0-9]{4,5} [A-Z])"
)
_DOMAIN = re.compile(r"(?:@|www\.|://)[a-z0-9.-]{1,80}\.([a-z]{2})\b(?![.-]\w)")
_CALLING_CODE = re.compile(r"\+ ?([1-9][0-9]{0,2})(?=[0-9 ()./-]{7})")
_SHORTEST_REGION = 5  # Letters. Many a shorter name is also a word.


class HomeCountries:
    def __init__(self, source: SourceText) -> None:
        self._source = source
        self._known: dict[str, bool] = {}

    def includes(self, country: str) -> bool:
        """Whether it is the locale's, or the document names it, one of its regions or a chief city."""
        if country not in self._known:
            self._known[country] = country in self._by_form or self._is_named(country)
        return self._known[country]

    def prints_calling_code(self, code: int) -> bool:
        # No calling code is the start of another.
        return any(digits.startswith(str(code)) for digits in self._calling_codes)

    @cached_property
    def _calling_codes(self) -> set[str]:
        return set(_CALLING_CODE.findall(self._source.printed.folded.text))

    @cached_property
    def _by_form(self) -> set[str]:
        text, locale = self._source.text, self._source.locale
        countries = set(_PREFIX.findall(text))
        countries.update(domain.upper().replace("UK", "GB") for domain in _DOMAIN.findall(text))
        for country, line in _POSTAL_LINES.items():
            if any(regions_coded(f"{country}-{letters}") for letters in set(line.findall(text))):
                countries.add(country)
        if _BRITISH_POSTCODE.search(text):
            countries.add("GB")
        if locale:
            countries.add(_territory_of(locale))
        return countries

    def _is_named(self, country: str) -> bool:
        source = self._source
        if country not in alpha_3_codes():
            return False
        if any(not span.text.islower() for span in source.prints_of(_chief_cities(country))):
            return True
        for region in regions_of(country):
            names = prints_in(usual_names(source.locale), region, source)
            if any(len(span.text) >= _SHORTEST_REGION or not span.text.isascii() for span in names):
                return True
        return bool(prints_naming([country], source))


def _territory_of(locale: str) -> str:
    """Germany for `de_DE`, and also for `de`."""
    parsed = Locale.parse(locale)
    likeliest = str(get_global("likely_subtags").get(parsed.language, ""))
    return parsed.territory or likeliest.rpartition("_")[2]


@cache
def _chief_cities(country: str) -> list[str]:
    """Those that its time zones are named for, in English and in its own language: Vienna and Wien."""
    zones = get_global("territory_zones").get(country, ())
    cities = [zone.rpartition("/")[2].replace("_", " ") for zone in zones]
    language = str(get_global("likely_subtags").get(f"und_{country}", "en")).partition("_")[0]
    if localedata.exists(language):
        at_home = Locale.parse(language).time_zones
        cities += [at_home[zone]["city"] for zone in zones if "city" in at_home.get(zone, {})]
    return cities
