"""Parameters that several routes take."""

import re
from typing import Annotated

from fastapi import Depends, Header, HTTPException, Path, Query, Request
from pydantic import AfterValidator, WithJsonSchema
from pydantic_core import PydanticCustomError

from assay.contracts.names import NAME_PATTERN

_KEY_PATTERN = r"^[\x20-\xff]{1,255}$"


def _checked_key(key: str | None) -> str | None:
    if key is not None and not re.fullmatch(_KEY_PATTERN, key):
        raise PydanticCustomError("idempotency_key", "Give 1 to 255 characters, with no control codes")
    return key


async def _refuse_unknown_query(request: Request) -> None:
    """A misspelt filter would list everything, and a misspelt webhook would never be called."""
    known = [each.alias for each in request.scope["route"].dependant.query_params]
    if unknown := [name for name in request.query_params if name not in known]:
        takes = ", ".join(f"`{name}`" for name in known) or "none"
        raise HTTPException(
            422, f"There is no query parameter `{unknown[0][:80]}`. This route takes: {takes}."
        )


KNOWN_QUERY = Depends(_refuse_unknown_query)

IdempotencyKey = Annotated[
    str | None,
    AfterValidator(_checked_key),
    WithJsonSchema({"type": "string", "pattern": _KEY_PATTERN}),
    Header(),
]
RawFileName = Annotated[str | None, Query(description="With a raw body: the file's name.")]
RawObject = Annotated[str | None, Query(description="With a raw body: a JSON object.")]
Name = Annotated[str, Path(pattern=f"^{NAME_PATTERN}$", examples=["gst-invoice"])]
Prefer = Annotated[
    list[str] | None,  # The header may be sent more than once.
    WithJsonSchema({"type": "string"}),
    Header(description="`respond-async`, or `wait=SECONDS`."),
]

_PREFERRED_WAIT = re.compile(r'\bwait\s*=\s*"?([0-9]{1,9})')


def seconds_to_wait(prefer: list[str] | None, longest: float) -> float | None:
    """As RFC 7240 has it, `wait` is how long to try for an outcome, with or without `respond-async`."""
    preferences = ",".join(prefer or ()).lower()
    if wait := _PREFERRED_WAIT.search(preferences):
        return min(int(wait[1]), longest)
    return None if "respond-async" in preferences else longest


def raw_fields(**given: str | None) -> dict[str, str]:
    """Those of a submission's fields that are in the query, as they are when the body is the file itself."""
    return {name: value for name, value in given.items() if value is not None}
