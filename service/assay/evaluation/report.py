"""Everything that a run found, and its form as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

from assay.contracts.contract import Contract
from assay.engines.base import EngineInfo
from assay.evaluation.matching import Match
from assay.evaluation.results import Result
from assay.evaluation.run import Evaluation
from assay.evaluation.summary import Summary, summarise, summarise_groups
from assay.evaluation.thresholds import ThresholdCheck, Thresholds, check_thresholds
from assay.jsonvalues import JsonObject


@dataclass(frozen=True, kw_only=True)
class Report:
    contract: Contract
    engine: EngineInfo
    match: Match
    summary: Summary
    groups: dict[str, Summary]
    gates: tuple[ThresholdCheck, ...]
    results: Sequence[Result]

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    @property
    def heading(self) -> str:
        engine = self.engine
        return f"{engine.model} on {engine.engine} with {engine.backend}; {self.match} match"


def build_report(
    evaluation: Evaluation, engine: EngineInfo, results: Sequence[Result], thresholds: Thresholds
) -> Report:
    summary = summarise(results, evaluation.contract)
    return Report(
        contract=evaluation.contract,
        engine=engine,
        match=evaluation.match,
        summary=summary,
        groups=summarise_groups(results, evaluation.contract),
        gates=check_thresholds(summary, thresholds),
        results=results,
    )


def as_json(report: Report) -> JsonObject:
    """Ready for `dumps`. It holds no clock time, so a re-run from the cache gives the same bytes."""
    return {
        "contract": report.contract.reference,
        "provenance": {
            "contract_digest": report.contract.digest,
            "model": report.engine.model,
            "engine": report.engine.engine,
            "backend": report.engine.backend,
        },
        "match": report.match,
        "passed": report.passed,
        "gates": report.gates,
        "summary": report.summary,
        "groups": report.groups,
        "cases": [_case(result) for result in report.results],
    }


def _case(result: Result) -> JsonObject:
    outcome = result.outcome
    return {
        "id": result.case.id,
        "group": result.case.group,
        "right": result.right,
        "expected_status": result.case.expected_status,
        "status": outcome.status,
        "data": outcome.data,
        "candidate": outcome.candidate,
        "findings": [finding.as_json() for finding in outcome.findings],
        "confidence": outcome.confidence,
        "calibrated": outcome.calibrated,
        "fields": {
            path: {
                "source": each.source,
                "confidence": outcome.confidences.get(path),
                "evidence": each.evidence,
            }
            for path, each in outcome.fields.items()
        },
        "scores": result.scores,
        "usage": {
            "attempts": len(outcome.attempts),
            "prompt_tokens": outcome.prompt_tokens,
            "output_tokens": outcome.output_tokens,
        },
        "seconds": result.seconds,
    }
