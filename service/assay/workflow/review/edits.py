"""A reviewer's unsaved edits. They are stored under the key, so they outlast a tab and reach nobody else.

They hold a document's values, so they go with the decision, with the extraction, and with the key. Only a
decided extraction expires, and an expired one can't be reported, so none is kept for an expired document.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from assay.findings import Status
from assay.store import access, edits, extractions
from assay.store.database import Database
from assay.store.edits import UnsavedEdits
from assay.workflow.access.keys import Caller
from assay.workflow.records.records import found
from assay.workflow.refusals import Forbidden, needs_no_review


@dataclass(frozen=True)
class KeptEdits:
    database: Database

    async def get(self, caller: Caller, id_: str) -> UnsavedEdits | None:
        return await self.database.read(_get, caller, id_)

    async def keep(
        self, caller: Caller, id_: str, unsaved: UnsavedEdits, *, loaded: int
    ) -> UnsavedEdits | None:
        """Store a page's edits. `loaded` is the revision that it was opened with. This needs no claim.

        If another page of the same reviewer has stored edits since then, those stay, and are returned.
        A request that a later one from the same page has overtaken changes nothing.
        """
        return await self.database.write(_keep, caller, id_, unsaved, loaded)


def _get(connection: Connection, caller: Caller, id_: str) -> UnsavedEdits | None:
    found(connection, caller.tenant, id_)
    return edits.find(connection, id_, caller.person)


def _keep(
    connection: Connection, caller: Caller, id_: str, unsaved: UnsavedEdits, loaded: int
) -> UnsavedEdits | None:
    found(connection, caller.tenant, id_)
    # With these two locks, whatever deletes edits either has finished, or waits and then finds the new row.
    if not extractions.lock(connection, id_, Status.NEEDS_REVIEW):
        raise needs_no_review(found(connection, caller.tenant, id_).status)
    if access.is_revoked(connection, caller.person):
        raise Forbidden("Your key has been revoked.")
    if edits.keep(connection, id_, caller.person, unsaved, loaded):
        return None
    stored = edits.find(connection, id_, caller.person)
    return stored if stored and stored.page != unsaved.page else None
