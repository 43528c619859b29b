"""Whether a page starts a document: the sum of the signs at its seam, and the cases that overrule it."""

from assay.pipeline.split import titles
from assay.pipeline.split.known import ALIKE, AS_ALIKE, likest_join
from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.scores import SURE
from assay.pipeline.split.seams import OPEN, Seam, are_copies, have_other_numbers
from assay.pipeline.split.sections import most_odds_at
from assay.pipeline.split.signs import LOOKS, SOME_FIT, fit_of_fields

_SETTLED = 8.0
_HINTS = frozenset(
    {
        "a title",
        "what a first page has",
        "the header ends",
        "turned",
        "other paper",
        "another margin and type size",
    }
)
_LACKS = frozenset({"nothing that a first page has", "prose goes on", "the same margin and type size"})
"""The signs that speak against a cut only by showing nothing for one."""
_FULL_PAGE = 1_200
"""In characters. That is about a third of a page of prose."""


def signs_at(seam: Seam) -> dict[str, float]:
    """The log-odds of each sign that shows, by its name."""
    if _is_a_known_join(seam):
        return {"as a known document goes on": -_SETTLED}
    if _is_a_known_start(seam):
        return {"as a known document starts": _SETTLED}
    if seam.is_marked_copy:
        return {"a marked copy": -_SETTLED}
    if seam.is_repeat:
        return {"repeats the first page": _SETTLED}
    signs = {name: odds for look in LOOKS for name, odds in look(seam)}
    if abs(sum(signs.values())) < _SETTLED:
        signs.update(fit_of_fields(seam, by_meaning=abs(sum(signs.values())) < 2 * SURE))
    odds = sum(signs.values())
    if odds > -OPEN and _is_half_a_document(seam):
        signs["one of them states nothing"] = -OPEN - odds
    elif odds > -SURE and (most := most_odds_at(seam)) is not None:
        signs["may be a section"] = min(most - odds, 0)
    elif SURE <= odds < 2 * SURE and _HINTS.issuperset(name for name in signs if signs[name] > 0):
        # Hints go together, so they are less sure than their sum. A chapter's first page has them too.
        signs["only hints"] = OPEN - odds
    elif (
        odds <= -SURE
        and len(seam.last.text) < _FULL_PAGE
        and _LACKS.issuperset(name for name in signs if signs[name] < 0)
    ):
        # Two notes with no heading look like this too, and text seldom runs on from a page that has room.
        signs["nothing joins them"] = -OPEN - odds
    elif 0 < odds < SURE and _is_a_scrap(seam):
        signs["too little to stand alone"] = -OPEN - odds
    return signs


def _is_half_a_document(seam: Seam) -> bool:
    """Whether two pages have one title, and one of them no value: it is a title page, or a blank form."""
    page, first = seam.page, seam.first
    if page.genre is None or page.genre != first.genre:
        return False
    if len(seam.document.pages) == 1 and first.states_nothing:
        return not page.states_nothing
    return page.states_nothing and len(page.long_words - seam.document.long_words) < len(page.long_words) / 4


def _is_a_scrap(seam: Seam) -> bool:
    """Whether the page speaks of the same things, and has no title and no contract's fields that are new."""
    page, fitting = seam.page, seam.fitting
    if page.is_titled or page.is_addressed or page.is_from_a_till:
        return False
    if seam.is_of_one_form or seam.count_has_ended or seam.is_strange:
        return False
    is_whole = seam.has_ended or (seam.first.genre in titles.OF_TRADE and seam.last.stated.totals)
    if (seam.has_total_of_its_own or is_whole) and not seam.shares_a_name:
        return False
    before, here = (fitting.fits(pages, by_meaning=True) for pages in (seam.document.pages[:3], [page]))
    return max(here) <= max(here[before.index(max(before))], SOME_FIT / 2)


def _is_a_known_join(seam: Seam) -> bool:
    """Whether the page is more like a later page of such a known document than like any first page."""
    starts, ours = seam.precedents.starting_like(seam.page), seam.precedents.starting_like(seam.first)
    # If a page is known both as a first and as a later one, the newest word on this document counts.
    if not (join := likest_join(ours[:1] if starts else ours, seam.page)):
        return False
    likeness, later = join
    known = ours[0].pages
    if seam.has_other_number and not have_other_numbers(known[0], later):
        return False
    if seam.is_repeat and not are_copies(known[0], later):
        return False
    lead = likeness - max((each.likeness for each in starts), default=0)
    return lead > AS_ALIKE or (lead > -AS_ALIKE and len(seam.document.pages) < len(known))


def _is_a_known_start(seam: Seam) -> bool:
    """A sender's second page may look like a first. What it says counts, unless a known first did too."""
    firsts = [each.pages[0] for each in seam.precedents.starting_like(seam.page)]
    if not firsts or (_says_it_is_later(seam.page) and not any(map(_says_it_is_later, firsts))):
        return False
    if seam.page.likeness(seam.first) < ALIKE and not seam.shares_margins:
        return True
    numbers = [page.own_number for page in firsts]
    has_telling_number = seam.has_same_number and len(set(numbers)) == len(numbers) and seam.is_of_one_form
    lacks_its_total = seam.is_of_one_form and firsts[0].stated.totals and not seam.document.totals
    return not (has_telling_number or lacks_its_total or seam.last.goes_on)


def _says_it_is_later(page: BundlePage) -> bool:
    return page.is_continued or any(each.number > 1 and each.is_plain for each in page.numbers)
