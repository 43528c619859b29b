"""What callers see of a bundle."""

import re
from datetime import datetime
from typing import Literal

import msgspec
from sqlalchemy import Connection

from assay.jsonvalues import dumps
from assay.store import bundles, extractions, members
from assay.store.bundles import BundleRow
from assay.store.columns import ID_PATTERN
from assay.store.database import Database
from assay.store.rows import FoundRow
from assay.workflow.records.showing import extractions_in
from assay.workflow.refusals import no_such_bundle
from assay.workflow.views import Extraction, View


class Bundle(View):
    """One file that holds several documents."""

    id: str
    status: Literal["queued", "running", "finished"]
    """It is `finished` once it is split, and each of its extractions has an outcome."""
    contracts: list[str]
    """The versions that it is split among."""
    revision: int
    """How often reviewers have cut it anew."""
    created_at: datetime
    extractions: list[Extraction]
    """One for each document, in the order of the file. They all appear at once."""

    @property
    def pending(self) -> bool:
        return self.status != "finished"

    def to_json(self) -> str:
        written = [msgspec.Raw(each.to_json()) for each in self.extractions]  # Each may be a long record.
        return dumps({**self.model_dump(exclude={"extractions"}), "extractions": written})


def found_bundle(connection: Connection, tenant: str, id_: str, *, lock: bool = False) -> BundleRow:
    row = bundles.find(connection, id_, lock=lock) if re.fullmatch(ID_PATTERN, id_) else None
    if row is None or row.tenant != tenant:
        raise no_such_bundle()
    return row


async def bundle_in(database: Database, tenant: str, id_: str) -> Bundle:
    row, found = await database.read(_with_members, tenant, id_)
    return shown_bundle(row, await extractions_in(found))


def shown_bundle(row: BundleRow, shown: list[Extraction]) -> Bundle:
    if row.split_at is None:
        status = "queued" if row.lease is None else "running"
    else:
        status = "running" if any(each.pending for each in shown) else "finished"
    return Bundle(
        id=row.id,
        status=status,
        contracts=row.references,
        revision=row.revision,
        created_at=row.created_at,
        extractions=shown,
    )


def _with_members(connection: Connection, tenant: str, id_: str) -> tuple[BundleRow, list[FoundRow]]:
    row = found_bundle(connection, tenant, id_)
    ids = [member.extraction_id for member in members.of(connection, id_)] if row.split_at else []
    by_id = {each.id: each for each in extractions.find_each(connection, tenant, ids)}
    return row, [by_id[each] for each in ids if each in by_id]
