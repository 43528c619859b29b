"""What each attempt asks for: first the whole record, then in a repair the failing fields alone."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import cast

from assay import jsonvalues, pointers
from assay.checks.findings import Code, Finding
from assay.checks.verdict import Verdict
from assay.contracts.shapes import Shape
from assay.engines.base import Message
from assay.grammar.bounds import GrammarTooLarge
from assay.grammar.cache import fault_in, grammar_for
from assay.grammar.printed import MAX_CHUNKS, Printable, repair_grammar, weight_of
from assay.grammar.spellings import as_in_schema
from assay.jsonvalues import JsonObject
from assay.pipeline.budget import token_budget, word_counts
from assay.pipeline.job import Job
from assay.pipeline.options import options_for
from assay.pipeline.prompt import first_prompt, repair_prompt
from assay.settings import Backend

_MAX_FIELDS = 64
_PASSAGE = re.compile(r"(?s).{1,200}(?:\s|$)|.{200}")


@dataclass(frozen=True, kw_only=True)
class Ask:
    """What one attempt asks of the model."""

    messages: tuple[Message, ...]
    grammars: tuple[str, ...]
    """The best first. A later one is simpler, for an engine that breaks on those before it."""
    max_tokens: int
    fields: Mapping[str, Shape]
    """The parts of the record that the reply replaces, by pointer."""

    def patch(self, record: JsonObject | None, reply: JsonObject) -> JsonObject:
        for path, shape in self.fields.items():
            value = as_in_schema(shape, pointers.get(reply, path))
            record = cast(JsonObject, pointers.put(record, path, value))
        return record or {}


def first_ask(job: Job, backend: Backend) -> Ask | None:
    """None if the layout reader has left nothing to ask."""
    if not job.fields:
        return None
    grammars = [
        repair_grammar(job.fields, backend, None)
        if job.paths or job.settled
        else grammar_for(job.contract, backend)
    ]
    if any(map(job.asks_for, job.columns.names)):
        written = {path: job.columns.as_written(path, shape) for path, shape in job.fields.items()}
        with suppress(GrammarTooLarge):  # Every row then keeps its keys.
            grammars.insert(0, repair_grammar(written, backend, None))
    return Ask(
        messages=first_prompt(job),
        grammars=tuple(grammars),
        max_tokens=token_budget(job.fields.values(), job.document.text),
        fields=job.fields,
    )


def repair_ask(job: Job, verdict: Verdict, findings: Sequence[Finding], backend: Backend) -> Ask:
    fields = _failing_fields(job, verdict, findings)
    grammars = [repair_grammar(fields, backend, None)]
    # A reply that only failed to parse has no wrong value to steer away from.
    if verdict.record is not None or _has_looped(findings):
        with suppress(GrammarTooLarge):  # The values are then as free as at first.
            limited = repair_grammar(fields, backend, _printable(job, verdict, fields, backend))
            if limited not in grammars and not fault_in(limited, backend):
                grammars.insert(0, limited)
    return Ask(
        messages=repair_prompt(job, fields, findings, verdict.record),
        grammars=tuple(grammars),
        max_tokens=token_budget(fields.values(), job.document.text),
        fields=fields,
    )


def _has_looped(findings: Sequence[Finding]) -> bool:
    return any(finding.code is Code.REPETITION for finding in findings)


def _failing_fields(job: Job, verdict: Verdict, findings: Sequence[Finding]) -> dict[str, Shape]:
    """The shape of each field to rewrite, by pointer, in the author's order. `""` is the whole record."""
    schema = job.contract.schema
    whole = job.fields
    paths = {path for finding in findings for path in finding.paths}
    if verdict.record is None and not job.paths and len(schema.shape.objects) == 1 and _has_looped(findings):
        paths = {
            pointers.join("", name) for name in schema.fields if name not in job.settled
        }  # Each gets its options.
    elif verdict.record is None or "" in paths:
        return whole
    paths = {path for path in paths if pointers.split(path)[0] not in schema.given}
    if len(paths) > _MAX_FIELDS and job.paths:
        return whole
    if len(paths) > _MAX_FIELDS:
        paths = {pointers.join("", pointers.split(path)[0]) for path in paths}
    # The record's own branch of a union knows a field's shape better than the schema as a whole.
    shapes = {path: shape for path, _, shape in schema.shape.walk(verdict.record) if path in paths}
    top = [pointers.join("", name) for name in schema.fields]
    absent = [path for path in (*top, *sorted(paths)) if path in paths and path not in shapes]
    shapes |= {path: schema.shape.at(path) or Shape(pointer="") for path in absent}
    fields = {path: shape for path, shape in shapes.items() if paths.isdisjoint(_ancestors(path))}
    return fields if fields and all(shape.variants for shape in fields.values()) else whole


def _ancestors(path: str) -> list[str]:
    steps = pointers.split(path)
    return [pointers.join("", *steps[:count]) for count in range(len(steps))]


def _printable(job: Job, verdict: Verdict, fields: Mapping[str, Shape], backend: Backend) -> Printable:
    # Finding one field's options takes a pass over the document, and a wide record may fail everywhere.
    narrowed = islice(fields.items(), _MAX_FIELDS)
    options = {path: options_for(job, verdict, path, shape) for path, shape in narrowed}
    clues = " ".join(f"{path} {jsonvalues.dumps(pointers.get(verdict.record, path))}" for path in fields)
    return Printable(
        passage=_passages(job.document.text, clues.replace("_", " "), MAX_CHUNKS[backend]),
        numbers=job.printed.numbers(),
        dates=job.printed.dates(),
        options={path: each for path, each in options.items() if each},
    )


def _passages(text: str, clues: str, max_chunks: int) -> str:
    """As much of the text as a grammar can hold, first the parts that share rare words with `clues`."""
    passages = _PASSAGE.findall(text)
    counts, wanted = word_counts(text), word_counts(clues).keys()

    def relevance(index: int) -> float:
        return sum(1 / max(1, counts[word]) for word in wanted & word_counts(passages[index]).keys())

    chosen = []
    for index in sorted(range(len(passages)), key=relevance, reverse=True):
        max_chunks -= weight_of(passages[index]) + 1
        if max_chunks < 0:
            break
        chosen.append(index)
    return "".join(passages[index] for index in sorted(chosen))
