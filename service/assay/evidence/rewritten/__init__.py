"""Strings that the document prints in another notation, such as `DE` for Deutschland.

Each notation has a file with one function, `find`. They are tried in `citing.py`, and only for a string that
isn't printed letter for letter, so a record that copies its document pays nothing for them.
"""

from assay.evidence.rewritten.citing import cite_rewritten
from assay.evidence.rewritten.columns import jumps_columns
from assay.evidence.rewritten.halves import is_a_half
from assay.evidence.rewritten.source import SourceText
from assay.evidence.rewritten.stray import is_stray
from assay.evidence.rewritten.territories import shows_place

__all__ = ["SourceText", "cite_rewritten", "is_a_half", "is_stray", "jumps_columns", "shows_place"]
