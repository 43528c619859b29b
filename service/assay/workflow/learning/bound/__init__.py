"""What callers see of a name's error bound: its `views`, the `state` that fills them, and their `wording`."""

from assay.workflow.learning.bound.state import Bounds
from assay.workflow.learning.bound.views import Bound, BoundStatus, CurvePoint

__all__ = ["Bound", "BoundStatus", "Bounds", "CurvePoint"]
