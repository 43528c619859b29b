"""Which of each contract's fields some pages have a label for."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from assay.documents.lines import has_digits
from assay.evidence.embeddings import vectors_of
from assay.evidence.naming import Term, Terms
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.naming.phrases import terms_of_words
from assay.evidence.naming.terms import terms
from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.profiles import Profile, Wanted, weight_of

_LABEL_WORDS = 6
_IN_PROSE = 0.7
"""What a field's name counts for in running text, beside one that is set off as a label."""
_BY_CHANCE, _FEW_WORDS, _PER_DOUBLING = 0.2, 25, 0.035
"""The share of a contract's fields that another contract's document has too. It grows with the document: 0.2
for 25 different words, and 0.34 for 400."""
_MOST_LABELS = 60
_UNRELATED, _SYNONYMOUS = 0.55, 0.85
"""Cosines between the embeddings of a label and of a field's name."""
_LABEL_BREAK = re.compile(r"\t| {2,}|[:：|]")
_DATE = re.compile(
    r"\b[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}\b|\b[0-9]{1,2},? (?:[^\W\d]{3,9} )?20[0-9]{2}\b"
)
# A letterhead gives these with no label.
_SHOWN_BY_SIGN = {"legal_form": terms(Term.SELLER, Term.COMPANY, Term.NAME), "street": terms(Term.ADDRESS)}


class Fitting:
    """For one task's contracts. Each list that it gives has their order."""

    def __init__(self, profiles: Sequence[Profile], may_embed: Callable[[], bool]) -> None:
        self.profiles = profiles
        self._may_embed = may_embed
        self._fields = list(dict.fromkeys(field for profile in profiles for field in profile.fields))
        self._fields_with: dict[str, set[Wanted]] = defaultdict(set)
        for field in self._fields:
            for term in frozenset().union(*field.wordings):
                self._fields_with[term].add(field)
        self._by_words: dict[BundlePage, Mapping[Wanted, float]] = {}
        self._by_meaning: dict[BundlePage, Mapping[Wanted, float]] = {}
        self._named_by = lru_cache(maxsize=8192)(self._fields_named)

    def fits(self, pages: Sequence[BundlePage], *, by_meaning: bool = False) -> list[float]:
        """How many more of each contract's fields the pages have than chance gives, by weight.

        It is divided by the root of the contract's weight, as a z-score is. So 12 fields found of 16 give
        (12 - 3.2) / 4 = 2.2, and 3 of 4 give (3 - 0.8) / 2 = 1.1: the same share, and weaker evidence.
        `by_meaning` also matches labels by their embeddings, which takes a tenth of a second a page.
        """
        found: dict[Wanted, float] = defaultdict(float)
        for page in pages:
            for shares in (self._worded_on(page), self._meant_on(page) if by_meaning else {}):
                for field, share in shares.items():
                    found[field] = max(found[field], share)
        words = len(frozenset().union(*(page.words for page in pages)))
        chance = _BY_CHANCE + _PER_DOUBLING * math.log2(max(words / _FEW_WORDS, 1))
        fits = []
        for profile in self.profiles:
            surplus = sum(field.weight * (found.get(field, 0) - chance) for field in profile.fields)
            fits.append(surplus / math.sqrt(1 + sum(field.weight for field in profile.fields)))
        return fits

    def is_label_of(self, label: Terms, fields: frozenset[Wanted]) -> bool:
        return any(share > 0.5 and field in fields for field, share in self._named_by(label))

    def _worded_on(self, page: BundlePage) -> Mapping[Wanted, float]:
        if page not in self._by_words:
            found: dict[Wanted, float] = defaultdict(float)
            for label, trust in set(_labels_on(page)):
                for field, share in self._named_by(label):
                    found[field] = max(found[field], share * trust)
            self._by_words[page] = found
        return self._by_words[page]

    def _fields_named(self, label: Terms) -> list[tuple[Wanted, float]]:
        """Half a name counts for a quarter: "Policy" alone says little for `policy_holder`."""
        found = []
        for field in set().union(*(self._fields_with.get(term, ()) for term in label)):
            share = max(weight_of(each & label) / weight_of(each) for each in field.wordings)
            found.append((field, share**2))
        return found

    def _meant_on(self, page: BundlePage) -> Mapping[Wanted, float]:
        if page not in self._by_meaning and self._may_embed():
            self._by_meaning[page] = self._fields_near(_short_cells(page))
        return self._by_meaning.get(page, {})

    def _fields_near(self, labels: list[str]) -> dict[Wanted, float]:
        vectors = vectors_of([*labels, *(field.name for field in self._fields)]) if labels else None
        if vectors is None:
            return {}
        import numpy as np  # It comes with the embeddings.

        matrix = np.array(vectors)
        cosines = matrix[len(labels) :] @ matrix[: len(labels)].T
        shares = np.clip((cosines - _UNRELATED) / (_SYNONYMOUS - _UNRELATED), 0, 1)
        rows = {field: row for row, field in enumerate(self._fields)}
        found: dict[Wanted, float] = defaultdict(float)
        for profile in filter(lambda each: each.fields, self.profiles):
            own = [rows[field] for field in profile.fields]
            # "Tax" is near `tax_year`, `tax_rate` and `taxable_income`, and can be the label of only one.
            is_nearest = cosines[own] >= cosines[own].max(axis=0)
            best = (shares[own] * np.where(is_nearest, 1, 0.5)).max(axis=1)
            for field, share in zip(profile.fields, best, strict=True):
                found[field] = max(found[field], float(share))
        return found


def _labels_on(page: BundlePage) -> Iterator[tuple[Terms, float]]:
    """The terms of each run of a few words, and how sure it is that they are a label."""
    step = _LABEL_WORDS // 2
    for line in page.lines:
        for part in _LABEL_BREAK.split(line):
            words = words_in(part)
            trust = 1 if len(words) <= _LABEL_WORDS else _IN_PROSE
            for start in range(0, max(1, len(words) - step), step):
                yield terms_of_words(words[start : start + _LABEL_WORDS]), trust
    head = "\n".join(page.lines)[:1_000]
    if _DATE.search(head):
        yield terms(Term.DATE), 1
    for sign, shown in _SHOWN_BY_SIGN.items():
        if any((word,) in lexicon().signs[sign] for word in words_in(head) if len(word) > 2):
            yield shown, _IN_PROSE


def _short_cells(page: BundlePage) -> list[str]:
    found = []
    for line in page.printed_lines:
        for part in _LABEL_BREAK.split(line):
            words = [word for word in part.lower().split() if not has_digits(word)]
            if len(words) < _LABEL_WORDS and 1 < len(label := " ".join(words)) < 50:
                found.append(label)
    return list(dict.fromkeys(found))[:_MOST_LABELS]
