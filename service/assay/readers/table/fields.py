"""The lists that a table could hold, and the fields of their items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from assay import pointers
from assay.checks.places.lists.scope import RowScope, scope_of
from assay.contracts.contract import Contract
from assay.contracts.kinds import words_of
from assay.contracts.outline import outline_of
from assay.contracts.shapes import Number, Origin, Shape, Text
from assay.evidence.folding import fold
from assay.evidence.naming import FieldName, Term, fit, name_of, terms_of
from assay.evidence.notations.asked import NumberFormat
from assay.evidence.quotes import format_of, number_format_of
from assay.jsonvalues import Json

CLEAR = 0.6
"""A heading that fits a field this well names it."""
LOOSE = 0.3
"""One that fits this well has something of its name."""

_MENTIONED = 0.4  # For a heading whose words are all somewhere in the description.
_NAMES_THE_THING = 0.7  # `Product`, for `name`. `Description` beside it is the likelier.
_FOR_THE_VERY_WORDS = 0.2
_MOST_FIELDS = 64
_SHORTEST_ABBREVIATION = 3
_WORD = re.compile(r"[^\W_]+")
_FIRST_CLAUSE = re.compile(r"[^,;:(.]*")
_IDLE_WORDS = {"a", "an", "the", "of", "s", "in", "for", "this"}
_ASKS_FOR_ISO = re.compile(r"(?i)yyyy-mm-dd|\biso\b")


@dataclass(frozen=True, eq=False, kw_only=True)
class Field:
    key: str
    shape: Shape
    name: FieldName
    is_needed: bool
    """Whether every item must have a value for it."""
    number_format: NumberFormat

    @cached_property
    def is_number(self) -> bool:
        """A `Decimal` may be a number or a string. An id that may be an integer or a string is copied."""
        numbers = [each for each in self.shape.variants if isinstance(each, Number)]
        may_be_text = any(isinstance(each, Text) for each in self.shape.variants)
        return any(not (may_be_text and each.integer) for each in numbers)

    @cached_property
    def is_integer(self) -> bool:
        return self.is_number and all(
            each.integer for each in self.shape.variants if isinstance(each, Number)
        )

    @cached_property
    def wants_iso_date(self) -> bool:
        return format_of(self.shape) == "date" or bool(_ASKS_FOR_ISO.search(self.shape.description))

    @cached_property
    def is_printed(self) -> bool:
        """Whether it is copied from the page. A choice may be too, if a column spells its members."""
        return any(
            isinstance(each, Text | Number) and each.origin is Origin.DOCUMENT for each in self.shape.variants
        )

    @cached_property
    def is_judged(self) -> bool:
        """Whether only the model can give it."""
        is_compound = bool(self.shape.objects or self.shape.lists)
        return is_compound or self.shape.declared_origin is Origin.INFERRED

    @cached_property
    def constant(self) -> Json:
        """Its only value, if every item must have that."""
        choices = self.shape.choices
        return choices[0] if self.shape.is_choice and len(choices) == 1 and self.is_needed else None

    @cached_property
    def wordings(self) -> list[list[str]]:
        """The words of its key, its title, and the opening of its description."""
        described = _FIRST_CLAUSE.match(self.shape.description)
        texts = [str(self.shape.keywords.get("title", "")), described[0] if described else ""]
        return [words_of(self.key) or _words(self.key), *filter(None, map(_words, texts))]


@dataclass(frozen=True, eq=False, kw_only=True)
class ItemList:
    path: str
    shape: Shape
    name: FieldName
    fields: tuple[Field, ...]
    scope: RowScope

    @property
    def item(self) -> Shape:
        return self.shape.lists[0].items


@lru_cache(maxsize=256)
def lists_of(contract: Contract) -> tuple[ItemList, ...]:
    """Those whose items are plain objects, with at least two printed fields and no list of their own."""
    return tuple(_lists(contract))


def _lists(contract: Contract) -> Iterator[ItemList]:
    for path, shape in outline_of(contract).lists.items():
        item = shape.lists[0].items
        if not path or len(item.variants) != 1 or not item.objects or item.objects[0].is_map:
            continue
        if len(item.fields()) > _MOST_FIELDS or any(each.lists for each in item.fields().values()):
            continue
        fields = []
        for key, own in item.fields().items():
            at = pointers.join(path, "*", key)
            is_needed = key in item.objects[0].required and not own.nullable and "default" not in own.keywords
            name, number_format = name_of(contract.shape, at), number_format_of(at, own)
            fields.append(
                Field(key=key, shape=own, name=name, is_needed=is_needed, number_format=number_format)
            )
        if sum(field.is_printed for field in fields) > 1:
            name = name_of(contract.shape, path)
            yield ItemList(
                path=path, shape=shape, name=name, fields=tuple(fields), scope=scope_of(shape, name)
            )


@lru_cache(maxsize=16384)
def fit_of(heading: str, field: Field) -> float:
    """From −1 to about 1. The vocabulary knows synonyms and languages, and the letters know abbreviations.

    The letters also break the vocabulary's ties: to it, `Net volume` and `Taxable volume` are the same.
    """
    by_meaning = fit(heading, field.name)
    if terms_of(heading) == {Term.ITEM} and field.name.terms - {Term.ITEM} in (
        {Term.NAME},
        {Term.DESCRIPTION},
    ):
        by_meaning = _NAMES_THE_THING
    by_letters = max(_likeness(_words(heading), wording) for wording in field.wordings)
    if by_meaning < 0 and by_letters < CLEAR:
        return by_meaning
    if (words := set(_words(heading))) and words <= set(_words(field.shape.description)):
        by_meaning = max(by_meaning, _MENTIONED)
    ours, theirs = (
        {word for word in each if word.isdigit()} for each in (field.wordings[0], _words(heading))
    )
    if ours and theirs and ours.isdisjoint(theirs):  # `2024` is not for `revenue_2025`.
        return 0
    return 0.9 * max(by_meaning, by_letters) + (_FOR_THE_VERY_WORDS if by_letters == 1 else 0.1 * by_letters)


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(fold(text)) if word not in _IDLE_WORDS]


def _likeness(heading: list[str], wording: list[str]) -> float:
    """The share of both's words that the other has. `Years exp.` has all of `years_experienced`."""
    shared = sum(any(_abbreviates(word, other) for other in wording) for word in set(heading))
    return min(1, 2 * shared / (len(heading) + len(wording))) if heading else 0


def _abbreviates(word: str, other: str) -> bool:
    if word == other or word == f"{other}s":
        return True
    return len(word) >= _SHORTEST_ABBREVIATION and other.startswith(word) and not word.isdigit()
