"""Giving a version's identity to the records that other versions of its name have accepted.

Those may have no identity, or another. They do no work for this one: it catches up before each look-up, so
last month's records count after an upgrade, as do those that an old version goes on accepting.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from assay.contracts.contract import Contract
from assay.contracts.migration import NotMigrated
from assay.contracts.names import INLINE
from assay.contracts.problems import UnusableContract
from assay.contracts.translation import Translation
from assay.jsonvalues import JsonObject
from assay.store import identities
from assay.store.database import Database
from assay.store.identities import AcceptedRow, Identity
from assay.workflow.contracts.registry import Contracts
from assay.workflow.duplicates.digests import identity_of

MOST_CAUGHT_UP = 50_000
"""How far back a version looks, in accepted records. Its first document waits for them."""
_AT_ONCE = 100
_OVERLAP_SECONDS = 30
"""A decision is seen only once it is committed, which is after the time that it bears."""

_turns: WeakValueDictionary[tuple[int, str, str, str], asyncio.Lock] = WeakValueDictionary()


async def catch_up(database: Database, contracts: Contracts, tenant: str, contract: Contract) -> None:
    """Call it before the transaction that looks for a twin. With nothing to enter, it costs two look-ups."""
    if not contract.definition.identity or contract.name == INLINE:
        return
    place = (tenant, contract.name, contract.digest)
    up_to, now = await database.look_up(identities.entered_up_to, *place)
    since = (up_to or 0) - _OVERLAP_SECONDS
    may_lag = await database.look_up(identities.have_others_accepted, *place, since)
    lacking = await database.read(identities.not_entered, *place, since, 1) if may_lag else []
    if lacking:
        # Runs that start together would each do all the work.
        async with _turns.setdefault((id(database), *place), asyncio.Lock()):
            await _enter_others(database, contracts, tenant, contract)
    elif now - (up_to or 0) > _OVERLAP_SECONDS:
        await database.write(identities.note_progress, *place, now)


async def _enter_others(database: Database, contracts: Contracts, tenant: str, contract: Contract) -> None:
    place = (tenant, contract.name, contract.digest)
    up_to, now = await database.look_up(identities.entered_up_to, *place)
    since = (up_to or 0) - _OVERLAP_SECONDS
    since = await database.read(identities.start_of_latest, tenant, contract.name, since, MOST_CAUGHT_UP)
    while rows := await database.read(identities.not_entered, *place, since, _AT_ONCE):
        ways = [
            await translation_from(contracts, tenant, row.contract_version, row.contract_digest, contract)
            for row in rows
        ]
        entries = await asyncio.to_thread(_entries, tenant, contract, rows, ways)
        await database.write(identities.enter_unchanged, entries)
        since = rows[-1].decided_at
    await database.write(identities.note_progress, *place, now)


async def translation_from(
    contracts: Contracts, tenant: str, version: int | None, digest: str, target: Contract
) -> Translation | None:
    with suppress(UnusableContract):  # Its Python rule was uninstalled, say.
        source = await contracts.load(tenant, target.name, version, digest)
        return await contracts.translation(tenant, source, target)
    return None


def as_version(record: JsonObject, way: Translation | None) -> JsonObject:
    """Where no migration can say otherwise, a field is taken to mean what its name does now."""
    with suppress(NotMigrated):
        return way.record(record) if way else record
    return record


def _entries(
    tenant: str, contract: Contract, rows: Sequence[AcceptedRow], ways: Sequence[Translation | None]
) -> list[tuple[AcceptedRow, Identity]]:
    entries = []
    for row, way in zip(rows, ways, strict=True):
        record = as_version(row.result["record"] or {}, way)
        identity = identity_of(tenant, contract, record, row.file_digest)
        if way:  # A value that a migration computes may rest on any part of the record.
            identity = replace(identity, paths=[way.source_path(path) or "" for path in identity.paths])
        entries.append((row, identity))
    return entries
