"""Showing stored extractions as a later version of their contract. What is stored never changes."""

import asyncio
from collections.abc import Sequence

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.migration import Migrator, NotMigrated, require_fit
from assay.contracts.names import INLINE, parse_filter
from assay.jsonvalues import Json, JsonObject, same
from assay.store.reach import Reach
from assay.workflow.access.reach import require_name
from assay.workflow.contracts.registry import Contracts
from assay.workflow.refusals import Invalid
from assay.workflow.views import Extraction, FieldView, FindingView


class AsVersion:
    """Shows one tenant's extractions as one version, which is what `as_version` asks for."""

    def __init__(self, contracts: Contracts, tenant: str, target: Contract) -> None:
        self._contracts = contracts
        self._tenant = tenant
        self._target = target
        self._migrators: dict[tuple[str, str], list[Migrator]] = {}

    async def read(self, extraction: Extraction) -> Extraction:
        """Raises `Invalid` rather than give `data` that the version's schema refuses."""
        try:
            migrators = await self._migrators_for(extraction)
            return await asyncio.to_thread(_migrated, extraction, migrators, self._target)
        except NotMigrated as error:
            raise Invalid(str(error)) from error

    async def read_or_flag(self, extraction: Extraction) -> Extraction:
        """For a list, where one misfit must neither hide the rest nor pass for the version asked for."""
        try:
            return await self.read(extraction)
        except Invalid as error:
            findings = [*extraction.findings, FindingView(code="not_migrated", message=str(error))]
            changes = {"data": None, "candidate": _record(extraction), "findings": findings}
            return extraction.model_copy(update=changes)

    async def _migrators_for(self, extraction: Extraction) -> list[Migrator]:
        key = (extraction.contract, extraction.provenance.contract_digest)
        if key not in self._migrators:
            name, version = parse_filter(key[0])
            source = await self._contracts.load(self._tenant, name or INLINE, version, key[1])
            steps = await self._contracts.steps(self._tenant, source, self._target)
            self._migrators[key] = await asyncio.to_thread(lambda: [Migrator(each) for each in steps])
        return self._migrators[key]


async def view_as_version(
    contracts: Contracts, reach: Reach, contract: str | None, version: int
) -> AsVersion:
    """`contract` is a name, with or without a version."""
    name = (contract or INLINE).partition("@")[0]
    if name == INLINE:
        raise Invalid("`as_version` needs a named contract. In a list, give the name as `contract`.")
    require_name(reach, name, version)
    return AsVersion(contracts, reach.tenant, await contracts.find(reach.tenant, f"{name}@{version}"))


def _record(extraction: Extraction) -> JsonObject | None:
    return extraction.candidate if extraction.data is None else extraction.data


def _migrated(extraction: Extraction, migrators: Sequence[Migrator], target: Contract) -> Extraction:
    changes: dict[str, object] = {"shown_as": target.reference}
    if (stored := _record(extraction)) is not None:
        record = stored
        for migrator in migrators:
            record = migrator.apply(record)
        if extraction.data is not None:
            require_fit(record, target)
        changes["candidate" if extraction.data is None else "data"] = record
        changes["fields"] = {
            at: _field(extraction, _old_path(at, migrators), value) for at, value in pointers.leaves(record)
        }
        changes["findings"] = [_finding(each, migrators) for each in extraction.findings]
    return extraction.model_copy(update=changes)


def _old_path(path: str, migrators: Sequence[Migrator]) -> str | None:
    """None under a name that another field has given up. A value that is set may happen to stay the same."""
    for migrator in reversed(migrators):
        old = migrator.renames.old_path(path)
        if old is None and migrator.renames.new_path(path) is not None:
            return None
        path = old or path
    return path


def _field(extraction: Extraction, old_path: str | None, value: Json) -> FieldView:
    """Evidence belongs to the value that was read, so one that a migration changed has none."""
    if old_path in extraction.fields and same(pointers.get(_record(extraction), old_path), value):
        return extraction.fields[old_path]
    return FieldView(source="migration")


def _finding(finding: FindingView, migrators: Sequence[Migrator]) -> FindingView:
    paths = list(finding.paths)
    for migrator in migrators:
        paths = [migrator.renames.new_path(path) or path for path in paths]
    return finding.model_copy(update={"paths": paths})
