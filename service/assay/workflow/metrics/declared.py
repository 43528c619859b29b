"""The words of a contract that may become labels: its rules' names, and the members of its small enums."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.shapes import Shape
from assay.jsonvalues import Json, JsonObject, dumps, same

MAX_RULES = 50
MAX_ENUMS = 10
MAX_MEMBERS = 16
MAX_LABEL_LENGTH = 64
_FIELDS_SEARCHED = 500


@dataclass(frozen=True)
class Declared:
    rules: tuple[str, ...] = ()
    enums: Mapping[str, Mapping[str, Json]] = field(default_factory=dict)
    """By the field's pointer, then by the member's label."""

    def members_in(self, record: JsonObject) -> Iterator[tuple[str, str]]:
        """A value that is no member, as a candidate's may be, is passed over."""
        for path, members in self.enums.items():
            value = pointers.get(record, path)
            yield from ((path, label) for label, member in members.items() if same(member, value))


@lru_cache(maxsize=256)
def declared_by(contract: Contract) -> Declared:
    fields = islice(contract.shape.outline(), _FIELDS_SEARCHED)
    enums = ((path, members) for path, shape in fields if (members := _small_enum(path, shape)))
    rules = tuple(rule.name for rule in contract.definition.rules[:MAX_RULES])
    return Declared(rules, dict(islice(enums, MAX_ENUMS)))


def _small_enum(path: str, shape: Shape) -> dict[str, Json] | None:
    if not shape.is_choice or "*" in pointers.split(path):
        return None
    members = {value if isinstance(value, str) else dumps(value): value for value in shape.choices}
    fits = all(0 < len(label) <= MAX_LABEL_LENGTH and label.isprintable() for label in (path, *members))
    return members if fits and 1 < len(members) <= MAX_MEMBERS else None
