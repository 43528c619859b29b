"""A task is everything that one extraction or verification is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from assay.contracts.contract import Contract
from assay.contracts.outline import Outline, outline_of
from assay.documents.document import Document, DrawPage, Page, Span
from assay.draft import RuleResults
from assay.evidence.index import Index
from assay.evidence.labelled.statements import Statements
from assay.evidence.naming import terms_in_names
from assay.evidence.placement import Placement
from assay.evidence.struck import standing, without_struck
from assay.findings import Finding
from assay.jsonvalues import JsonObject
from assay.learning.choices.ranking import Ranking
from assay.learning.gate import Gate
from assay.learning.reviewed import Reviewed
from assay.text import is_blank

Validator: TypeAlias = Callable[[JsonObject], Iterable[Finding]]


class CheckedRecord(NamedTuple):
    evidence: Mapping[str, tuple[Span, ...]]
    placements: Mapping[str, Placement]
    rule_results: RuleResults
    findings: tuple[Finding, ...]


@dataclass(frozen=True, kw_only=True)
class Task:
    contract: Contract
    document: Document
    """What is struck out in it is blank here, so that no reader, check or rule can go by that."""
    draw_page: DrawPage | None = None
    """Draws the document's pages. Only an extraction under a contract with `images` needs it."""
    only_pages: tuple[Page, ...] | None = None
    """Where the model is shown only some of the pages, those. Their offsets are the whole document's."""
    inputs: JsonObject = field(default_factory=dict)
    """Already passed by `Contract.check_inputs`."""
    validator: Validator | None = None
    """The caller's own code, such as a Pydantic model's validators. It is given only valid, whole records."""
    reviewed: Sequence[Reviewed] = ()
    """Like documents that a person has reviewed, the nearest first."""
    rankings: Mapping[str, Ranking] | None = None
    """What the classifier makes of each choice, from all the reviews. If None, it goes by names alone."""
    gate: Gate = field(default_factory=Gate)
    """What reviews have taught about confidence, and how much of it a record needs."""
    cache_salt: str | None = None
    """Keeps one tenant's prompts apart from another's in the engine's cache."""
    asks_if_lists_are_whole: bool = False
    """Whether placements say so. It takes a further search, and only a review of a gap has a use for it."""

    def __post_init__(self) -> None:
        reviewed = tuple(replace(each, text=without_struck(each.text)) for each in self.reviewed)
        object.__setattr__(self, "document", standing(self.document))
        object.__setattr__(self, "reviewed", reviewed)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.contract)

    @property
    def pictured_pages(self) -> tuple[Page, ...]:
        """The pages that the model sees as pictures. With none, the task is read and checked as any other."""
        if not self.contract.definition.images:
            return ()
        return self.document.pages if self.only_pages is None else self.only_pages

    @property
    def is_empty(self) -> bool:
        return is_blank(self.document.text) and not self.pictured_pages

    @cached_property
    def index(self) -> Index:
        return Index(self.document, self.contract.definition.locale, self.outline.item_words)

    @cached_property
    def statements(self) -> Statements:
        """What the document states under labels, which include the names of the contract's fields."""
        return Statements(self.index.printed, terms_in_names(self.contract))

    @cached_property
    def checked(self) -> dict[str, CheckedRecord]:
        """What the checks made of the latest records, by their JSON. Only `checks/run.py` uses it."""
        return {}
