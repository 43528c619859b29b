"""A real PgBouncer in front of a test's database."""

import os
import shutil
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import make_url

from support.ports import reserved_port
from support.processes import eventually
from support.programs import program


@asynccontextmanager
async def pgbouncer(database_url, pool_mode, **settings):
    """Yields the URL to use. Whatever need not be set has PgBouncer's default."""
    executable = program("pgbouncer", os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    url, port = make_url(database_url), reserved_port()
    owner = "nobody" if os.geteuid() == 0 else None  # PgBouncer refuses to run as root.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if owner:
            shutil.chown(folder, owner)
        (folder / "users").write_text(f'"{url.username}" "{url.password or ""}"\n')
        settings |= {
            "pool_mode": pool_mode,
            "listen_addr": "127.0.0.1",
            "listen_port": port,
            "unix_socket_dir": "",
            "auth_type": "md5" if url.password else "trust",
            "auth_file": folder / "users",
        }
        lines = ["[databases]", f"* = host={url.host} port={url.port or 5432}", "[pgbouncer]"]
        lines += [f"{key} = {value}" for key, value in settings.items()]
        (folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        log = folder / "log"

        def is_up():
            assert process.poll() is None, log.read_text()
            return "process up" in log.read_text()

        with log.open("w") as output:
            process = subprocess.Popen(  # noqa: ASYNC220
                [executable, "pgbouncer.ini"], cwd=folder, user=owner, stderr=output
            )
        try:
            await eventually(is_up)
            yield url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        finally:
            process.kill()
            process.wait()
