"""A postcode or a town, where the two are joined: `411062` or `Pune` for `PUNE-411062`.

`INV-411062` has the same form, so the field must say that it is for one of them.
"""

from collections.abc import Iterator

import regex

from assay.evidence.folding import fold
from assay.evidence.matches import Extent
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans, Topic, topics_of

_TOWN = r"(?P<town>\p{L}[\p{L}\p{M}]{0,40}+)"
_POSTCODE = r"(?P<postcode>[0-9]{3} [0-9]{3}|[0-9]{4,6})"
_JOINED = regex.compile(
    rf"(?<![\w/@-])(?:{_TOWN}[-.]?{_POSTCODE}|{_POSTCODE}-?{_TOWN}"
    r"|(?P<postcode>[0-9]{5})-[0-9]{4})"  # A ZIP code, with the four digits that may follow it.
    r"(?![\w@]|[-/.,][0-9])"
)
_NO_TOWNS = frozenset(("inv", "invoice", "ord", "order", "ref", "po", "no", "nr", "id", "sku", "tel", "rs"))


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    topics = topics_of(quote)
    if (Topic.POSTCODE if value[:1].isdigit() else Topic.TOWN) in topics:
        for extent in source.part(_joined).get(fold(value).replace(" ", ""), ()):
            yield (source.printed.folded.span(extent),)


def _joined(source: SourceText) -> dict[str, list[Extent]]:
    """The extent of each such postcode and town, by its text."""
    found: dict[str, list[Extent]] = {}
    for match in _JOINED.finditer(source.printed.folded.text):
        if match["town"] in _NO_TOWNS:
            continue
        for part in ("town", "postcode"):
            if match[part]:
                found.setdefault(match[part].replace(" ", ""), []).append(match.span(part))
    return found
