"""A page's words in reading order: what is level shares a line, and a wide gap divides cells.

Runs of text are gathered into lines, and each line into cells. Columns of prose are put one after the other,
and a cell that wrapped is put back in its row. Then the lines are written out, with a tab between cells and
for each column that a row leaves empty.

Distances in this package are in heights of the type, so a gap of 0.7 is 7 points in 10-point type.
"""

from assay.documents.layout.typesetter import LaidPage, typeset

__all__ = ["LaidPage", "typeset"]
