"""What the Instructor library adds to a program's messages, which is neither prompt nor document."""

import re

from assay.jsonvalues import JsonObject, MalformedJson, loads

# How it opens a user message that asks again, after the program's model has refused an answer.
_REASKS = (
    re.compile(r"Validation Error found:\n(.*)\nRecall the function correctly, fix the errors", re.DOTALL),
    re.compile(r"Correct your JSON ONLY RESPONSE, based on the following errors:\n(.*)", re.DOTALL),
    re.compile(r"Recall the function correctly, fix the errors, exceptions found\n(.*)", re.DOTALL),
)
# In its JSON and MD_JSON modes, the schema comes in the system message.
_BEFORE_SCHEMA = re.compile(
    r"As a genius expert, your task is to understand the content and provide\s+"
    r"the parsed objects in json that match the following json_schema:"
)
_AFTER_SCHEMA = "Make sure to return an instance of the JSON, not the schema itself"
_ASKS_FOR_CODE_BLOCK = "Return the correct JSON response within a ```json codeblock. not the JSON_SCHEMA"
_STREAMED_MODEL = re.compile(r"(Iterable|Partial)[A-Z]")


def complaint_in(text: str) -> str | None:
    """The validation error, if the text is one of Instructor's requests to try again."""
    for reask in _REASKS:
        if match := reask.fullmatch(text):
            return match[1]
    return None


def split_off_schema(system: str) -> tuple[str, JsonObject | None]:
    """The program's own system text, and the schema if Instructor has written one into it."""
    if not (opening := _BEFORE_SCHEMA.search(system)):
        return system, None
    written, _, rest = system[opening.end() :].partition(_AFTER_SCHEMA)
    try:
        schema = loads(written)
    except MalformedJson:
        return system, None
    if not isinstance(schema, dict):
        return system, None
    return f"{system[: opening.start()].strip()}\n\n{rest.strip()}".strip(), schema


def without_format_request(text: str) -> str:
    """A user's text, less the sentence that the MD_JSON mode adds to it."""
    if text.endswith(_ASKS_FOR_CODE_BLOCK):
        return text.removesuffix(_ASKS_FOR_CODE_BLOCK).removesuffix("\n\n")
    return text


def is_boilerplate(description: str) -> bool:
    """Whether Instructor made this description up, for a model with no docstring."""
    return description.startswith(
        ("Correctly extracted `", "Correct segmentation of `", "Correctly Formatted")
    )


def skips_streamed_refusals(schema_name: str) -> bool:
    """`create_iterable` and `create_partial` read no `refusal`, so one would look like an empty list.

    They are known by how they name their schemas, such as `IterableInvoice`.
    """
    return bool(_STREAMED_MODEL.match(schema_name))
