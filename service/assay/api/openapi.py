"""What FastAPI can't work out for the OpenAPI document, and a generated client needs."""

from copy import deepcopy
from typing import Any

from fastapi import FastAPI

from assay.api import problems
from assay.api.bodies import REFERENCE
from assay.api.chat.errors import is_openai_path
from assay.jsonvalues import JsonObject
from assay.workflow.records.webhooks import Event


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = deepcopy(super().openapi())  # FastAPI keeps its own, and shares parts between routes.
        schemas = document["components"]["schemas"]
        answered = set(schemas)
        operations = [
            (path, each) for path, methods in document["paths"].items() for each in methods.values()
        ]
        for path, operation in operations:
            _describe_errors(operation["responses"], is_openai=is_openai_path(path))
            _list_roles_apart(operation)
            if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
                # In an answer every key is present. Sent as a body, the same model may leave keys out.
                if (title := body["schema"].get("title")) in answered:
                    body["schema"] = body["schema"] | {"title": f"New{title}"}
                body["schema"] = _named(body["schema"], schemas)
        document["webhooks"] = {"extraction": {"post": _webhook(schemas)}}
        return document


def _describe_errors(responses: JsonObject, *, is_openai: bool) -> None:
    """FastAPI files every response's model under its route's media type, and errors have their own."""
    media_type, model = ("application/json", "ChatError") if is_openai else (problems.MEDIA_TYPE, "Problem")
    responses["500"] = {"description": "Assay failed on this request. The service's log shows where."}
    for status, response in responses.items():
        if status.startswith(("4", "5")):
            response["content"] = {media_type: {"schema": {"$ref": REFERENCE.format(model=model)}}}
        if status in map(str, problems.TEMPORARY):
            response["headers"] = {"Retry-After": {"description": "Seconds.", "schema": {"type": "integer"}}}


def _list_roles_apart(operation: JsonObject) -> None:
    """Any one of a route's roles will do. In OpenAPI, roles that are listed together are all required."""
    if "security" in operation and (roles := operation["security"][0]["key"]):
        operation["security"] = [{"key": [role]} for role in roles]


def _named(schema: JsonObject, schemas: JsonObject) -> JsonObject:
    """Move a model's schema into the components. One that a response has put there already is kept."""
    if "title" not in schema:
        return schema
    own = {keyword: value for keyword, value in schema.items() if keyword != "$defs"}
    for name, definition in {schema["title"]: own, **schema.get("$defs", {})}.items():
        schemas.setdefault(name, definition)
    return {"$ref": REFERENCE.format(model=schema["title"])}


def _webhook(schemas: JsonObject) -> JsonObject:
    # FastAPI would take an event for input, and so describe `Extraction` twice, which breaks generators.
    event = _named(Event.model_json_schema(mode="serialization", ref_template=REFERENCE), schemas)
    return {
        "operationId": "receive_event",
        "summary": "Receive Event",
        "description": "Sent to an extraction's `webhook` at its outcome, and again when a reviewer decides.",
        "parameters": [
            {"name": f"webhook-{name}", "in": "header", "required": True, "schema": {"type": "string"}}
            for name in ("id", "timestamp", "signature")
        ],
        "requestBody": {"required": True, "content": {"application/json": {"schema": event}}},
        "responses": {
            "2XX": {"description": "It has arrived."},
            "default": {"description": "It is sent again later."},
        },
    }
