"""Finding a record's twin: the accepted record that has its identity. Each function runs in a transaction.

To accept a record, give it that status and call `claim_identity`. To withdraw one, call `release_identity`.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.identity import YEAR_STARTS
from assay.findings import Code, Finding, Status
from assay.jsonvalues import JsonObject
from assay.store import copies, extractions, identities
from assay.store.formats.results import StoredFinding, StoredResult
from assay.store.identities import Identity
from assay.store.rows import ExtractionRow
from assay.workflow.duplicates.digests import identity_of

SAME_FILE = Finding(code=Code.DUPLICATE, message="This very file has been sent before.")


@dataclass(frozen=True, kw_only=True)
class Twin:
    id: str
    """The oldest, if there are several."""
    submitters_id: str | None
    """The oldest that a key which reaches only what it submitted may know of."""
    finding: Finding
    """It names neither the twin nor any of its values, so whoever sees the duplicate may read it."""


def twin_of(
    connection: Connection, row: ExtractionRow, contract: Contract, record: JsonObject
) -> Twin | None:
    """As things stand. It only reads, and runs no statement for a contract that has no identity."""
    if not contract.definition.identity:
        return None
    return _twin(connection, row, contract, identity_of(row.tenant, contract, record, row.file_digest))


def claim_identity(
    connection: Connection,
    row: ExtractionRow,
    contract: Contract,
    record: JsonObject,
    *,
    overriding: bool = False,
) -> Twin | None:
    """Enter the identity of a record that this transaction has just accepted, or else give its twin.

    Of two transactions with one identity, the second waits here, and gets the first's record as its twin.
    The caller must then hold the record, as `settle` does, unless a reviewer is `overriding` the finding.
    """
    if not contract.definition.identity:
        return None
    identity = identity_of(row.tenant, contract, record, row.file_digest)
    identities.lock(connection, row.tenant, identity)
    twin = _twin(connection, row, contract, identity)
    if twin is None or overriding:
        identities.enter(connection, row.id, identity)
    return twin


def release_identity(connection: Connection, id_: str) -> None:
    """Erase the digests of a record that is accepted no more. They stopped counting when its status changed.

    Its duplicates stay in review, where they now need no note.
    """
    identities.release(connection, id_)


def settle(
    connection: Connection, row: ExtractionRow, contract: Contract, result: StoredResult
) -> StoredResult | None:
    """For an extraction that this transaction has just given `row.status`, before its result is stored.

    None if it is no duplicate. Otherwise it now needs a review and names its twin, and this is the result to
    store, with the finding. Read its row again.
    """
    if result["record"] is None or row.status not in (Status.ACCEPTED, Status.NEEDS_REVIEW):
        return None
    look = claim_identity if row.status == Status.ACCEPTED else twin_of
    if (twin := look(connection, row, contract, result["record"])) is None:
        return None
    extractions.reopen(connection, row.id)
    name_twin(connection, row.id, twin)
    return with_finding(result, twin.finding)


def name_twin(connection: Connection, id_: str, twin: Twin) -> None:
    copies.mark(connection, id_, of_tenant=twin.id, of_submitter=twin.submitters_id)


def is_marked(result: StoredResult) -> bool:
    return any(each["code"] == Code.DUPLICATE for each in result["findings"])


def with_finding(result: StoredResult, finding: Finding) -> StoredResult:
    """It comes first, in place of any earlier one, since it may spare a reviewer the rest."""
    stored = StoredFinding(code=finding.code, rule=None, paths=list(finding.paths), message=finding.message)
    return result | {
        "findings": [stored, *(each for each in result["findings"] if each["code"] != finding.code)]
    }


def _twin(connection: Connection, row: ExtractionRow, contract: Contract, identity: Identity) -> Twin | None:
    holders = [each for each in identities.holders(connection, identity) if each.id != row.id]
    first_reading = row.first_reading or row.rerun_of or row.id
    by_values = [each for each in holders if identity.by_values and each.by_values == identity.by_values]
    by_file = [each for each in holders if identity.by_file and each.by_file == identity.by_file]
    for twins, finding in ((by_values, _same_values(contract)), (by_file, SAME_FILE)):
        # A rerun was asked for. If another reading of its document stands accepted, it brings in nothing new.
        if twins and all(each.first_reading != first_reading for each in twins):
            own = [each.id for each in twins if row.submitted_by in ("", each.submitted_by)]
            return Twin(id=twins[0].id, submitters_id=own[0] if own else None, finding=finding)
    return None


def _same_values(contract: Contract) -> Finding:
    names = []
    for path in contract.definition.identity:
        shape, name = contract.shape.at(path), f"`{pointers.split(path)[-1]}`"
        names.append(f"year of {name}" if shape and YEAR_STARTS in shape.keywords else name)
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    message = f"A record with the same {listed} was accepted before."
    return Finding(code=Code.DUPLICATE, paths=tuple(contract.definition.identity), message=message)
