"""The ports that tests reserve for their servers."""

import socket
import sys

import pytest

from support.ports import reserved_port

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shares a held port")


def port_from_the_system():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_reserved_port_is_given_to_nobody_else():
    reserved = {reserved_port() for _ in range(10)}

    # Linux draws from about 7,000 ports, so ten that weren't held would come up some 30 times.
    assert reserved.isdisjoint(port_from_the_system() for _ in range(20_000))


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_a_reserved_port_answers_only_while_its_server_runs(host):
    port = reserved_port()

    for _ in range(2):
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))
        with socket.create_server((host, port)) as listener, socket.create_connection(("127.0.0.1", port)):
            listener.accept()[0].close()
