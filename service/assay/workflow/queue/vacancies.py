"""What the workers offer a submission whose caller is waiting."""

from collections.abc import Callable
from dataclasses import dataclass

from assay.store.queue import Lease
from assay.store.rows import LeasedRow


@dataclass(frozen=True)
class Vacancy:
    """Room for one more run in this process. It is kept while the extraction is stored under `lease`."""

    lease: Lease
    start: Callable[[LeasedRow], None]
