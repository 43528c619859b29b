"""What one extraction is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from assay.checks.evidence import Printed
from assay.contracts.contract import Contract
from assay.documents.document import Document
from assay.jsonvalues import JsonObject
from assay.pipeline.outcome import Attempt


@dataclass(frozen=True, kw_only=True)
class Job:
    contract: Contract
    document: Document
    inputs: JsonObject = field(default_factory=dict)
    """Already passed by `Contract.check_inputs`."""
    cache_salt: str | None = None
    on_text: Callable[[str], None] | None = None
    """Called with each piece of each reply, before any check has seen it."""
    on_attempt: Callable[[Attempt], None] | None = None

    @cached_property
    def printed(self) -> Printed:
        return self.index(self.document.text)

    def index(self, text: str) -> Printed:
        """What a text prints, read by the contract's locale."""
        return Printed(text, self.contract.definition.locale)
