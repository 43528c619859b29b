"""Gives a Unix socket a port on loopback, for clients that take only a URL."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def relayed(path):
    """The URL that leads to the socket. A connection that ends on one side is ended on the other."""

    class Connection(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.socket(socket.AF_UNIX) as server:
                server.connect(path)
                _copy_both_ways(self.request, server)

    class Relay(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 128

    with Relay(("127.0.0.1", 0), Connection) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_address[1]}"
        finally:
            relay.shutdown()


def _copy_both_ways(client, server):
    other_side = {client: server, server: client}
    while True:
        readable, _, _ = select.select([client, server], [], [])
        for side in readable:
            data = side.recv(65536)
            if not data:
                return
            other_side[side].sendall(data)
