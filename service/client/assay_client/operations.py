"""Everything that a client can do, written once for the blocking and the async one."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, TypeAlias, cast
from urllib.parse import quote

import httpx
from pydantic import BaseModel

from assay_client import exports
from assay_client.answers import bundle_in, from_assay, page_in, state_in
from assay_client.bundles import Bundle
from assay_client.contracts import (
    AnyContract,
    Contract,
    Record,
    Stored,
    as_object,
    checked_mapping,
    given,
    optional_model,
    reply_of,
    unpacked,
)
from assay_client.errors import BundlePending, StillPending
from assay_client.exchange import Request, Steps, deadline_in, exchange
from assay_client.jsonvalues import dumps, loads
from assay_client.learning import Bound, Imported, Label
from assay_client.outcomes import Extraction, NeedsReview, Outcome, Page, Pending, as_extraction, state_of
from assay_client.submissions import JSON, Document, body_of, idempotent, pauses_until, preference_for

Values: TypeAlias = Mapping[str, Any] | BaseModel
Reply: TypeAlias = Values | Sequence[Values] | str | bytes
"""A record to verify. A `str` or `bytes` is its JSON, as a model wrote it."""


class Operations:
    def __init__(self, url: str | None, key: str | None, retries: int) -> None:
        self.url = (url or os.environ.get("ASSAY_URL") or "http://127.0.0.1:8080").rstrip("/")
        if not self.url.startswith(("http://", "https://")):
            raise ValueError("The service's URL must start with http:// or https://.")
        key = (os.environ.get("ASSAY_API_KEY", "") if key is None else key).strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError("The key has characters that no key has. Copy it again.")
        self._headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self._retries = retries

    def extract(
        self,
        contract: AnyContract[Record],
        document: Document,
        *,
        file_name: str | None = None,
        inputs: Values | None = None,
        metadata: Values | None = None,
        webhook: str | None = None,
        idempotency_key: str | None = None,
        timeout: float | None = 600,
    ) -> Steps[Outcome[Record]]:
        """Read a document, and wait for its outcome. Past `timeout` seconds, raise `StillPending`."""
        deadline = deadline_in(timeout)
        fields = _fields(file_name, inputs, metadata, webhook)
        with idempotent(idempotency_key) as key:
            state = yield from self._submit(contract, document, fields, key, deadline)
            return (yield from self._poll(state, unpacked(contract)[1], deadline))

    def submit(
        self,
        contract: AnyContract[Record],
        document: Document,
        *,
        file_name: str | None = None,
        inputs: Values | None = None,
        metadata: Values | None = None,
        webhook: str | None = None,
        idempotency_key: str | None = None,
        rerun: bool = False,
    ) -> Steps[Outcome[Record] | Pending]:
        """Store a document to be read in the background, behind the work of callers who wait.

        With `rerun`, a file that this key has sent with this metadata before is read again, as no duplicate.
        """
        fields = _fields(file_name, inputs, metadata, webhook, rerun)
        with idempotent(idempotency_key) as key:
            return (yield from self._submit(contract, document, fields, key, None))

    def split(
        self,
        contracts: Sequence[AnyContract[Any]],
        document: Document,
        *,
        file_name: str | None = None,
        inputs: Values | None = None,
        metadata: Values | None = None,
        webhook: str | None = None,
        idempotency_key: str | None = None,
        timeout: float | None = 600,
    ) -> Steps[Bundle]:
        """Split a file among contracts, and wait for each outcome. Past `timeout`, raise `BundlePending`."""
        deadline = deadline_in(timeout)
        fields = _fields(file_name, inputs, metadata, webhook)
        with idempotent(idempotency_key) as key:
            bundle = yield from self._submit_bundle(contracts, document, fields, key, deadline)
            return (yield from self._poll_bundle(bundle, _models_of(contracts), deadline))

    def submit_bundle(
        self,
        contracts: Sequence[AnyContract[Any]],
        document: Document,
        *,
        file_name: str | None = None,
        inputs: Values | None = None,
        metadata: Values | None = None,
        webhook: str | None = None,
        idempotency_key: str | None = None,
        rerun: bool = False,
    ) -> Steps[Bundle]:
        """As `submit`, for a file that is to be split among contracts."""
        fields = _fields(file_name, inputs, metadata, webhook, rerun)
        with idempotent(idempotency_key) as key:
            return (yield from self._submit_bundle(contracts, document, fields, key, None))

    def bundle(self, id_: str, contracts: Sequence[AnyContract[Any]] = ()) -> Steps[Bundle]:
        """A bundle as it stands now. Given its `contracts` again, in order, its records are typed."""
        return bundle_in((yield from self._send("GET", _bundle_path(id_))), _models_of(contracts))

    def verify(
        self,
        contract: AnyContract[Record],
        document: Document,
        record: Reply,
        *,
        inputs: Values | None = None,
    ) -> Steps[Outcome[Record]]:
        """Check a record against a document. No model is called, and nothing is stored under its `id`."""
        asked, model = unpacked(contract)
        fields = given({"contract": asked, "reply": reply_of(record, model), "inputs": inputs})
        body = yield from body_of(document, fields, {})
        response = yield from self._send("POST", "verifications", **body)
        with from_assay(response):
            Extraction.model_validate(shown := as_extraction(loads(response.content)))
        return cast(Outcome[Record], state_of(shown, model))

    def wait(
        self, id_: str, model: type[Record] | None = None, *, timeout: float | None = 600
    ) -> Steps[Outcome[Record]]:
        """Wait for an outcome, through any outage. Past `timeout` seconds, raise `StillPending`."""
        deadline, checked = deadline_in(timeout), optional_model(model)
        response = yield from self._send("GET", _path(id_), retries=math.inf, deadline=deadline)
        return (yield from self._poll(state_in(response, checked), checked, deadline))

    def get(self, id_: str, model: type[Record] | None = None) -> Steps[Outcome[Record] | Pending]:
        """An extraction as it stands now."""
        return state_in((yield from self._send("GET", _path(id_))), optional_model(model))

    def extractions(
        self,
        model: type[Record] | None = None,
        *,
        contract: str | None = None,
        status: Literal["queued", "running", "accepted", "needs_review", "rejected", "failed"] | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> Steps[Page[Outcome[Record] | Pending]]:
        """A page of the extractions that the key reaches, newest first."""
        query = given({"contract": contract, "status": status, "cursor": cursor, "limit": limit})
        return page_in((yield from self._send("GET", "extractions", params=query)), optional_model(model))

    def export(
        self,
        contract: str | Stored[Any],
        to: exports.Destination,
        *,
        format: exports.ExportFormat | None = None,  # noqa: A002
        status: exports.ExportStatus | Sequence[exports.ExportStatus] = "accepted",
        since: datetime | None = None,
        until: datetime | None = None,
        metadata: Values | None = None,
        rows: str | None = None,
        bom: bool = True,
    ) -> Steps[exports.Exported]:
        """Write the records decided from `since` until before `until` to a path, or an open binary file."""
        query = {
            "contract": contract if isinstance(contract, str) else contract.reference,
            "format": format or exports.format_of(to, rows),
            "status": status,
            "since": exports.written_time(since),
            "until": exports.written_time(until),
            "metadata": dumps(metadata) if metadata else None,
            "rows": rows,
            "bom": bom,
            "seal": True,
        }
        with exports.opened(to) as file:
            unsealer = exports.Unsealer(file)
            response = yield from self._send("GET", "export", params=given(query), receive=unsealer.receive)
            with from_assay(response):
                end = datetime.fromisoformat(response.headers["assay-until"].replace("Z", "+00:00"))
            return unsealer.finish(end)

    def document(self, id_: str) -> Steps[str]:
        """The text that evidence points into. Until a file has been read, it is a `Conflict`."""
        response = yield from self._send("GET", f"{_path(id_)}/document")
        with from_assay(response):
            return str(loads(response.content)["text"])

    def file(self, id_: str) -> Steps[bytes]:
        """The file, as it was sent."""
        response = yield from self._send("GET", f"{_path(id_)}/file")
        return response.content

    def erase(self, id_: str) -> Steps[None]:
        """Erase an extraction with its document, attempts and reviews."""
        yield from self._send("DELETE", _path(id_), repeatable=False)

    def store(
        self, name: str, version: int, contract: type[Record] | Contract[Record] | Mapping[str, Any]
    ) -> Steps[Stored[Record]]:
        """Store a version of a contract. The same again is harmless, and other content a `Conflict`."""
        model: Any
        if isinstance(contract, Mapping):
            written, model = dumps(checked_mapping(contract)), dict
        else:
            whole = contract if isinstance(contract, Contract) else Contract(contract)
            written, model = whole.to_json(), whole.model
        path = f"{_contract_path(name)}/versions/{version:d}"
        yield from self._send("PUT", path, content=written, headers=JSON)
        return Stored(f"{name}@{version}", model)

    def contract(self, name: str, version: int) -> Steps[dict[str, Any]]:
        """A stored or bundled version of a contract, as it was written."""
        response = yield from self._send("GET", f"{_contract_path(name)}/versions/{version:d}")
        with from_assay(response):
            return dict(loads(response.content)["contract"])

    def review_queue(
        self, *, contract: str | None = None, cursor: str | None = None, limit: int | None = None
    ) -> Steps[Page[NeedsReview]]:
        """A page of what needs a review, oldest first."""
        query = given({"contract": contract, "cursor": cursor, "limit": limit})
        return page_in((yield from self._send("GET", "reviews", params=query)), None)

    def accept(
        self, id_: str, data: Values | Sequence[Values] | None = None, *, note: str | None = None
    ) -> Steps[Extraction]:
        """Accept the candidate, or `data` in its place. Overriding a failed check takes a note."""
        return (yield from self._review(id_, {"decision": "accept", "data": as_object(data), "note": note}))

    def reject(self, id_: str, *, note: str | None = None) -> Steps[Extraction]:
        """Reject an extraction that needs a review."""
        return (yield from self._review(id_, {"decision": "reject", "note": note}))

    def import_labels(
        self, name: str, labels: Iterable[Label], *, version: int | None = None, examples_only: bool = False
    ) -> Steps[Imported]:
        """Store reviewed records, all or none. Unless they are a fair sample, pass `examples_only`."""
        cases = (
            given({"id": number, "text": label.text, "expected": label.record, "inputs": label.inputs})
            for number, label in enumerate(labels, start=1)
        )
        response = yield from self._send(
            "POST",
            f"{_contract_path(name)}/labels",
            params=given({"version": version, "examples_only": examples_only}),
            content="\n".join(map(dumps, cases)),
            headers={"Content-Type": "application/jsonl"},
        )
        with from_assay(response):
            return Imported.model_validate_json(response.content)

    def bound(self, name: str) -> Steps[Bound]:
        """Whether the contract's error bound is shown, and how many more reviews it needs."""
        response = yield from self._send("GET", f"{_contract_path(name)}/bound")
        with from_assay(response):
            return Bound.model_validate_json(response.content)

    def _review(self, id_: str, review: Mapping[str, Any]) -> Steps[Extraction]:
        body: dict[str, Any] = {"content": dumps(given(review)), "headers": JSON}
        return state_in(
            (yield from self._send("POST", f"{_path(id_)}/review", repeatable=False, **body)), None
        )

    def _submit(
        self, contract: object, document: Document, fields: dict[str, Any], key: str, deadline: float | None
    ) -> Steps[Outcome[Any] | Pending]:
        asked, model = unpacked(contract)
        response = yield from self._post(
            "extractions", document, {"contract": asked, **fields}, key, deadline
        )
        return state_in(response, model)

    def _submit_bundle(
        self,
        contracts: Sequence[object],
        document: Document,
        fields: dict[str, Any],
        key: str,
        deadline: float | None,
    ) -> Steps[Bundle]:
        if isinstance(contracts, str) or not isinstance(contracts, Sequence):
            raise TypeError('Give the contracts as a list, such as ["invoice", "receipt"].')
        asked = [unpacked(each)[0] for each in contracts]
        response = yield from self._post("bundles", document, {"contracts": asked, **fields}, key, deadline)
        return bundle_in(response, _models_of(contracts))

    def _post(
        self, path: str, document: Document, fields: dict[str, Any], key: str, deadline: float | None
    ) -> Steps[httpx.Response]:
        """With no `deadline`, the caller doesn't wait for an outcome."""
        headers = {"Idempotency-Key": key.encode(), "Prefer": preference_for(deadline)}
        body = yield from body_of(document, given(fields), headers)
        return (yield from self._send("POST", path, deadline=deadline or math.inf, **body))

    def _poll(
        self, state: Outcome[Any] | Pending, model: type[BaseModel] | None, deadline: float
    ) -> Steps[Outcome[Any]]:
        pauses = pauses_until(deadline)
        while isinstance(state, Pending):
            if (pause := next(pauses, None)) is None:
                error = StillPending(
                    f"Extraction {state.id} is still {state.status}. Call `wait` with its id."
                )
                error.extraction = state
                raise error
            yield pause
            response = yield from self._send("GET", _path(state.id), retries=math.inf, deadline=deadline)
            state = state_in(response, model)
        return state

    def _poll_bundle(
        self, bundle: Bundle, models: Sequence[type[BaseModel] | None], deadline: float
    ) -> Steps[Bundle]:
        pauses = pauses_until(deadline)
        while bundle.status != "finished":
            if (pause := next(pauses, None)) is None:
                error = BundlePending(
                    f"Bundle {bundle.id} is still {bundle.status}. Call `bundle` with its id."
                )
                error.bundle = bundle
                raise error
            yield pause
            response = yield from self._send(
                "GET", _bundle_path(bundle.id), retries=math.inf, deadline=deadline
            )
            bundle = bundle_in(response, models)
        return bundle

    def _send(
        self,
        method: str,
        path: str,
        *,
        repeatable: bool = True,
        retries: float | None = None,
        deadline: float = math.inf,
        receive: Callable[[bytes], None] | None = None,
        **options: Any,
    ) -> Steps[httpx.Response]:
        options["headers"] = self._headers | options.get("headers", {})
        request = Request(method, f"{self.url}/v1/{path}", options, receive)
        return exchange(request, repeatable=repeatable, retries=retries or self._retries, deadline=deadline)


def _fields(
    file_name: str | None,
    inputs: Values | None,
    metadata: Values | None,
    webhook: str | None,
    rerun: bool = False,
) -> dict[str, Any]:
    """What goes with a document, whether it is read whole or split."""
    fields = {"file_name": file_name, "inputs": inputs, "metadata": metadata, "webhook": webhook}
    return {**fields, "rerun": rerun or None}


def _models_of(contracts: Sequence[object]) -> list[type[BaseModel] | None]:
    return [unpacked(each)[1] for each in contracts]


def _path(id_: str) -> str:
    return f"extractions/{quote(id_, safe='')}"


def _bundle_path(id_: str) -> str:
    return f"bundles/{quote(id_, safe='')}"


def _contract_path(name: str) -> str:
    return f"contracts/{quote(name, safe='')}"
