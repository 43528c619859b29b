"""The form in which a program wants its record: under which schema, and as content or as a tool's call."""

from dataclasses import dataclass

from assay.api.chat import instructor
from assay.api.chat.errors import ChatFailure
from assay.api.chat.requests import ChatFunction, ChatTool, NewChatCompletion
from assay.jsonvalues import JsonObject


@dataclass(frozen=True, kw_only=True)
class Wanted:
    schema: JsonObject | None = None
    """None takes a stored contract's record as it is."""
    name: str = ""
    description: str = ""
    is_tool: bool = False
    param: str = "response_format"
    """Where the request gives it, for errors."""


def wanted_by(new: NewChatCompletion, in_system_message: JsonObject | None) -> Wanted:
    function = _forced_function(new)
    has_schema = new.response_format is not None and new.response_format.type == "json_schema"
    if function and has_schema:
        message = "There is a schema in `response_format` and another in `tools`. Send only one of them."
        raise ChatFailure(message, param="tools")
    if function:
        description = function.description or ""
        return Wanted(
            schema=function.parameters or None,
            name=function.name,
            description="" if instructor.is_boilerplate(description) else description,
            is_tool=True,
            param="tools",
        )
    if new.response_format and has_schema:
        if (given := new.response_format.json_schema) is None:
            message = "The type `json_schema` needs the key `json_schema`, with a `name` and a `schema`."
            raise ChatFailure(message, param="response_format.json_schema")
        return Wanted(schema=given.record_schema, name=given.name, description=given.description or "")
    if in_system_message is not None:
        return Wanted(schema=in_system_message, name=str(in_system_message.get("title")), param="messages")
    return Wanted()


def _forced_function(new: NewChatCompletion) -> ChatFunction | None:
    """A lone tool counts as forced, since Assay has no other answer to choose."""
    functions = [tool.function for tool in new.tools or ()]
    if isinstance(new.tool_choice, ChatTool):
        name = new.tool_choice.function.name
        for function in functions:
            if function.name == name:
                return function
        raise ChatFailure(f"`tool_choice` names `{name[:80]}`, which is not in `tools`.", param="tool_choice")
    if new.tool_choice == "none" or not functions:
        return None
    if len(functions) > 1:
        message = "Assay doesn't choose among tools. Send one, or name one in `tool_choice`."
        raise ChatFailure(message, code="unsupported_parameter", param="tool_choice")
    return functions[0]
