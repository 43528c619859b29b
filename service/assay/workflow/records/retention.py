"""Expiry: the document goes, with all that quotes it. The record stays, less its redacted values."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, cast

from sqlalchemy import Connection

from assay import pointers
from assay.checks.schema import check_schema
from assay.contracts.contract import Contract
from assay.contracts.problems import UnusableContract
from assay.jsonvalues import JsonObject
from assay.store import deliveries, extractions, identities, labels, retention
from assay.store.database import Database
from assay.store.formats.results import StoredFinding, StoredResult
from assay.store.rows import ExtractionRow, RetentionRow
from assay.workflow.bundles.leftovers import erase_earlier_cuts
from assay.workflow.contracts.policies import has_field
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.examples import forget
from assay.workflow.records.records import found
from assay.workflow.records.showing import extraction_of

ERASED = "Erased with the document."
_AT_ONCE = 100


class _Overdue(NamedTuple):
    id: str
    contract: Contract | None
    redact_paths: Sequence[str]


@dataclass(frozen=True)
class Retention:
    database: Database
    contracts: Contracts

    async def sweep(self) -> None:
        """Expire every decided extraction that has outlived its policy."""
        for policy in await self.database.read(retention.limited_policies):
            while overdue := await self.database.read(retention.overdue, policy, _AT_ONCE):
                batch = await self._batch(policy, overdue)
                await self.database.write(_expire, policy, batch)
                await self.database.scrub()
        if await self.database.read(retention.has_spent_webhooks):
            await self.database.write(retention.erase_spent_webhooks)
            await self.database.scrub()

    async def _batch(self, policy: RetentionRow, overdue: Sequence[ExtractionRow]) -> list[_Overdue]:
        batch = []
        patterns: dict[Contract | None, Sequence[str]] = {None: policy.redact_paths}
        for row in overdue:
            if (contract := await self._contract_of(row)) not in patterns and contract:
                patterns[contract] = await self._under_any_name(policy, contract)
            batch.append(_Overdue(row.id, contract, patterns[contract]))
        return batch

    async def _under_any_name(self, policy: RetentionRow, contract: Contract) -> list[str]:
        """The values to redact in this version. A policy may name a field as any version does."""
        patterns = list(policy.redact_paths)
        for version in await self.contracts.versions(policy.tenant, policy.name) if patterns else ():
            with suppress(UnusableContract):
                other = await self.contracts.find(policy.tenant, f"{policy.name}@{version}")
                if translation := await self.contracts.translation(policy.tenant, other, contract):
                    named = [path for path in policy.redact_paths if has_field(other.shape, path)]
                    patterns += translation.paths(named)
        return list(dict.fromkeys(patterns))

    async def _contract_of(self, row: ExtractionRow) -> Contract | None:
        try:
            return await self.contracts.load(
                row.tenant, row.contract_name, row.contract_version, row.contract_digest
            )
        except UnusableContract:  # Its Python rule was uninstalled, say. That must not hold up erasure.
            return None


def redacted(result: StoredResult, patterns: Sequence[str], contract: Contract | None) -> StoredResult:
    """The result without evidence or messages, and with null for each value that `patterns` names."""
    record = result["record"]
    erased = {at for pattern in patterns for at in pointers.expand(record, pattern)}
    for pointer in erased:
        if pointers.get(record, pointer) is not None:
            record = cast(JsonObject, pointers.put(record, pointer, None))

    def kept(pointer: str) -> bool:
        # Below an erased value even a pointer tells something, since a map's keys come from the document.
        return not any(pointer[:end] in erased for end, character in enumerate(pointer) if character == "/")

    left = result.copy()
    left["record"] = record
    left["erased"] = sorted(filter(kept, erased))
    left["normalized"] = {}
    left["findings"] = []
    for finding in result["findings"]:
        paths = [path for path in finding.get("paths", ()) if kept(path)]
        # Built anew, since what a finding holds for a reviewer quotes the document too.
        left["findings"].append(
            StoredFinding(code=finding["code"], rule=finding.get("rule"), paths=paths, message=ERASED)
        )
    left["fields"] = {at: field | {"evidence": []} for at, field in result["fields"].items() if kept(at)}
    is_changed = record is not result["record"]
    left["breaks_schema"] = is_changed and (not contract or bool(check_schema(contract.schema, record or {})))
    return left


def _expire(connection: Connection, policy: RetentionRow, batch: Sequence[_Overdue]) -> None:
    for id_, contract, patterns in batch:
        if retention.expire(connection, id_):
            forget(connection, id_)
            labels.forget(connection, id_)
            row = found(connection, policy.tenant, id_)
            erase_earlier_cuts(connection, row)
            result = redacted(row.final_result, patterns, contract)
            extractions.replace_result(connection, id_, result)
            identities.expire(connection, id_, result["erased"])
            deliveries.replace_data(connection, id_, extraction_of(row, result).model_dump())
