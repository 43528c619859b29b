"""A report as one HTML page, which shows each miss in its document."""

from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from assay.contracts.definition import Definition
from assay.documents.document import Document, Span, UnreadableDocument
from assay.documents.reader import FileReader
from assay.evaluation.excerpts import Highlight, Piece, excerpt
from assay.evaluation.report import Report
from assay.evaluation.results import Result
from assay.evaluation.scoring import Score
from assay.evaluation.tables import tables
from assay.evidence import Printed
from assay.findings import Status
from assay.jsonvalues import Json, dumps

_MAX_PRINTINGS = 3


@dataclass(frozen=True)
class Miss:
    score: Score
    read: tuple[Span, ...]
    """The evidence for the value that was given."""
    expected: tuple[Span, ...]
    """Where the document prints the label."""


@dataclass(frozen=True)
class WrongCase:
    result: Result
    misses: list[Miss]
    pieces: list[Piece]


def render_page(report: Report, reader: FileReader) -> AsyncIterator[str]:
    """The page in parts, with one document in memory at a time. Accepted misses come first."""
    wrong = [result for result in report.results if result.right is False]
    wrong.sort(key=lambda result: result.outcome.status is not Status.ACCEPTED)
    style = files("assay.evaluation").joinpath("templates/report.css").read_text(encoding="utf-8")
    environment = Environment(
        loader=PackageLoader("assay.evaluation"),
        autoescape=True,
        enable_async=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["json"] = dumps
    return environment.get_template("report.html").generate_async(
        report=report,
        tables=tables(report),
        wrong_count=len(wrong),
        wrong_cases=_wrong_cases(wrong, reader, report.contract.definition),
        style=style,
        style_digest=b64encode(sha256(style.encode()).digest()).decode(),
    )


async def _wrong_cases(
    results: list[Result], reader: FileReader, definition: Definition
) -> AsyncIterator[WrongCase]:
    for result in results:
        try:
            # As it was read for the run, since the evidence counts characters in that text.
            _, document = await result.case.read(reader, for_pictures=definition.images)
        except UnreadableDocument:
            document = Document("")
        yield _wrong_case(result, document.text, definition.locale)


def _wrong_case(result: Result, text: str, locale: str | None) -> WrongCase:
    printed = Printed(text, locale)
    misses = [
        Miss(score, _evidence(result, score), _printings(printed, score.expected))
        for score in result.scores
        if not score.right
    ]
    return WrongCase(
        result, misses, list(excerpt(text, [each for miss in misses for each in _highlights(miss)]))
    )


def _evidence(result: Result, score: Score) -> tuple[Span, ...]:
    field = result.outcome.fields.get(score.path or "")
    return field.evidence if field else ()


def _printings(printed: Printed, value: Json) -> tuple[Span, ...]:
    if value is None or isinstance(value, bool | list | dict):
        return ()
    return tuple(printed.find(value))[:_MAX_PRINTINGS]


def _highlights(miss: Miss) -> Iterator[Highlight]:
    yield from (Highlight(span.start, span.end, "read", miss.score.field) for span in miss.read)
    yield from (Highlight(span.start, span.end, "expected", miss.score.field) for span in miss.expected)
