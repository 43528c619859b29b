"""What each attempt asks for: first the whole record, then in a repair the failing fields alone."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import islice
from typing import cast

from assay import jsonvalues, pointers
from assay.checks.validator import is_from_validator
from assay.checks.verdict import Verdict
from assay.contracts.shapes import Origin, Shape, Text
from assay.engines.base import Message, Picture, Request
from assay.evidence.quotes import number_formats_in
from assay.findings import Code, Finding
from assay.grammar.bounds import GrammarTooLarge
from assay.grammar.cache import fault_in, grammar_for, grammar_of_fields
from assay.grammar.printed import MAX_CHUNKS, Printable, repair_grammar, weight_of
from assay.grammar.spellings import as_in_schema
from assay.jsonvalues import JsonObject
from assay.readers.events import Attempt, Purpose
from assay.readers.model.assignment import Assignment
from assay.readers.model.budget import LARGER, expected_tokens, max_repeats, token_budget, word_counts
from assay.readers.model.options import among_rivals, options_for
from assay.readers.model.prompt import first_prompt, repair_prompt, second_prompt
from assay.readers.session import Call
from assay.settings import Backend
from assay.task import Task

_MAX_FIELDS = 64
_PASSAGE = re.compile(r"(?s).{1,200}(?:\s|$)|.{200}")


@dataclass(frozen=True, kw_only=True)
class Ask:
    """What one attempt asks of the model."""

    messages: tuple[Message, ...]
    grammars: tuple[str, ...]
    """The best first. A later one is simpler, for an engine that breaks on those before it."""
    max_tokens: int
    fields: Mapping[str, Shape] = field(compare=False)
    """The parts of the record that the reply replaces, by pointer."""
    expected_tokens: int | None = None
    """Where reviews show how long a reply is, it is first cut off here, so that a runaway ends early."""

    def enlarged(self) -> "Ask":
        return replace(self, max_tokens=self.max_tokens * LARGER, expected_tokens=None)

    def patch(self, record: JsonObject | None, reply: JsonObject) -> JsonObject:
        for path, shape in self.fields.items():
            value = as_in_schema(shape, pointers.get(reply, path))
            record = cast(JsonObject, pointers.put(record, path, value))
        return record or {}

    def showing(self, pictures: tuple[Picture, ...]) -> "Ask":
        """With pictures beside the document, which is in the last message. Examples have none."""
        *earlier, last = self.messages
        return replace(self, messages=(*earlier, replace(last, pictures=pictures)))

    def request(self, task: Task, shown: str | None = None) -> Request:
        """`shown` is the text that the model is shown, if that is not the task's document."""
        return Request(
            messages=self.messages,
            grammar=self.grammars[0],
            max_tokens=min(self.max_tokens, self.expected_tokens or self.max_tokens),
            max_repeats=max_repeats(task.document.text if shown is None else shown),
            cache_salt=task.cache_salt,
        )

    def attempt(self, purpose: Purpose, call: Call, findings: tuple[Finding, ...]) -> Attempt:
        """The record of a call that answered this."""
        return Attempt(
            purpose=purpose,
            prompt_digest=_digest_of(self.messages),
            reply=call.completion.text,
            finish=call.completion.finish,
            findings=findings,
            prompt_tokens=call.completion.prompt_tokens,
            output_tokens=call.completion.output_tokens,
            retries=call.retries,
            seconds=call.seconds,
        )


def _digest_of(messages: Sequence[Message]) -> str:
    described = []
    for message in messages:
        parts: JsonObject = {"role": message.role, "content": message.content}
        if message.pictures:
            parts["pictures"] = [sha256(each.data).hexdigest() for each in message.pictures]
        described.append(parts)
    return sha256(jsonvalues.dumps(described).encode()).hexdigest()


def first_ask(assignment: Assignment, backend: Backend) -> Ask:
    if assignment.paths or assignment.settled or assignment.most_items:
        grammars = [grammar_of_fields(assignment.fields, backend)]
    else:
        grammars = [grammar_for(assignment.task.contract, backend)]
    if any(map(assignment.asks_for, assignment.columns.names)):
        written = {
            path: assignment.columns.as_written(path, shape) for path, shape in assignment.fields.items()
        }
        with suppress(GrammarTooLarge):  # Every row then keeps its keys.
            grammars.insert(0, repair_grammar(written, backend, None))
    # Under a JSON Schema, a server may indent its reply as it likes.
    reviewed = () if backend is Backend.JSON_SCHEMA else assignment.task.reviewed
    return Ask(
        messages=first_prompt(assignment),
        grammars=tuple(grammars),
        max_tokens=_budget(assignment.fields, assignment.task),
        fields=assignment.fields,
        expected_tokens=expected_tokens(assignment.fields, reviewed),
    )


def repair_ask(
    assignment: Assignment, verdict: Verdict, findings: Sequence[Finding], backend: Backend
) -> Ask:
    fields = _failing_fields(assignment, verdict, findings)
    grammars = [grammar_of_fields(fields, backend)]
    # A reply that only failed to parse has no wrong value to steer away from.
    # And a picture may show a value that the text doesn't print.
    if (verdict.record is not None or _has_looped(findings)) and not assignment.task.pictured_pages:
        with suppress(GrammarTooLarge):  # The values are then as free as at first.
            shapes = _open_to_respelling(assignment.task, fields, findings)
            shapes |= _narrowed_to_rivals(assignment.task, verdict, fields, findings)
            limited = repair_grammar(shapes, backend, _printable(assignment.task, verdict, shapes, backend))
            if limited not in grammars and not fault_in(limited, backend):
                grammars.insert(0, limited)
    return Ask(
        messages=repair_prompt(assignment, fields, findings, verdict.record),
        grammars=tuple(grammars),
        max_tokens=_budget(fields, assignment.task),
        fields=fields,
    )


def second_ask(
    assignment: Assignment, verdict: Verdict, fields: Mapping[str, Shape], backend: Backend
) -> Ask:
    """Any printed value may be the answer. A repair's few options would leave only the first one."""
    task = assignment.task
    grammars = [grammar_of_fields(fields, backend)]
    if not task.pictured_pages:
        with suppress(GrammarTooLarge):
            limited = repair_grammar(fields, backend, _all_printed(task, verdict, fields, backend))
            if limited not in grammars and not fault_in(limited, backend):
                grammars.insert(0, limited)
    return Ask(
        messages=second_prompt(assignment, fields),
        grammars=tuple(grammars),
        max_tokens=token_budget(fields.values(), task.document.text),
        fields=fields,
    )


def _budget(fields: Mapping[str, Shape], task: Task) -> int:
    return token_budget(fields.values(), task.document.text, pictures=len(task.pictured_pages))


def _open_to_respelling(
    task: Task, fields: Mapping[str, Shape], findings: Sequence[Finding]
) -> dict[str, Shape]:
    """The fields, with any text allowed in each that only a validator of its own has faulted.

    One that asks for upper case could never be satisfied by a copy of the print. The new value must still
    have evidence and, unless it is the old one in another spelling, be confirmed.
    """
    shapes = dict(fields)
    if task.validator is None:
        return shapes
    for path, shape in fields.items():
        faults = [each for each in findings if path in each.paths]
        if faults and all(
            each.paths == (path,) and is_from_validator(each.rule, task.contract) for each in faults
        ):
            variants = [
                replace(each, origin=Origin.INFERRED) if isinstance(each, Text) else each
                for each in shape.variants
            ]
            shapes[path] = replace(shape, variants=variants)
    return shapes


def _narrowed_to_rivals(
    task: Task, verdict: Verdict, fields: Mapping[str, Shape], findings: Sequence[Finding]
) -> dict[str, Shape]:
    """The fields for which a finding names the prints that stand in the right place."""
    # Such a value is wrong wherever it stands, so it is not offered again.
    unfit = {path for each in findings if not (each.rivals or each.rule) for path in each.paths}
    shapes = {}
    for finding in findings:
        if finding.rivals and len(finding.paths) == 1 and (path := finding.paths[0]) in fields:
            old = None if path in unfit else verdict.draft.value_at(path)
            shapes[path] = among_rivals(task, fields[path], old, finding.rivals)
    return shapes


def _has_looped(findings: Sequence[Finding]) -> bool:
    return any(finding.code is Code.REPETITION for finding in findings)


def _failing_fields(
    assignment: Assignment, verdict: Verdict, findings: Sequence[Finding]
) -> dict[str, Shape]:
    """The shape of each field to rewrite, by pointer, in the author's order. `""` is the whole record."""
    schema = assignment.task.contract.schema
    paths = _failing_paths(assignment, verdict, findings)
    # The record's own branch of a union knows a field's shape better than the schema as a whole.
    shapes = {path: shape for path, _, shape in schema.shape.walk(verdict.record) if path in paths}
    top_level = [pointers.join("", name) for name in schema.fields]
    for path in (*top_level, *sorted(paths)):
        if path in paths and path not in shapes:  # The record lacks it.
            shapes[path] = schema.shape.at(path) or Shape(pointer="")
    outermost = {path: shape for path, shape in shapes.items() if paths.isdisjoint(pointers.ancestors(path))}
    can_be_written = all(shape.variants for shape in outermost.values())
    return outermost if outermost and can_be_written else assignment.fields


def _failing_paths(assignment: Assignment, verdict: Verdict, findings: Sequence[Finding]) -> set[str]:
    """Empty if all that was first asked for must be asked again."""
    schema = assignment.task.contract.schema
    paths = {path for finding in findings for path in finding.paths if not assignment.is_read_by_rule(path)}
    if verdict.record is None:
        if assignment.paths or len(schema.shape.objects) > 1 or not _has_looped(findings):
            return set()
        # After a loop the fields are named one by one, so that each is limited to its own options.
        whole = {pointers.join("", name) for name in schema.fields}
        paths = set(assignment.fields) if assignment.settled else whole
    if "" in paths:
        return set()
    paths = {path for path in paths if pointers.split(path)[0] not in schema.given}
    if len(paths) <= _MAX_FIELDS:
        return paths
    return set() if assignment.paths else {pointers.join("", pointers.split(path)[0]) for path in paths}


def _printable(task: Task, verdict: Verdict, fields: Mapping[str, Shape], backend: Backend) -> Printable:
    # Finding one field's options takes a pass over the document, and a wide record may fail everywhere.
    narrowed = islice(fields.items(), _MAX_FIELDS)
    options = {path: options_for(task, verdict, path, shape) for path, shape in narrowed}
    printable = _all_printed(task, verdict, fields, backend)
    return replace(printable, options={path: each for path, each in options.items() if each})


def _all_printed(task: Task, verdict: Verdict, fields: Mapping[str, Shape], backend: Backend) -> Printable:
    clues = " ".join(f"{path} {jsonvalues.dumps(pointers.get(verdict.record, path))}" for path in fields)
    return Printable(
        passage=_passages(task.document.text, clues.replace("_", " "), MAX_CHUNKS[backend]),
        numbers=task.index.printed.numbers(*number_formats_in(fields)),
        dates=task.index.printed.dates(),
        options={},
    )


def _passages(text: str, clues: str, max_chunks: int) -> str:
    """As much of the text as a grammar can hold, first the parts that share rare words with `clues`."""
    if not max_chunks:
        return ""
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
