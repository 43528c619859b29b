"""`assay eval`: labelled cases to a report and an exit status."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.padding import Padding
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from assay.cli.arguments import ContractArgument, Tenant, resolve_with_validator
from assay.cli.missing_extras import MissingExtras
from assay.cli.terminal import NOT_ACCEPTED, console, print_json, printable
from assay.contracts.names import INLINE
from assay.documents.reader import FileReader
from assay.engines.base import EngineUnavailable
from assay.engines.choose import open_engine, wait_until_ready
from assay.errors import AssayError
from assay.evaluation.cache import ReplyCache
from assay.evaluation.cases import BadCases, Case, read_cases
from assay.evaluation.matching import Match
from assay.evaluation.page import render_page
from assay.evaluation.report import Report, as_json, build_report
from assay.evaluation.run import Evaluation, run_cases
from assay.evaluation.tables import tables
from assay.evaluation.thresholds import Thresholds
from assay.grammar.cache import grammar_for
from assay.jsonvalues import dumps
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT
from assay.workflow.learning.evaluating import with_reviews
from assay.workflow.service import open_service


def _threshold(description: str) -> Any:
    return typer.Option(
        min=0,
        max=1,
        metavar="SHARE",
        help=description,
        rich_help_panel="Thresholds (exit status 3 if missed)",
    )


def evaluate(
    contract: ContractArgument,
    cases: Annotated[Path, typer.Argument(help="A JSON Lines file of labelled cases.")],
    match: Annotated[
        Match, typer.Option(help="folded ignores case, spacing and Unicode form; alnum, punctuation too.")
    ] = Match.FOLDED,
    limit: Annotated[int | None, typer.Option(min=1, help="Run at most this many cases.")] = None,
    offset: Annotated[int, typer.Option(min=0, help="Skip this many cases first.")] = 0,
    json: Annotated[bool, typer.Option("--json", help="Print JSON, with every case, and no tables.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Also write a page that shows each miss in its document."),
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(help="The folder that keeps replies.", show_default="in the data folder")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither reuse replies nor keep them.")
    ] = False,
    no_reviews: Annotated[
        bool, typer.Option("--no-reviews", help="Use nothing that was learnt from reviewed records.")
    ] = False,
    min_confidence: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="SHARE", help="Try this in place of the policy's min_confidence."),
    ] = None,
    min_field_accuracy: Annotated[float | None, _threshold("The least share of fields right.")] = None,
    min_record_accuracy: Annotated[float | None, _threshold("The least share of records right.")] = None,
    max_wrong_accepted: Annotated[float | None, _threshold("The most wrong among accepted records.")] = None,
    max_review_rate: Annotated[float | None, _threshold("The most sent to review.")] = None,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Measure a contract on labelled cases."""
    if cache and no_cache:
        raise typer.BadParameter("Pass either --cache or --no-cache.")
    if html:
        _require_place_for_page(html, cases)
    settings = Settings()
    resolved, validator = resolve_with_validator(contract, settings, tenant)
    grammar_for(resolved, settings.backend)  # An unusable contract is refused before a model loads.
    evaluation = Evaluation(
        contract=resolved,
        cases=_select(read_cases(cases, resolved), offset, limit),
        reader=FileReader(settings),
        match=match,
        cache=None if no_cache else ReplyCache(cache or settings.data_dir / "replies"),
        deadline_seconds=settings.deadline_seconds,
        validator=validator,
    )
    thresholds = Thresholds(
        min_field_accuracy=min_field_accuracy,
        min_record_accuracy=min_record_accuracy,
        max_wrong_accepted=max_wrong_accepted,
        max_review_rate=max_review_rate,
    )
    report = asyncio.run(
        _run(evaluation, thresholds, settings, None if no_reviews else tenant, min_confidence)
    )
    if json:
        print_json(dumps(as_json(report), indent=2))
    else:
        _print_tables(report)
    for gate in report.gates:
        typer.echo(str(gate), err=json)
    _say_missing_extras(report)
    if html:
        asyncio.run(_write_page(report, evaluation.reader, html))
    if not report.passed:
        raise typer.Exit(NOT_ACCEPTED)


def _require_place_for_page(html: Path, cases: Path) -> None:
    if not html.parent.is_dir():
        raise typer.BadParameter(f"There is no folder {html.parent}. Make it first.", param_hint="--html")
    if html.resolve() == cases.resolve():
        raise typer.BadParameter("That would overwrite the cases. Name another file.", param_hint="--html")


def _select(cases: list[Case], offset: int, limit: int | None) -> list[Case]:
    if offset >= len(cases):
        raise BadCases(f"--offset {offset} skips every case. The file has {len(cases)}.")
    return cases[offset:][:limit]


async def _run(
    evaluation: Evaluation,
    thresholds: Thresholds,
    settings: Settings,
    tenant: str | None,
    min_confidence: float | None,
) -> Report:
    """With a `tenant`, cases are read and judged as that tenant's would be now."""
    async with open_engine(settings) as engine, AsyncExitStack() as stack:
        info = await wait_until_ready(engine)
        # A file needs no database, so none is made for it.
        if tenant and (evaluation.contract.name != INLINE or _has_database(settings)):
            service = await stack.enter_async_context(open_service(settings))
            evaluation = await with_reviews(evaluation, service.tasks, tenant, info)
        if min_confidence is not None:
            evaluation = replace(evaluation, gate=replace(evaluation.gate, min_confidence=min_confidence))
        with Progress(
            *Progress.get_default_columns(), MofNCompleteColumn(), console=console(stderr=True)
        ) as progress:
            bar = progress.add_task("Cases", total=len(evaluation.cases))
            try:
                results = await run_cases(evaluation, engine, lambda: progress.advance(bar))
            except EngineUnavailable as error:
                raise _stopped(error, evaluation, done=int(progress.tasks[0].completed)) from error
    return build_report(evaluation, info, results, thresholds)


def _has_database(settings: Settings) -> bool:
    return settings.database_url is not None or any(settings.data_dir.glob("*.db"))


def _stopped(error: EngineUnavailable, evaluation: Evaluation, *, done: int) -> EngineUnavailable:
    advice = (
        "The replies so far are kept: run the same command again and it resumes."
        if evaluation.cache
        else "No reply was kept. Without --no-cache, a re-run resumes where it stopped."
    )
    return EngineUnavailable(
        f"{error}\nThe run stopped after {done} of {len(evaluation.cases)} cases. {advice}"
    )


def _say_missing_extras(report: Report) -> None:
    missing = MissingExtras()
    for result in report.results:
        missing.note(f"case {result.case.id}", (finding.as_json() for finding in result.outcome.findings))
    missing.report()


def _print_tables(report: Report) -> None:
    console().print(printable(report.contract.reference), printable(report.heading), sep="\n", soft_wrap=True)
    # One grid, so that the columns of every table line up.
    figures = (Column(justify="right", no_wrap=True) for _ in range(3))
    grid = Table(Column(overflow="fold"), *figures, box=None, show_header=False, pad_edge=False)
    for table in tables(report):
        grid.add_row()
        grid.add_row(*table.headings, style="bold")
        for label, *cells in table.rows:
            grid.add_row(Padding.indent(printable(label), 2), *cells)
    console().print(grid, "")


async def _write_page(report: Report, reader: FileReader, path: Path) -> None:
    try:
        with path.open("w", encoding="utf-8") as page:
            async for part in render_page(report, reader):
                page.write(part)
    except OSError as error:
        raise AssayError(f"{path} can't be written: {error.strerror}. Give --html another file.") from error
