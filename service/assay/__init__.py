"""Assay turns a document into a typed record that a program can rely on.

invoice = assay.extract(Invoice, Path("march.pdf")).unwrap()
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assay.library.calls import aextract, extract, verify
    from assay.library.host import close
    from assay_client import (
        Accepted,
        AssayError,
        Box,
        Contract,
        Evidence,
        Extraction,
        Failed,
        FieldReport,
        Finding,
        FromDocument,
        Inferred,
        Input,
        Invalid,
        NeedsReview,
        NotAccepted,
        NotFound,
        Outcome,
        Redacted,
        Rejected,
        Rule,
        Unavailable,
        Unfit,
    )

__all__ = [
    "Accepted",
    "AssayError",
    "Box",
    "Contract",
    "Evidence",
    "Extraction",
    "Failed",
    "FieldReport",
    "Finding",
    "FromDocument",
    "Inferred",
    "Input",
    "Invalid",
    "NeedsReview",
    "NotAccepted",
    "NotFound",
    "Outcome",
    "Redacted",
    "Rejected",
    "Rule",
    "Unavailable",
    "Unfit",
    "aextract",
    "close",
    "extract",
    "verify",
]

_FUNCTIONS = {
    "aextract": "assay.library.calls",
    "close": "assay.library.host",
    "extract": "assay.library.calls",
    "verify": "assay.library.calls",
}

if not TYPE_CHECKING:  # A type checker that saw `__getattr__` would let any misspelt name pass.

    def __getattr__(name: str) -> object:
        """Each name is imported on first use, since the process that reads a file imports this module too."""
        if name not in __all__:
            raise AttributeError(f"module 'assay' has no attribute {name!r}")
        return getattr(import_module(_FUNCTIONS.get(name, "assay_client")), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
