import json
import socket

import pytest
from typer.testing import CliRunner

from assay.api.server import run_server
from assay.cli import keys
from assay.errors import AssayError


async def test_it_will_not_listen_beyond_loopback_without_a_key(on_sqlite):
    with pytest.raises(AssayError, match="assay keys create"):
        await run_server(on_sqlite, "0.0.0.0", 0)


async def test_a_port_that_is_taken_is_a_plain_error(on_sqlite):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(AssayError, match="--port"):
        await run_server(on_sqlite, *taken.getsockname())


def test_a_key_is_printed_once_and_then_known_only_by_its_id(tmp_path):
    def run(*arguments):
        env = {"ASSAY_DATABASE_URL": f"sqlite:///{tmp_path}/assay.db"}
        return CliRunner().invoke(keys.app, arguments, env=env, catch_exceptions=False).stdout

    [key] = run("create", "--tenant", "acme", "--role", "review").splitlines()
    run("revoke", key)
    listed = json.loads(run("list"))
    assert key.startswith(f"assay_{listed.pop('id')}_")
    assert listed.pop("revoked_at")
    assert listed.pop("created_at")
    unset = dict.fromkeys(["name", "contracts", "submits_as"])
    assert listed == {"tenant": "acme", "role": "review", "roles": ["review"], **unset}
    assert run("webhook-secret") == run("webhook-secret") != run("webhook-secret", "--rotate")
    with pytest.raises(AssayError, match="no such key"):
        run("revoke", "unknown")
