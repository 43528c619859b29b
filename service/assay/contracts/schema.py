"""A record's schema: its exact validator, its shape, and the fields that the model never writes."""

from collections.abc import Iterator

from assay import pointers
from assay.contracts.normalise import shape_of
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.shapes import Choice, Origin, Shape
from assay.contracts.standard import standardised
from assay.contracts.summaries import infer_summaries
from assay.contracts.usability import make_usable, require_formats_to_fit
from assay.contracts.validator import Validator, build_validator
from assay.jsonvalues import JsonObject


class Schema:
    def __init__(self, written: JsonObject, path: str, *, is_stored: bool = False) -> None:
        """`path` is where the schema stands in its contract, for the problems that this raises."""
        standard = standardised(written, path)
        try:
            self.validator, self.shape = _compiled(standard, path, is_stored=is_stored)
        except UnusableContract:
            if standard is written:
                raise
            # A problem in the schema as it was written is raised with the author's own pointers. And one
            # that fails only once it is rewritten, but is stored, must still open.
            self.validator, self.shape = _compiled(written, path, is_stored=is_stored)
            if not is_stored:
                raise
        if not is_stored:
            require_formats_to_fit(self.shape)
        infer_summaries(self.shape)
        self.fields = self.shape.fields()
        self.required = frozenset.intersection(*(each.required for each in self.shape.objects))
        self.input_fields = {
            name: shape for name, shape in self.fields.items() if shape.declared_origin is Origin.INPUT
        }
        self.constants = {
            name: shape.keywords["const"]
            for name, shape in self.fields.items()
            if name in self.required and name not in self.input_fields and _is_constant(shape)
        }
        self.given = frozenset({*self.input_fields, *self.constants})
        """The top-level fields that the service fills in."""

    def without_given(self, record: JsonObject) -> JsonObject:
        return {name: value for name, value in record.items() if name not in self.given}

    def problems(self, value: JsonObject, path: str, *, may_lack: frozenset[str]) -> Iterator[Problem]:
        """What is wrong with a value that a user wrote at `path`, and that may lack some top-level keys."""
        for error in self.validator.iter_errors(value):
            if not error.instance_path and error.kind.name == "required" and error.kind.value in may_lack:
                continue
            yield Problem(pointers.join(path, *error.instance_path), f"{error.message[:300]}.")


def _compiled(schema: JsonObject, path: str, *, is_stored: bool) -> tuple[Validator, Shape]:
    validator = build_validator(schema, path, is_stored=is_stored)
    try:
        shape = shape_of(schema, path, is_stored=is_stored)
    except RecursionError as error:
        message = "Its references pass through too many others. Point each at its final target."
        raise UnusableContract(Problem(path, message)) from error
    make_usable(shape)
    return validator, shape


def _is_constant(shape: Shape) -> bool:
    only = shape.variants[0]
    return (
        "const" in shape.keywords
        and isinstance(only, Choice)
        and all(each == only for each in shape.variants)
    )
