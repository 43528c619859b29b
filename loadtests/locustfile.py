"""Callers that follow each document to its outcome. Importing Locust patches the process for gevent."""

import json
import secrets
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from typing import Any

from locust import FastHttpUser, LoadTestShape, events, task
from locust.env import Environment

from loadtests.invoices import CONTRACT, Invoice, invoice
from loadtests.ledger import Fate, Ledger, fate_of
from loadtests.scenarios import SCENARIOS

_PENDING = ("queued", "running")
_POLL_SECONDS = 0.5
_WAIT = "wait=30"


class LoadTest:
    """The bounds of one run, which its callers share."""

    def __init__(self, options: Namespace) -> None:
        chosen = {name: getattr(options, name) for name in ("callers", "seconds", "documents")}
        given = {name: value for name, value in chosen.items() if value is not None}
        self.scenario = replace(SCENARIOS[options.scenario], **given)
        self.options = options
        self.ledger = Ledger()
        self._name = secrets.token_hex(4).upper()
        self._sending_ends = time.monotonic() + self.scenario.seconds

    @property
    def is_sending(self) -> bool:
        return time.monotonic() < self._sending_ends and self.ledger.sent < self.scenario.documents

    @property
    def is_over(self) -> bool:
        is_late = time.monotonic() > self._sending_ends + self.options.patience
        return not self.is_sending and (is_late or not self.ledger.unsettled)

    def invoices(self) -> Iterator[Invoice]:
        while self.is_sending:
            self.ledger.sent += 1
            yield invoice(f"LT-{self._name}-{self.ledger.sent}", self.options.document_bytes)

    def pause(self, seconds: float) -> None:
        time.sleep(max(0, min(seconds, self._sending_ends - time.monotonic())))


@dataclass(frozen=True)
class Taken:
    invoice: Invoice
    extraction: dict[str, Any]
    sent_at: float


run: LoadTest


class Caller(FastHttpUser):
    host = "http://127.0.0.1:8080"
    insecure = False  # Locust's default would hand the key to a server with any certificate.

    @task
    def send_a_batch(self) -> None:
        started = time.monotonic()
        batch = [taken for each in islice(run.invoices(), run.scenario.batch) if (taken := self._send(each))]
        for taken in batch:
            run.ledger.fates.update([self._follow(taken)])
        run.pause(started + run.scenario.period - time.monotonic())
        if not run.is_sending:
            time.sleep(_POLL_SECONDS)

    def _send(self, document: Invoice) -> Taken | None:
        sent_at = time.monotonic()
        extraction, retry_after = self._submit(document)
        if extraction:
            return Taken(document, extraction, sent_at)
        run.ledger.fates[Fate.ERROR if retry_after is None else Fate.REFUSED] += 1
        run.pause(retry_after or _POLL_SECONDS)
        return None

    def _follow(self, taken: Taken) -> Fate:
        extraction = taken.extraction
        while extraction["status"] in _PENDING:
            path = f"/v1/extractions/{extraction['id']}"
            extraction = self._call("GET", path, "poll")[0] or extraction
            if extraction["status"] in _PENDING:
                time.sleep(_POLL_SECONDS)
        fate = fate_of(extraction, taken.invoice.record)
        events.request.fire(  # type: ignore[no-untyped-call]
            request_type="OUTCOME",
            name=str(fate),
            response_time=1000 * (time.monotonic() - taken.sent_at),
            response_length=0,
        )
        if run.scenario.repeats and fate is not Fate.WRONG:
            again, _ = self._submit(taken.invoice, "repeat")
            return Fate.ERROR if again is None else fate if again["id"] == extraction["id"] else Fate.WRONG
        return fate

    def _submit(self, document: Invoice, name: str = "submit") -> tuple[dict[str, Any] | None, int | None]:
        headers = {
            "Idempotency-Key": document.record["invoice_number"],
            "Prefer": _WAIT if run.scenario.batch == 1 else "respond-async",
        }
        body = {"contract": CONTRACT, "text": document.text, "metadata": {"load_test": True}}
        return self._call("POST", "/v1/extractions", name, headers, body)

    def _call(
        self, method: str, path: str, name: str, headers: dict[str, str] | None = None, body: Any = None
    ) -> tuple[dict[str, Any] | None, int | None]:
        """The extraction, or the `Retry-After` of a 429, or neither."""
        key = {"Authorization": f"Bearer {run.options.key}"} if run.options.key else {}
        with self.client.request(
            method,
            path,
            name=name,
            headers=key | (headers or {}),
            json=body,
            allow_redirects=False,
            catch_response=True,
        ) as response:
            if response.status_code in (200, 202) and (extraction := _extraction_in(response.text)):
                return extraction, None
            if response.status_code == 429 and (wait := response.headers.get("Retry-After", "")).isdecimal():
                if run.scenario.may_refuse:
                    response.success()
                return None, int(wait)
            if response.status_code:  # Locust reports a broken connection by itself.
                response.failure(f"HTTP {response.status_code}: {(response.text or '')[:200]}")
            return None, None


def _extraction_in(text: str | None) -> dict[str, Any] | None:
    try:
        body = json.loads(text or "", parse_float=Decimal)
    except ValueError:
        return None
    return body if isinstance(body, dict) and {"id", "status", "data"} <= body.keys() else None


class UntilSettled(LoadTestShape):
    def tick(self) -> tuple[int, float] | None:
        return None if run.is_over else (run.scenario.callers, min(run.scenario.callers, 100))


@events.init_command_line_parser.add_listener  # type: ignore[untyped-decorator]
def add_options(parser: ArgumentParser) -> None:
    # With its web page, Locust would listen on every interface and never exit.
    parser.set_defaults(headless=True, only_summary=True)
    add: Any = parser.add_argument
    add("--scenario", choices=list(SCENARIOS), default="steady")
    add("--key", env_var="LOCUST_KEY", default="", is_secret=True, help="A key with the role `submit`.")
    add("--callers", type=int, help="In place of the scenario's.")
    add("--seconds", type=float, help="Stop sending after this long.")
    add("--documents", type=int, help="Stop sending after this many.")
    add("--document-bytes", type=int, default=2_000)
    add("--patience", type=float, default=300, help="Seconds past --seconds to wait for the last outcomes.")
    add("--max-unaccepted", type=float, default=0, help="The share that may end other than accepted.")


@events.init.add_listener  # type: ignore[untyped-decorator]
def begin(environment: Environment, **_: Any) -> None:
    global run
    options = environment.parsed_options
    assert options is not None
    if options.master or options.worker:
        raise SystemExit("One process keeps the ledger. For more load, start several runs side by side.")
    run = LoadTest(options)


@events.quitting.add_listener  # type: ignore[untyped-decorator]
def judge(environment: Environment, **_: Any) -> None:
    failures = run.ledger.failures(
        may_refuse=run.scenario.may_refuse, max_unaccepted=run.options.max_unaccepted
    )
    if environment.stats.total.num_failures:
        failures.append(f"{environment.stats.total.num_failures} failed requests")
    counts = ", ".join(f"{count} {fate}" for fate, count in run.ledger.counts().items())
    print(f"{run.ledger.sent} sent: {counts}")
    print(f"Failed: {'; '.join(failures)}." if failures else "Passed.")
    environment.process_exit_code = 1 if failures else 0
