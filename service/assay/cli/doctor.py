"""`assay doctor`: what is set up, what isn't, and the fix."""

import asyncio
from collections.abc import AsyncIterator

import typer

from assay.cli.terminal import ERROR, printable
from assay.engines.choose import EngineKind, choose_engine, open_engine, vllm_program
from assay.engines.preflight import Check, Verdict, check_host
from assay.engines.supervisor import vllm_arguments
from assay.errors import AssayError
from assay.extras import how_to_install, installed_extras
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.service import open_service

_READING_EXTRAS = {"ocr": "Scans and photos", "office": "Word and Excel files"}
_STATES = {Verdict.OK: "ok", Verdict.NOTE: "note", Verdict.IN_USE: "note", Verdict.PROBLEM: "PROBLEM"}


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
    healthy = True
    for examine in (_database, _engine):
        try:
            async for found in examine(settings):
                check = found if isinstance(found, Check) else Check(Verdict.OK, found)
                _report(_STATES[check.verdict], check.message)
                if check.verdict is Verdict.PROBLEM:
                    healthy = False
        except AssayError as error:
            _report("PROBLEM", str(error))
            healthy = False
    return healthy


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


async def _engine(settings: Settings) -> AsyncIterator[str | Check]:
    choice = choose_engine(settings)
    yield Check(Verdict.NOTE if choice.problem else Verdict.OK, f"Engine: {choice.kind}. {choice.reason}")
    if choice.problem:
        raise AssayError(choice.problem)
    if choice.kind is EngineKind.SUPERVISED:
        for check in check_host([str(vllm_program(settings)), *vllm_arguments(settings)]):
            yield check
    if choice.kind is EngineKind.REMOTE:
        async with open_engine(settings) as engine:
            info = await engine.ready()
        yield f"Model: {info.model} on {info.engine}, {info.context_tokens:,} tokens, under {info.backend}."


def _report(state: str, line: str) -> None:
    typer.echo(f"{state:8}{printable(line)}")
