"""One difference between two versions of a contract, and whom it breaks."""

from dataclasses import dataclass
from enum import StrEnum


class Party(StrEnum):
    STRICT = "strict"  # A consumer that validates new records against the old schema.
    TOLERANT = "tolerant"  # One that ignores unknown keys, and relies on the fields and values that it knows.
    STORED = "stored"  # Old records, read as the new version.
    CALLERS = "callers"  # Programs that submit with the old version's inputs.


@dataclass(frozen=True, kw_only=True)
class Change:
    part: str
    """The contract's key, such as `schema` or `prompt`."""
    path: str = ""
    """A pointer into the record, the inputs or that key. `*` is every item of a list."""
    message: str
    breaks: tuple[Party, ...] = ()
    migrated: bool = False
    """Whether it would break stored records, but for the declared migration."""
