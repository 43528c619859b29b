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
    processes: Annotated[
        int | None, typer.Option(min=1, max=32, help="How many serve, in place of ASSAY_PROCESSES.")
    ] = None,
) -> None:
    """Run the service and the review app."""
    # Imported here, so that other commands start without FastAPI.
    from assay.api.processes.run import serve_on_cores
    from assay.web.app import create_site

    configure_logging()
    gc.freeze()  # The imports live for good, so no collection need walk them.
    serve_on_cores(Settings(processes=processes) if processes else Settings(), host, port, create_site)
