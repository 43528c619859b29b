"""A real nginx on loopback, set up as docs/guides/access.md shows."""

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
    server {{
        listen 127.0.0.1:{port};
        location / {{ return 418; }}
        {location}
    }}
}}
"""


@asynccontextmanager
async def nginx(folder, upstream, *, strips):
    """Gives its URL. It passes `/assay/` to `upstream`, and answers anything else with 418."""
    location = re.search(r"```nginx\n(.*?)```", _DOCS.read_text(encoding="utf-8"), re.DOTALL)[1]
    location = location.replace("http://127.0.0.1:8080", f"{upstream}/" if strips else upstream)
    port = reserved_port()
    (folder / "nginx.conf").write_text(_CONFIGURATION.format(port=port, location=location))
    arguments = ("-p", folder, "-c", "nginx.conf", "-e", "stderr")
    process = await asyncio.create_subprocess_exec(program("nginx"), *arguments)
    try:
        # nginx writes this file once it is listening.
        await eventually(lambda: (folder / "nginx.pid").exists() or process.returncode is not None)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        await process.wait()
