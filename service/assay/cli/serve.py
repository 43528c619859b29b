"""`assay serve`."""

import gc
from typing import Annotated

import typer

from assay.settings import Settings
from assay.telemetry import configure_logging


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback takes a key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8080,
) -> None:
    """Run the service and the review app."""
    # Imported here, so that other commands start without FastAPI.
    import uvloop

    from assay.api.server import run_server
    from assay.web.app import create_site

    configure_logging()
    gc.freeze()  # The imports live for good, so no collection need walk them.
    uvloop.run(run_server(Settings(), host, port, create_site))
