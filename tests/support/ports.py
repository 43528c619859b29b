"""Ports for servers that have to be told theirs before they start."""

import atexit
import socket
import sys


def reserved_port():
    """A loopback port that stays the caller's for the whole run, while its server starts or lies dead.

    A port that is only found free may be given to another process a moment later. So a socket stays bound
    to this one, and Linux hands it to nobody else. That socket never listens: connections are refused until
    a server that sets SO_REUSEADDR, as all of those under test do, listens beside it.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        atexit.register(holder.close)
    else:
        holder.close()  # Elsewhere it would keep the server out too.
    return port
