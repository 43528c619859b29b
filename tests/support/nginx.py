"""A real nginx on loopback: as docs/guides/access.md sets it up, or in front of replicas."""

import asyncio
import re
from contextlib import asynccontextmanager
from pathlib import Path

from support.ports import reserved_port
from support.processes import eventually
from support.programs import program

_DOCS = Path(__file__).parents[2] / "docs/guides/access.md"
_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    {upstream}
    server {{
        listen 127.0.0.1:{port};
        {location}
    }}
}}
"""


@asynccontextmanager
async def nginx(folder, upstream, *, strips):
    """Gives its URL. It passes `/assay/` to `upstream`, and answers anything else with 418."""
    location = re.search(r"```nginx\n(.*?)```", _DOCS.read_text(encoding="utf-8"), re.DOTALL)[1]
    location = location.replace("http://127.0.0.1:8080", f"{upstream}/" if strips else upstream)
    async with _running(folder, f"location / {{ return 418; }}\n{location}") as url:
        yield url


def balancer(folder, urls):
    """Gives its URL. It passes each request to the next of `urls`, in turn."""
    servers = "".join(f"server {url.removeprefix('http://')};" for url in urls)
    location = """location / {
        proxy_pass http://replicas;
        proxy_set_header Host $http_host;
        proxy_next_upstream off;
        client_max_body_size 64m;
    }"""
    return _running(folder, location, f"upstream replicas {{ {servers} }}")


@asynccontextmanager
async def _running(folder, location, upstream=""):
    port = reserved_port()
    (folder / "nginx.conf").write_text(_CONFIGURATION.format(port=port, location=location, upstream=upstream))
    arguments = ("-p", folder, "-c", "nginx.conf", "-e", "stderr")
    process = await asyncio.create_subprocess_exec(program("nginx"), *arguments)
    try:
        # nginx writes this file once it is listening.
        await eventually(lambda: (folder / "nginx.pid").exists() or process.returncode is not None)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        await process.wait()
