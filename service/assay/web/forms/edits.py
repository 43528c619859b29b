"""What a reviewer has done to a record. The page keeps it as a list of steps, and Undo drops the last."""

from dataclasses import dataclass, field

import msgspec

from assay.api.bodies import require_little_structure
from assay.jsonvalues import MAX_DEPTH, JsonObject, MalformedJson, loads
from assay.workflow.refusals import Invalid

MAX_STEPS = 20_000


class Step(msgspec.Struct, forbid_unknown_fields=True):
    """One action. All but `json` name fields by address. static/edits.js reads steps as this module does."""

    texts: dict[str, str | None] = {}
    """What these fields' controls now hold. None gives a field back the value that it started with."""
    add: str | None = None
    """A new item of a list, a new entry of a map, or an object that was missing."""
    before: str | None = None
    """The item above which `add` goes. With none it goes last."""
    remove: str | None = None
    restore: str | None = None
    json: str | None = None
    """The whole record, typed out. Later steps start from it."""


@dataclass
class Edits:
    """What the steps come to."""

    json: str | None = None
    texts: dict[str, str] = field(default_factory=dict)
    added: dict[str, dict[str, str | None]] = field(default_factory=dict)
    """For a list, a map or an object, each address that was added in it, with the one that it went before."""
    removed: set[str] = field(default_factory=set)

    def added_in(self, address: str) -> dict[str, str | None]:
        return self.added.get(address, {})


def edits_of(steps: list[Step]) -> Edits:
    edits = Edits()
    for step in steps:
        if step.json is not None:
            edits = Edits(json=step.json)
        for address, text in step.texts.items():
            if text is None:
                edits.texts.pop(address, None)
            else:
                edits.texts[address] = text
        if step.add and step.add.count("/") < MAX_DEPTH:
            edits.added.setdefault(step.add.rpartition("/")[0], {})[step.add] = step.before
        if step.remove:
            edits.removed.add(step.remove)
        if step.restore:
            edits.removed.discard(step.restore)
    return edits


class Work(msgspec.Struct, forbid_unknown_fields=True):
    """All that a reviewer has typed on one page."""

    steps: list[Step] = []
    note: str = ""


def parse_work(text: str) -> Work:
    try:
        work = msgspec.json.decode(text or "{}", type=Work)
    except msgspec.DecodeError as error:
        raise Invalid(f"The page's edits can't be read: {error}.") from error
    if len(work.steps) > MAX_STEPS:
        raise Invalid(f"A review may have {MAX_STEPS:,} edits. Send the corrected record over HTTP.")
    return work


def parse_record(text: str) -> JsonObject:
    try:
        require_little_structure(text, "The record")
        record = loads(text)
    except MalformedJson as error:
        raise Invalid(f"The record is not valid JSON: {error}.") from error
    if not isinstance(record, dict):
        raise Invalid("The record must be a JSON object, in curly brackets.")
    return record
