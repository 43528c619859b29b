"""A finding's advice on the schema, reworded for someone who wrote a Pydantic model and no schema."""

from assay.checks.printed import ORIGIN_HINT
from assay.checks.suspects import KIND_HINT
from assay.contracts.kinds import KIND
from assay.jsonvalues import JsonObject

INFERRED = "`Annotated[..., assay.Inferred]`"
_FOR_A_MODEL = {
    ORIGIN_HINT: f" If this field is judged rather than copied, declare it as {INFERRED}.",
    KIND_HINT: f' If the field holds something else, use `Field(json_schema_extra={{"{KIND}": "text"}})`.',
}


def message_for_a_model(message: str) -> str:
    for hint, reworded in _FOR_A_MODEL.items():
        if message.endswith(hint):
            return message.removesuffix(hint) + reworded
    return message


def advised_for_a_model(extraction: JsonObject) -> JsonObject:
    findings = [each | {"message": message_for_a_model(each["message"])} for each in extraction["findings"]]
    return extraction | {"findings": findings}
