"""How well some pages fit each contract, by their title and by the labels that they print."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from assay.evidence.naming import Terms, terms_of
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.phrases import terms_of_words
from assay.evidence.naming.terms import SORTS
from assay.pipeline.split import titles
from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.profiles import Profile, Wanted, weight_of

_LABEL_WORDS = 6
_IN_PROSE = 0.6
"""What a field's name counts for in running text, beside one that is set off as a label."""
_FEW_FIELDS = 1.5
"""Added to a contract's weight, so that one with two vague fields doesn't fit every page perfectly."""
_NEAR_GENRES = (
    {titles.INVOICE, titles.RECEIPT},
    {titles.INVOICE, "statement"},
    {titles.ORDER, "confirmation"},
)


class Fitting:
    """For one task's contracts. Each list that it gives has their order."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = profiles
        self._fields_with: dict[str, set[Wanted]] = defaultdict(set)
        for profile in profiles:
            for field in profile.fields:
                for term in frozenset().union(*field.wordings):
                    self._fields_with[term].add(field)
        self._found_on: dict[BundlePage, dict[Wanted, float]] = {}
        self._found_in = lru_cache(maxsize=8192)(self._fields_named)

    def coverages(self, pages: Sequence[BundlePage]) -> list[float]:
        """The share of each contract's fields that the pages have a label for, by weight."""
        found: dict[Wanted, float] = defaultdict(float)
        for page in pages:
            for field, share in self._fields_on(page).items():
                found[field] = max(found[field], share)
        shares = []
        for profile in self.profiles:
            whole = sum(field.weight for field in profile.fields) + _FEW_FIELDS
            shares.append(sum(field.weight * found[field] for field in profile.fields) / whole)
        return shares

    def title_fits(self, page: BundlePage) -> list[float]:
        """From 1, where the page's title is the contract's, to -1, where it is that of another genre."""
        return [max(_genre_fit(each, page), _name_fit(each, page), key=abs) for each in self.profiles]

    def _fields_on(self, page: BundlePage) -> dict[Wanted, float]:
        if page not in self._found_on:
            found: dict[Wanted, float] = defaultdict(float)
            for terms, trust in set(_labels_on(page)):
                for field, share in self._found_in(terms):
                    found[field] = max(found[field], share * trust)
            self._found_on[page] = found
        return self._found_on[page]

    def _fields_named(self, terms: Terms) -> list[tuple[Wanted, float]]:
        """Half a name counts for a quarter: "Policy" alone says little for `policy_holder`."""
        found = []
        for field in set().union(*(self._fields_with.get(term, ()) for term in terms)):
            found.append(
                (field, max(weight_of(each & terms) / weight_of(each) for each in field.wordings) ** 2)
            )
        return found


def _labels_on(page: BundlePage) -> Iterator[tuple[Terms, float]]:
    for line in page.cells:
        for cell in line:
            for part in cell.split(":"):
                words = words_in(part)
                trust = 1 if len(words) <= _LABEL_WORDS else _IN_PROSE
                for start in range(0, max(1, len(words) - _LABEL_WORDS // 2), _LABEL_WORDS // 2):
                    yield terms_of_words(words[start : start + _LABEL_WORDS]), trust


def _genre_fit(profile: Profile, page: BundlePage) -> float:
    if page.title is None or page.genre == titles.APPENDIX:
        return 0
    if page.genre in profile.genres:
        return 0.7 if page.title.is_label else 1
    if page.genre in (titles.COVER, titles.ADVERT):
        return -1
    if (
        not profile.genres
        or page.title.is_label
        or any({page.genre, each} in _NEAR_GENRES for each in profile.genres)
    ):
        return 0
    return -1 if profile.is_genre_stated else -0.6


def _name_fit(profile: Profile, page: BundlePage) -> float:
    """For a contract of a genre that `titles.toml` lacks: whether a heading has the words of its name."""
    best = 0.0
    names = [terms_of(name) - SORTS for name in profile.names if not titles.genres_in(name)]
    for line in page.cells[:12]:
        for cell in line:
            words = words_in(cell[:200])
            if len(words) <= _LABEL_WORDS + 2:
                terms = terms_of_words(words)
                best = max([best, *(len(name & terms) / len(name) for name in names if name)])
    return best if best > 0.5 else 0
