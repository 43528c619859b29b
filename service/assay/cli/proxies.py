"""Which requests must not go to the proxy that the environment names.

The Python client has the same rule. Neither package imports the other, so one test holds both to it.
"""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address

import httpx

_LOCAL_NAMES = ("localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback")


def transport_for(url: str) -> httpx.AsyncHTTPTransport | None:
    """A direct one for this machine. With None, httpx heeds `HTTP_PROXY` and its like."""
    host = httpx.URL(url).host.removesuffix(".")
    is_local = host in _LOCAL_NAMES or host.endswith(".localhost")
    if address := _address_in(host):
        is_local = address.is_loopback or address.is_unspecified
    return httpx.AsyncHTTPTransport() if is_local else None


def _address_in(host: str) -> IPv4Address | IPv6Address | None:
    """As a connection would read it, for which 127.1 and ::ffff:7f00:1 are both 127.0.0.1."""
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    with suppress(ValueError):
        return IPv6Address(host).ipv4_mapped or IPv6Address(host)
    return None
