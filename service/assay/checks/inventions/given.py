"""All that the writer of a text was given, and so may fairly repeat."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from assay import pointers
from assay.evidence.conventions import month_numbers
from assay.evidence.folding import UNSPACED, fold
from assay.evidence.printed import Printed, Value
from assay.task import Task

ENGLISH = frozenset(
    ("the", "and", "of", "to", "for", "with", "has", "have", "that", "this", "are", "were", "it", "my", "you")
)
"""Common words of English that its neighbours mostly lack."""
_NOT_ENGLISH = frozenset(
    (
        "der",
        "und",
        "ich",
        "de",
        "la",
        "le",
        "el",
        "il",
        "di",
        "que",
        "het",
        "een",
        "och",
        "og",
        "dan",
        "na",
        "z",
    )
)
NUMERAL = re.compile(r"[0-9]++(?:[.,][0-9]++)*+")
_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+", regex.VERSION1)
_ACCENTS = re.compile("[\u0300-\u036f]")
_SAMPLE = 20_000  # Characters of the document, which tell its script and its language.


class GivenText:
    """The document, the caller's inputs, and the contract without its examples, which are other documents."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def prints(self, value: Value, value_format: str | None = None) -> bool:
        return any(any(each.matches(value, value_format)) for each in self._sources())

    def has_numeral(self, numeral: str) -> bool:
        """Whether these digits stand anywhere, if only in an identifier or a date."""
        wanted = hash(numeral.lstrip("0"))
        at = int(np.searchsorted(self._numerals, wanted))
        return at < len(self._numerals) and self._numerals[at] == wanted

    @cached_property
    def words(self) -> set[str]:
        """Folded, and without accents."""
        words: set[str] = set()
        for each in self._sources():
            words.update(match[0] for match in _WORD.finditer(each.folded.text))
        return {without_accents(word) for word in words}

    def words_like(self, word: str) -> list[str]:
        """Those with the same first two letters."""
        return self._by_opening.get(word[:2], [])

    @cached_property
    def months(self) -> set[int]:
        """Those of its dates, and those that it names in any language."""
        names = month_numbers(self.task.contract.definition.locale)
        months = {number for name, number in names.items() if name in self.words}
        return months | {day.month for each in self._sources() for day in each.dates()}

    @cached_property
    def is_english(self) -> bool:
        """A terse one, with no telling word and no accent, is taken to be."""
        sample = self.task.document.text[:_SAMPLE].lower()
        words = set(sample.split())
        if not ENGLISH.isdisjoint(words):
            return True
        return _NOT_ENGLISH.isdisjoint(words) and not regex.search(r"[^\P{L}a-z]", sample)

    @cached_property
    def is_latin(self) -> bool:
        """Whether most of the document's letters are."""
        sample = self.task.document.text[:_SAMPLE]
        return 2 * len(regex.findall(r"\p{Latin}", sample)) >= len(regex.findall(r"\p{L}", sample))

    @cached_property
    def _by_opening(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self.words:
            words[word[:2]].append(word)
        return words

    @cached_property
    def _numerals(self) -> NDArray[np.int64]:
        """Their hashes, in order. As a set of strings, a long ledger's would take ten times the memory."""
        return np.sort(np.fromiter((hash(each.lstrip("0")) for each in self._each_numeral()), np.int64))

    def _each_numeral(self) -> Iterator[str]:
        for each in self._sources():
            for numeral in NUMERAL.finditer(each.folded.text):
                yield numeral[0]
                if numeral[0].count(".") == 2:  # A date, such as 03.04.2026.
                    yield from numeral[0].split(".")

    def _sources(self) -> Iterator[Printed]:
        yield self.task.index.printed
        yield self._instructions

    @cached_property
    def _instructions(self) -> Printed:
        definition = self.task.contract.definition
        lines = [definition.prompt, *self.task.contract.schema.fields]
        lines += [str(leaf) for _, leaf in pointers.leaves([self.task.inputs, dict(definition.catalogs)])]
        # A schema's numbers, such as a `maxLength`, say nothing about any document.
        lines += [leaf for _, leaf in pointers.leaves(definition.record_schema) if isinstance(leaf, str)]
        return self.task.index.of_text("\n\n".join(lines))


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", fold(text))
