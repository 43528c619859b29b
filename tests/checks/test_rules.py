import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from importlib.metadata import EntryPoint
from pathlib import Path
from threading import Event

import pytest

from assay.checks.rules import check_rules
from assay.contracts.contract import build_contract
from assay.contracts.definition import OnFail
from assay.contracts.files import parse_contract, read_contract
from assay.contracts.rules import Violation
from assay.documents.document import Document

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/reference/rules.md").read_text()
NUMBER, STRING = {"type": ["number", "null"]}, {"type": ["string", "null"]}
CONTRACT = {
    "schema": {
        "type": "object",
        "properties": {
            **dict.fromkeys(["net", "tax", "total"], NUMBER),
            **dict.fromkeys(["iban", "seller_gstin"], STRING),
            "vendor": {"type": "object", "properties": {"name": STRING}},
            "items": {"type": "array", "items": {"type": "object", "properties": {"amount": NUMBER}}},
        },
    },
    "inputs": {"type": "object", "properties": {"secret": STRING}},
    "catalogs": {"vendors": ["Acme"]},
}
RECORD = {
    "net": Decimal("0.1"),
    "tax": Decimal("0.2"),
    "total": Decimal("0.3"),
    "items": [{"amount": -1}, {"amount": 5}, {"amount": -2}],
}


def run(contract, record, inputs=None):
    return check_rules(
        contract.rules,
        record=record,
        inputs=inputs or {},
        document=Document("Invoice"),
        catalogs=contract.definition.catalogs,
        shape=contract.shape,
        inputs_shape=contract.inputs_shape,
    )


def run_rule(record=RECORD, inputs=None, **rule):
    return run(build_contract(CONTRACT | {"rules": [{"name": "r", **rule}]}), record, inputs)


@pytest.fixture
def run_python(install, monkeypatch):
    def run_function(function, **rule):
        install({"mine": "mine:rule"})
        monkeypatch.setattr(EntryPoint, "load", lambda _: function)
        return run_rule(python="mine", **rule)

    return run_function


@pytest.mark.parametrize(
    ("check", "confirmed"),
    [
        ("data.net + data.tax == data.total", ("/net", "/tax", "/total")),
        ("data.net == data.total || data.tax > 0", ("/tax",)),
        ("data.tax > 0 ? true : data.net == data.total", ("/tax",)),
        ("data.total != null && has(data.items) && data.net > 0", ("/net",)),
        ("size(data.items) == 3", ("/items",)),
        ("data.items.exists(i, i.amount > data.total)", ("/items/1/amount", "/total")),
        ("sum(data.items.map(i, i.amount)) == 2", ("/items/0/amount", "/items/1/amount", "/items/2/amount")),
        ("data.vendor.name == null && inputs.secret == null", ("/vendor/name",)),
    ],
)
def test_a_pass_names_only_the_values_that_decided_it(check, confirmed):
    results = run_rule(when="data.total > 0", check=check)
    assert (results.findings, results.passed) == ((), {"r": confirmed})


def test_a_skipped_rule_neither_passes_nor_fails():
    results = run_rule(when="data.total == null", check="false")
    assert (results.findings, results.passed) == ((), {})


def test_a_failure_carries_what_the_author_wrote():
    results = run_rule(check="false", paths=["/items/*/amount"], message="Wrong.", on_fail="repair")
    (finding,) = results.findings
    assert (finding.code, finding.rule, finding.message) == ("rule_failed", "r", "Wrong.")
    assert finding.paths == ("/items/0/amount", "/items/1/amount", "/items/2/amount")
    assert (finding.on_fail, results.passed) == (OnFail.REPAIR, {})


def test_without_paths_a_failure_names_the_items_that_fail():
    (finding,) = run_rule(check="data.items.all(i, i.amount > 0)").findings
    assert finding.paths == ("/items/0/amount", "/items/2/amount")
    assert finding.message.startswith("The rule r does not hold: data.items.all(i, i.amount > 0). It read")


@pytest.mark.parametrize(
    "rule",
    [
        {"check": "size(data.iban) > 0"},
        {"check": "double(inputs.secret) > 0"},
        {"check": "document.matches(inputs.secret)"},
        {"check": "{'a': true}[inputs.secret]"},
        {"check": "{'a': inputs.secret}.a"},
        {"when": "data.total / 0 > 1", "check": "true"},
        {"check": "[document]" + ".map(s, s + s + s + s)" * 20 + " != []"},
    ],
)
def test_an_error_goes_to_review_and_reveals_no_value(rule):
    results = run_rule(inputs={"secret": "(hidden"}, on_fail="reject", **rule)
    (finding,) = results.findings
    assert (finding.on_fail, results.passed) == (OnFail.REVIEW, {})
    assert "could not be evaluated" in finding.message
    assert "hidden" not in finding.message


def test_costly_rules_share_a_budget_for_the_record():
    costly = {"check": "[[1]]" + ".map(s, s + s + s + s)" * 20 + " != []"}
    rules = [{"check": "true"}, costly, {"check": "true", "on_fail": "reject"}]
    contract = build_contract(CONTRACT | {"rules": [{"name": f"r{n}"} | r for n, r in enumerate(rules)]})
    results = run(contract, RECORD)
    assert list(results.passed) == ["r0"]
    assert [(each.rule, each.on_fail) for each in results.findings] == [("r1", "review"), ("r2", "review")]


def test_threads_can_share_compiled_rules():
    rule = {"name": "r", "check": "data.items.all(i, i.amount < sum([data.total]))"}
    contract = build_contract(CONTRACT | {"rules": [rule]})
    records = [{"total": n, "items": [{"amount": k} for k in range(200)]} for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda record: run(contract, record), records))
    assert [len(each.findings[0].paths) for each in results] == [201 - n for n in range(40)]


def test_a_python_rule_gets_copies_with_absent_fields_as_none(run_python):
    def meddle(context):
        context.data["items"].clear()
        yield Violation(f"{context.data['iban']} {context.inputs} {context.document} {context.catalogs}")

    results = run_python(meddle, paths=["/total"], on_fail="reject")
    (finding,) = results.findings
    assert finding.message == "None {'secret': None} Invoice {'vendors': ['Acme']}"
    assert (finding.paths, finding.on_fail, results.passed) == (("/total",), OnFail.REJECT, {})
    assert len(RECORD["items"]) == 3


def test_a_python_rule_that_hangs_is_left_behind_and_goes_to_review(run_python, monkeypatch):
    monkeypatch.setattr("assay.checks.rules.PYTHON_SECONDS", 0.01)
    released = Event()
    (finding,) = run_python(lambda _: released.wait(60) and [], on_fail="reject").findings
    released.set()
    assert finding.on_fail is OnFail.REVIEW
    assert "seconds allowed for Python rules" in finding.message


def raises_late(context):
    yield Violation("Wrong.")
    raise LookupError(context.document)


@pytest.mark.parametrize(
    "function",
    [raises_late, lambda _: False, lambda _: ["Wrong."], lambda _: [Violation("Wrong.", "/total")]],
)
def test_a_faulty_python_rule_goes_to_review(run_python, function, caplog):
    (finding,) = run_python(function, on_fail="reject").findings
    assert finding.on_fail is OnFail.REVIEW
    assert "mine raised" in caplog.text
    assert "Invoice" not in finding.message + caplog.text


@pytest.mark.parametrize(
    ("nodes", "paths"),
    [
        ([("a", None), ("b", "a"), ("c", "b")], []),
        ([], ["/nodes"]),
        ([("a", None), ("b", None)], ["/nodes/0/parent", "/nodes/1/parent"]),
        ([("a", None), ("a", "a")], ["/nodes/1/id"]),
        ([("a", None), ("b", "x")], ["/nodes/1/parent"]),
        ([("a", None), ("b", "c"), ("c", "b")], ["/nodes/1/parent", "/nodes/2/parent"]),
    ],
)
def test_the_example_rule_accepts_only_one_tree(install, monkeypatch, nodes, paths):
    folder = ROOT / "examples/tree-rule"
    install(tomllib.loads((folder / "pyproject.toml").read_text())["project"]["entry-points"]["assay.rules"])
    monkeypatch.syspath_prepend(folder)
    record = {"nodes": [{"id": name, "parent": parent} for name, parent in nodes]}
    findings = run(read_contract(folder / "org-chart.yaml"), record).findings
    assert [path for finding in findings for path in finding.paths] == paths


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("check", "".join(blocks("cel")).splitlines())
def test_the_expressions_in_the_manual_are_true(check):
    assert run_rule(check=check).passed == {"r": ()}


def test_the_rules_in_the_manual_catch_a_misread_digit():
    rules = [rule for block in blocks("yaml") for rule in parse_contract(block.encode())["rules"]]
    contract = build_contract(CONTRACT | {"rules": rules})
    names = ["total_adds_up", "gstin_check_digit", "iban_check_digits"]
    right = RECORD | {"seller_gstin": "27AAPFU0939F1ZV", "iban": "GB82 WEST 1234 5698 7654 32"}
    wrong = RECORD | {"total": 8, "seller_gstin": "27AAPFU0989F1ZV", "iban": "GB82 WEST 1234 5698 7654 82"}
    assert list(run(contract, right).passed) == names
    assert [finding.rule for finding in run(contract, wrong).findings] == names
