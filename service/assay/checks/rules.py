"""Runs a contract's rules on a record. A rule that cannot be evaluated sends the record to a person."""

import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from copy import deepcopy
from dataclasses import replace
from threading import Thread
from traceback import format_tb
from typing import Any

from assay import pointers
from assay.checks.rule_messages import failure_message
from assay.contracts.cel.budget import Budget
from assay.contracts.cel.evaluator import Evaluator
from assay.contracts.cel.values import EvaluationError
from assay.contracts.definition import OnFail, Rule
from assay.contracts.rules import CompiledRule, PythonRule, RuleContext, Violation
from assay.contracts.shapes import Object, Shape
from assay.documents.document import Document
from assay.draft import Draft, RuleResults
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay.task import Task

PYTHON_SECONDS = 30
"""How long one record waits for its Python rules, in all."""

_log = logging.getLogger(__name__)


def with_rule_results(task: Task, draft: Draft) -> Draft:
    """The results stay with the draft, since confidence goes by the rules that passed."""
    contract = task.contract
    if not contract.rules or not suits_rules(task, draft):
        return replace(draft, rule_results=RuleResults())
    results = check_rules(
        contract.rules,
        record=draft.values,
        inputs=task.inputs,
        document=task.document,
        catalogs=contract.definition.catalogs,
        shape=contract.shape,
        inputs_shape=contract.inputs_shape,
    )
    return replace(draft, rule_results=results)


def rules_hold(task: Task, draft: Draft) -> Sequence[Finding]:
    return draft.rule_results.findings


def suits_rules(task: Task, draft: Draft) -> bool:
    """Rules are written for a whole record, with values of the right types."""
    return not draft.is_partial and not any(task.contract.schema.validator.iter_errors(draft.values))


def check_rules(
    rules: Sequence[CompiledRule],
    *,
    record: Json,
    inputs: JsonObject,
    document: Document,
    catalogs: Mapping[str, list[Any]],
    shape: Shape,
    inputs_shape: Shape,
) -> RuleResults:
    """It blocks, and may be called from several threads at once."""
    if not rules:
        return RuleResults()
    runner = _RuleRunner(
        {"data": record, "inputs": inputs, "document": document.text, "catalogs": dict(catalogs)},
        shape,
        inputs_shape,
    )
    for rule in rules:
        runner.check(rule)
    return RuleResults(tuple(runner.findings), runner.passed)


class _RuleRunner:
    def __init__(self, variables: JsonObject, shape: Shape, inputs_shape: Shape) -> None:
        self._variables = variables
        self._shape = shape
        self._inputs_shape = inputs_shape
        self._budget = Budget.for_reading(variables)
        self._seconds_left: float = PYTHON_SECONDS
        self.findings: list[Finding] = []
        self.passed: dict[str, tuple[str, ...]] = {}

    def check(self, rule: CompiledRule) -> None:
        written = rule.written
        evaluation = Evaluator(self._variables, self._budget)
        try:
            if rule.when is not None and not evaluation.holds(rule.when):
                return
            evaluation = Evaluator(self._variables, self._budget)
            if callable(rule.check):
                self._check_python(written, rule.check)
            elif evaluation.holds(rule.check):
                self.passed[written.name] = evaluation.pointers_tested()
            else:
                message = failure_message(written, rule.check, evaluation, self._variables["data"])
                self._report(written, message, self._paths(written) or evaluation.pointers_read())
        except EvaluationError as error:
            self._report_error(written, str(error), self._paths(written) or evaluation.pointers_read())

    def _check_python(self, rule: Rule, function: PythonRule) -> None:
        context = RuleContext(
            data=_filled(self._variables["data"], self._shape),
            inputs=_filled(self._variables["inputs"], self._inputs_shape),
            document=self._variables["document"],
            catalogs=deepcopy(self._variables["catalogs"]),
        )
        answer: Future[list[Violation]] = Future()
        if self._seconds_left > 0:
            started = time.monotonic()
            # A function can't be stopped, but on a thread of its own it holds up no worker and no shutdown.
            Thread(target=_answer, args=(answer, function, context), daemon=True).start()
            wait([answer], self._seconds_left)
            self._seconds_left -= time.monotonic() - started
        if not answer.done():
            _log.error("The Python rule %s did not answer in time.", rule.python)
            raise EvaluationError(f"the {PYTHON_SECONDS} seconds allowed for Python rules have run out")
        if (error := answer.exception()) is not None:
            # The exception's own text may hold the record's values, or a look-up's.
            frames = "".join(format_tb(error.__traceback__))
            _log.error("The Python rule %s raised %s.\n%s", rule.python, type(error).__name__, frames)
            raise EvaluationError("its Python code failed, and the log has the place")
        for each in answer.result():
            self._report(rule, rule.message or each.message, self._expanded(each.paths) or self._paths(rule))

    def _paths(self, rule: Rule) -> tuple[str, ...]:
        return self._expanded(rule.paths)

    def _expanded(self, patterns: Iterable[str]) -> tuple[str, ...]:
        found = (path for pattern in patterns for path in pointers.expand(self._variables["data"], pattern))
        return tuple(dict.fromkeys(found))

    def _report(self, rule: Rule, message: str, paths: tuple[str, ...]) -> None:
        self.findings.append(
            Finding(code=Code.RULE_FAILED, rule=rule.name, message=message, paths=paths, on_fail=rule.on_fail)
        )

    def _report_error(self, rule: Rule, cause: str, paths: tuple[str, ...]) -> None:
        message = f"The rule {rule.name} could not be evaluated: {cause}."
        self.findings.append(
            Finding(
                code=Code.RULE_FAILED, rule=rule.name, message=message, paths=paths, on_fail=OnFail.REVIEW
            )
        )


def _answer(answer: Future[list[Violation]], function: PythonRule, context: RuleContext) -> None:
    try:
        answer.set_result([_checked(each) for each in function(context)])
    except BaseException as error:
        answer.set_exception(error)


def _checked(violation: Violation) -> Violation:
    paths = tuple(violation.paths)
    is_pointer = (isinstance(path, str) and path[:1] in ("", "/") for path in paths)
    if not isinstance(violation.message, str) or isinstance(violation.paths, str) or not all(is_pointer):
        raise TypeError("A Violation takes a message and a list of JSON Pointers.")
    return Violation(violation.message, paths)


def _filled(value: Json, shape: Shape) -> Any:
    """A copy of `value`, with None for each declared field that is absent."""
    members = {step: _filled(member, child) for step, member, child in shape.members(value)}
    if isinstance(value, dict):
        declared = (
            name for each in shape.variants_for(value) if isinstance(each, Object) for name in each.fields
        )
        return members | {name: None for name in declared if name not in members}
    return list(members.values()) if isinstance(value, list) else value
