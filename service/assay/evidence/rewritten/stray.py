"""Whether the letters of a country's or a region's code are just a word, such as `at`, `in` or `de`."""

import re

from assay.documents.document import Span
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.gazetteer import countries_coded, regions_coded
from assay.evidence.rewritten.source import SourceText, Topic, topics_of

_CODE = re.compile("[A-Za-z]{2,3}")
# Codes that are common words, and so are printed in capitals wherever a whole line is.
_WORDS = frozenset(
    "AD AL AM AN AS AT BE BY CO DA DE DI DO DU EL EN ER ES ET HI ID IL IM IN IS IT LA LE MA ME MY NA NE NO "  # noqa: SIM905
    "OH OK ON OR PM PO SE SI SO TE TO UM US ZA ZU AND ARE CAN PER COM PAN TON ACT".split()
)
_OPENS_A_CELL = re.compile(r"(?:^|[\t|:;,=>(\"']|  ) ?$")
_CLOSES_A_CELL = re.compile(r"\.? ?(?:$|[\t|;,<)\"']| {2})")
_IS_A_LABEL = re.compile(r"\.? ?[:#]|\. ?\w*[0-9]")  # As in `NO: 5` and `NO. 5`.
# What follows a code in an address: a postcode, though not a year, or the country.
_GOES_ON_AS_AN_ADDRESS = re.compile(
    r" (?:(?!(?:19|20)\d\d\b)\d{3,}(?![.,:]\d)|[A-Z]\d[A-Z]|USA?\b|UNITED|CANADA)"
)
_FOLLOWS_A_NUMBER = re.compile(r"\b[0-9]{1,2}(?:[:.][0-9]{2})? ?$")  # As in `10:30 AM` and `5 IN`.
_US_TOWN, _ZIP = re.compile(r"[A-Za-z], ?$"), re.compile(r" {1,2}[0-9]{5}(?:-[0-9]{4})?\b(?! [A-Z][a-zäöü])")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"[^\W\d_] $"), re.compile(r" \w")


def is_stray(quote: Quote, span: Span, source: SourceText) -> bool:
    """For a quote that was found letter for letter, which ignores case."""
    if not isinstance(quote.value, str) or not _CODE.fullmatch(quote.value):
        return False
    topics, code = topics_of(quote), quote.value.upper()
    if Topic.COUNTRY in topics and Topic.REGION not in topics and countries_coded(code):
        return not is_a_country_code(span, source)
    if Topic.REGION in topics and regions_coded(code):
        return not is_a_code(span, source)
    # The field may be named in any language. The `kg` of a weight follows no word.
    is_in_a_sentence = _WORD_BEFORE.search(source.before(span)) and _WORD_AFTER.match(source.after(span))
    return quote.value in _WORDS and not span.text.isupper() and bool(is_in_a_sentence)


def is_a_code(span: Span, source: SourceText) -> bool:
    before, after = source.before(span), source.after(span)
    if not span.text.isupper():
        # `Country: de` and `Austin, Tx 78701` are codes, and the `in` of `5 in, or 13 cm` is not.
        has_ended = _CLOSES_A_CELL.match(after) or (before.strip() and _GOES_ON_AS_AN_ADDRESS.match(after))
        return bool(_OPENS_A_CELL.search(before) and has_ended)
    if span.text not in _WORDS:
        return True
    if _IS_A_LABEL.match(after) or _FOLLOWS_A_NUMBER.search(before):
        return False
    if _CLOSES_A_CELL.match(after) or _GOES_ON_AS_AN_ADDRESS.match(after):
        return True
    # Capitals stand out only among small letters.
    neighbours = [*before.split()[-1:], *after.split()[:1]]
    return any(character.islower() for character in "".join(neighbours))


def is_a_country_code(span: Span, source: SourceText) -> bool:
    """The `CA` of `San Jose, CA 95112` is not Canada."""
    is_a_state = _US_TOWN.search(source.before(span)) and _ZIP.match(source.after(span))
    return is_a_code(span, source) and not (is_a_state and regions_coded(f"US-{span.text.upper()}"))
