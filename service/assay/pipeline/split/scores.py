"""Which contract a document belongs to. Each gets a score in log-odds, and so does "none of them"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.phrases import terms_of_words
from assay.pipeline.split import titles
from assay.pipeline.split.fitting import Fitting
from assay.pipeline.split.known import ALIKE, Precedents, likeness_of
from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.profiles import Profile

SURE = 2.0
"""The log-odds, about 7 to 1, from which a cut or a type is in no doubt."""

_PER_FIT = 4
_LIKE_AN_EXAMPLE = 4
_IN_ITS_SCRIPT = 3.5
_ITS_SUBJECT, _NOT_ITS_SUBJECT = 4.5, 2
_KNOWN, _CONTESTED = 8, 0.5
_HEADING_LINES, _HEADING_WORDS = 12, 8
_OFTEN_CONFUSED = (
    {titles.INVOICE, titles.RECEIPT},
    {titles.ORDER, titles.CONFIRMATION},
    {titles.RECEIPT, titles.CONFIRMATION},
)
_CORRECTIONS = {titles.CREDIT_NOTE, titles.DEBIT_NOTE}


class TitleFit(float, Enum):
    """What a first page's title says for a contract, in log-odds."""

    ITS_OWN = 4
    ITS_LABEL = 3  # "Invoice no.", with no title.
    MUCH_THE_SAME = 1.5  # A till prints "Tax invoice" on a receipt.
    CORRECTS_ONE = 1  # A credit note may be meant to go under the contract for invoices, or not.
    NOTHING = 0
    NOT_ITS_WORD = -1  # It has a title of some genre, and the contract is of none that we know.
    UNLIKE_ITS_KEYS = -3
    ANOTHER_GENRE = -7


@dataclass(frozen=True)
class Scores:
    of_contracts: tuple[float, ...]
    of_none: float = 0
    against_title: frozenset[int] = frozenset()
    """The contracts that the document's title speaks against, by index."""

    @property
    def ranking(self) -> list[int]:
        """The contracts' indexes, the best first."""
        return sorted(range(len(self.of_contracts)), key=lambda index: -self.of_contracts[index])

    @property
    def is_recognised(self) -> bool:
        return max(self.of_contracts) > self.of_none

    @property
    def lead(self) -> float:
        """Of the best contract over the next.

        Where both fit well, as two contracts for invoices do, a few fields more or less may be chance. So a
        fifth of the second's score is taken off: 5 against 2 is a lead of 2.6, and 11 against 8 one of 1.4.
        """
        best, second, *_ = sorted([*self.of_contracts, -math.inf], reverse=True)
        return best - second - max(second, 0) / 5

    @property
    def is_clear(self) -> bool:
        """The more contracts there are, the better one fits by chance. One alone needs 1.5, and eight 3."""
        over_none = max(self.of_contracts) - self.of_none
        if not self.is_recognised:
            return over_none <= -1
        return self.lead >= SURE and over_none >= min(1.5 + math.log2(len(self.of_contracts)) / 2, 3)

    @property
    def is_sure(self) -> bool:
        return self.is_clear and not (self.is_recognised and self.ranking[0] in self.against_title)

    def raised(self, index: int | None, odds: float) -> "Scores":
        """With more for one contract, or for none."""
        if index is None:
            return replace(self, of_none=self.of_none + odds)
        scores = list(self.of_contracts)
        scores[index] += odds
        return replace(self, of_contracts=tuple(scores))


def scores_of(pages: Sequence[BundlePage], fitting: Fitting, precedents: Precedents) -> Scores:
    """Embeddings are asked only where words don't show that it surely is one contract's."""
    scores = _scores(pages, fitting, by_meaning=False)
    contracts = [profile.contract for profile in fitting.profiles]
    if (known := precedents.type_of(pages[0])) and known.contract in (None, *contracts):
        index = None if known.contract is None else contracts.index(known.contract)
        others = [min(score, 0) for score in scores.of_contracts]
        if index is None:
            return Scores(
                tuple(score - max(scores.of_contracts) for score in scores.of_contracts),
                of_none=_KNOWN if known.is_sure else _CONTESTED,
            )
        others[index] = _KNOWN if known.is_sure else _CONTESTED
        return Scores(tuple(others))
    if min(scores.lead, max(scores.of_contracts)) >= 2 * SURE:
        return scores
    return _scores(pages, fitting, by_meaning=True)


def _scores(pages: Sequence[BundlePage], fitting: Fitting, *, by_meaning: bool) -> Scores:
    # A document says what it is at its start, and sums up at its end.
    main = [pages[0], *(page for page in pages[1:] if page.genre not in titles.APPENDED)]
    fits = fitting.fits([*main[:3], *main[3:][-1:]], by_meaning=by_meaning)
    title_fits = title_fits_of(pages[0], fitting.profiles)
    may_be_a_receipt = _is_invoice_beside_receipts(pages[0], fitting.profiles) and pages[0].may_be_rung_up
    scores, against = [], set()
    for index, profile in enumerate(fitting.profiles):
        score = _PER_FIT * fits[index] + title_fits[index]
        if profile.subject:
            shown = len(profile.subject & pages[0].head_terms) / len(profile.subject)
            score += _ITS_SUBJECT * shown**2
            if any(each.genres & profile.genres and not each.subject for each in fitting.profiles):
                # "A hotel's invoice" takes a page from "An invoice" only if the page speaks of a hotel.
                score -= _NOT_ITS_SUBJECT * (1 - shown)
        if profile.scripts:
            score += _IN_ITS_SCRIPT if profile.scripts & pages[0].scripts else -_IN_ITS_SCRIPT
        if any(likeness_of(pages[0], example) >= ALIKE for example in profile.examples):
            score = max(score, 0) + _LIKE_AN_EXAMPLE
        elif _speaks_against(title_fits[index], pages[0], profile) or (
            may_be_a_receipt and titles.RECEIPT not in profile.genres
        ):
            against.add(index)
        scores.append(score)
    return Scores(tuple(scores), against_title=frozenset(against))


def _speaks_against(fit: TitleFit, page: BundlePage, profile: Profile) -> bool:
    """A statement or a till's receipt has an invoice's fields, and a confirmation has an order's."""
    if fit <= TitleFit.UNLIKE_ITS_KEYS or fit is TitleFit.CORRECTS_ONE:
        return True
    if fit >= TitleFit.ITS_LABEL:
        return False
    if page.title is None:
        return page.is_from_a_till and bool(profile.genres)
    if page.genre == titles.STATEMENT:
        return page.is_titled and titles.INVOICE in profile.genres
    if page.genre == titles.INVOICE:  # A till prints "Tax invoice" on its receipts.
        return titles.RECEIPT in profile.genres and not page.is_rung_up
    return page.genre == titles.CONFIRMATION and not profile.genres.isdisjoint({titles.ORDER, titles.RECEIPT})


def title_fits_of(page: BundlePage, profiles: Sequence[Profile]) -> list[TitleFit]:
    fits = [TitleFit.ITS_OWN if _has_its_name(page, each) else _genre_fit(page, each) for each in profiles]
    if _is_invoice_beside_receipts(page, profiles) and page.is_rung_up:
        fits = [
            TitleFit.ITS_OWN if titles.RECEIPT in each.genres else min(fit, TitleFit.MUCH_THE_SAME)
            for fit, each in zip(fits, profiles, strict=True)
        ]
    if max(fits) < TitleFit.ITS_LABEL:
        return fits
    # Where one contract has the very title, those that only come near it are not meant.
    demoted = {TitleFit.MUCH_THE_SAME: TitleFit.NOTHING, TitleFit.CORRECTS_ONE: TitleFit.ANOTHER_GENRE}
    return [demoted.get(fit, fit) for fit in fits]


def _is_invoice_beside_receipts(page: BundlePage, profiles: Sequence[Profile]) -> bool:
    """In many countries a till prints "Tax invoice". That matters where receipts have their own contract."""
    return page.genre == titles.INVOICE and any(titles.RECEIPT in each.genres for each in profiles)


def _genre_fit(page: BundlePage, profile: Profile) -> TitleFit:
    if page.is_from_a_till and titles.RECEIPT in profile.genres:
        return TitleFit.ITS_LABEL
    if page.is_a_letter and profile.genres and profile.genres <= titles.FORMS:
        return TitleFit.UNLIKE_ITS_KEYS
    if page.title is None or page.genre in titles.APPENDED:
        return TitleFit.NOTHING
    genre, is_label = page.title
    if genre in profile.genres:
        return TitleFit.ITS_LABEL if is_label else TitleFit.ITS_OWN
    if genre in (titles.COVER, titles.ADVERT):
        return TitleFit.ANOTHER_GENRE
    if genre in _CORRECTIONS and titles.INVOICE in profile.genres:
        return TitleFit.CORRECTS_ONE
    if any({genre, each} in _OFTEN_CONFUSED for each in profile.genres):
        return TitleFit.MUCH_THE_SAME
    # A utility calls its bill a statement.
    if is_label or any({genre, each} == {titles.INVOICE, titles.STATEMENT} for each in profile.genres):
        return TitleFit.NOTHING
    if not profile.genres:
        return TitleFit.NOT_ITS_WORD if genre in titles.OF_TRADE else TitleFit.NOTHING
    return TitleFit.ANOTHER_GENRE if profile.is_genre_stated else TitleFit.UNLIKE_ITS_KEYS


def _has_its_name(page: BundlePage, profile: Profile) -> bool:
    """For a genre that `titles.toml` lacks: whether a heading has the words of the contract's name.

    One word will do where it starts the page with a number: "Incident 2207", under `incident-digest`.
    """
    if page.caption and page.caption.word in profile.nouns:
        return True
    for line in page.cells[:_HEADING_LINES] if profile.headings else ():
        for cell in line:
            words = words_in(cell[:200])
            is_a_heading = len(words) <= _HEADING_WORDS and ":" not in cell
            if is_a_heading and any(heading <= terms_of_words(words) for heading in profile.headings):
                return True
    return False
