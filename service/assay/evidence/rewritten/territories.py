"""A country or a region by its code, where the document names it, and by its name from its code."""

import re
from collections.abc import Iterable, Iterator

from assay.documents.document import Span
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.gazetteer import (
    alpha_3_codes,
    countries_coded,
    regions_coded,
    tiers,
    usual_names,
)
from assay.evidence.rewritten.home import HomeCountries
from assay.evidence.rewritten.place_names import prints_naming
from assay.evidence.rewritten.source import SourceText, Spans, Topic, topics_of
from assay.evidence.rewritten.stray import is_a_code, is_a_country_code

_CODE = re.compile("[A-Z]{2,3}|[A-Z]{2}-[A-Z0-9]{1,3}")
_BEFORE_A_POSTCODE = re.compile(r"\b[A-Z]{2}(?=-[0-9]{4,5} [^\W\d])")  # As in `CH-8001 Zürich`.
_LONGEST_NAME = 60
# Where addresses have a region's letters, for a document that doesn't show which country it is from.
_LETTERED_COUNTRIES = ("US", "CA", "AU", "BR")


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    topics = topics_of(quote) & {Topic.COUNTRY, Topic.REGION}
    code = value.upper() if topics else value
    places = [*countries_coded(code), *regions_coded(code)] if _CODE.fullmatch(code) else []
    is_by_name = not places and bool(topics) and len(value) <= _LONGEST_NAME
    if is_by_name or (topics and code == "UK"):
        places = next((sorted(codes) for each in tiers(source.locale) if (codes := each.codes_of(value))), [])

    # `CA` is Canada to a field for a country, and California to one for a state.
    countries = [each for each in places if "-" not in each and topics != {Topic.REGION}]
    regions = [each for each in places if "-" in each and topics != {Topic.COUNTRY}]
    spans = [*_country_codes(countries, source), *_region_codes(regions, code, source)]
    for span in spans or prints_naming([*countries, *regions], source):
        yield (span,)


def shows_place(name: str, source: SourceText) -> bool:
    places = usual_names(source.locale).codes_of(name)
    countries, regions = (
        [each for each in places if "-" not in each],
        [each for each in places if "-" in each],
    )
    if any(map(source.part(HomeCountries).includes, countries)):
        return True
    codes = [*_country_codes(countries, source), *_region_codes(regions, name, source)]
    return bool(codes or prints_naming(regions, source))


def _country_codes(countries: Iterable[str], source: SourceText) -> Iterator[Span]:
    for country in countries:
        for span in source.prints_of([country, alpha_3_codes()[country]]):
            if span.text.isupper() and is_a_country_code(span, source):
                yield span
        yield from source.part(_postcode_prefixes).get(country, ())


def _postcode_prefixes(source: SourceText) -> dict[str, list[Span]]:
    prefixes: dict[str, list[Span]] = {}
    for match in _BEFORE_A_POSTCODE.finditer(source.text):
        prefixes.setdefault(match[0], []).append(source.span(*match.span()))
    return prefixes


def _region_codes(regions: Iterable[str], wanted: str, source: SourceText) -> Iterator[Span]:
    for region in regions:
        letters = region.partition("-")[2]
        yield from (span for span in source.prints_of([region]) if span.text.isupper())
        if len(letters) < 2 or not letters.isalpha():
            continue
        spans = [
            span for span in source.prints_of([letters]) if span.text.isupper() and is_a_code(span, source)
        ]
        if spans and (wanted == letters or _is_meant(region, source)):
            yield from spans


def _is_meant(region: str, source: SourceText) -> bool:
    """`WA` is Washington in the United States, and Western Australia in Australia."""
    country, _, letters = region.partition("-")
    candidates = [each.partition("-")[0] for each in regions_coded(letters)]
    if shown := [each for each in candidates if source.part(HomeCountries).includes(each)]:
        return country in shown
    return country == next((each for each in _LETTERED_COUNTRIES if each in candidates), None)
