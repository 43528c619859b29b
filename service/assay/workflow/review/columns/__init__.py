"""Refilling a column of a list from the column that a reviewer picks in the document.

`homes.py` finds the line that each row was read from, `blocks.py` the columns that those lines stand in, and
`picking.py` each row's cell in the picked one. `values.py` gives the cells a field's type.
"""

from assay.workflow.review.columns.picking import PickedColumn, column_at
from assay.workflow.review.columns.values import UNFIT, Unfit, values_in

__all__ = ["UNFIT", "PickedColumn", "Unfit", "column_at", "values_in"]
