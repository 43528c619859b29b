"""Reading a PostgreSQL URL, with the options that libpq gives it.

asyncpg knows some of those options, and sends all others to the server as settings, which refuses them.
So each of libpq 18's options that asyncpg doesn't know is dealt with here: it is translated, dropped where
that does no harm, or refused where it promises a protection that we can't give.
"""

import logging
import os
import re
import ssl
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import URL

from assay.errors import AssayError

_WITHOUT_EFFECT = (
    # Connections are used in turn several times a second, and a command that gets no answer times out.
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "tcp_user_timeout",
    "client_encoding",  # It is always UTF-8, since no other holds every document.
    "gssdelegation",  # Credentials are never passed on.
    "load_balance_hosts",  # Hosts are tried in order. Only the primary is of use.
    "max_protocol_version",  # asyncpg speaks 3.0, the lowest.
    "sslcompression",
    "sslkeylogfile",
)
_SESSION_KINDS = ("any", "primary", "standby", "prefer-standby", "read-write", "read-only")
_VERIFY = "To be sure of the server, use sslmode=verify-full."
_PASSWORD = "Log in with a password or a client certificate."
# Each option's values that ask for no more than asyncpg does anyway, and what to do in place of the others.
_UNSUPPORTED: dict[str, tuple[tuple[str, ...], str]] = {
    "channel_binding": (("disable", "prefer"), _VERIFY),
    "gssencmode": (("disable", "prefer"), "To encrypt the connection, use sslmode=verify-full."),
    "min_protocol_version": (("3.0",), "The driver speaks version 3.0."),
    "oauth_client_id": ((), _PASSWORD),
    "oauth_client_secret": ((), _PASSWORD),
    "oauth_issuer": ((), _PASSWORD),
    "oauth_scope": ((), _PASSWORD),
    "replication": (("0", "false", "no", "off"), "Assay needs an ordinary connection."),
    "require_auth": ((), _VERIFY),
    "requirepeer": ((), "Keep the socket in a folder that only the server can write to."),
    "requiressl": (("0",), "Use sslmode."),
    "scram_client_key": ((), _PASSWORD),
    "scram_server_key": ((), _PASSWORD),
    "ssl": ((), "Use sslmode."),
    "sslcertmode": (("allow",), "A client certificate is sent if there is one and the server asks for it."),
    "sslcrldir": ((), "Put the revocation lists in one file, and name it in sslcrl."),
    "sslsni": (("1",), "The host's name is always sent."),
}
_SEVERAL_HOSTS = re.compile(
    r"(?P<start>postgres[\w+]*://(?:[^/]*@)?)(?P<hosts>[^/?@]*,[^/?@]*)(?P<rest>[^@]*)"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Servers:
    dsns: list[str]
    """A URL for asyncpg for each host, in the order to try them."""
    connect_seconds: int | None
    """The time that each host gets, if the URL sets one."""


def with_hosts_as_option(url: str) -> str:
    """`//a:1,b:2/db` as `///db?host=a:1,b:2`, since SQLAlchemy's parser takes only one host and port."""
    if not (match := _SEVERAL_HOSTS.fullmatch(url)):
        return url
    joint = "&" if "?" in match["rest"] else "?"
    return f"{match['start']}{match['rest']}{joint}host={quote(match['hosts'], safe='%')}"


def read_url(url: URL) -> Servers:
    """A name that libpq doesn't know, such as `search_path`, is left to go to the server as a setting."""
    # As in libpq, the last of a repeated option counts.
    options = {name: values[-1] for name, values in url.normalized_query.items() if values[-1]}
    _translate_tls(options)
    _drop_or_refuse(options)
    _require_known_values(options)
    if fallback := options.pop("fallback_application_name", None):
        options.setdefault("application_name", fallback)
    connect_seconds = _take_connect_timeout(options)
    _translate_hostaddr(url, options)
    _warn_of_repeats(url, options)
    if url.host and not url.port and "port" in options:
        # asyncpg would pass over the option, and connect to port 5432.
        url = url.set(port=_whole_number("port", options.pop("port")))

    dsns = []
    for host in [{}] if url.host else _each_host(options):
        one = url.set(drivername="postgresql", query=options | host)
        dsns.append(one.render_as_string(hide_password=False))
    return Servers(dsns, connect_seconds)


def _translate_tls(options: dict[str, str]) -> None:
    for name, wanted in (("requiressl", "1"), ("ssl", "true")):  # Old spellings of sslmode=require.
        if options.get(name) == wanted:
            del options[name]
            if options.get("sslmode") not in ("verify-ca", "verify-full"):
                options["sslmode"] = "require"
    if options.get("sslrootcert") == "system":
        # Anybody can get a certificate from a public authority, so libpq too insists on checking its name.
        if options.setdefault("sslmode", "verify-full") != "verify-full":
            raise AssayError("In ASSAY_DATABASE_URL, sslrootcert=system needs sslmode=verify-full.")
        if not (authorities := ssl.get_default_verify_paths().cafile):
            raise AssayError("This system has no file of trusted certificates. Name one in sslrootcert.")
        options["sslrootcert"] = authorities


def _drop_or_refuse(options: dict[str, str]) -> None:
    for name in _WITHOUT_EFFECT:
        options.pop(name, None)
    for name, (harmless, advice) in _UNSUPPORTED.items():
        # The value is not shown, since some are secrets.
        if name in options and options.pop(name) not in harmless:
            raise AssayError(f"Assay can't honour `{name}` in ASSAY_DATABASE_URL. Take it out. {advice}")


def _require_known_values(options: dict[str, str]) -> None:
    if options.get("target_session_attrs", "any") not in _SESSION_KINDS:
        kinds = ", ".join(_SESSION_KINDS)
        raise AssayError(f"In ASSAY_DATABASE_URL, `target_session_attrs` is one of: {kinds}.")
    if "service" in options:
        # asyncpg passes over a service that it can't find, and so over that service's `sslmode`.
        services = ConfigParser()
        services.read(os.environ.get("PGSERVICEFILE") or Path.home() / ".pg_service.conf")
        if not services.has_section(options["service"]):
            raise AssayError(
                "The `service` in ASSAY_DATABASE_URL is not in PGSERVICEFILE or ~/.pg_service.conf."
            )


def _take_connect_timeout(options: dict[str, str]) -> int | None:
    """Zero or less sets no limit of its own, as if the option were absent."""
    seconds = _whole_number("connect_timeout", options.pop("connect_timeout", "0"))
    return seconds if seconds > 0 else None


def _translate_hostaddr(url: URL, options: dict[str, str]) -> None:
    if "hostaddr" not in options:
        return
    if url.host or "host" in options:
        # libpq connects to the address, and checks the certificate against the name. asyncpg takes only one.
        raise AssayError("Assay can't honour `hostaddr` beside a host in ASSAY_DATABASE_URL. Give only one.")
    addresses = options.pop("hostaddr").split(",")
    options["host"] = ",".join(f"[{each}]" if ":" in each else each for each in addresses)


def _warn_of_repeats(url: URL, options: dict[str, str]) -> None:
    """libpq would prefer the option. Following it could move a running service to another database."""
    parts = {
        "host": url.host,
        "port": url.port,
        "dbname": url.database,
        "user": url.username,
        "password": url.password,
    }
    for name, part in parts.items():
        if part and options.get(name, str(part)) != str(part):
            log.warning("ASSAY_DATABASE_URL gives `%s` twice. The one after the ? is not used.", name)


def _each_host(options: dict[str, str]) -> list[dict[str, str]]:
    """Given several hosts, asyncpg would let a silent one use up the time of them all."""
    if "host" not in options:
        return [{}]
    hosts = options["host"].split(",")
    if "port" not in options:
        return [{"host": host} for host in hosts]
    ports = options["port"].split(",")
    if len(ports) == 1:
        ports *= len(hosts)
    if len(ports) != len(hosts):
        raise AssayError("In ASSAY_DATABASE_URL, give one port, or one for each host.")
    return [{"host": host, "port": port} for host, port in zip(hosts, ports, strict=True)]


def _whole_number(name: str, value: str) -> int:
    try:
        return int(value)
    except ValueError:
        raise AssayError(f"In ASSAY_DATABASE_URL, `{name}` must be a whole number.") from None
