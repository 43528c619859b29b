"""A Pydantic model as a check: each error that it raises is a finding, which starts a repair."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.definition import OnFail
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay_client.outcomes import instance_of

_UNNAMED = "validator"
_RULE_NAME = re.compile(r"[A-Za-z][\w.-]{0,63}")
_MAX_MESSAGE = 500
# The schema has passed, so such an error mostly comes from a member of a union that the record isn't.
_OF_ANOTHER_MEMBER = re.compile(r"missing|literal_error|enum|extra_forbidden|\w+_type|\w+_parsing")


class ValidatorCrashed(Exception):
    """Carries a validator's own exception out of the pipeline, which could mistake it for one of its own.

    A `TimeoutError`, say, would pass for the extraction's deadline.
    """

    def __init__(self, error: Exception) -> None:
        super().__init__(error)
        self.error = error


@dataclass(frozen=True)
class ModelValidator:
    model: type[BaseModel]
    contract: Contract
    """The one that was made from the model."""

    def __call__(self, record: JsonObject) -> list[Finding]:
        try:
            instance_of(self.model, record)
        except ValidationError as refusal:
            errors = refusal.errors(include_url=False)
        except Exception as error:
            raise ValidatorCrashed(error) from error
        else:
            return []
        errors = [each for each in errors if not _OF_ANOTHER_MEMBER.fullmatch(each["type"])] or errors
        return list(dict.fromkeys(self._finding(each, record) for each in errors))

    def _finding(self, error: ErrorDetails, record: JsonObject) -> Finding:
        paths = self._values_at(self._pointer_of(error["loc"], record), record)
        given = self.contract.schema.given
        is_the_callers = bool(paths) and all(pointers.split(path)[0] in given for path in paths)
        return Finding(
            code=Code.RULE_FAILED,
            rule=_rule_of(error),
            message=_message_of(error),
            paths=paths,
            on_fail=OnFail.REVIEW if is_the_callers else OnFail.REPAIR,  # No repair can change an input.
        )

    def _pointer_of(self, location: Sequence[str | int], record: JsonObject) -> str:
        """Pydantic's location also names the members of unions, which are no steps into the record.

        So ("pets", 0, "Cat", "name") is /pets/0/name. A key is its alias, in the location as in the record.
        """
        pointer = ""
        value: Json = record
        for step in location:
            below = pointers.join(pointer, step)
            if isinstance(value, list):
                is_step = isinstance(step, int) and 0 <= step < len(value)
            else:
                is_step = isinstance(value, dict) and str(step) in self._keys_of(pointer, value)
            if is_step:
                pointer, value = below, pointers.get(record, below)
        return pointer

    def _values_at(self, pointer: str, record: JsonObject) -> tuple[str, ...]:
        """An error on a whole object, as from a model validator, may be about any of its fields.

        To name each has the repair shown their values, and has the review app mark them.
        """
        value = pointers.get(record, pointer)
        if isinstance(value, dict) and (keys := self._keys_of(pointer, value)):
            return tuple(pointers.join(pointer, key) for key in keys)
        return (pointer,) if pointer else ()

    def _keys_of(self, pointer: str, value: JsonObject) -> list[str]:
        """With the optional fields that the object lacks, unless a union leaves open which those are."""
        shape = self.contract.shape.at(pointer)
        declared = shape.fields() if shape and len(shape.objects) == 1 else {}
        return list(declared | value)


def _rule_of(error: ErrorDetails) -> str:
    """The name of the function that raised the error or, if none did, Pydantic's name for its kind."""
    name = error["type"]
    raised = error.get("ctx", {}).get("error")
    if isinstance(raised, Exception) and raised.__traceback__:
        name = raised.__traceback__.tb_frame.f_code.co_name.lstrip("_")
    return name if _RULE_NAME.fullmatch(name) else _UNNAMED


def _message_of(error: ErrorDetails) -> str:
    message = error["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, ").strip()
    return message[:_MAX_MESSAGE] or f"The rule {_rule_of(error)} does not hold."


def validators_of(model: type[BaseModel]) -> dict[str, str]:
    """The source code of the validators in a model and in its fields' types, by name. No schema has them."""
    found: dict[str, str] = {}
    for function in _functions_in(model.__pydantic_core_schema__):
        if (getattr(function, "__module__", None) or "").partition(".")[0] == "pydantic":
            continue
        try:
            source = inspect.getsource(function)
        except (OSError, TypeError):  # It is built in, or an object that can be called.
            source = ""
        name = getattr(function, "__qualname__", type(function).__qualname__)
        found[name] = found.get(name, "") + source
    return found


def _functions_in(schema: object) -> Iterator[Callable[..., Any]]:
    """Pydantic's core schema gives a validator as {"type": "no-info" or "with-info", "function": ...}."""
    if isinstance(schema, dict):
        if schema.get("type") in ("no-info", "with-info") and callable(schema.get("function")):
            yield schema["function"]
        schema = list(schema.values())
    if isinstance(schema, list | tuple):
        for each in schema:
            yield from _functions_in(each)
