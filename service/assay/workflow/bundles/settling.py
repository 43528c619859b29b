"""What a reviewer's word on a cut does to the extraction that has those pages, within one transaction."""

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.findings import Code, Status
from assay.store import edits, extractions, labels, members, queue, review_queue, snapshots
from assay.store.formats.results import StoredFinding, stored_failure
from assay.store.members import MemberRow
from assay.workflow.access.keys import Caller
from assay.workflow.bundles.leftovers import REPLACED
from assay.workflow.duplicates.twins import release_identity, settle
from assay.workflow.learning.examples import forget
from assay.workflow.learning.oversight import note_report, note_review
from assay.workflow.records.records import found
from assay.workflow.records.webhooks import EventType, announce
from assay.workflow.review.claims import not_yours


def confirm(
    connection: Connection, caller: Caller, member: MemberRow, contract: Contract | None, type_: str
) -> None:
    """Its pages and its type are right. Only a cut that was in doubt has anything to teach."""
    if member.confirmed_by is None:
        teaches = type_ if member.is_in_doubt and not member.expired_at else None
        members.confirm(connection, member.extraction_id, caller.name, teaches)
    if member.status == Status.NEEDS_REVIEW and member.held_from:
        _lift_hold(connection, caller, member.extraction_id, contract, Status(member.held_from))


def retire(connection: Connection, caller: Caller, member: MemberRow) -> None:
    """Its pages go to new extractions. It is kept, as rejected, for whoever has its id or its record."""
    id_ = member.extraction_id
    if member.status == Status.NEEDS_REVIEW and not review_queue.leave(connection, id_, caller.holder):
        raise not_yours(connection, caller.tenant, id_)
    row = found(connection, caller.tenant, id_)
    if row.result and not member.is_in_doubt:
        # No check stood in the way of this wrong cut, so it counts against an error bound.
        note_report(connection, id_)
        note_review(connection, row, row.result["record"], None)
    forget(connection, id_)
    labels.forget(connection, id_)
    snapshots.reopen_trials(connection, id_)
    release_identity(connection, id_)
    members.remove(connection, id_)
    queue.withdraw(connection, id_)
    if row.result is None:
        result = stored_failure(Code.REPLACED, REPLACED)
        extractions.add_result(connection, id_, result)
    else:
        result = row.result | {"findings": [StoredFinding(code=Code.REPLACED, message=REPLACED)]}
        extractions.replace_result(connection, id_, result)
    event: EventType = "extraction.reviewed" if row.result else "extraction.finished"
    announce(connection, event, found(connection, caller.tenant, id_), result)


def _lift_hold(
    connection: Connection, caller: Caller, id_: str, contract: Contract | None, status: Status
) -> None:
    """It gets the status that its run gave it. The reviewer has seen its pages, and not its values."""
    result = found(connection, caller.tenant, id_).final_result
    if not any(each["code"] in (Code.UNSURE_SPLIT, Code.UNRECOGNISED) for each in result["findings"]):
        return  # A reviewer has since accepted it, and it is back for another reason.
    result["findings"] = [each for each in result["findings"] if each["code"] != Code.UNSURE_SPLIT]
    if status is Status.NEEDS_REVIEW:
        extractions.replace_result(connection, id_, result)
        review_queue.drop_reason(connection, id_, Code.UNSURE_SPLIT)
        return
    # Someone who has claimed it or edited it may have seen a wrong value, so it waits for their decision.
    if edits.has_any(connection, id_) or not review_queue.leave(connection, id_, caller.holder):
        return
    extractions.decide(connection, id_, Status.NEEDS_REVIEW, status, "checks")
    # Whether it has a twin is asked afresh, since one may have been accepted or withdrawn while it waited.
    result["findings"] = [each for each in result["findings"] if each["code"] != Code.DUPLICATE]
    if contract and (held := settle(connection, found(connection, caller.tenant, id_), contract, result)):
        extractions.replace_result(connection, id_, held)
        review_queue.enter(connection, id_, held["findings"])
        return
    extractions.replace_result(connection, id_, result)
    announce(connection, "extraction.reviewed", found(connection, caller.tenant, id_), result)
