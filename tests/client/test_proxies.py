"""With a proxy in the environment, what is meant for this machine stays on it."""

import asyncio
import os
import socketserver
import threading
from contextlib import suppress

import pytest

from assay.cli.batch import Upload
from assay.cli.extractors import on_server
from assay.errors import AssayError
from assay_client import Assay, AsyncAssay, errors
from assay_client.proxies import is_this_machine
from support.service import RIGHT, TEXT


@pytest.fixture
def proxy(served, monkeypatch):
    """A proxy on loopback that notes each request's first line, refuses it, and passes nothing on."""

    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            server.asked.append(self.rfile.readline().decode())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            self.rfile.read()

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    served.replies(RIGHT)
    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def run(coroutine):
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(coroutine)


def blocking(url):
    with Assay(url, retries=0) as client:
        return client.submit("gst-invoice", TEXT).contract


def awaiting(url):
    async def send():
        async with AsyncAssay(url, retries=0) as client:
            return (await client.submit("gst-invoice", TEXT)).contract

    return run(send())


def command_line(url):
    async def send():
        upload = Upload(content=TEXT.encode(), file_name=None, inputs={}, metadata={}, fingerprint=url)
        async with on_server(url, ["gst-invoice"]) as extractor:
            return (await extractor.extract(upload))[0].extraction["contract"]

    return run(send())


every_sender = pytest.mark.parametrize("send", [blocking, awaiting, command_line])


@every_sender
@pytest.mark.parametrize("variable", ["HTTP_PROXY", "http_proxy", "ALL_PROXY"])
def test_a_document_for_this_machine_goes_straight_to_it(served, proxy, monkeypatch, send, variable):
    monkeypatch.setenv(variable, proxy.url)
    for host in ("127.0.0.1", "localhost", "127.1"):
        assert send(served.url.replace("127.0.0.1", host)).startswith("gst-invoice@")
    assert proxy.asked == []


@every_sender
def test_no_tunnel_is_asked_for_to_this_machine(served, proxy, monkeypatch, send):
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    with pytest.raises((AssayError, errors.Unreachable)):  # The service speaks no TLS.
        send(served.url.replace("http:", "https:"))
    assert proxy.asked == []


@every_sender
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_another_host_is_still_reached_through_the_proxy(proxy, monkeypatch, send, scheme):
    monkeypatch.setenv(f"{scheme.upper()}_PROXY", proxy.url)
    with suppress(AssayError, errors.AssayError):
        send(f"{scheme}://assay.invalid")
    assert "assay.invalid" in proxy.asked[0]


def test_the_client_knows_every_spelling_of_this_machine():
    local = "localhost LocalHost localhost. app.localhost ip6-localhost 127.0.0.1 127.8.9.10 127.1 0x7f.1"
    local += " 2130706433 0.0.0.0 [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:7f00:1] [::]"
    remote = (
        "localhost.example notlocalhost 127.0.0.1.example 192.0.2.7 [2001:db8::1] [::ffff:192.0.2.7] cafe"
    )
    for host in f"{local} {remote}".split():  # Nothing is sent.
        url, expected = f"http://{host}:8080/assay", host in local.split()
        assert is_this_machine(url) == expected, host
