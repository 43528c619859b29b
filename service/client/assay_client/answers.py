"""Reading the service's answers, and telling them from those of whatever else is at its URL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx
from pydantic import BaseModel

from assay_client.bundles import Bundle, ShownBundle, bundle_of
from assay_client.errors import UnexpectedAnswer
from assay_client.jsonvalues import loads
from assay_client.outcomes import Extraction, Outcome, Page, Pending, state_of


@contextmanager
def from_assay(response: httpx.Response) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        raise UnexpectedAnswer(f"The answer to {response.url.path} is not Assay's. Check the URL.") from error


def state_in(response: httpx.Response, model: type[BaseModel] | None) -> Outcome[Any] | Pending:
    with from_assay(response):
        Extraction.model_validate(shown := loads(response.content))
    return state_of(shown, model)  # Outside, so that a fault in the caller's own validator shows as itself.


def bundle_in(response: httpx.Response, models: Sequence[type[BaseModel] | None]) -> Bundle:
    with from_assay(response):
        ShownBundle.model_validate(shown := loads(response.content))
    return bundle_of(shown, models)


def page_in(response: httpx.Response, model: type[BaseModel] | None) -> Page[Any]:
    with from_assay(response):
        shown = loads(response.content)
        items, next_cursor = shown["items"], shown["next_cursor"]
    return Page([state_of(each, model) for each in items], next_cursor)
