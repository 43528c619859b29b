"""The names of countries and their regions: the usual ones from Babel, and ISO's from pycountry.

Names come in two tiers. The second has over a hundred languages, and is loaded only if the first fails.
"""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from babel import Locale

from assay.evidence.folding import fold

_MAJOR_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "id", "tr", "pl", "ru", "hi", "ar", "zh", "ja")
# What addresses say, though neither library has it.
_CUSTOMARY = {
    "AE": ("UAE", "U.A.E"),
    "CD": ("DR Congo",),
    "CI": ("Ivory Coast",),
    "CN": ("P.R. China",),
    "GB": ("UK", "U.K", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"),
    "HK": ("Hong Kong", "Hongkong"),
    "KR": ("Republic of Korea", "Korea"),
    "MM": ("Myanmar", "Burma"),
    "MO": ("Macau",),
    "NL": ("Holland",),
    "SA": ("KSA",),
    "TR": ("Turkey",),
    "US": ("USA", "U.S", "U.S.A"),
}
_ASIDE = re.compile(r" ?[\[(,].*")  # As in "Madrid, Comunidad de" and "Catalunya [Cataluña]".
_ACCENTS = re.compile("[\u0300-\u036f]")


class Gazetteer:
    """Folded names by code, and the other way round. A country is `DE`, and a region `US-TX`."""

    def __init__(self, entries: Iterator[tuple[str, str]]) -> None:
        self._names: dict[str, dict[str, None]] = defaultdict(dict)
        self._codes: dict[str, set[str]] = defaultdict(set)
        codes, names = zip(*entries, strict=True)
        # Folding tens of thousands of names as one text takes a tenth of the time.
        for code, folded in zip(codes, fold("\0".join(names)).split("\0"), strict=True):
            for spelling in (folded, _ACCENTS.sub("", folded)):
                self._names[code][spelling] = None
                self._codes[spelling].add(code)

    def names_of(self, code: str) -> list[str]:
        return list(self._names.get(code, ()))

    def codes_of(self, name: str) -> set[str]:
        return self._codes.get(fold(name).removeprefix("the ").rstrip("."), set())

    def longer_names(self, name: str, code: str) -> list[str]:
        """Other places' names that hold this one, as Papua New Guinea does Guinea."""
        return [each for each, codes in self._codes.items() if name in each and code not in codes]


def tiers(locale: str | None) -> Iterator[Gazetteer]:
    yield usual_names(locale)
    yield _translated_names()


@lru_cache(maxsize=16)
def usual_names(locale: str | None) -> Gazetteer:
    return Gazetteer(_usual_entries(locale))


@cache
def _translated_names() -> Gazetteer:
    return Gazetteer(_translated_entries())


@cache
def alpha_3_codes() -> dict[str, str]:
    """Of every country, by its two letters."""
    import pycountry

    return {country.alpha_2: country.alpha_3 for country in pycountry.countries}


def countries_coded(code: str) -> list[str]:
    """The country, if any, that has these two or three capitals."""
    return [two for two, three in alpha_3_codes().items() if code in (two, three)]


def regions_coded(code: str) -> list[str]:
    """`US-TX` for itself, and for `TX` every region that has those letters in its own country."""
    return _regions_by_code().get(code, [])


@cache
def regions_of(country: str) -> list[str]:
    return [code for code in _region_names() if code.startswith(f"{country}-")]


@cache
def _regions_by_code() -> dict[str, list[str]]:
    regions = defaultdict(list)
    for code in _region_names():
        regions[code].append(code)
        if (letters := code.partition("-")[2]).isalpha():
            regions[letters].append(code)
    return regions


@cache
def _region_names() -> dict[str, str]:
    import pycountry

    return {region.code: region.name for region in pycountry.subdivisions}


def _usual_entries(locale: str | None) -> Iterator[tuple[str, str]]:
    for language in (*_MAJOR_LANGUAGES, *([locale] if locale else [])):
        names = Locale.parse(language).territories
        yield from ((code, names[code]) for code in alpha_3_codes() if code in names)
    yield from _iso_country_names()
    for code, customary in _CUSTOMARY.items():
        yield from ((code, name) for name in customary)
    yield from ((code, _ASIDE.sub("", name)) for code, name in _region_names().items())


def _translated_entries() -> Iterator[tuple[str, str]]:
    import pycountry

    countries = list(_iso_country_names())
    for folder in sorted(Path(pycountry.LOCALES_DIR).glob("*/LC_MESSAGES")):
        yield from _translations(folder / "iso3166-1.mo", countries)
        if folder.parent.name.partition("_")[0] in _MAJOR_LANGUAGES:
            regions = _translations(folder / "iso3166-2.mo", list(_region_names().items()))
            yield from ((code, _ASIDE.sub("", name)) for code, name in regions)


def _translations(catalog: Path, entries: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    if not catalog.exists():
        return
    with catalog.open("rb") as file:
        translate = gettext.GNUTranslations(file).gettext
    for code, name in entries:
        if (translated := translate(name)) != name:
            yield code, translated


def _iso_country_names() -> Iterator[tuple[str, str]]:
    import pycountry

    for country in pycountry.countries:
        fields = dict(country)
        for key in ("name", "official_name", "common_name"):
            if key in fields:
                yield country.alpha_2, fields[key]
