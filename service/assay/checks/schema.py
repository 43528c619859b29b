"""The record against its full schema, whatever the grammar enforced."""

from collections.abc import Iterator
from itertools import islice

from jsonschema_rs import ValidationError, ValidationErrorKind

from assay import pointers
from assay.contracts.definition import OnFail
from assay.contracts.schema import Schema
from assay.draft import Draft
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.task import Task

_MAX_ERRORS = 200
_MAX_MESSAGE = 300


def schema_holds(task: Task, draft: Draft) -> list[Finding]:
    return check_schema(task.contract.schema, draft.values)


def check_schema(schema: Schema, record: JsonObject) -> list[Finding]:
    """No findings means that the record is valid."""
    errors = [
        cause
        for error in islice(schema.validator.iter_errors(record), _MAX_ERRORS)
        for cause in _causes(error)
    ]
    unstated = set(_required_nulls(schema, record)) if errors else set()
    return list(dict.fromkeys(_finding(error, unstated) for error in errors))


def _causes(error: ValidationError) -> list[ValidationError]:
    """For a union, the errors of the branch that came closest, since those name the field at fault."""
    if not isinstance(error.kind, ValidationErrorKind.AnyOf | ValidationErrorKind.OneOfNotValid):
        return [error]
    branches = [
        branch
        for branch in error.kind.context
        if branch
        and not any(each.kind.name == "type" and each.instance_path == error.instance_path for each in branch)
    ]
    return (
        [cause for each in min(branches, key=_distance) for cause in _causes(each)] if branches else [error]
    )


def _distance(branch: list[ValidationError]) -> tuple[bool, int]:
    has_wrong_tag = any(error.kind.name == "const" for error in branch)
    return has_wrong_tag, len(branch)


def _required_nulls(schema: Schema, record: JsonObject) -> Iterator[str]:
    for pointer, value, shape in schema.shape.walk(record):
        if isinstance(value, dict):
            required = shape.required_in(value)
            yield from (
                pointers.join(pointer, key) for key in required if key in value and value[key] is None
            )


def _finding(error: ValidationError, unstated: set[str]) -> Finding:
    path = pointers.join("", *error.instance_path)
    if path in unstated:
        return Finding(
            code=Code.MISSING_VALUE,
            message="A value is required, and none was found.",
            paths=(path,),
            breaks_schema=True,
        )
    match error.kind:
        case ValidationErrorKind.Required(property=name):
            paths: tuple[str, ...] = (pointers.join(path, name),)
        case ValidationErrorKind.AdditionalProperties(unexpected=names):
            paths = tuple(pointers.join(path, name) for name in names)
        case _:
            paths = (path,)
    return Finding(
        code=Code.SCHEMA_INVALID,
        message=_shortened(error.message),
        paths=paths,
        on_fail=OnFail.REPAIR,
        breaks_schema=True,
    )


def _shortened(message: str) -> str:
    """Messages open with the value, which may be long, and close with the reason."""
    half = _MAX_MESSAGE // 2
    return f"{message}." if len(message) <= _MAX_MESSAGE else f"{message[:half]} … {message[-half:]}."
