"""Whether the body of a mail with attachments is a document itself."""

from assay.pipeline.split.pages import BundlePage
from assay.pipeline.split.scores import Scores
from assay.pipeline.split.titles import ANNEX, genres_in, signs_in

_FEWEST_VALUES = 3


def is_a_document(page: BundlePage, scores: Scores) -> bool:
    """It must surely be of one contract, state values under labels, and not say that it encloses one.

    A note may give an invoice's number, date and amount. If that were a record too, the attached invoice
    would be held as its duplicate.
    """
    stated = page.stated
    values = len(stated.codes) + len(stated.dates) + len(stated.texts) + bool(stated.totals)
    if not (scores.is_recognised and scores.is_sure) or values < _FEWEST_VALUES:
        return False
    for line in page.lines:
        if "encloses" in signs_in(line) and not line.startswith("attachment"):
            named = set(genres_in(line)) - {ANNEX}
            if page.genre in named or not named:
                return False
    return True
