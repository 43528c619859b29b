"""What the check of a reviewer's record needs of the stored extraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from assay import pointers
from assay.contracts.contract import Contract
from assay.draft import Draft, Proposal, Source
from assay.jsonvalues import Json, JsonObject, same
from assay.store.formats.results import StoredField, StoredFinding, StoredResult, span_from
from assay.workflow.review.lineage import Lineage


@dataclass(frozen=True, kw_only=True)
class StoredReading:
    contract: Contract
    inputs: JsonObject
    record: JsonObject | None
    findings: Sequence[StoredFinding]
    fields: Mapping[str, StoredField]

    @cached_property
    def values(self) -> JsonObject:
        """The record that the reviewer started from."""
        return self.contract.filled(self.record or {}, self.inputs)

    @cached_property
    def other_values(self) -> Mapping[str, Sequence[Json]]:
        """What other readers gave for the values that findings name, by path."""
        others: dict[str, list[Json]] = {}
        for finding in self.findings:
            for each in finding.get("other_values", ()):
                others.setdefault(each["path"], []).append(each["value"])
        return others

    def draft_of(self, record: JsonObject, lineage: Lineage) -> Draft:
        """The reviewer's record, in which each value that was left alone keeps what was known of it."""
        chosen = {"": Proposal("", record, Source.REVIEWER)}
        vouching = {}
        stored_values = dict(pointers.leaves(self.record))
        for path, value in pointers.leaves(record):
            before = lineage.before(path)
            if not (before and before in self.fields and same(value, stored_values.get(before))):
                continue
            field = self.fields[before]
            # Without these two, the checks would find fault with values that they passed before.
            lines = field["evidence"]
            wrapped = {path: tuple(map(span_from, lines))} if lines[1:] else None
            if field.get("is_vouched_for"):
                vouching[path] = [Proposal(path, value, Source.LAYOUT)]
            chosen[path] = Proposal(path, value, field["source"], wrapped=wrapped)
        return Draft(record=record, chosen=chosen, rivals=vouching)


def stored_reading(result: StoredResult | None, contract: Contract, inputs: JsonObject) -> StoredReading:
    result = result or StoredResult(record=None, findings=[], fields={})
    return StoredReading(
        contract=contract,
        inputs=inputs,
        record=result["record"],
        findings=result["findings"],
        fields=result["fields"],
    )
