"""The series that are read from the database. Every replica reports the same, so queries take their `max`."""

import asyncio
import time
from collections import defaultdict

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from assay.findings import Status
from assay.store.backlogs import Backlog, backlogs
from assay.store.database import Database, DatabaseUnavailable
from assay.telemetry.metrics import Labels, Metrics
from assay.workflow.learning.bound import Bound, Bounds, BoundStatus
from assay.workflow.loops import cancel

PATIENCE_SECONDS = 3.0
"""How long a scrape waits for a count. After that it shows the one before."""
QUICK_SECONDS = 0.5
"""A count that took longer is reused, for `_REUSE` times as long as it took."""
STALE_SECONDS = 90.0
"""An older count is not shown: a database that hangs is as good as away."""
_REUSE = 20
_LONGEST_REUSE_SECONDS = 60
_LABELS = ("tenant", "contract")


class Gauges:
    def __init__(self, database: Database, bounds: Bounds, metrics: Metrics) -> None:
        self._database = database
        self._bounds = bounds
        self._metrics = metrics
        self._bounded: list[tuple[str, Bound]] = []
        self._counted: list[Backlog] | None = None
        self._counting: asyncio.Task[None] | None = None
        self._reuse_until = self._counted_at = 0.0

    async def read(self) -> list[Metric]:
        """Without the database, the backlogs are left out: they are unknown, which is not zero."""
        if self._counting is None or (self._counting.done() and time.monotonic() >= self._reuse_until):
            self._counting = asyncio.create_task(self._count())
        await asyncio.wait([self._counting], timeout=PATIENCE_SECONDS)
        counted = self._counted if time.monotonic() - self._counted_at < STALE_SECONDS else None
        up = GaugeMetricFamily(
            "assay_database_up", "1 if the backlogs could be counted.", int(counted is not None)
        )
        return [up] if counted is None else [up, *self._families(counted), *self._bound_families()]

    async def aclose(self) -> None:
        await cancel([self._counting] if self._counting else [])

    async def _count(self) -> None:
        started = time.monotonic()
        try:
            self._bounded = await self._bounds.of_all_tenants()
            self._counted = await self._database.read(backlogs)
        except DatabaseUnavailable:
            self._counted = None
            return
        self._counted_at = time.monotonic()
        if (took := self._counted_at - started) > QUICK_SECONDS:
            self._reuse_until = self._counted_at + min(took * _REUSE, _LONGEST_REUSE_SECONDS)

    def _families(self, counted: list[Backlog]) -> list[Metric]:
        sizes: dict[tuple[Labels, str], int] = defaultdict(int)
        ages: dict[tuple[Labels, str], float] = defaultdict(float)
        for each in counted:
            labels = self._metrics.labels(each.tenant, f"{each.contract_name}@{each.contract_version}")
            sizes[labels, each.status] += each.size
            ages[labels, each.status] = max(ages[labels, each.status], each.age_seconds)
        depth = _gauge("queue_depth", "Extractions with no outcome yet.", "status")
        queue_age = _gauge("queue_age_seconds", "Since the oldest queued extraction was submitted.")
        reviews = _gauge("review_backlog", "Extractions that need a review.")
        review_age = _gauge("review_age_seconds", "Since the oldest that needs a review was submitted.")
        for labels in sorted(self._metrics.known):  # One for which nothing waits shows zero.
            for status in (Status.QUEUED, Status.RUNNING):
                depth.add_metric((*labels, status), sizes[labels, status])
            queue_age.add_metric(labels, ages[labels, Status.QUEUED])
            reviews.add_metric(labels, sizes[labels, Status.NEEDS_REVIEW])
            review_age.add_metric(labels, ages[labels, Status.NEEDS_REVIEW])
        return [depth, queue_age, reviews, review_age]

    def _bound_families(self) -> list[Metric]:
        status = _gauge("bound_status", "1 for the state that the error bound is in.", "status")
        most = _gauge("bound_max_error", "The policy's max_error.")
        automation = _gauge("bound_automation", "The share that the bound accepted of its labels.")
        measured = _gauge("bound_measured_automation", "The share that it accepted of the latest documents.")
        accepted = _gauge(
            "bound_accepted", "Records accepted under the bound, by what reports showed.", "result"
        )
        needed = _gauge("bound_reviews_needed", "Roughly, until a bound is shown or may widen.")
        audits = _gauge("bound_audits", "Audits of the bound in force, or of the one withdrawn.", "result")
        for labels, bound in {
            self._metrics.labels(at, each.contract): each for at, each in self._bounded
        }.items():
            for each in (BoundStatus.NOT_SHOWN, BoundStatus.SHOWN, BoundStatus.WITHDRAWN):
                status.add_metric((*labels, each), each is bound.status)
            most.add_metric(labels, bound.max_error or 0)
            automation.add_metric(labels, bound.shown.automation if bound.shown else 0)
            seen = bound.measured
            # While no bound is in force, nothing is accepted.
            measured.add_metric(labels, (seen.automation or 0) if bound.shown else 0)
            accepted.add_metric((*labels, "unchallenged"), seen.accepted - seen.corrected - seen.reported)
            accepted.add_metric((*labels, "reported"), seen.reported)
            accepted.add_metric((*labels, "corrected"), seen.corrected)
            needed.add_metric(labels, bound.reviews_needed or 0)
            audits.add_metric((*labels, "right"), bound.audits.reviewed - bound.audits.wrong)
            audits.add_metric((*labels, "wrong"), bound.audits.wrong)
            audits.add_metric((*labels, "waiting"), bound.audits.waiting)
        return [status, most, automation, measured, accepted, needed, audits]


def _gauge(name: str, description: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"assay_{name}", description, labels=(*_LABELS, *labels))
