"""The names that programs use: routes, commands and flags, settings, and the client's."""

import dataclasses
import inspect

from pydantic import BaseModel
from typer.main import get_command

import assay_client
from assay.api.app import create_app
from assay.cli.main import app
from assay.settings import Settings


def public_names():
    return sorted({*_routes(), *_commands(get_command(app), "assay"), *_settings(), *_client()})


def _routes():
    description = create_app(None).openapi()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield f"{route} operation {operation['operationId']}"
            for parameter in operation.get("parameters", ()):
                yield f"{route} {parameter['in']} {parameter['name']}"
            for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{route} body {media_type}"
                for key in _keys_of(body.get("schema", {}), description):
                    yield f"{route} body {media_type} {key}"


def _keys_of(schema, description):
    if "$ref" in schema:
        schema = description["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    yield from schema.get("properties", ())
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _keys_of(choice, description)


def _commands(command, name):
    yield f"command {name}"
    for parameter in command.params:
        for flag in (*parameter.opts, *parameter.secondary_opts):
            if flag.startswith("-"):
                yield f"command {name} {flag}"
        if parameter.envvar:
            yield f"command {name} ${parameter.envvar}"
    for word, below in getattr(command, "commands", {}).items():
        yield from _commands(below, f"{name} {word}")


def _settings():
    for name in Settings.model_fields:
        yield f"setting ASSAY_{name.upper()}"


def _client():
    for name in assay_client.__all__:
        yield f"client {name}"
        exported = getattr(assay_client, name)
        if inspect.isclass(exported):
            yield from _members(exported, f"client {name}")


def _members(class_, name):
    if issubclass(class_, BaseModel):
        yield from (f"{name}.{field}" for field in class_.model_fields)
    elif dataclasses.is_dataclass(class_):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(class_))
    for member, value in inspect.getmembers_static(class_):
        is_ours = inspect.isfunction(value) and value.__module__.startswith("assay_client")
        if is_ours and (member == "__init__" or not member.startswith("_")):
            yield f"{name}.{member}"
            for parameter in list(inspect.signature(value).parameters)[1:]:
                yield f"{name}.{member}({parameter})"
