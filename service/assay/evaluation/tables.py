"""A report's figures as tables of text, for the terminal and the page alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from assay.evaluation.estimates import Estimate
from assay.evaluation.report import Report
from assay.evaluation.summary import Summary
from assay.shares import percent

Row = tuple[str, ...]

_PERCENT = partial(percent, decimals=1)
_SECONDS = "{:.2f} s".format


@dataclass(frozen=True)
class FigureTable:
    headings: Row
    rows: list[Row]


def tables(report: Report) -> list[FigureTable]:
    """The tables that have any rows. The first is the headline."""
    summary = report.summary
    found = [
        _shares("Accuracy", _accuracy(summary)),
        _shares("First attempts", _first_attempts(summary)),
        _shares("Fields", summary.fields),
        _shares("Abstentions", _abstentions(summary)),
        _shares("Outcomes", {str(status): each for status, each in summary.outcomes.items()}),
        _shares("Findings", {str(code): each for code, each in summary.findings.items()}),
        _cost(summary),
        *_groups(report.groups),
    ]
    return [table for table in found if table.rows]


def _accuracy(summary: Summary) -> dict[str, Estimate]:
    return {
        "Fields right": summary.field_accuracy,
        "Records right": summary.record_accuracy,
        "Wrong among accepted": summary.wrong_accepted,
        "Wrong among repaired": summary.wrong_repaired,
        "Review rate": summary.review_rate,
    }


def _first_attempts(summary: Summary) -> dict[str, Estimate]:
    layers = {f"Passed {layer}": each for layer, each in summary.layers.items()}
    return {**layers, "Accepted first try": summary.first_try}


def _abstentions(summary: Summary) -> dict[str, Estimate]:
    return {
        "Right abstentions": summary.right_abstentions,
        "Wrong abstentions": summary.wrong_abstentions,
        "Unwanted values": summary.unwanted_values,
    }


def _cost(summary: Summary) -> FigureTable:
    rows = [
        _row("Attempts per case", summary.attempts_per_case, "{:.2f}".format),
        _row("Tokens per correct record", summary.tokens_per_correct_record, "{:,.0f}".format),
        _row("Model time, p50", summary.p50_seconds, _SECONDS),
        _row("Model time, p95", summary.p95_seconds, _SECONDS),
    ]
    return FigureTable(("Cost", "Value", "95% interval", "Of"), rows)


def _groups(groups: Mapping[str, Summary]) -> list[FigureTable]:
    figures: dict[str, Callable[[Summary], Estimate]] = {
        "Fields right": lambda summary: summary.field_accuracy,
        "Records right": lambda summary: summary.record_accuracy,
        "Wrong accepted": lambda summary: summary.wrong_accepted,
        "Review rate": lambda summary: summary.review_rate,
    }
    return [
        _shares(f"{title}, by group", {group: figure(summary) for group, summary in groups.items()})
        for title, figure in figures.items()
    ]


def _shares(title: str, estimates: Mapping[str, Estimate]) -> FigureTable:
    rows = [_row(label, estimate, _PERCENT) for label, estimate in estimates.items()]
    return FigureTable((title, "Share", "95% interval", "Of"), rows)


def _row(label: str, estimate: Estimate, spell: Callable[[float], str]) -> Row:
    counted = f"{estimate.total:,}" if estimate.count is None else f"{estimate.count:,} / {estimate.total:,}"
    if estimate.value is None:
        return label, "n/a", "", counted
    low, high = ("inf" if bound is None else spell(bound) for bound in (estimate.low, estimate.high))
    return label, spell(estimate.value), f"{low} to {high}", counted
