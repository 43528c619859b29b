"""`assay doctor`: what is set up, what isn't, and the fix."""

import asyncio
from collections.abc import AsyncIterator

import typer

from assay.api.processes.count import count_processes
from assay.cli.terminal import ERROR, printable
from assay.engines.choose import choose_engine
from assay.engines.kind import Diagnosis, Severity
from assay.errors import AssayError
from assay.evidence.embeddings.diagnosis import diagnose_embeddings, diagnose_english_model
from assay.evidence.embeddings.files import english_model
from assay.evidence.embeddings.vectors import is_wanted
from assay.extras import has_extra, how_to_install, installed_extras
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.service import open_service

_READING_EXTRAS = {"ocr": "Scans and photos", "office": "Office files"}
_STATES = {Severity.OK: "ok", Severity.NOTE: "note", Severity.IN_USE: "note", Severity.PROBLEM: "PROBLEM"}


def doctor() -> None:
    """Say what is set up, what isn't, and the fix. No model is loaded."""
    if not asyncio.run(_examine(Settings())):
        raise typer.Exit(ERROR)


async def _examine(settings: Settings) -> bool:
    installed = installed_extras()
    _report("ok", f"Extras: {', '.join(installed) or 'none'}.")
    for extra, formats in _READING_EXTRAS.items():
        if extra not in installed:
            _report("note", f"{formats} can't be read without the `{extra}` extra. {how_to_install(extra)}")
    is_ready, line = diagnose_embeddings(settings.embedding_model)
    _report("ok" if is_ready else "note", line)
    if is_wanted(english := english_model(settings)):
        is_ready, line = diagnose_english_model(english)
        _report("ok" if is_ready else "note", line)
    healthy = True
    for examine in (_scripts, _database, _engine, _processes):
        try:
            async for found in examine(settings):
                diagnosis = found if isinstance(found, Diagnosis) else Diagnosis(Severity.OK, found)
                _report(_STATES[diagnosis.severity], diagnosis.message)
                if diagnosis.severity is Severity.PROBLEM:
                    healthy = False
        except AssayError as error:
            _report("PROBLEM", str(error))
            healthy = False
    return healthy


async def _scripts(settings: Settings) -> AsyncIterator[Diagnosis]:
    if not has_extra("ocr"):
        return
    # Here, since every other command would otherwise load Pillow too.
    from assay.documents.formats.ocr.scripts import SCRIPTS
    from assay.documents.formats.ocr.tesseract import languages_for

    read, unread = ["Latin", "Chinese", "Japanese"], []
    for script in SCRIPTS:
        if languages := languages_for(script, settings.ocr_languages):
            read.append(f"{script.name} ({', '.join(languages)})")
        else:
            unread.append(f"{script.name} ({script.languages[0]})")
    yield Diagnosis(Severity.OK, f"Scripts read in scans: {', '.join(read)}.")
    if unread:
        then = ", and add the code to ASSAY_OCR_LANGUAGES" if settings.ocr_languages else ""
        yield Diagnosis(
            Severity.NOTE,
            f"A scan is `incomplete` if it has print in {', '.join(unread)}. "
            f"To read one, run `apt install tesseract-ocr tesseract-ocr-CODE` with its code{then}.",
        )


async def _database(settings: Settings) -> AsyncIterator[str]:
    async with open_service(settings) as service:
        where = "the one in ASSAY_DATABASE_URL" if settings.database_url else f"SQLite in {settings.data_dir}"
        yield f"Database: {where}."
        names = [each.name for each in await service.contracts.listed(DEFAULT_TENANT)]
        yield f"Contracts: {', '.join(names)}."
        if await service.access.has_keys():
            yield "Keys: every request needs one."
        else:
            yield "Keys: none, so the service answers on loopback only. `assay keys create` makes one."


async def _engine(settings: Settings) -> AsyncIterator[Diagnosis]:
    chosen = choose_engine(settings)
    severity = Severity.NOTE if chosen.problem else Severity.OK
    yield Diagnosis(severity, f"Engine: {chosen.kind.name}. {chosen.reason}")
    if chosen.problem:
        raise AssayError(chosen.problem)
    for diagnosis in await chosen.kind.examine(settings):
        yield diagnosis


async def _processes(settings: Settings) -> AsyncIterator[str]:
    number, reason = count_processes(settings)
    yield f"Serving processes: {number} ({reason})."


def _report(state: str, line: str) -> None:
    typer.echo(f"{state:8}{printable(line)}")
