"""A label, and how sure it is that it belongs to a value."""

import re
from typing import NamedTuple

from assay.evidence.naming.lexicon import Words
from assay.evidence.naming.terms import Terms

MOST_WORDS = 6
"""Of a label that stands alone. More words than this are a sentence, which may end in a label."""
FIGURE = re.compile(r"[0-9](?:(?<![a-z]{2}.)|(?=[\w.,/-]))(?:[0-9]|[.,'](?=[0-9]))*")
"""A run of digits with its marks, which ends a label. The last digit of a word such as CO2 does not."""
_PERCENTAGE = re.compile(r" ?@? ?(?<![0-9.,])[0-9]{1,3}(?:[.,][0-9]{1,3})? ?% ?")


class ValueLabel(NamedTuple):
    terms: Terms = frozenset()
    words: Words = ()
    weight: float = 1
    """How sure it is that the label is about this value."""
    is_set_off: bool = True
    """Whether a colon or the layout shows that these words are a label."""
    is_loose: bool = False
    """Whether it is cut from running text, or is a line above, which may be a title."""
    is_paired: bool = False
    """Whether a colon, or a cell for each label and each value, leaves no doubt that it is this value's."""
    heads_a_row: bool = False
    """Whether it is the first cell of a row of figures, such as this year's and last year's."""

    @property
    def is_adrift(self) -> bool:
        """Whether only their order ties it to the value. OCR may give several labels, then their values."""
        return self.is_loose and not self.is_set_off


NO_LABEL = ValueLabel()


def without_percentages(text: str) -> str:
    """One may stand inside a label: "VAT @ 20% included"."""
    return _PERCENTAGE.sub(" ", text) if "%" in text else text
