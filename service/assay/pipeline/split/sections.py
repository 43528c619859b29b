"""What looks like the next document may be the next section of this one.

A report with a form for each driver prints another name and number on every page. Under a contract for one
driver, each page is a document. Under one whose record is a list of drivers, they are all one. And a report's
parts may each have a title and a page 1, while all of them name the same firm, account or patient.
"""

from assay.pipeline.split import titles
from assay.pipeline.split.profiles import Profile
from assay.pipeline.split.scores import SURE, TitleFit, title_fits_of
from assay.pipeline.split.seams import LONG, OPEN, Seam, share_margins

_FITS_WELL = 0.7
_NEARLY_AS_WELL = 0.4


def most_odds_at(seam: Seam) -> float | None:
    """The most that the odds of a cut may be, where the page may start a section. Else None."""
    if (profile := _contract_for_both(seam)) is None:
        return None
    if _lists_such_pages(seam, profile):
        are_all_of_items = all(
            seam.fitting.is_label_of(label, profile.item_fields) for label in seam.changed_labels
        )
        return -2 * SURE if are_all_of_items and not seam.is_numbered_one else -OPEN
    is_after_a_summary = len(seam.document.pages) == 1 and seam.shares_a_name and not seam.is_of_one_form
    if profile.is_only_lists and (is_after_a_summary or seam.is_about_the_same):
        return -OPEN  # A packet has a summary, the list, and a sheet for some of its items.
    if any((each.count or 0) >= LONG for each in (*seam.last.numbers, *seam.page.numbers)):
        return None  # What counts so many pages is whole.
    if profile.is_only_lists:
        return _most_in_a_list(seam)
    # One sender's bills all name it, and so do the forms that are filled in for one person month after month.
    if not seam.shares_a_name or titles.BILLS & {seam.first.genre, seam.page.genre} or seam.has_other_number:
        return None
    if seam.has_other_sender or (seam.first.is_titled and seam.has_other_title and _are_forms(seam)):
        return None
    if not seam.is_of_one_form:
        return OPEN if seam.opens_afresh or TitleFit.ITS_OWN in title_fits_of(seam.page, [profile]) else -OPEN
    return None if seam.changed_labels or seam.has_total_of_its_own or not seam.has_the_date else -OPEN


def _are_forms(seam: Seam) -> bool:
    """A quotation and a reminder from one sender are no parts of a report."""
    return {seam.first.genre, seam.page.genre} <= titles.OF_TRADE


def _most_in_a_list(seam: Seam) -> float | None:
    """Such a record has no value of its own in which two documents could differ."""
    if seam.shares_a_name:
        return -OPEN
    if seam.is_of_one_form:
        return None if seam.is_numbered_one else OPEN
    starts_anew = seam.page.has_letterhead and not share_margins(seam.last, seam.page)
    return (None if seam.is_numbered_one else OPEN) if starts_anew else -OPEN


def _contract_for_both(seam: Seam) -> Profile | None:
    """The one that fits the document and the page together best, unless either is plainly another's."""
    fitting, so_far = seam.fitting, [*seam.document.pages[:2], seam.last]
    joined = fitting.fits([*so_far, seam.page])
    best = joined.index(max(joined))
    if fitting.fits(so_far)[best] < _NEARLY_AS_WELL and not seam.shares_a_name:
        return None
    for pages in (so_far, [seam.page]):
        fits, by_title = fitting.fits(pages), title_fits_of(pages[0], fitting.profiles)
        if max(fits) >= _FITS_WELL and max(fits) - fits[best] >= _NEARLY_AS_WELL:
            return None
        if TitleFit.ITS_OWN in by_title and by_title[best] is not TitleFit.ITS_OWN:
            return None
        if pages[0].genre in (titles.COVER, titles.ADVERT):
            return None
    return fitting.profiles[best] if joined[best] >= _NEARLY_AS_WELL else None


def _lists_such_pages(seam: Seam, profile: Profile) -> bool:
    """Whether values have changed that the contract asks of each item, and none of the record itself."""
    is_label_of, labels = seam.fitting.is_label_of, seam.changed_labels
    if any(is_label_of(label, profile.single_fields) for label in labels):
        return False
    if profile.genres & titles.BILLS and profile.single_fields and not profile.lists_bills:
        return False  # An invoice's lines have dates and numbers too.
    return any(is_label_of(label, profile.item_fields) for label in labels)
