"""All the checks, in order. Each layer has findings of its own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from assay import pointers
from assay.checks import grounding
from assay.checks.evidence import Claim, Printed, cite, cite_wrapped
from assay.checks.findings import Code, Finding
from assay.checks.parse import parse_reply
from assay.checks.reading import check_reading
from assay.checks.rules import check_rules
from assay.checks.schema import check_schema
from assay.checks.verdict import FieldReport, Source, Verdict
from assay.contracts.contract import Contract
from assay.contracts.definition import OnFail
from assay.contracts.schema import Schema
from assay.documents.document import Document, Span
from assay.jsonvalues import JsonObject, same


def verify(contract: Contract, document: Document, reply: str, inputs: JsonObject) -> Verdict:
    """The checks on a record given as text."""
    parsed = parse_reply(reply)
    if isinstance(parsed, Finding):
        return Verdict(findings=(parsed,))
    return check_record(contract, document, parsed, inputs)


def check_record(
    contract: Contract,
    document: Document,
    record: JsonObject,
    inputs: JsonObject,
    printed: Printed | None = None,
) -> Verdict:
    """The checks on a record, which may lack the constants and inputs that the service fills in.

    `printed` is the document's index, for a caller that checks several records against it.
    """
    schema = contract.schema
    conflicts = list(_conflicts(schema, record, inputs))
    record = contract.filled(record, inputs)
    invalid = check_schema(schema, record)

    claims = grounding.claims_of(schema, record)
    evidence = _evidence(claims, document, contract.definition.locale, printed)
    spans = {path: cited[0] for path, cited in evidence.items()}
    ungrounded = [
        *grounding.unprinted(schema, claims, spans),
        *grounding.repeated(record, spans, document.text),
    ]
    misread = check_reading(document, schema.without_given(record), evidence)

    findings = (*conflicts, *invalid, *ungrounded, *_emptiness(schema, record), *misread)
    verdict = Verdict(record=record, findings=findings, fields=_fields(schema, record, evidence))
    if invalid:  # Rules are written for values of the right types.
        return verdict
    rules = check_rules(
        contract.rules,
        record=record,
        inputs=inputs,
        document=document,
        catalogs=contract.definition.catalogs,
        shape=schema.shape,
        inputs_shape=contract.inputs_shape,
    )
    failed = [_unless_misread(finding, ungrounded) for finding in rules.findings]
    return replace(verdict, findings=(*findings, *failed), passed_rules=rules.passed)


def _evidence(
    claims: list[Claim], document: Document, locale: str | None, printed: Printed | None
) -> dict[str, tuple[Span, ...]]:
    printed = printed or Printed(document.text, locale)
    cited: dict[str, tuple[Span, ...]] = {path: (span,) for path, span in cite(claims, printed).items()}
    cited |= cite_wrapped([claim for claim in claims if claim.path not in cited], document, locale)
    return {path: tuple(map(document.locate, spans)) for path, spans in cited.items()}


def _conflicts(schema: Schema, record: JsonObject, inputs: JsonObject) -> Iterator[Finding]:
    for name in schema.input_fields:
        if record.get(name) is not None and not same(record[name], inputs.get(name)):
            message = "This field is the caller's to give, and the record has another value."
            yield Finding(code=Code.CONFLICT, message=message, paths=(pointers.join("", name),))


def _emptiness(schema: Schema, record: JsonObject) -> Iterator[Finding]:
    """An empty list alone is an answer, "there are none". Beside nothing but nulls, it isn't."""
    read = schema.without_given(record)
    only_empty_lists = bool(read)
    for _, value, shape in schema.shape.walk(read):
        if value is None or (shape.is_default(value) and value != []):
            only_empty_lists = False
        elif not isinstance(value, dict | list):
            return
    if not only_empty_lists:
        yield Finding(
            code=Code.EMPTY_RECORD, message="Nothing was found. It may be the wrong kind of document."
        )


def _unless_misread(finding: Finding, ungrounded: list[Finding]) -> Finding:
    """A value that the document doesn't print is no reason to reject the document."""
    if finding.on_fail is OnFail.REJECT and any(map(finding.overlaps, ungrounded)):
        return replace(finding, on_fail=OnFail.REVIEW)
    return finding


def _fields(
    schema: Schema, record: JsonObject, evidence: Mapping[str, tuple[Span, ...]]
) -> dict[str, FieldReport]:
    return {
        path: FieldReport(
            source=Source.INPUT if name in schema.given else Source.MODEL,
            evidence=evidence.get(path, ()),
        )
        for name, value in record.items()
        for path, _ in pointers.leaves(value, pointers.join("", name))
    }
