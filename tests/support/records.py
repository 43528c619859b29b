"""Short ways to write a schema and to run a document through the pipeline."""

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.learning.confidence import Scorer
from assay.learning.gate import Gate
from assay.pipeline.run import extract
from assay.readers.events import Attempt
from assay.task import Task

STRING = {"type": "string"}
NUMBER = {"type": "number"}
NULLABLE = {"type": ["string", "null"]}
JUDGED = {"type": "string", "x-assay-origin": "inferred"}


def closed(**properties):
    """An object with every field required and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


async def run(written, text, engine, *, inputs=None, **options):
    task = Task(contract=build_contract(written), document=Document(text), inputs=inputs or {})
    return await extract(task, engine, **options)


def gate(is_calibrated):
    return Gate(scorer=Scorer(calibrated=is_calibrated))


def on_attempts(hear):
    """A listener that hears of attempts alone."""
    return lambda event: hear(event) if isinstance(event, Attempt) else None


def found(checked):
    """Each finding's code with its paths."""
    return [(finding.code, *finding.paths) for finding in checked.findings]


def purposes(outcome):
    return [attempt.purpose for attempt in outcome.attempts]
