"""A file that holds several documents, as the service shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from assay_client.outcomes import Extraction, Outcome, Pending, View, state_of


@dataclass(frozen=True)
class Bundle:
    id: str
    status: Literal["queued", "running", "finished"]
    """It is `finished` once it is split, and each of its extractions has an outcome."""
    contracts: list[str]
    """The versions that it is split among, in the order in which they were given."""
    extractions: list[Outcome[Any] | Pending]
    """One for each document, in the order of the file."""


class ShownBundle(View):
    """What an answer must hold, to be a bundle."""

    id: str
    status: Literal["queued", "running", "finished"]
    contracts: list[str]
    extractions: list[Extraction]


def bundle_of(shown: dict[str, Any], models: Sequence[type[BaseModel] | None]) -> Bundle:
    """Each record is read into the model that stands where its contract does. With none, it is a dict."""
    model_of = dict(zip(shown["contracts"], models, strict=False))
    extractions = [state_of(each, model_of.get(each["contract"])) for each in shown["extractions"]]
    return Bundle(shown["id"], shown["status"], shown["contracts"], extractions)
