"""A reply's text to a JSON object. Nothing is patched up: a reply that needs mending can't be trusted."""

from assay import jsonvalues
from assay.contracts.definition import OnFail
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject


def parse_reply(reply: str) -> JsonObject | Finding:
    try:
        value = jsonvalues.loads(reply)
    except jsonvalues.MalformedJson as error:
        message = f"The reply is not one JSON value: {error}."
        return Finding(code=Code.MALFORMED_JSON, message=message, on_fail=OnFail.REPAIR, breaks_schema=True)
    if isinstance(value, dict):
        return value
    return Finding(
        code=Code.SCHEMA_INVALID,
        message="The reply is not a JSON object.",
        paths=("",),
        on_fail=OnFail.REPAIR,
        breaks_schema=True,
    )
