"""A contract, checked and ready to use."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import Any

from pydantic import ValidationError

from assay import jsonvalues, pointers
from assay.contracts.definition import POINTER_PATTERN, Definition
from assay.contracts.identity import identity_problems
from assay.contracts.limits import require_short_pointers
from assay.contracts.names import INLINE, reference_of
from assay.contracts.problems import MAX_PROBLEMS, InvalidInputs, Problem, UnusableContract
from assay.contracts.rules import CompiledRule, compile_migration, compile_rules
from assay.contracts.schema import Schema
from assay.contracts.shapes import Object, Shape, either
from assay.jsonvalues import Json, JsonObject

MAX_CONTRACT_BYTES = 1_000_000
TOO_LARGE = Problem("", f"A contract may take {MAX_CONTRACT_BYTES:,} bytes. Remove what it doesn't use.")
_NO_INPUTS = {"type": "object", "additionalProperties": False}


@dataclass(frozen=True, kw_only=True)
class Contract:
    name: str
    version: int | None
    digest: str
    written: JsonObject = field(compare=False, repr=False)
    """What the author wrote, in the author's order. The digest covers this and nothing else."""
    definition: Definition = field(compare=False, repr=False)
    schema: Schema = field(compare=False, repr=False)
    inputs_schema: Schema = field(compare=False, repr=False)
    """What callers may pass besides the record's `input` fields."""
    inputs_shape: Shape = field(compare=False, repr=False)
    """All that callers may pass."""
    rules: tuple[CompiledRule, ...] = field(compare=False, repr=False)

    @property
    def reference(self) -> str:
        return reference_of(self.name, self.version, self.digest)

    @property
    def shape(self) -> Shape:
        return self.schema.shape

    def check_inputs(self, inputs: JsonObject) -> None:
        if problems := self._problems_with(inputs) if inputs else self._problems_with_no_inputs:
            raise InvalidInputs(*problems)

    def filled(self, record: JsonObject, inputs: JsonObject) -> JsonObject:
        """The record with the caller's inputs and any constants that it lacks, in the author's order."""
        given = {name: inputs[name] for name in self.schema.input_fields if name in inputs}
        merged = self.schema.constants | record | given
        return {name: merged[name] for name in (*self.schema.fields, *merged) if name in merged}

    @cached_property
    def _problems_with_no_inputs(self) -> list[Problem]:
        return self._problems_with({})

    def _problems_with(self, inputs: JsonObject) -> list[Problem]:
        return list(islice(self._input_problems(inputs), 20))

    def _input_problems(self, inputs: JsonObject) -> Iterator[Problem]:
        for name in inputs:
            if not self.inputs_shape.child(name):
                known = ", ".join(f"`{each}`" for each in self.inputs_shape.fields()) or "none"
                yield Problem(
                    pointers.join("/inputs", name), f"There is no such input. The contract takes: {known}."
                )
        for name in self.schema.input_fields:
            if name in self.schema.required and name not in inputs:
                yield Problem(pointers.join("/inputs", name), "The contract needs this input.")
        fields = {name: value for name, value in inputs.items() if name in self.schema.input_fields}
        for problem in self.schema.problems(fields, "/inputs", may_lack=frozenset()):
            if problem.path != "/inputs":
                yield problem
        others = {
            name: inputs[name] for name in inputs if name not in fields and self.inputs_shape.child(name)
        }
        yield from self.inputs_schema.problems(
            others, "/inputs", may_lack=frozenset(self.schema.input_fields)
        )


def build_contract(
    written: Json, *, name: str = INLINE, version: int | None = None, is_stored: bool = False
) -> Contract:
    """The contract that `written` describes, in the contract format or as a bare JSON Schema.

    A contract that `is_stored` was admitted once, so the limits on what one may cost are not applied again.
    Its records must stay readable even if those limits have since been lowered.
    """
    text = jsonvalues.dumps(written).encode()
    if len(text) > MAX_CONTRACT_BYTES:
        raise UnusableContract(TOO_LARGE)
    # Reading it back gives a copy that nobody else holds, with any floats as the decimals they print as.
    written = _read_back(text)
    if not is_stored:
        require_short_pointers(written)
    definition = _definition(written if "schema" in written else {"schema": written})
    path = "/schema" if "schema" in written else ""
    # A stored schema may have a keyword of its own that has since become a contract's key.
    if not is_stored and (problems := list(_misplaced_keys(definition.record_schema, path))):
        raise UnusableContract(*problems)
    schema = Schema(definition.record_schema, path, is_stored=is_stored)
    inputs_schema = Schema(definition.inputs or _NO_INPUTS, "/inputs", is_stored=is_stored)
    inputs_shape = _all_inputs(schema, inputs_schema)
    if problems := list(islice(_example_problems(definition, schema), MAX_PROBLEMS)):
        raise UnusableContract(*problems)
    if problems := list(islice(identity_problems(definition.identity, schema.shape), MAX_PROBLEMS)):
        raise UnusableContract(*problems)
    compile_migration(definition, schema.shape, is_stored=is_stored)
    return Contract(
        name=name,
        version=version,
        digest=sha256(text).hexdigest(),
        written=written,
        definition=definition,
        schema=schema,
        inputs_schema=inputs_schema,
        inputs_shape=inputs_shape,
        rules=compile_rules(definition, schema.shape, inputs_shape, is_stored=is_stored),
    )


def _read_back(text: bytes) -> JsonObject:
    try:
        written = jsonvalues.loads(text)
    except jsonvalues.MalformedJson as error:
        raise UnusableContract(Problem("", f"The contract can't be read: {error}.")) from error
    if not isinstance(written, dict):
        raise UnusableContract(
            Problem("", "A contract is an object with the key `schema`, or a JSON Schema.")
        )
    return written


def _definition(written: JsonObject) -> Definition:
    try:
        return Definition.model_validate(written)
    except ValidationError as error:
        raise UnusableContract(*map(_format_problem, error.errors()[:MAX_PROBLEMS])) from error


def _format_problem(error: Mapping[str, Any]) -> Problem:
    message = error["msg"].removeprefix("Value error, ") + "."
    if error["type"] == "string_pattern_mismatch" and error["ctx"]["pattern"] == POINTER_PATTERN:
        message = "A pointer starts with a slash, as `/total` and `/items/*/price` do."
    if error["type"] == "extra_forbidden":
        schema = Definition.model_json_schema()
        known_keys: set[str] = set()
        for section in (schema, *schema["$defs"].values()):
            known_keys.update(section.get("properties", ()))
        key = error["loc"][-1]
        # The key may be one of another section, and suggesting it for itself would be no help.
        close = difflib.get_close_matches(str(key), known_keys - {key}, n=1)
        message = "This key is unknown. " + (f"Did you mean `{close[0]}`?" if close else "Remove it.")
    return Problem(pointers.join("", *error["loc"]), message)


def _misplaced_keys(schema: JsonObject, path: str) -> Iterator[Problem]:
    """JSON Schema ignores a keyword that it doesn't know, so rules written inside it would never run."""
    for key in schema:
        if key in Definition.model_fields and key != "examples":  # That one is JSON Schema's too.
            fix = (
                "Move it out, beside `schema`" if path else "Put the schema under the key `schema`, beside it"
            )
            yield Problem(pointers.join(path, key), f"This is a contract's key, inside the schema. {fix}.")


def _all_inputs(schema: Schema, inputs_schema: Schema) -> Shape:
    fields = Object(fields=schema.input_fields, required=frozenset(), extra=either([]), is_map=False)
    return Shape(pointer="/inputs", variants=[fields, *inputs_schema.shape.objects])


def _example_problems(definition: Definition, schema: Schema) -> Iterator[Problem]:
    for index, example in enumerate(definition.examples):
        yield from schema.problems(example.record, f"/examples/{index}/record", may_lack=schema.given)
