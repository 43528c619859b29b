"""The contract format: what an author may write."""

import difflib
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, field_validator, model_validator

MAX_IDENTITY = 20
POINTER_PATTERN = r"^(/.*)?$"
Pointer = Annotated[str, Field(pattern=POINTER_PATTERN)]


class OnFail(StrEnum):
    REVIEW = "review"
    REPAIR = "repair"
    REJECT = "reject"


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Rule(_Section):
    """A CEL expression in `check`, or in `python` the name of an installed `assay.rules` entry point."""

    name: str = Field(pattern=r"^[A-Za-z][\w.-]{0,63}$")
    when: str | None = None
    check: str | None = None
    python: str | None = None
    paths: list[Pointer] = []
    message: str | None = None
    on_fail: OnFail = OnFail.REVIEW

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if (self.check is None) == (self.python is None):
            raise ValueError("Give the rule either `check` or `python`")
        if self.python and self.on_fail is OnFail.REPAIR:
            raise ValueError("What a Python rule finds is never shown to the model; use `review` or `reject`")
        return self


class WrittenExample(_Section):
    text: str
    record: dict[str, Any]


class Migration(_Section):
    """How a record of an earlier version reads as this one. Values in `set` are CEL over the old record."""

    from_version: StrictInt = Field(alias="from", ge=1)
    rename: dict[Pointer, Pointer] = {}
    set: dict[Pointer, str] = {}
    remove: list[Pointer] = []


class Definition(_Section):
    record_schema: dict[str, Any] = Field(alias="schema")
    prompt: str = ""
    inputs: dict[str, Any] | None = None
    locale: str | None = None
    timezone: str | None = None
    images: StrictBool = False
    catalogs: dict[str, list[Any]] = {}
    examples: list[WrittenExample] = []
    max_repairs: StrictInt = Field(1, ge=0, le=3)
    rules: list[Rule] = []
    identity: list[Pointer] = Field([], max_length=MAX_IDENTITY)
    migrate: Migration | None = None

    @field_validator("locale")
    @classmethod
    def _is_known(cls, locale: str | None) -> str | None:
        """The locale with underscores, as Babel spells it."""
        try:
            return None if locale is None else str(Locale.parse(locale.replace("-", "_")))
        except (UnknownLocaleError, ValueError) as error:
            raise ValueError("This locale is unknown; use a tag such as en-US, en-IN or de-DE") from error

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in _zone_names():
            close = difflib.get_close_matches(name[:64], _zone_names(), n=1) or ["Europe/Vienna"]
            raise ValueError(f"This time zone is unknown; use an IANA name such as {close[0]}")
        return name


@cache
def _zone_names() -> frozenset[str]:
    # Some systems list their own zone as `localtime`, which would mean another one on each host.
    return frozenset(available_timezones() - {"localtime"})
