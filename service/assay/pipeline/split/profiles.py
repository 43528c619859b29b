"""What a contract says of its documents: their genre, their subject, and the labels that they print."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from assay import jsonvalues, pointers
from assay.contracts.contract import Contract
from assay.contracts.names import INLINE
from assay.contracts.shapes import Origin, Shape
from assay.evidence.folding import fold
from assay.evidence.naming import Term, Terms, terms_of
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.terms import KNOWN, SORTS
from assay.pipeline.split import titles
from assay.pipeline.split.pages import BundlePage, script_of
from assay.pipeline.split.titles import genres_in

_MOST_FIELDS = 60
_MOST_EXAMPLES = 8
_FIELDS_OF_THE_HEAD = 6
_LONGEST_SENTENCE = 200
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_.-]")
_NEGATION = re.compile(r"\b(?:not|never|except)\b")
_CLAUSE_END = re.compile(r"[,;:(.]")
_SAYS_NOTHING = frozenset().union(
    terms_of("extract read copy return data fields record json schema following given text form file note"),
    terms_of("scanned scan every one single contains showing about these such should must you any all sent"),
)
"""Words with which a contract speaks of itself, and not of its documents."""
_SENTENCE_END = re.compile(r"(?<=[a-z)])\.\s|\n\n")
# A description that quotes a label, or has words in another script, gives them as they are printed.
_AS_PRINTED = re.compile(
    r"(?<!\w)[\"'“„«`(]([^\"'“”«»`()]{2,40})[\"'”“»`)]"
    r"|([^\x00-\u036f\u2000-\u2bff]{2,20}(?: [^\x00-\u036f]{2,20})?)"
)
_SCRIPTS = {
    "Arabic": "ARABIC",
    "Chinese": "CJK",
    "Greek": "GREEK",
    "Hebrew": "HEBREW",
    "Japanese": "CJK",
    "Korean": "HANGUL",
    "Russian": "CYRILLIC",
    "Thai": "THAI",
}
_OWN_KEY = re.compile(r"(.+) (?:number|no|nr|num|id|date)")
_ABBREVIATED = {"po": titles.ORDER, "inv": titles.INVOICE}


@dataclass(frozen=True)
class Wanted:
    """One field, as a page might label it."""

    name: str
    wordings: tuple[Terms, ...]
    weight: float
    """How much it says that a page has it. Nearly any has a "date", and few have a "deductible"."""
    is_of_an_item: bool
    """Whether it is a list, or in one."""


@dataclass(frozen=True, kw_only=True)
class Profile:
    contract: Contract
    names: tuple[str, ...]
    """Its name and its schema's title, in words."""
    description: str
    genres: frozenset[str]
    is_genre_stated: bool
    """Whether the contract says what it is for. Otherwise its keys tell, as `po_number` does."""
    headings: tuple[Terms, ...]
    """Those of its names that are of no genre in `titles.toml`, as a heading would have them."""
    subject: Terms
    """The telling words of its names and description: "hotel" in "A hotel's invoice"."""
    fields: tuple[Wanted, ...]
    examples: tuple[BundlePage, ...]
    scripts: frozenset[str]
    """Those other than Latin in which it quotes labels, or whose language it names."""

    @cached_property
    def nouns(self) -> frozenset[str]:
        """The words of those names that are of no genre: "incident" and "digest"."""
        return frozenset(word for name in self.names if not genres_in(name) for word in words_in(fold(name)))

    @cached_property
    def item_fields(self) -> frozenset[Wanted]:
        return frozenset(field for field in self.fields if field.is_of_an_item)

    @cached_property
    def single_fields(self) -> frozenset[Wanted]:
        return frozenset(self.fields) - self.item_fields

    @property
    def is_only_lists(self) -> bool:
        return bool(self.item_fields) and not self.single_fields

    @property
    def lists_bills(self) -> bool:
        """Whether it is its items that have an invoice number, and not the record."""
        numbered = [each for each in self.fields if each.wordings[0] == {Term.INVOICE, Term.NUMBER}]
        return bool(numbered) and all(each.is_of_an_item for each in numbered)

    @property
    def summary(self) -> str:
        """A line for a model."""
        about = ". ".join(filter(None, [*self.names[-1:], self.description.rstrip(".")]))
        names = ", ".join(list(dict.fromkeys(each.name for each in self.fields))[:10])[:_LONGEST_SENTENCE]
        return f"{about} (with {names})" if about else f"A document with {names}"


@lru_cache(maxsize=256)
def profile_of(contract: Contract) -> Profile:
    title = contract.shape.keywords.get("title")
    written = ["" if contract.name == INLINE else contract.name, title if isinstance(title, str) else ""]
    names = tuple(_in_words(each) for each in written if each.strip())
    about = contract.shape.description or contract.definition.prompt
    description = " ".join(_SENTENCE_END.split(about[: 2 * _LONGEST_SENTENCE].strip())[0].split())
    description = description[:_LONGEST_SENTENCE]
    fields = tuple(islice(_fields_of(contract), _MOST_FIELDS))
    stated = [genre for name in names for genre in genres_in(name)] or _first_genres(description)
    return Profile(
        contract=contract,
        names=names,
        description=description,
        genres=frozenset(stated or _genres_by_keys(fields)) - titles.APPENDED,
        is_genre_stated=bool(stated),
        headings=tuple(filter(None, (terms_of(name) - SORTS for name in names if not genres_in(name)))),
        subject=_subject_of([*names, _NEGATION.split(description)[0]]),
        fields=fields,
        scripts=_scripts_in(jsonvalues.dumps(contract.definition.record_schema) + contract.definition.prompt),
        examples=tuple(BundlePage(each.text) for each in contract.definition.examples[:_MOST_EXAMPLES]),
    )


def weight_of(terms: Terms) -> float:
    """A word of the contract's own says the most, and the sort of a value the least."""
    return sum(0.25 if term in SORTS else 0.6 if term in KNOWN else 1 for term in terms)


def _subject_of(texts: list[str]) -> Terms:
    found: set[str] = set()
    for text in texts:
        words = words_in(fold(text))
        found.update(
            *(terms_of(word) for word in words if len(word) > 2 and not genres_in(word.removesuffix("s")))
        )
    return frozenset(found - KNOWN - _SAYS_NOTHING)


def _scripts_in(text: str) -> frozenset[str]:
    text = text[:20_000]
    quoted = {script_of(word[0]) for word in set(words_in(fold(text))) if len(word) > 1 and word.isalpha()}
    named = {script for language, script in _SCRIPTS.items() if language in text}
    return frozenset(quoted | named) - {"LATIN"}


def _first_genres(description: str) -> list[str]:
    """ "An invoice or a receipt" has two, and "A credit note for an invoice" has one."""
    first, *others = re.split(r"\bor\b|,|/", _NEGATION.split(description)[0])
    found = genres_in(first)[:1]
    for other in others if found else ():
        found += genres_in(" ".join(other.split()[:3]))[:1]
    return found


def _genres_by_keys(fields: tuple[Wanted, ...]) -> list[str]:
    """The document's own number comes before any that it quotes, and among the first fields."""
    typical = titles.genres_by_keys(field.name for field in fields)
    for field in fields[:_FIELDS_OF_THE_HEAD]:
        key = _OWN_KEY.fullmatch(field.name)
        if key and (own := genres_in(_ABBREVIATED.get(key[1], key[1]))):
            # A credit note and an order have an invoice's keys, and a till's receipt has an order number.
            return own[:1] + [genre for genre in typical if genre != titles.INVOICE]
    return typical


def _fields_of(contract: Contract) -> Iterator[Wanted]:
    for key, field in contract.schema.fields.items():
        if key in contract.schema.given:
            continue
        for path, shape in islice(field.outline(pointers.join("", key)), _MOST_FIELDS // 2):
            name = _in_words(pointers.split(path)[-1])
            is_judged = shape.declared_origin is Origin.INFERRED
            if name == "*" or is_judged or not (own := terms_of(name) - {Term.IDLE}):
                continue
            wordings = [own, *(each for each in _other_wordings(shape) if each - SORTS)]
            # A list or an object is seldom labelled as its key is.
            weight = min(weight_of(own), 1.5) * (0.4 if shape.objects or shape.lists else 1)
            yield Wanted(name, tuple(wordings), weight, is_of_an_item="/*" in path or bool(shape.lists))


def _other_wordings(shape: Shape) -> Iterator[Terms]:
    yield terms_of(_in_words(str(shape.keywords.get("title", ""))))
    description = shape.description[:_LONGEST_SENTENCE]
    clause = _CLAUSE_END.split(description)[0]
    if len(terms_of(clause)) <= 3:
        yield terms_of(clause)
    for quoted, foreign in _AS_PRINTED.findall(description)[:4]:
        yield terms_of(quoted or foreign)


def _in_words(name: str) -> str:
    return " ".join(_HUMP.sub(" ", name[:80]).lower().split())
