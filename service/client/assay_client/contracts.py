"""Contracts made from Pydantic models."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, is_dataclass
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar, get_args, get_origin

from pydantic import BaseModel, GetJsonSchemaHandler, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from assay_client.jsonvalues import dumps, loads

if TYPE_CHECKING:
    import typing_extensions

    # With no model, a record is a dict. `typing.TypeVar` takes a default only from Python 3.13.
    Record = typing_extensions.TypeVar("Record", default=dict[str, Any])
else:
    Record = TypeVar("Record")

_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_NAIVE_DATETIME = "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}$"


@dataclass(frozen=True)
class Origin:
    """Where a field's value comes from, as in `Annotated[str, Inferred]`. Its parts inherit it."""

    name: Literal["document", "inferred", "input"]

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return handler(schema) | {"x-assay-origin": self.name}


FromDocument = Origin("document")
"""Printed in the document, so it needs evidence. The default for strings and numbers."""
Inferred = Origin("inferred")
"""Judged by the language model, such as a summary. The default for enums and booleans."""
Input = Origin("input")
"""Given by the caller in `inputs`, and never generated."""


@dataclass(frozen=True)
class Rule:
    """What must be true of a record: CEL in `check` or, in a stored contract, an operator's `python`."""

    name: str
    check: str | None = None
    _: KW_ONLY
    python: str | None = None
    when: str | None = None
    paths: Sequence[str] | None = None
    message: str | None = None
    on_fail: Literal["review", "repair", "reject"] | None = None


@dataclass(frozen=True)
class Contract(Generic[Record]):
    """A Pydantic model or `list[Model]`, with the other keys of a contract."""

    model: type[Record]
    _: KW_ONLY
    prompt: str | None = None
    rules: Sequence[Rule] = ()
    inputs: type[BaseModel] | None = None
    """What callers may pass besides the model's `Input` fields."""
    locale: str | None = None
    timezone: str | None = None
    """An IANA name: the zone of a time that the document prints with none."""
    images: bool = False
    """Whether a vision model is shown the pages as pictures too, for handwriting, ticks and stamps."""
    catalogs: Mapping[str, Sequence[Any]] | None = None
    examples: Sequence[tuple[str, Record]] = ()
    """Pairs of a document's text and its record."""
    max_repairs: int | None = None
    identity: Sequence[str] = ()
    """JSON Pointers to the values that make two records one. The service holds the second for review."""

    def to_json(self) -> str:
        """The contract as the service reads it, which `assay eval` takes as a file."""
        examples = [{"text": text, "record": as_object(record)} for text, record in self.examples]
        written = {
            "schema": _schema_of(self.model),
            "prompt": self.prompt,
            "inputs": self.inputs and _schema_of(self.inputs),
            "locale": self.locale,
            "timezone": self.timezone,
            "images": self.images or None,
            "catalogs": self.catalogs,
            "examples": examples or None,
            "max_repairs": self.max_repairs,
            "rules": [given(vars(rule)) for rule in self.rules] or None,
            "identity": self.identity or None,
        }
        return dumps(given(written))


@dataclass(frozen=True)
class Stored(Generic[Record]):
    """A stored contract, as `name` or `name@version`, and the model to read its records into."""

    reference: str
    model: type[Record]
    """With `dict`, records stay as they are."""


AnyContract: TypeAlias = type[Record] | Contract[Record] | Stored[Record] | Mapping[str, Any] | str
"""A mapping is a JSON Schema or a whole contract, and a `str` the name of one."""


class ListRecord(BaseModel):
    """What `list[Model]` is read as. A record is always an object, so the list stands under `items`."""

    items: list[Any]


def as_object(record: object) -> object:
    return {"items": record} if isinstance(record, list | tuple) else record


def reply_of(record: object, model: type[BaseModel] | None) -> str:
    """A record to verify, as JSON. Text is left unparsed, since to be malformed is one of the findings."""
    is_for_list = model is not None and issubclass(model, ListRecord)
    if isinstance(record, str | bytes | bytearray):
        text = _json_text(record)
        return f'{{"items": {text}}}' if is_for_list and text.lstrip().startswith("[") else text
    is_instance = isinstance(record, BaseModel) or (is_dataclass(record) and not isinstance(record, type))
    if not (is_instance or isinstance(record, Mapping | list | tuple)):
        raise TypeError(
            f"Give the record as an instance, a dict, a list or JSON, not as {type(record).__name__}. "
            "For a file of JSON, pass `path.read_bytes()`."
        )
    return dumps(as_object(record) if is_for_list else record)


def _json_text(written: str | bytes | bytearray) -> str:
    """With no byte-order mark. Bytes are decoded as `json.loads` decodes them: as UTF-8, -16 or -32."""
    if isinstance(written, str):
        return written.removeprefix("\ufeff")
    try:
        return written.decode(json.detect_encoding(written))
    except UnicodeDecodeError as error:
        raise ValueError("The record's bytes are not UTF-8. Decode them, and pass the text.") from error


def unpacked(contract: object) -> tuple[str | dict[str, Any], type[BaseModel] | None]:
    """The contract as the service takes it, by name or in full, and the model to read its records into."""
    match contract:
        case str():
            return contract, None
        case Mapping():
            return checked_mapping(contract), None
        case Stored():
            return contract.reference, optional_model(contract.model)
        case Contract():
            return loads(contract.to_json()), checked_model(contract.model)
    try:
        model = checked_model(contract)
    except TypeError as error:
        others = "A contract may also be a `Contract`, a JSON Schema as a dict, or a contract's name."
        raise TypeError(f"{error} {others}") from None
    return unpacked(Contract(model))


def checked_mapping(contract: Mapping[str, Any]) -> dict[str, Any]:
    """Refuses a dict of fields and their types, such as `{"number": str}`, which other libraries take."""
    if (found := _type_in(contract)) is not None:
        raise TypeError(
            f"A contract that is a dict is a JSON Schema, which can't hold the Python type {found!r:.80}. "
            "Declare the fields in a subclass of pydantic.BaseModel, and pass that."
        )
    return dict(contract)


def _type_in(value: object) -> object:
    """The first Python type at any depth, such as `str`, `list[str]` or `int | None`. None if it has none."""
    if isinstance(value, type) or get_origin(value) is not None:
        return value
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            if (found := _type_in(each)) is not None:
                return found
    return None


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _schema_of(model: type) -> JsonSchemaValue:
    return _generated(checked_model(model))


def checked_model(model: object) -> type[BaseModel]:
    """The model itself, or for `list[Model]` its `ListRecord`."""
    is_list = get_origin(model) is list and len(get_args(model)) == 1
    single = get_args(model)[0] if is_list else model
    if not (isinstance(single, type) and issubclass(single, BaseModel)):
        message = f"Expected a subclass of pydantic.BaseModel or a list of one, and got {model!r:.80}."
        if is_list:
            message += " For a list of plain values, make it a model's field, as in `names: list[str]`."
        raise TypeError(message)
    return _list_record(single) if is_list else single


def optional_model(model: object) -> type[BaseModel] | None:
    return None if model is None or model is dict else checked_model(model)


@lru_cache(maxsize=256)
def _list_record(item: type[BaseModel]) -> type[ListRecord]:
    items: Any = GenericAlias(list, item)
    return create_model(f"{item.__name__}List", __base__=ListRecord, items=(items, ...))


@lru_cache(maxsize=256)
def _generated(model: type[BaseModel]) -> JsonSchemaValue:
    return model.model_json_schema(schema_generator=_Generator)


def _with_numbers(described: JsonSchemaValue, members: list[Any]) -> JsonSchemaValue:
    """Pydantic lists a decimal member as a string, which it then refuses."""
    if not any(isinstance(each.value if isinstance(each, Enum) else each, Decimal) for each in members):
        return described
    rest = {keyword: value for keyword, value in described.items() if keyword not in ("type", "const")}
    return rest | {"enum": loads(dumps(members))}


class _Generator(GenerateJsonSchema):
    """Pydantic describes all that it would put up with. A contract says what a record should be."""

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        # Pydantic's own admits a string as well, to which no bound applies and which no rule can add up.
        limits = {keyword: schema.get(name) for name, keyword in _BOUNDS.items()}
        places = schema.get("decimal_places")
        step = schema.get("multiple_of", None if places is None else Decimal(10) ** -places)
        return given({"type": "number", **limits, "multipleOf": step})

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        return _with_numbers(super().literal_schema(schema), schema["expected"])

    def enum_schema(self, schema: core_schema.EnumSchema) -> JsonSchemaValue:
        return _with_numbers(super().enum_schema(schema), schema["members"])

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        # The format `date-time` demands the offset that a naive one forbids.
        if schema.get("tz_constraint") == "naive":
            return {"type": "string", "pattern": _NAIVE_DATETIME}
        return super().datetime_schema(schema)

    def encode_default(self, dft: Any) -> Any:
        return loads(dumps(dft))

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        # A key that the model would ignore costs tokens, and may itself fail a check.
        described = super().model_schema(schema)
        return {"additionalProperties": False} | described if "properties" in described else described

    def field_title_should_be_set(self, schema: object) -> bool:
        return False
