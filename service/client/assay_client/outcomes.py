"""What the service answers. Each state of an extraction is a type, and only `Accepted` has `data`."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from types import GenericAlias
from typing import Any, Generic, Literal, NoReturn, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError

from assay_client.contracts import ListRecord, Record
from assay_client.errors import NotAccepted
from assay_client.jsonvalues import copy_for, dumps


class View(BaseModel):
    """Keys that a newer service adds are ignored."""

    model_config = ConfigDict(frozen=True)


class Finding(View):
    """One reason not to accept a record. `code` is an open list, and `paths` are JSON Pointers."""

    code: str
    message: str
    rule: str | None = None
    paths: list[str] = []


class Box(View):
    """A rectangle on a page. Its edges are fractions of the page's size, from the top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Evidence(View):
    """A span that prints a value: `document(id)[start:end] == text`."""

    start: int
    end: int
    text: str
    page: int | None = None
    boxes: list[Box] = []


class FieldReport(View):
    """Who wrote a value, and where the document prints it. `source` is an open list."""

    source: str
    confidence: float | None = None
    evidence: list[Evidence] = []


class Usage(View):
    attempts: int
    prompt_tokens: int
    output_tokens: int


class Provenance(View):
    contract_digest: str
    model: str | None = None
    engine: str | None = None
    backend: str | None = None


class Extraction(View):
    """What every state has. `fields` is keyed by JSON Pointer."""

    id: str
    contract: str
    status: Literal["queued", "running", "accepted", "needs_review", "rejected", "failed"]
    bundle_id: str | None = None
    pages: tuple[int, int] | None = None
    """The first and the last page that it has of its bundle."""
    duplicate_of: str | None = None
    decided_by: str | None = None
    findings: list[Finding] = []
    confidence: float | None = None
    calibrated: bool = False
    fields: dict[str, FieldReport] = Field({}, repr=False)
    usage: Usage = Field(repr=False)
    provenance: Provenance = Field(repr=False)
    metadata: dict[str, Any] = {}
    created_at: datetime
    decided_at: datetime | None = None
    expired_at: datetime | None = None
    _shown: dict[str, Any] = PrivateAttr(default_factory=dict)

    def to_json(self) -> str:
        """The extraction as the service showed it, with exact numbers and any keys that this type lacks."""
        return dumps(self._shown)


class Accepted(Extraction, Generic[Record]):
    """The record passed every check, or a reviewer accepted it, and your model took it."""

    data: Record

    def __class_getitem__(cls, record: Any) -> Any:
        # Pydantic's own would make a subclass, and then `Outcome[Bill]` could not be written.
        return GenericAlias(cls, record)

    def unwrap(self) -> Record:
        """The record. Every other state raises `NotAccepted`."""
        return self.data


class _WithoutData(Extraction):
    def unwrap(self) -> NoReturn:
        """Raise `NotAccepted`. Its message quotes no values, so it is safe to log."""
        reasons = ", ".join(" ".join([each.rule or each.code, *each.paths]) for each in self.findings)
        error = NotAccepted(f"Extraction {self.id} is {type(self).__name__}. {reasons}".strip())
        error.outcome = self
        raise error


class Pending(_WithoutData):
    """Queued or running."""


class NeedsReview(_WithoutData):
    """A person must decide. `candidate` is the best record there is, and may break the schema."""

    candidate: dict[str, Any] | None


class Rejected(_WithoutData):
    """A rule or a reviewer rejected it."""

    candidate: dict[str, Any] | None


class Failed(_WithoutData):
    """The document could not be read, and `findings` says why."""


class Unfit(_WithoutData):
    """The service accepted the record and your model refused it, as by a validator that only you can run."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    candidate: dict[str, Any]
    error: ValidationError = Field(exclude=True)


class Redacted(_WithoutData):
    """It was accepted, and retention has since erased values that its schema requires."""

    candidate: dict[str, Any] | None


Outcome: TypeAlias = Accepted[Record] | NeedsReview | Rejected | Failed | Unfit | Redacted


@dataclass(frozen=True)
class Page(Generic[Record]):
    """Pass `next_cursor` as `cursor` for the next page. It is None on the last."""

    items: list[Record]
    next_cursor: str | None


class Mistake(View):
    path: str
    message: str


class Problem(View):
    """An error, as RFC 9457 describes it. `findings` says why a reviewer's record was refused."""

    status: int
    detail: str
    errors: list[Mistake] = []
    findings: list[Finding] = []


def state_of(shown: dict[str, Any], model: type[BaseModel] | None) -> Outcome[Any] | Pending:
    state = _typed(shown, model)
    state._shown = shown
    return state


def as_extraction(result: dict[str, Any]) -> dict[str, Any]:
    """A result that is stored nowhere, such as a verification, with the other keys of an extraction."""
    now = datetime.now(UTC)
    is_decided = result["status"] in ("accepted", "rejected")
    others = {
        "id": uuid.uuid4().hex,
        "decided_by": "checks" if is_decided else None,
        "usage": {"attempts": 0, "prompt_tokens": 0, "output_tokens": 0},
        "created_at": now,
        "decided_at": now,
    }
    return others | result


def instance_of(model: type[BaseModel], record: dict[str, Any]) -> Any:
    """The record as the caller asked for it. If the model refuses it, this raises `ValidationError`."""
    # Pydantic's JSON mode would round decimals, and outside it even a strict model must convert dates.
    instance = model.model_validate(copy_for(model, record), strict=False, by_name=True)
    return instance.items if isinstance(instance, ListRecord) else instance


def _typed(shown: dict[str, Any], model: type[BaseModel] | None) -> Outcome[Any] | Pending:
    match shown["status"]:
        case "accepted":
            return Redacted(**shown) if shown["data"] is None else _accepted(shown, model)
        case "needs_review":
            return NeedsReview(**shown)
        case "rejected":
            return Rejected(**shown)
        case "failed":
            return Failed(**shown)
    return Pending(**shown)


def _accepted(shown: dict[str, Any], model: type[BaseModel] | None) -> Accepted[Any] | Unfit:
    if model is None:
        return Accepted(**shown)
    try:
        record = instance_of(model, shown["data"])
    except ValidationError as error:
        return Unfit(**shown | {"candidate": shown["data"], "error": error})
    return Accepted(**shown | {"data": record})
