"""Other ways to get a record from the same vLLM: Instructor, and a bare structured-output call."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import GenericAlias
from typing import Any, cast

import instructor
import openai
from instructor.core import InstructorError
from pydantic import BaseModel, ConfigDict, Field, create_model

from assay import jsonvalues
from assay.evaluation.run import Evaluation
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example

_TASK = "Extract the fields from the document as JSON. Copy each value exactly as it is printed."
_MAX_TOKENS = 256
_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float}
# Assay starts vLLM with compact JSON as the default, on which small models do worse.
_SPACING: dict[str, Any] = {
    "x-guidance": {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}
}


class Rival:
    """Each has a prefix cache of its own, which starts cold."""

    def __init__(
        self, client: openai.AsyncOpenAI, model: str, schema: JsonObject, max_tokens: int = _MAX_TOKENS
    ) -> None:
        self._client = client
        self._patched = instructor.from_openai(client, mode=instructor.Mode.JSON_SCHEMA)
        self._record = record_model(schema)
        self._instructions = "\n".join([_TASK, *_field_lines(schema)])
        self._options: dict[str, Any] = {
            "model": model,
            "temperature": 0,
            "max_tokens": max_tokens,
            "extra_body": {"cache_salt": secrets.token_hex()},
        }

    async def with_instructor(self, text: str, examples: Sequence[Example]) -> JsonObject | None:
        with suppress(InstructorError):
            messages = self._messages(text, examples)
            record = await self._patched.create(
                response_model=self._record, messages=messages, **self._options
            )
            # By way of JSON, so that a float becomes the decimal that the model wrote.
            return cast(JsonObject, jsonvalues.loads(cast(BaseModel, record).model_dump_json()))
        return None

    async def bare(self, text: str, examples: Sequence[Example]) -> JsonObject | None:
        schema = {"name": "record", "schema": self._record.model_json_schema()}
        reply = await self._client.chat.completions.create(
            messages=self._messages(text, examples),
            response_format=cast(Any, {"type": "json_schema", "json_schema": schema}),
            **self._options,
        )
        with suppress(jsonvalues.MalformedJson):
            return cast(JsonObject, jsonvalues.loads(reply.choices[0].message.content or ""))
        return None

    def _messages(self, text: str, examples: Sequence[Example]) -> list[Any]:
        turns = [("system", self._instructions)]
        for example in examples:
            turns += [("user", example.text), ("assistant", jsonvalues.dumps(example.answer, indent=0))]
        return [{"role": role, "content": content} for role, content in (*turns, ("user", text))]


async def asks_of(evaluation: Evaluation) -> list[tuple[str, list[Example]]]:
    """Each case's text, with the nearest reviewed record if there is one."""
    asks = []
    for case in evaluation.cases:
        task = await evaluation.task_for(case)
        asks.append((task.document.text, [Example(each.text, each.record) for each in task.reviewed[:1]]))
    return asks


def record_model(schema: Any, name: str = "Record") -> type[BaseModel]:
    """For a schema of strings and numbers, some of them nullable, and of lists of such records."""
    fields: dict[str, Any] = {}
    for key, field in schema["properties"].items():
        fields[key] = _annotation(field), Field(description=field["description"])
    spacing = _SPACING if name == "Record" else None  # Only the root's is read.
    return create_model(name, __config__=ConfigDict(extra="forbid", json_schema_extra=spacing), **fields)


def _annotation(field: Any) -> Any:
    if field["type"] == "array":
        return GenericAlias(list, record_model(field["items"], "Item"))
    if isinstance(field["type"], str):
        return _TYPES[field["type"]]
    [name] = set(field["type"]) - {"null"}
    return _TYPES[name] | None


def _field_lines(schema: Any, indent: str = "") -> Iterator[str]:
    for name, field in schema["properties"].items():
        yield f"{indent}- {name}: {field['description']}"
        if field["type"] == "array":
            yield from _field_lines(field["items"], indent + "  ")
