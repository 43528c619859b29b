"""What a contract learns from, and the error bound that follows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from assay_client.outcomes import View


@dataclass(frozen=True)
class Label:
    """A document's text, with the record that a person says is right."""

    text: str
    record: Mapping[str, Any] | BaseModel
    inputs: Mapping[str, Any] | BaseModel | None = None


class Imported(View):
    """`already_there` counts the documents that had been reviewed or imported, and changed nothing."""

    contract: str
    imported: int
    already_there: int
    partial: int = 0
    """Cases that an export marked `partial`, which are passed over."""


class Threshold(View):
    """Of the labels that tested it, it accepted the share `automation`. Of those, `error` were wrong."""

    threshold: float
    automation: float
    error: float
    labels: int


class Bound(View):
    """`status` is `off`, `not_shown`, `shown` or `withdrawn`, and `detail` says why."""

    contract: str
    status: str
    detail: str
    max_error: float | None
    calibrated: bool
    reviews_needed: int | None
    shown: Threshold | None
