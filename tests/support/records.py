"""Short ways to write a schema and to run a document through the pipeline."""

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.pipeline.run import Job, extract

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


async def run(written, text, engine, *, inputs=None, on_attempt=None, **options):
    job = Job(
        contract=build_contract(written), document=Document(text), inputs=inputs or {}, on_attempt=on_attempt
    )
    return await extract(job, engine, **options)


def found(checked):
    """Each finding's code with its paths."""
    return [(finding.code, *finding.paths) for finding in checked.findings]


def purposes(outcome):
    return [attempt.purpose for attempt in outcome.attempts]
