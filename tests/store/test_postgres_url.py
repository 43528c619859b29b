"""libpq's options in ASSAY_DATABASE_URL, against a real server."""

import asyncio
import socket
import ssl
from urllib.parse import quote, urlsplit

import pytest
from sqlalchemy import make_url, text

from assay.errors import AssayError
from assay.settings import Settings
from assay.store.database import DatabaseUnavailable, open_database
from assay.store.postgres_url import read_url


async def ask(url, query="SELECT 1"):
    async with open_database(Settings(database_url=url)) as database:
        return await database.read(lambda connection: connection.scalar(text(query)))


def with_address(url, address, options=""):
    parts = urlsplit(url)
    login, at, _ = parts.netloc.rpartition("@")
    return f"postgresql://{login}{at}{address}{parts.path}?{options}"


def address_of(url):
    return urlsplit(url).hostname, urlsplit(url).port or 5432


@pytest.fixture
def silent_port():
    """Connections to it are made, and never answered."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


async def test_options_that_ask_for_nothing_unsafe_are_taken(postgres_url):
    options = (
        "connect_timeout=30&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=3"
        "&tcp_user_timeout=9000&client_encoding=auto&channel_binding=prefer&gssencmode=disable&gssdelegation=0"
        "&sslcompression=0&sslsni=1&sslcertmode=allow&requiressl=0&replication=false&load_balance_hosts=random"
        "&min_protocol_version=3.0&max_protocol_version=latest&sslkeylogfile=keys&require_auth="
        "&sslmode=prefer&sslnegotiation=postgres&target_session_attrs=read-write&krbsrvname=postgres"
    )
    assert await ask(f"{postgres_url}?{options}", "SELECT 'नमस्ते'") == "नमस्ते"


@pytest.mark.parametrize(
    ("options", "setting", "value"),
    [
        ("application_name=one&fallback_application_name=two", "application_name", "one"),
        ("fallback_application_name=two", "application_name", "two"),
        (f"options={quote('-c work_mem=7MB')}", "work_mem", "7MB"),
        ("lock_timeout=9s", "lock_timeout", "9s"),
        ("default_toast_compression=pglz", "default_toast_compression", "pglz"),
    ],
)
async def test_server_settings_reach_the_server(postgres_url, options, setting, value):
    assert await ask(f"{postgres_url}?{options}", f"SHOW {setting}") == value


async def test_an_address_may_be_given_in_options(postgres_url):
    host, port = address_of(postgres_url)
    assert await ask(with_address(postgres_url, host, f"port={port}")) == 1
    assert await ask(with_address(postgres_url, "", f"host={host}&port={port}")) == 1
    assert (
        await ask(with_address(postgres_url, "", f"hostaddr={socket.gethostbyname(host)}&port={port}")) == 1
    )


async def test_an_option_does_not_move_a_service_from_the_database_in_its_path(postgres_url, caplog):
    assert await ask(f"{postgres_url}?dbname=other", "SELECT current_database()") in postgres_url
    assert "gives `dbname` twice" in caplog.text


async def test_each_host_gets_connect_timeout_in_turn(postgres_url, silent_port, monkeypatch):
    monkeypatch.setattr("assay.store.database._TIMEOUT_SECONDS", 3600)  # Only the option can end the wait.
    host, port = address_of(postgres_url)
    async with asyncio.timeout(120):
        with pytest.raises(DatabaseUnavailable, match="timed out"):
            await ask(with_address(postgres_url, f"127.0.0.1:{silent_port}", "connect_timeout=1"))
        both = f"127.0.0.1:{silent_port},{host}:{port}"
        assert await ask(with_address(postgres_url, both, "connect_timeout=3")) == 1
        both = f"host=127.0.0.1,{host}&port={silent_port},{port}"
        assert await ask(with_address(postgres_url, "", f"{both}&connect_timeout=3")) == 1


@pytest.mark.parametrize(
    "option",
    [
        "channel_binding=require",
        "gssencmode=require",
        "require_auth=scram-sha-256",
        "requirepeer=postgres",
        "sslcertmode=disable",
        "sslcrldir=lists",
        "sslsni=0",
        "ssl=verify-full",
        "min_protocol_version=3.2",
        "replication=database",
        "oauth_client_secret=hunter2",
        "scram_client_key=hunter2",
        "hostaddr=127.0.0.1",
        "connect_timeout=soon",
        "sslrootcert=system&sslmode=require",
    ],
)
async def test_what_cannot_be_honoured_is_refused_by_name_before_connecting(option, silent_port):
    with pytest.raises(AssayError, match=option.partition("=")[0]) as raised:
        await ask(f"postgresql://me:hunter2@127.0.0.1:{silent_port}/db?{option}")
    assert "ASSAY_DATABASE_URL" in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("option", "says"),
    [
        ("conect_timeout=5", "conect_timeout"),
        ("sslmode=on", "sslmode"),
        ("target_session_attrs=standby", "hosts"),
    ],
)
async def test_what_the_driver_or_the_server_refuses_is_a_plain_error(postgres_url, option, says):
    with pytest.raises(DatabaseUnavailable, match=says):
        await ask(f"{postgres_url}?{option}")


@pytest.mark.parametrize(
    ("options", "given"),
    [
        ("requiressl=1", {"sslmode": "require"}),
        ("ssl=true&sslmode=disable", {"sslmode": "require"}),
        ("ssl=true&sslmode=verify-full", {"sslmode": "verify-full"}),
        ("sslrootcert=system", {"sslmode": "verify-full", "sslrootcert": __file__}),
    ],
)
def test_other_ways_to_ask_for_tls_become_those_that_the_driver_knows(options, given, monkeypatch):
    monkeypatch.setenv(ssl.get_default_verify_paths().openssl_cafile_env, __file__)
    [dsn] = read_url(make_url(f"postgresql://db.example/assay?{options}")).dsns
    assert dict(make_url(dsn).query) == given


async def test_a_service_must_be_in_the_service_file(postgres_url, tmp_path, monkeypatch):
    (tmp_path / "services").write_text("[ours]\nsslmode=disable\n")
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    assert await ask(f"{postgres_url}?service=ours") == 1
    with pytest.raises(AssayError, match="`service`"):
        await ask(f"{postgres_url}?service=ourz")
