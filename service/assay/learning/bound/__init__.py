"""The error bound: which threshold the labels show to be safe, and when later records contradict it.

A threshold accepts the records whose confidence reaches it. It is safe if at most `max_error` of those are
wrong. docs/explanation/error-bound.md gives the argument.

- `plan` has what is fixed before the first test label is seen, and `planning` chooses that.
- `chances` has the two tests of one threshold, and `showing` puts every threshold to them.
- `prospects` guesses how a test will end, and `contradiction` watches a bound that is in force.
"""

from assay.learning.bound.plan import Graded, Labels, Look, Plan, Point, Step, curve

__all__ = ["Graded", "Labels", "Look", "Plan", "Point", "Step", "curve"]
