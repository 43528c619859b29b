"""The state of an error bound, as the API and the review app give it."""

from datetime import datetime
from enum import StrEnum

from assay.workflow.views import View


class BoundStatus(StrEnum):
    OFF = "off"  # The policy has no `max_error`.
    NOT_SHOWN = "not_shown"
    SHOWN = "shown"
    WITHDRAWN = "withdrawn"  # And no other has been shown since.


class CurvePoint(View):
    """What one threshold would have done with labels that the snapshot learnt nothing from."""

    threshold: float
    automation: float
    """The share of the labels that it accepts."""
    error: float
    """The share of those that are wrong."""
    labels: int
    accepted: int
    wrong: int


class Supported(View):
    """About the tightest bound that a test's labels would have shown."""

    max_error: float
    shown: CurvePoint


class SnapshotView(View):
    """A frozen model, set of examples and scorer."""

    id: str
    model: str
    examples: int
    labels: int
    """How many have tested it so far."""
    looks: list[int]
    """It is tested after every label. At these numbers of imported labels it gets a stronger test too."""
    curve: list[CurvePoint]
    """From strict to lax. The last point accepts all that passed the checks."""
    supports: Supported | None
    """Null unless that lies between `max_error` and 50%."""
    created_at: datetime


class Audits(View):
    """Of records that the bound would have accepted."""

    reviewed: int = 0
    wrong: int = 0
    """Overdue audits count as reviewed, and wrong."""
    overdue: int = 0
    waiting: int = 0


class Measured(View):
    """What the bound has done with live documents."""

    accepted: int = 0
    """Without a person."""
    corrected: int = 0
    """Those of them that were reported, and that a review found wrong. Others may be wrong too."""
    reported: int = 0
    """Those that were reported, and wait for a review."""
    latest: int = 0
    """How many of the latest documents `automation` is measured on: up to 200."""
    automation: float | None = None
    """The share of those that were accepted without a person."""


class Withdrawal(View):
    reason: str
    at: datetime
    max_error: float
    """The bound that was withdrawn."""
    shown: CurvePoint | None
    """Its threshold, with the counts that had shown it."""


class Bound(View):
    """The state of a contract's error bound."""

    contract: str
    """The live version. No other has a bound."""
    status: BoundStatus
    detail: str
    max_error: float | None
    counted_paths: list[str]
    audit_rate: float
    calibrated: bool
    reviews_needed: int | None
    """Roughly, until a bound is shown or may widen. Unless it is `on_course`, it is the fewest."""
    on_course: bool
    """Whether the labels so far, at their rate of errors, lead to the bound. False without a snapshot."""
    shown: CurvePoint | None
    """The threshold in force, with its counts on the test labels."""
    audits: Audits
    measured: Measured
    """Both are of the bound in force or, while the status is `withdrawn`, of that one."""
    snapshot: SnapshotView | None
    """The one in force, or else the one being tested."""
    successor: SnapshotView | None
    failed_test: SnapshotView | None
    """While no bound is shown, the latest snapshot whose test was given up."""
    withdrawal: Withdrawal | None
