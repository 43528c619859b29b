"""The verdict on a record of single values, under the barest schema that fits it."""

from assay import jsonvalues
from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.task import Task

NUMBER, TEXT, DAY = {"type": ["number", "null"]}, {"type": ["string", "null"]}, {"format": "date"}


def verdict_on(text, record, **fields):
    """A field that isn't given takes its type from its value."""
    for key, value in record.items():
        fields.setdefault(key, NUMBER if isinstance(value, int | float) else TEXT)
    contract = build_contract({"type": "object", "properties": fields})
    return verify(Task(contract=contract, document=Document(text)), jsonvalues.dumps(record))


def faults_in(text, record, **fields):
    return {(each.code, *each.paths) for each in verdict_on(text, record, **fields).findings}
