"""What every notation is given: the document, and the field that a value is for."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import regex

from assay.contracts.kinds import words_of
from assay.documents.document import Document, Span
from assay.evidence.folding import fold
from assay.evidence.printed import Printed
from assay.evidence.quotes import Quote

Spans: TypeAlias = tuple[Span, ...]
"""One print of a value. It has several spans where other text stands between its parts."""
_Part = TypeVar("_Part")
_REACH = 60


class SourceText:
    def __init__(self, document: Document, printed: Printed, locale: str | None) -> None:
        self.document = document
        self.text = document.text
        self.printed = printed
        self.locale = locale
        self._parts: dict[object, Any] = {}

    def part(self, build: Callable[["SourceText"], _Part]) -> _Part:
        """An index that some notation needs, which is built the first time that it is asked for."""
        if build not in self._parts:
            self._parts[build] = build(self)
        part: _Part = self._parts[build]
        return part

    def prints_of(self, spellings: Iterable[str]) -> Iterator[Span]:
        """Where any of these is printed letter for letter."""
        for spelling in dict.fromkeys(spellings):
            yield from map(self.printed.folded.span, self.printed.matches(spelling))

    def span(self, start: int, end: int) -> Span:
        return Span(start, end, self.text[start:end])

    def before(self, span: Span) -> str:
        """The few words that come before it on its line."""
        return self.text[max(0, span.start - _REACH) : span.start].rpartition("\n")[2]

    def after(self, span: Span) -> str:
        return self.text[span.end : span.end + _REACH].partition("\n")[0]


class Topic(Enum):
    """What a field may be about, with the words that say so in its key or its description."""

    COUNTRY = (
        r"country|countries|nationality|citizenship|3166(?! 2)|alpha [23]|(?!bundes)\w*land|länder\w*"
        r"|pays|país|paese|nazione|kraj|ülke|negara|страна|国家?|국가"
    )
    REGION = (
        r"state|province|region|territory|prefecture|canton|county|3166 2|bundesland|kanton|état|région"
        r"|estado|provincia|província|provincie|uf|provinsi|штат|область|州|省|都道府県"
    )
    POSTCODE = (
        r"post ?code|postal|zip(?:code)?|pin(?:code)?|plz|postleitzahl|npa|cp|cep|cap|postn(?:umme)?r"
        r"|pocztowy|kode ?pos|posta|индекс|邮编|郵便番号"
    )
    TOWN = r"city|town|locality|ort|stadt|ville|ciudad|cidade|città|plaats|miasto|kota|город"
    PERSON = (
        r"name|fullname|person|patient|employee|holder|passenger|guest|author|applicant|candidate|contact"
        r"|nom|nombre|nome|naam|nama|név|имя|фио"
    )
    THING = r"company|business|organi[sz]ation|vendor|supplier|merchant|bank|product|item|file|firma"
    LAST_DIGITS = r"last ?(?:4|four)|ending"


def topics_of(quote: Quote) -> frozenset[Topic]:
    return _topics(quote.field, quote.label)


@lru_cache(maxsize=4096)
def _topics(field: str, label: str) -> frozenset[Topic]:
    """The key speaks first: `state`, described as "The state of that country", is for a region."""
    key = field.rstrip("/*").rpartition("/")[2]
    for text in (" ".join(words_of(key)) if key.isascii() else key, label[:200]):
        words = regex.sub(r"[\W_]+", " ", fold(text))
        if found := {topic for topic in Topic if _pattern_of(topic).search(words)}:
            return frozenset(found)
    return frozenset()


@lru_cache(maxsize=len(Topic))
def _pattern_of(topic: Topic) -> regex.Pattern[str]:
    return regex.compile(rf"\b(?:{fold(topic.value)})\b")
