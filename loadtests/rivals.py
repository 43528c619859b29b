"""Other ways to get a record from the same vLLM: Instructor, and a bare structured-output call."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

import instructor
import openai
from instructor.core import InstructorError
from pydantic import BaseModel, ConfigDict, Field, create_model

from assay import jsonvalues
from assay.jsonvalues import JsonObject
from assay.learning.examples import Example

_TASK = "Extract the fields from the document as JSON. Copy each value exactly as it is printed."
_MAX_TOKENS = 256
# Assay starts vLLM with compact JSON as the default, on which small models do worse.
_SPACING: dict[str, Any] = {
    "x-guidance": {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}
}


class Rival:
    """Each has a prefix cache of its own, which starts cold."""

    def __init__(self, client: openai.AsyncOpenAI, model: str, schema: JsonObject) -> None:
        self._client = client
        self._patched = instructor.from_openai(client, mode=instructor.Mode.JSON_SCHEMA)
        self._record = record_model(schema)
        self._options: dict[str, Any] = {
            "model": model,
            "temperature": 0,
            "max_tokens": _MAX_TOKENS,
            "extra_body": {"cache_salt": secrets.token_hex()},
        }

    async def with_instructor(self, text: str, examples: Sequence[Example]) -> JsonObject | None:
        with suppress(InstructorError):
            messages = self._messages(text, examples)
            record = await self._patched.create(
                response_model=self._record, messages=messages, **self._options
            )
            return cast(BaseModel, record).model_dump()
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
        fields = [f"- {name}: {field.description}" for name, field in self._record.model_fields.items()]
        turns = [("system", "\n".join([_TASK, *fields]))]
        for example in examples:
            turns += [("user", example.text), ("assistant", jsonvalues.dumps(example.answer, indent=0))]
        return [{"role": role, "content": content} for role, content in (*turns, ("user", text))]


def record_model(schema: Any) -> type[BaseModel]:
    """For a schema of strings, some of them nullable."""
    fields: dict[str, Any] = {
        name: (str | None if "null" in field["type"] else str, Field(description=field["description"]))
        for name, field in schema["properties"].items()
    }
    return create_model("Record", __config__=ConfigDict(extra="forbid", json_schema_extra=_SPACING), **fields)
