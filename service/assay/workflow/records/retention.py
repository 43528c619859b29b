"""Expiry: the document goes, with all that quotes it. The record stays, less its redacted values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row

from assay import pointers
from assay.checks.schema import check_schema
from assay.contracts.contract import Contract
from assay.contracts.problems import UnusableContract
from assay.jsonvalues import JsonObject
from assay.store import deliveries, extractions, labels, retention
from assay.store.database import Database
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.examples import forget
from assay.workflow.records.records import found
from assay.workflow.views import extraction_of

ERASED = "Erased with the document."
_AT_ONCE = 100


@dataclass(frozen=True)
class Retention:
    database: Database
    contracts: Contracts

    async def sweep(self) -> None:
        """Expire every decided extraction that has outlived its policy."""
        for policy in await self.database.read(retention.limited_policies):
            while overdue := await self.database.read(retention.overdue, policy, _AT_ONCE):
                batch = [(row.id, await self._contract_of(row)) for row in overdue]
                await self.database.write(_expire, policy, batch)
                await self.database.scrub()
        if await self.database.read(retention.has_spent_webhooks):
            await self.database.write(retention.erase_spent_webhooks)
            await self.database.scrub()

    async def _contract_of(self, row: Row[Any]) -> Contract | None:
        try:
            return await self.contracts.load(
                row.tenant, row.contract_name, row.contract_version, row.contract_digest
            )
        except UnusableContract:  # Its Python rule was uninstalled, say. That must not hold up erasure.
            return None


def redacted(result: JsonObject, patterns: Sequence[str], contract: Contract | None) -> JsonObject:
    """The result without evidence or messages, and with null for each value that `patterns` names."""
    record = result["record"]
    erased = {at for pattern in patterns for at in pointers.expand(record, pattern)}
    for pointer in erased:
        if pointers.get(record, pointer) is not None:
            record = pointers.put(record, pointer, None)

    def kept(pointer: str) -> bool:
        # Below an erased value even a pointer tells something, since a map's keys come from the document.
        return not any(pointer[:end] in erased for end, character in enumerate(pointer) if character == "/")

    findings = [
        finding | {"message": ERASED, "paths": list(filter(kept, finding.get("paths", ())))}
        for finding in result["findings"]
    ]
    return result | {
        "record": record,
        "normalized": {},
        "findings": findings,
        "fields": {at: field | {"evidence": []} for at, field in result["fields"].items() if kept(at)},
        "breaks_schema": record is not result["record"]
        and (not contract or bool(check_schema(contract.schema, record))),
    }


def _expire(connection: Connection, policy: Row[Any], batch: Sequence[tuple[str, Contract | None]]) -> None:
    for id_, contract in batch:
        if retention.expire(connection, id_):
            forget(connection, id_)
            labels.forget(connection, id_)
            row = found(connection, policy.tenant, id_)
            result = redacted(row.result, policy.redact_paths, contract)
            extractions.replace_result(connection, id_, result)
            deliveries.replace_data(
                connection, id_, extraction_of({**row._mapping, "result": result}).model_dump()
            )
