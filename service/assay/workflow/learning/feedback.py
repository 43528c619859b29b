"""What one review changes: the labels, the examples, and the tests and audits of a bound."""

from sqlalchemy import Connection

from assay.contracts.names import INLINE, learning_name
from assay.jsonvalues import JsonObject
from assay.learning.confidence import MIN_LESSONS
from assay.store import copies, extractions, labels, snapshots
from assay.store.labels import Way
from assay.store.off_loop import off_loop
from assay.store.rows import ExtractionRow
from assay.workflow.learning.examples import forget, remember
from assay.workflow.learning.labels import add_label, text_digest
from assay.workflow.learning.oversight import note_duplicate, note_review


def learn_nothing(connection: Connection, row: ExtractionRow) -> None:
    """For a duplicate that is rejected. It may have been read rightly, so it is no label, and no audit."""
    copies.note_rejection(connection, row.id)
    labels.forget(connection, row.id)
    snapshots.reopen_trials(connection, row.id)
    note_duplicate(connection, row.id)


def learn_from_review(
    connection: Connection, row: ExtractionRow, shown: JsonObject | None, accepted: JsonObject | None
) -> None:
    """In the transaction of the review, so that a bound which it refutes is withdrawn at once.

    `shown` is the record that the reviewer was given. `accepted` is None if they rejected the document.
    """
    name = learning_name(row.contract_name, row.contract_digest)
    # Programs make inline contracts by the thousand, so one is looked at only once it can be calibrated.
    if row.contract_name != INLINE or labels.count_reviewed(connection, row.tenant, name) + 1 >= MIN_LESSONS:
        # This takes the name's lock, so that two reviews that end together can't each miss the other.
        snapshots.want(connection, row.tenant, name)
    if (submission := extractions.submission_of(connection, row.id)) and submission.text:
        add_label(connection, row, off_loop(text_digest, submission.text), Way.CHOSEN)
        if accepted is None:
            forget(connection, row.id)
        else:
            remember(connection, row, submission.text)
    snapshots.reopen_trials(connection, row.id)
    note_review(connection, row, shown, accepted)
