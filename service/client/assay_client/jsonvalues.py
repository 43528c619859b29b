"""JSON in which numbers are exact. Pydantic's own reads `7400.10` as a float, and writes it as a string."""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, RootModel, Secret, SecretBytes, SecretStr
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal)


def copy_for(model: type[BaseModel], record: Any) -> Any:
    """A copy to validate. `Literal[0.18]` refuses `Decimal("0.18")`, so its members become floats."""
    members = _float_members(model)

    def copy(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: copy(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(copy, value))
        return members.get(str(value), value) if isinstance(value, Decimal) else value

    return copy(record)


@lru_cache(maxsize=256)
def _float_members(model: type[BaseModel]) -> dict[str, float]:
    """By their digits, which a `Decimal` field gets back unchanged."""
    model.model_rebuild()
    values = (
        each.value if isinstance(each, Enum) else each for each in _members(model.__pydantic_core_schema__)
    )
    return {str(Decimal(repr(each))): each for each in values if isinstance(each, float)}


def _members(schema: object) -> Iterator[object]:
    if isinstance(schema, dict):
        if schema.get("type") in ("literal", "enum"):
            yield from schema.get("expected") or schema.get("members") or ()
        schema = list(schema.values())
    if isinstance(schema, list | tuple):
        for each in schema:
            yield from _members(each)


def dumps(value: object) -> str:
    match value:
        case Enum():
            return dumps(value.value)
        case Decimal():
            if not value.is_finite():
                raise ValueError(f"{value} is not a number that JSON can hold.")
            return str(value)
        case None | int() | float() | str():
            # Half a surrogate pair can't be encoded. As an escape it reaches the service, which explains.
            return (
                json.dumps(value, ensure_ascii=False, allow_nan=False)
                .encode(errors="backslashreplace")
                .decode()
            )
        case Mapping():
            members = (f"{dumps(str(to_jsonable_python(key)))}:{dumps(each)}" for key, each in value.items())
            return f"{{{','.join(members)}}}"
        case list() | tuple():
            return f"[{','.join(map(dumps, value))}]"
        case set() | frozenset():  # Sorted, so that every process sends the same request.
            return f"[{','.join(sorted(map(dumps, value)))}]"
        case Secret() | SecretStr() | SecretBytes():  # Pydantic would write stars in the value's place.
            return dumps(value.get_secret_value())
        case RootModel():
            return dumps(value.root)
        case BaseModel():
            return dumps(_record(value))
    if dataclasses.is_dataclass(value):
        return dumps({each.name: getattr(value, each.name) for each in dataclasses.fields(value)})
    return dumps(to_jsonable_python(value))


def _record(instance: BaseModel) -> dict[str, Any]:
    """The instance as its schema describes it, which `model_dump` with its serializers and aliases is not."""
    by_alias = instance.model_config.get("validate_by_alias", True)
    fields = type(instance).model_fields
    record = {(by_alias and _alias(field)) or name: getattr(instance, name) for name, field in fields.items()}
    return record | (instance.model_extra or {})


def _alias(field: FieldInfo) -> str | None:
    alias = field.validation_alias
    if not isinstance(alias, AliasChoices):
        return alias if isinstance(alias, str) else None
    paths = (each.path if isinstance(each, AliasPath) else [each] for each in alias.choices)
    return next((str(path[0]) for path in paths if len(path) == 1), None)
