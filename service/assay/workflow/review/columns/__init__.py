"""Refilling a column of a list from the column that a reviewer picks in the document.

The table reader finds rows by their looks, and a reviewer is asked when that has gone wrong. So here the
record says where the rows are. `picking.py` has the steps, and `values.py` gives the cells a field's type.
"""

from assay.readers.table.values import UNFIT, Unfit
from assay.workflow.review.columns.picking import PickedColumn, column_at
from assay.workflow.review.columns.values import values_in

__all__ = ["UNFIT", "PickedColumn", "Unfit", "column_at", "values_in"]
