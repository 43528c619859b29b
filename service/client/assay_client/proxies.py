"""Which requests must not go to the proxy that the environment names."""

import ipaddress
import socket

import httpx

_LOCAL_NAMES = ("localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback")


def is_this_machine(url: str) -> bool:
    """Whether the URL can only mean this machine, however it is spelt. No name is looked up.

    httpx would send such a request to `HTTP_PROXY` like any other. The proxy would get the document and the
    key, and take the address for its own.
    """
    host = httpx.URL(url).host.removesuffix(".")
    if host in _LOCAL_NAMES or host.endswith(".localhost"):  # RFC 6761 reserves all that is below it.
        return True
    try:
        # `inet_aton` also reads the short forms that a connection accepts, such as 127.1.
        address = ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (OSError, ValueError):
        return False
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return address.is_loopback or address.is_unspecified  # To connect to 0.0.0.0 is to connect to oneself.
