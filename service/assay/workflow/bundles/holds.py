"""What being cut from a bundle does to an extraction's outcome."""

from sqlalchemy import Connection

from assay.contracts.definition import OnFail
from assay.findings import Code, Finding, Status
from assay.pipeline.outcome import Outcome
from assay.pipeline.split.task import Unsure
from assay.store import members, queue
from assay.store.database import Database
from assay.store.formats.results import StoredFinding, StoredResult
from assay.store.members import MemberRow
from assay.store.rows import LeasedRow

_WORDING = {
    Unsure.START: "Its first page may belong to the document before it.",
    Unsure.END: "The page after its last may belong to it.",
    Unsure.INSIDE: "Another document may start within it.",
    Unsure.TYPE: "It may be of another type.",
}
UNRECOGNISED = Outcome(
    findings=(
        Finding(
            code=Code.UNRECOGNISED,
            message="It fits none of the contracts, so it was not read. It is filed under the nearest.",
            on_fail=OnFail.REJECT,
        ),
    )
)
"""In place of a reading, since a model that is asked for an invoice will find one on any page.

The rejection is held like any other, until a reviewer confirms it.
"""


async def is_unrecognised(database: Database, row: LeasedRow) -> bool:
    member = await database.look_up(members.find, row.id) if row.bundle_id else None
    return member is not None and not member.is_recognised


def doubt_in_words(member: MemberRow) -> str:
    doubts = [wording for unsure, wording in _WORDING.items() if unsure in member.unsure_of]
    return " ".join(doubts) if member.is_recognised else "It seems to fit none of the contracts."


def held_if_unsure(
    connection: Connection, row: LeasedRow, lease: str, status: Status, result: StoredResult
) -> tuple[Status, StoredResult]:
    """In the transaction that stores the outcome, since a reviewer may confirm the cut while it is read.

    A rule's rejection is held too: pages that were cut wrongly would break any rule.
    """
    if row.bundle_id is None or not queue.holds(connection, row.id, lease):
        return status, result
    member = members.find(connection, row.id)
    if member is None or status is Status.FAILED or not member.is_in_doubt:
        return status, result
    members.hold(connection, row.id, status)
    if not member.is_recognised:
        return Status.NEEDS_REVIEW, result
    finding = StoredFinding(code=Code.UNSURE_SPLIT, rule=None, paths=[], message=doubt_in_words(member))
    return Status.NEEDS_REVIEW, result | {"findings": [finding, *result["findings"]]}
