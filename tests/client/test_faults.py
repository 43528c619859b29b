"""The real service behind a connection that fails, or that changes its answers."""

import json
import socket
import time
from collections import deque
from types import SimpleNamespace

import httpx
import pytest

import assay_client
from assay.workflow.refusals import QueueFull
from assay_client import Assay, clients
from support.service import BILL, RIGHT, TEXT, TOO_LARGE, Gate


class Faulty(httpx.HTTPTransport):
    """Each of `faults` takes one request's place. It is given a function that sends the request."""

    def __init__(self):
        super().__init__()
        self.faults = deque()

    def handle_request(self, request):
        def send():
            response = httpx.HTTPTransport.handle_request(self, request)
            response.read()
            return response

        return self.faults.popleft()(send) if self.faults else send()


def lose_the_answer(send):
    send()
    raise httpx.ReadError("reset")


def refuse_to_connect(send):
    raise httpx.ConnectError("refused")


def answer(status, text="<h1>Proxy</h1>", **headers):
    return lambda send: httpx.Response(status, text=text, headers=headers)


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the client asked to sleep for. It sleeps for far less."""
    asked = []
    monkeypatch.setattr(clients, "time", SimpleNamespace(sleep=lambda s: (asked.append(s), time.sleep(0.01))))
    return asked


@pytest.fixture
def faulty(served, pauses):
    served.replies(RIGHT)
    transport = Faulty()
    with httpx.Client(transport=transport) as http:
        headers = {"Authorization": f"Bearer {served.key('admin')}"}
        http.put(f"{served.url}/v1/contracts/bill/versions/1", json=BILL, headers=headers).raise_for_status()
        yield SimpleNamespace(client=Assay(http=http, retries=3), add=transport.faults.extend)


@pytest.mark.parametrize("document", [TEXT, TEXT.encode()], ids=["text", "file"])
def test_a_document_is_read_once_however_often_it_is_sent(served, faulty, pauses, document):
    faulty.add([lose_the_answer, answer(502), lose_the_answer])

    assert faulty.client.extract("bill", document).unwrap() == RIGHT
    assert len(faulty.client.extractions().items) == len(served.engine.requests) == 1
    assert pauses == sorted(pauses)


def test_when_retries_run_out_the_error_has_the_key_to_go_on_with(faulty, pauses):
    faulty.add([lose_the_answer] * 4)

    with pytest.raises(assay_client.Unreachable) as raised:
        faulty.client.extract("bill", TEXT)

    assert len(pauses) == 3
    outcome = faulty.client.extract("bill", TEXT, idempotency_key=raised.value.idempotency_key)
    assert [each.id for each in faulty.client.extractions().items] == [outcome.id]


def test_a_full_queue_is_given_the_time_it_asks_for_unless_the_caller_has_less(
    served, faulty, pauses, monkeypatch
):
    async def full(*args, **kwargs):
        raise QueueFull("The queue is full.")

    def while_full(send):
        with monkeypatch.context() as patched:
            patched.setattr(type(served.service), "submit", full)
            return send()

    faulty.add([while_full, while_full])
    with pytest.raises(assay_client.QueueFull) as raised:
        faulty.client.extract("bill", TEXT, timeout=4)
    assert (raised.value.retry_after, pauses) == (5, [])

    assert faulty.client.extract("bill", TEXT).unwrap() == RIGHT
    assert 5 <= pauses[0] <= 5.5


def test_a_wait_outlasts_an_outage(served, faulty):
    served.replies(gate := Gate())

    def then_finish(send):
        response = send()
        served.call(gate.opened.set)
        return response

    pending = faulty.client.submit("bill", TEXT)
    faulty.add([refuse_to_connect] * 5 + [then_finish] + [answer(503)] * 5)

    assert faulty.client.wait(pending.id).unwrap() == RIGHT


def test_a_decision_is_sent_again_only_if_it_cannot_have_arrived(served, faulty, pauses):
    served.replies(TOO_LARGE)
    held = faulty.client.extract("bill", TEXT)
    faulty.add([refuse_to_connect, lose_the_answer])

    with pytest.raises(assay_client.Unreachable):
        faulty.client.reject(held.id)

    assert (len(pauses), faulty.client.get(held.id).status) == (1, "rejected")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (answer(200), assay_client.UnexpectedAnswer),
        (answer(200, "[]"), assay_client.UnexpectedAnswer),
        (answer(302, Location="/login"), assay_client.StatusError),
        (answer(413), assay_client.Invalid),
        (answer(500), assay_client.StatusError),
    ],
)
def test_an_answer_from_something_else_says_so_and_is_not_retried(faulty, pauses, fault, error):
    faulty.add([fault])

    with pytest.raises(error, match="Check the URL"):
        faulty.client.extract("bill", TEXT)
    assert pauses == []


def test_a_newer_service_may_add_keys_codes_and_sources(served, faulty):
    served.replies(TOO_LARGE)

    def newer(send):
        shown = json.loads(
            send().content, object_hook=lambda each: each if "/total" in each else each | {"new": 1}
        )
        shown["findings"][0]["code"], shown["fields"]["/total"]["source"] = "new_code", "new_source"
        return httpx.Response(200, json=shown)

    faulty.add([newer])
    outcome = faulty.client.extract("bill", TEXT)

    assert (outcome.findings[0].code, outcome.fields["/total"].source) == ("new_code", "new_source")


async def test_the_async_client_retries_and_names_the_address_that_is_silent(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        sent = []

        async def count(request):
            sent.append(request)

        async with httpx.AsyncClient(event_hooks={"request": [count]}) as http:
            async with assay_client.AsyncAssay(f"http://{address}", retries=1, http=http) as client:
                with pytest.raises(assay_client.Unreachable, match=address):
                    await client.extract("bill", TEXT)
            assert (len(sent), http.is_closed) == (2, False)


@pytest.mark.parametrize("arguments", [{"url": "localhost:8080"}, {"key": "one\ntwo"}])
def test_a_url_or_key_that_cannot_work_is_refused_at_once(arguments):
    with pytest.raises(ValueError, match=r"URL|key"):
        Assay(**arguments)
