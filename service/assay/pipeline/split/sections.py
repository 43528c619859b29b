"""Under a contract that is only lists, what looks like the next document may be the next section.

A report with a form for each driver prints another name and number on every page. Were the contract for one
driver, each page would be a document. Where its record is a list of drivers, they are all one.
"""

from assay.pipeline.split.profiles import Profile
from assay.pipeline.split.seams import Seam

_FITS_WELL = 0.4


def list_contract_of(seam: Seam) -> Profile | None:
    """The contract that fits the document and the page best, if its record is nothing but lists."""
    profiles = seam.fitting.profiles
    if not any(profile.is_only_lists for profile in profiles):
        return None
    fits = seam.fitting.fits([*seam.document.pages[:2], seam.last])
    best = fits.index(max(fits))
    if not profiles[best].is_only_lists or fits[best] <= 0:
        return None
    here = seam.fitting.fits([seam.page])
    return profiles[best] if max(here) - max(here[best], 0) < _FITS_WELL else None


def names_an_item(seam: Seam, profile: Profile) -> bool:
    """Whether some value that has changed from the page before is one that the list's items have."""
    return any(seam.fitting.is_label_of(label, profile) for label in seam.changed_labels)
