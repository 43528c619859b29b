"""A contract's inputs as the fields of a form: a control for each, its value, and what is wrong with it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from hashlib import sha256

from assay import pointers
from assay.api.bodies import require_little_structure
from assay.contracts.contract import Contract
from assay.contracts.problems import Problem
from assay.contracts.shapes import Choice, Shape
from assay.jsonvalues import Json, JsonObject, MalformedJson, dumps, loads, same
from assay.web.expectations import expectation
from assay.web.forms.fields import label_for
from assay.web.forms.values import choices_of, takes_date, text_of, typed

_MOST_BOXES = 20
_MOST_MEMBERS = 20
_PAIR = re.compile(r"(.*):\s(.*)|(.*?):(.*)")  # A colon with a space after it comes first: `10:30: late`.


class Kind(StrEnum):
    LINE = "line"
    DATE = "date"
    CHOICE = "choice"
    BOXES = "boxes"  # A list of choices.
    LINES = "lines"  # A list of single values, one on each line.
    PAIRS = "pairs"  # A map to single values, with `name: value` on each line.
    GROUP = "group"  # An object, with a field for each member.
    JSON = "json"


@dataclass(kw_only=True)
class InputField:
    name: str
    pointer: str
    shape: Shape
    is_needed: bool
    """Whether the object around it must have it, even if only as null or as an empty list."""
    kind: Kind
    members: list["InputField"] = field(default_factory=list)
    error: str | None = None

    @cached_property
    def id(self) -> str:
        """Its name in the form. A pointer may hold characters that a browser would escape."""
        return "i" + sha256(self.pointer.encode()).hexdigest()[:12]

    @property
    def label(self) -> str:
        return label_for(self.name, self.shape)

    @property
    def is_required(self) -> bool:
        """Whether it may not be left blank."""
        if not self.is_needed or self.shape.nullable:
            return False
        if self.kind in (Kind.BOXES, Kind.LINES):
            return self.shape.lists[0].min_items > 0
        return self.kind not in (Kind.PAIRS, Kind.GROUP)

    @property
    def item(self) -> Shape:
        """The shape of one entry, or of the whole if it has no entries."""
        if self.kind in (Kind.BOXES, Kind.LINES):
            return self.shape.lists[0].items
        return self.shape.objects[0].extra if self.kind is Kind.PAIRS else self.shape

    @property
    def options(self) -> dict[str, Json]:
        return {dumps(each): each for each in choices_of(self.item)}

    @property
    def hint(self) -> str:
        """How to fill it in, where its control doesn't show that."""
        takes = expectation(self.item)
        match self.kind:
            case Kind.LINE if takes != "text" and takes not in (self.error or ""):
                return f"{takes[0].upper()}{takes[1:]}."
            case Kind.LINES:
                return "One on each line" + ("." if takes == "text" else f": {takes}.")
            case Kind.PAIRS:
                return "One “name: value” on each line." + (
                    "" if takes == "text" else f" A value is {takes}."
                )
            case Kind.JSON:
                return "As JSON."
        return ""

    def read(self, form: Mapping[str, str], locale: str | None) -> Json:
        """None if it is blank. Text that means no value stays text, for the contract to refuse."""
        text = form.get(self.id, "").strip()
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        match self.kind:
            case Kind.GROUP:
                is_blank = all(member.read(form, locale) is None for member in self.members)
                if is_blank and (self.shape.nullable or not self.is_needed):
                    return None
                return read_inputs(self.members, form, locale)
            case Kind.BOXES:
                return [
                    each for n, each in enumerate(self.options.values()) if f"{self.id}-{n}" in form
                ] or None
            case _ if not text:
                return None
            case Kind.CHOICE:
                return self.options.get(text, text)
            case Kind.LINES:
                return [self._single(line, locale) for line in lines]
            case Kind.PAIRS:
                return self._pairs(lines, locale)
            case Kind.JSON:
                return self._json(text)
        return self._single(text, locale)

    def filled(self, value: Json) -> dict[str, str]:
        """What the form holds for this value."""
        if self.kind is Kind.GROUP and isinstance(value, dict):
            return form_of(self.members, value)
        if self.kind is Kind.BOXES and isinstance(value, list):
            ticked = [any(same(option, each) for each in value) for option in self.options.values()]
            return {f"{self.id}-{n}": "on" for n, is_ticked in enumerate(ticked) if is_ticked}
        if self.kind is Kind.LINES and isinstance(value, list):
            return {self.id: "\n".join(map(text_of, value))}
        if self.kind is Kind.PAIRS and isinstance(value, dict):
            return {self.id: "\n".join(f"{name}: {text_of(each)}" for name, each in value.items())}
        return {self.id: dumps(value) if self.kind in (Kind.CHOICE, Kind.JSON) else text_of(value)}

    def explain(self, problem: Problem) -> str:
        """The validator's words are for whoever writes JSON, so elsewhere this says what the field takes."""
        steps = pointers.split(problem.path.removeprefix(self.pointer))
        if self.kind in (Kind.JSON, Kind.GROUP):
            return f"At {pointers.join('', *steps)}: {problem.message}" if steps else problem.message
        if not steps:
            return f"This must be {expectation(self.shape)}."
        entry = f"“{steps[0]}”" if self.kind is Kind.PAIRS else f"Entry {int(steps[0]) + 1}"
        return f"{entry} must be {expectation(self.item)}."

    def _single(self, text: str, locale: str | None) -> Json:
        if self.item.is_choice:
            return {text_of(each): each for each in choices_of(self.item)}.get(text, text)
        return typed(text, self.item, locale, was_text=True)

    def _pairs(self, lines: Sequence[str], locale: str | None) -> JsonObject:
        pairs: JsonObject = {}
        for line in lines:
            if not (found := _PAIR.fullmatch(line)):
                self.error = f"Write “{line[:80]}” as a name, a colon and a value."
                continue
            name, text = (each.strip() for each in found.groups() if each is not None)
            if name in pairs:
                self.error = f"“{name[:80]}” is given twice."
            pairs[name] = self._single(text, locale)
        return pairs

    def _json(self, text: str) -> Json:
        require_little_structure(text, self.label)
        try:
            return loads(text)
        except MalformedJson as mistake:
            self.error = f"This is not JSON: {mistake}"
            return text


def input_fields(contract: Contract) -> list[InputField]:
    needed = contract.inputs_schema.required | (
        contract.schema.required & contract.schema.input_fields.keys()
    )
    return _fields_of(contract.inputs_shape, "/inputs", needed, may_group=True)


def read_inputs(fields: Sequence[InputField], form: Mapping[str, str], locale: str | None) -> JsonObject:
    """A field that can't be read, or is blank and mustn't be, gets its `error`."""
    inputs: JsonObject = {}
    for each in fields:
        if (value := each.read(form, locale)) is not None:
            inputs[each.name] = value
        elif each.is_required:
            each.error = "Choose one." if each.kind in (Kind.CHOICE, Kind.BOXES) else "Fill this in."
        elif each.is_needed:
            inputs[each.name] = None if each.shape.nullable else {} if each.kind is Kind.PAIRS else []
    return inputs


def form_of(fields: Sequence[InputField], inputs: JsonObject) -> dict[str, str]:
    form: dict[str, str] = {}
    for each in fields:
        if inputs.get(each.name) is not None:
            form |= each.filled(inputs[each.name])
    return form


def place_problems(fields: Sequence[InputField], problems: Sequence[Problem]) -> list[Problem]:
    """Put each problem beside its field, as its `error`. Gives those that concern no single field."""
    unplaced = []
    # The deepest come first. An object's own problem, such as a missing member, is often said there already.
    for problem in sorted(problems, key=lambda each: -each.path.count("/")):
        holders = [each for each in _walk(fields) if pointers.within(problem.path, each.pointer)]
        if holders and not has_errors(holders[-1:]):
            holders[-1].error = holders[-1].explain(problem)
        elif not holders and not has_errors(fields):
            unplaced.append(problem)
    return unplaced


def has_errors(fields: Sequence[InputField]) -> bool:
    return any(each.error for each in _walk(fields))


def _walk(fields: Sequence[InputField]) -> Iterator[InputField]:
    for each in fields:
        yield each
        yield from each.members


def _fields_of(parent: Shape, at: str, needed: frozenset[str], *, may_group: bool) -> list[InputField]:
    fields = []
    for name, shape in parent.fields().items():
        pointer, kind = pointers.join(at, name), _kind_of(shape, may_group)
        made = InputField(name=name, pointer=pointer, shape=shape, is_needed=name in needed, kind=kind)
        if kind is Kind.GROUP:
            made.members = _fields_of(shape, pointer, shape.objects[0].required, may_group=False)
        fields.append(made)
    return fields


def _kind_of(shape: Shape, may_group: bool) -> Kind:
    if shape.is_choice:
        return Kind.CHOICE
    stated = [each for each in shape.variants if not (isinstance(each, Choice) and each.values == (None,))]
    if _is_single(shape):
        return Kind.DATE if takes_date(shape) and len(stated) == 1 else Kind.LINE
    if len(stated) > 1:
        return Kind.JSON
    if shape.lists:
        items = shape.lists[0].items
        if shape.lists[0].prefix or not _is_single(items):
            return Kind.JSON
        return Kind.BOXES if items.is_choice and len(items.choices) <= _MOST_BOXES else Kind.LINES
    only = shape.objects[0]
    if not only.fields:
        return Kind.PAIRS if _is_single(only.extra) else Kind.JSON
    return Kind.GROUP if may_group and not only.is_map and len(only.fields) <= _MOST_MEMBERS else Kind.JSON


def _is_single(shape: Shape) -> bool:
    return bool(shape.variants) and not (shape.lists or shape.objects)
