from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.contracts.problems import UnusableContract
from assay.contracts.rules import MAX_RULES, compile_migration

NUMBER, STRING = {"type": ["number", "null"]}, {"type": "string"}
CONTRACT = {
    "schema": {
        "type": "object",
        "properties": {
            "total": NUMBER,
            "paid": {"type": "boolean"},
            "status": {"enum": ["open", "closed"]},
            "vendor": {"type": "object", "properties": {"name": STRING}},
            "labels": {"type": "object", "additionalProperties": STRING},
            "items": {"type": "array", "items": {"type": "object", "properties": {"amount": NUMBER}}},
        },
    },
    "inputs": {"type": "object", "properties": {"limit": NUMBER}},
    "catalogs": {"vendors": [{"name": "Acme"}], "empty": []},
}


def problems(**written):
    with pytest.raises(UnusableContract) as refusal:
        build_contract(CONTRACT | written)
    return {problem.path: problem.message for problem in refusal.value.problems}


@pytest.mark.parametrize(
    "check",
    [
        "data.paid",
        "false < data.paid && bool(data.vendor.name) && int(timestamp(data.vendor.name)) > 0",
        "data.total in {5: 'low', 18: 'high'} && {5: 'low', 18: 'high'}[data.total] == 'low'",
        "{5: 'low', 18: 'high'}.exists(rate, rate == data.total) && {true: 1}[data.paid] == 1",
        "data.total * 2 > inputs.limit / 2",
        "size(data.items) == data.total",
        "data.items[0].amount % 2 == 0",
        "data.total == null || data.total in [1, 2]",
        "data.labels.colour == 'red' && data.labels.all(key, data.labels[key] != '')",
        "catalogs.vendors.exists(v, v.name == data.vendor.name) || data.status in catalogs.empty",
        "sum((data.items + data.items).filter(i, has(i.amount)).map(i, i.amount)) > 0",
        "(data.total == null ? 0 : data.total) >= 0",
        "data.items.all(data, data.amount > 0)",
    ],
)
def test_a_natural_expression_compiles(check):
    (rule,) = build_contract(CONTRACT | {"rules": [{"name": "r", "check": check}]}).rules
    assert rule.written.check == check


@pytest.mark.parametrize(
    ("check", "fix"),
    [
        ("data.totl > 0", "Did you mean `total`?"),
        ("data['totl'] > 0", "Did you mean `total`?"),
        ("has(data.vendor.nme)", "Did you mean `name`?"),
        ("data.items.all(i, i.amont > 0)", "Did you mean `amount`?"),
        ("data.items.filter(i, true).map(j, j)[0].amont > 0", "Did you mean `amount`?"),
        ("inputs.limt > 0", "Did you mean `limit`?"),
        ("'a' in catalogs.vendor", "Did you mean `vendors`?"),
        ("catalogs.vendors.exists(v, v.nam == 'a')", "Did you mean `name`?"),
        ("total > 0", "Did you mean `data.total`?"),
        ("data.items.amount > 0", ".map(i, i.amount)"),
        ("data.total + 1", "true or false"),
        ("data.vendor.name && data.paid", "true or false"),
        ("data.total = 1", "column 12"),
        ("", "not CEL"),
        ("data.total == '5'", "never equal"),
        ("data.total in data.labels", "never equal"),
        ("data.labels[1] == 'a'", "an object with a string"),
        ("size({[1]: 2}) == 1", "whole numbers or booleans"),
        ("duration('999999999999h') > duration('0')", "out of range"),
        ("data.vendor.name in catalogs.vendors", "never equal"),
        ("data.status == 'opn'", "Did you mean `open`?"),
        ("data.status in ['open', 'close']", "Did you mean `closed`?"),
        ("data.vendor.name * 2 > 0", "double(x)"),
        ("data.vendor.name in document", "has_token"),
        ("sum(data.items) > 0", "list of numbers"),
        ("aprox(1, 2, 3)", "Did you mean `approx`?"),
        ("approx(1, 2)", "(number, number, number)"),
        ("valid_id('gstin', data.vendor.name)", "Did you mean `in.gstin`?"),
        ("valid_id('util', data.vendor.name)", "knows no kind"),
        ("document.matches('(?=a)')", "RE2"),
        ("duration('30d') > duration('1h')", "720h"),
        ("data.total > 1e-999999999", "out of range"),
        ("data.items.all(a, data.items.all(b, data.items.all(c, data.items.all(d, true))))", "nested"),
        ("(" * 40 + "true" + ")" * 40, "32 levels"),
        ("true" + " " * 4000, "limit is 4,000"),
    ],
    ids=lambda text: text[:50],
)
def test_a_faulty_expression_is_refused_with_its_fix(check, fix):
    assert fix in problems(rules=[{"name": "r", "check": check}])["/rules/0/check"]


def test_every_problem_is_reported_at_its_own_path():
    found = problems(
        rules=[
            {"name": "r", "check": "true", "paths": ["/items/*/amount", "/items/amount", "/totl"]},
            {"name": "r", "when": "data.total", "python": "os"},
        ]
    )
    assert list(found) == [
        "/rules/0/paths/1",
        "/rules/0/paths/2",
        "/rules/1/name",
        "/rules/1/when",
        "/rules/1/python",
    ]
    assert "Did you mean `total`?" in found["/rules/0/paths/2"]
    assert "No Python rule named `os` is installed" in found["/rules/1/python"]


def test_too_many_rules_are_refused():
    rules = [{"name": f"r{n}", "check": "true"} for n in range(MAX_RULES + 1)]
    assert f"limit is {MAX_RULES}" in problems(rules=rules)["/rules"]


def test_a_migration_computes_json_from_the_old_record():
    values = {"/total": "data.cents / 100", "/vendor": "{'name': data.seller}", "/paid": "data.absent"}
    contract = build_contract(CONTRACT | {"migrate": {"from": 1, "set": values}})
    migration = compile_migration(contract.definition, contract.shape)
    computed = {path: value.evaluate({"cents": 1999, "seller": "Acme"}) for path, value in migration.items()}
    assert computed == {"/total": Decimal("19.99"), "/vendor": {"name": "Acme"}, "/paid": None}


def test_a_migration_must_set_real_fields_from_the_old_record_alone():
    found = problems(migrate={"from": 1, "set": {"/totl": "1", "/total": "inputs.limit"}})
    assert "Did you mean `total`?" in found["/migrate/set/~1totl"]
    assert "`inputs` is not a variable" in found["/migrate/set/~1total"]
