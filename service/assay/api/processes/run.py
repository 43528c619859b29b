"""Serving in as many processes as the host and the settings call for."""

import fcntl
import logging
import os
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvloop

from assay.api.processes.child import child_main
from assay.api.processes.count import count_processes
from assay.api.processes.parent import run_parent
from assay.api.processes.template import open_template
from assay.api.server import AppBuilder, run_server
from assay.settings import Settings
from assay.telemetry.logs import use_log_format

log = logging.getLogger(__name__)


def serve_on_cores(settings: Settings, host: str, port: int, build_app: AppBuilder) -> None:
    """Serve until SIGTERM or Ctrl-C. It forks, so no thread may have been started."""
    use_log_format(settings.log_format)
    processes, reason = count_processes(settings)
    folder = _folder_for_metrics() if processes > 1 else None
    if folder is None:
        if processes == 1 and settings.processes not in (None, 1):
            log.warning("Only one process serves: %s.", reason)
        uvloop.run(run_server(settings, host, port, build_app))
        return
    with open_template(partial(child_main, settings, build_app, processes, folder), folder) as template:
        uvloop.run(run_parent(settings, host, port, template, processes))


def _folder_for_metrics() -> Path | None:
    try:
        folder = tempfile.mkdtemp(prefix="assay-metrics-")
    except OSError:
        log.warning("Only one process serves: there is no temporary folder for their metrics. Set TMPDIR.")
        return None
    # systemd's cleaning of old temporary files passes over a folder that is locked. It stays so until exit.
    with suppress(OSError):
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)
    return Path(folder)
