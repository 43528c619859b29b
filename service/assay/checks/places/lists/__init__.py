"""The place of a list's values: each in its item's row and its field's column, and no row left over.

No table is searched for. The record says where its items are printed, and the items are then compared with
one another, with the headings above them and with the lines around them. `run.py` has the steps in order.
"""

from assay.checks.places.lists.run import place_items

__all__ = ["place_items"]
