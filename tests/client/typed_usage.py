"""What a type checker makes of the client and the library. mypy checks this file, and nothing runs it."""

from pathlib import Path
from typing import Any, assert_never, assert_type

from pydantic import BaseModel

import assay as library
from assay_client import (
    Accepted,
    Assay,
    AsyncAssay,
    Contract,
    Failed,
    NeedsReview,
    Redacted,
    Rejected,
    Stored,
    Unfit,
)


class Bill(BaseModel):
    vendor: str


def blocking(assay: Assay) -> None:
    assert_type(assay.extract(Bill, "").unwrap(), Bill)
    assert_type(assay.extract(Contract(Bill), b"").unwrap(), Bill)
    assert_type(assay.extract("bill", "").unwrap(), dict[str, Any])
    assert_type(assay.store("bill", 1, Bill), Stored[Bill])
    assert_type(assay.wait("id", Bill).unwrap(), Bill)
    assert_type(assay.get("id").unwrap(), dict[str, Any])
    assert_type(assay.extractions(Bill).items[0].unwrap(), Bill)
    assert_type(assay.extract(list[Bill], "").unwrap(), list[Bill])
    assert_type(assay.verify({"type": "object"}, "", {}).unwrap(), dict[str, Any])
    assay.extract(Bill, "").data  # type: ignore[union-attr]  # noqa: B018
    assay.extract(Bill, "", input={})  # type: ignore[call-arg]


async def awaiting(assay: AsyncAssay) -> None:
    match await assay.extract(Stored("bill", Bill), ""):
        case Accepted(data=bill):
            assert_type(bill, Bill)
        case NeedsReview() | Rejected() | Failed() | Unfit() | Redacted():
            pass
        case other:
            assert_never(other)


async def in_this_process() -> None:
    assert_type(library.extract(Bill, Path()).unwrap(), Bill)
    assert_type(library.extract(list[Bill], "").unwrap(), list[Bill])
    assert_type(library.extract(Path(), "").unwrap(), dict[str, Any])
    assert_type((await library.aextract(library.Contract(Bill), b"")).unwrap(), Bill)
    assert_type(library.verify(Bill, "", {}), library.Outcome[Bill])
    library.extractt(Bill, "")  # type: ignore[attr-defined]
