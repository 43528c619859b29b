"""The fields that the classifier reads, and what a contract says that each of their choices means."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.outline import may_lack, outline_of
from assay.contracts.shapes import Origin, Shape
from assay.jsonvalues import Json, same
from assay.learning.reviewed import Reviewed

_MOST_FIELDS = 12
_MOST_CHOICES = 300
"""Each choice's name takes about 10 ms, the first time that a process sees it."""
_FEWEST_TOPICS = 8
"""Fewer choices are often grades or states, such as `low` and `high`, which no message is about."""
_LONGEST_BY_NAMES = 2_000
"""In characters. A longer document is about many things, and only reviews can tell which one matters."""
_OPENING = 600
_MOST_NUMBERS = 12
"""In a message's opening. A receipt or an invoice has twice as many."""

_NUMBER = re.compile(r"\d+")
_CATCH_ALLS = frozenset(
    {"other", "others", "none", "unknown", "unclear", "misc", "miscellaneous", "general", "not applicable"}
    | {"sonstiges", "sonstige", "andere", "autre", "autres", "otro", "otros", "outro", "outros", "altro"}
    | {"другое", "其他", "その他", "기타"}
)
_BETWEEN_WORDS = re.compile(r"[\s_./-]+|(?<=[a-z])(?=[A-Z])")
_THREE_CAPITALS = re.compile(r"[A-Z]{3}")
_WORDY = re.compile(r"[a-z]{3}|[^\x00-\x7f]")
_BETWEEN_STATEMENTS = re.compile(r"[\n;]|(?<=\.)\s")
_DEFINITION = re.compile(r"\W{0,8}(\w[\w ./-]{0,80}?)[`'\"*]{0,3} ?(?::|=| [-–—] )(.+)")


@dataclass(frozen=True, kw_only=True)
class ChoiceField:
    path: str
    values: tuple[Json, ...]
    """None among them is "not stated"."""
    meanings: tuple[str, ...]
    """For each value, its name and its description. Empty where those say nothing of a document."""

    @property
    def has_topics(self) -> bool:
        """Whether its choices are things that a message may be about."""
        return sum(map(bool, self.meanings)) >= _FEWEST_TOPICS

    def goes_by_names(self, text: str) -> bool:
        """Whether the names alone can tell something of this document."""
        return self.has_topics and len(text) <= _LONGEST_BY_NAMES and is_message(text)

    def label_of(self, reviewed: Reviewed) -> int | None:
        """The index of its value. None if nobody vouched for that, or this version has no such choice."""
        if not reviewed.knows(self.path):
            return None
        value = pointers.get(reviewed.record, self.path)
        return next((index for index, each in enumerate(self.values) if same(each, value)), None)


def is_message(text: str) -> bool:
    """Whether it is prose. An embedding of a form's first lines would cost much, and say little."""
    return len(_NUMBER.findall(text, 0, _OPENING)) <= _MOST_NUMBERS


@lru_cache(maxsize=256)
def choice_fields(contract: Contract) -> tuple[ChoiceField, ...]:
    """The first few enums and booleans that are `inferred` and in no list."""
    return tuple(islice(_choice_fields(contract), _MOST_FIELDS))


def _choice_fields(contract: Contract) -> Iterator[ChoiceField]:
    for path, shape in outline_of(contract).values.items():
        if not shape.is_choice or len(shape.choices) > _MOST_CHOICES:
            continue
        values: list[Json] = []
        for value in shape.choices:
            if value is not None and not any(same(value, each) for each in values):
                values.append(value)
        if len(values) < 2 or not all(_is_judged(shape, value) for value in values):
            continue
        if shape.nullable or may_lack(contract.shape, path):
            values.append(None)
        described = _definitions(f"{contract.definition.prompt}\n{shape.description}") | _branches(shape)
        meanings = tuple(_meaning(value, described) for value in values)
        yield ChoiceField(path=path, values=tuple(values), meanings=meanings)


def _is_judged(shape: Shape, value: Json) -> bool:
    return not isinstance(value, dict | list) and shape.origin_of(value) is Origin.INFERRED


def _meaning(value: Json, described: Mapping[str, str]) -> str:
    """Such as `card arrival: The card hasn't come`. A code, such as `EUR` or `P1`, needs a description."""
    if value is None or isinstance(value, bool):
        return ""
    name = _spaced(str(value))
    if name in _CATCH_ALLS:
        return ""
    is_code = _THREE_CAPITALS.fullmatch(str(value)) or not _WORDY.search(name)
    return ": ".join(filter(None, ("" if is_code else name, described.get(name))))


def _definitions(text: str) -> dict[str, str]:
    """From lines or sentences such as `- billing: Charges and refunds.`"""
    found = (_DEFINITION.fullmatch(each.strip()) for each in _BETWEEN_STATEMENTS.split(text))
    return {_spaced(each[1]): each[2].strip() for each in found if each}


def _branches(shape: Shape) -> dict[str, str]:
    """JSON Schema describes a choice as a branch with a `const`."""
    described = {}
    for branch in (*shape.keywords.get("anyOf", ()), *shape.keywords.get("oneOf", ())):
        if isinstance(branch, dict) and "const" in branch and branch.keys() & {"description", "title"}:
            described[_spaced(str(branch["const"]))] = str(branch.get("description", branch.get("title")))
    return described


def _spaced(name: str) -> str:
    return _BETWEEN_WORDS.sub(" ", name).strip().lower()
