"""When a member is erased or expires, so is what its bundle's earlier cuts kept of its pages."""

from sqlalchemy import Connection

from assay.findings import Code
from assay.store import deliveries, extractions, members, retention
from assay.store.formats.results import stored_failure
from assay.store.rows import ExtractionRow
from assay.workflow.records.showing import extraction_of

REPLACED = "A reviewer has cut its bundle anew, and other extractions now have its pages."


def erase_earlier_cuts(connection: Connection, member: ExtractionRow) -> None:
    """They lose their document and their record. Whoever has one's id still learns that it was replaced."""
    for id_ in members.replaced_by(connection, member):
        retention.expire(connection, id_)
        result = stored_failure(Code.REPLACED, REPLACED)
        extractions.replace_result(connection, id_, result)
        if row := extractions.find(connection, member.tenant, id_):
            deliveries.replace_data(connection, id_, extraction_of(row, result).model_dump())
