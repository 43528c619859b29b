from assay.checks import rules
from assay.checks.places.fields import Form
from assay.checks.plan import plan_of, single_fields
from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.draft import Draft, Source
from assay.evidence.naming import Term
from assay.task import Task
from support.records import JUDGED, NUMBER, STRING, closed


def fields_of(contract, **record):
    task = Task(contract=contract, document=Document(""))
    return {each.path: each for each in single_fields(task, Draft.of(record, Source.MODEL))}


def test_a_plan_has_the_fields_that_can_be_printed_outside_a_list():
    schema = closed(total=NUMBER, mood=JUDGED, paid={"type": "boolean"}, tags={"type": "array"})
    assert [each.usual.path for each in plan_of(build_contract(schema)).fields] == ["/total"]


def test_what_one_record_makes_of_a_field_is_not_kept_for_the_next():
    contract = build_contract(closed(vat=STRING, signed=STRING))
    first = fields_of(contract, vat="DE123456789", signed="2026-03-01")
    second = fields_of(contract, vat="19.00", signed="Ida Marsh")
    assert Term.NUMBER in first["/vat"].name.terms
    assert [each.form for each in first.values()] == [Form.TEXT, Form.DATE]
    assert [each.form for each in second.values()] == [Form.NUMBER, Form.TEXT]
    assert [each.value for each in second.values()] == ["19.00", "Ida Marsh"]


def test_rules_run_once_for_a_record_and_their_results_stay_with_it(monkeypatch):
    seen, check_rules = [], rules.check_rules

    def noting(compiled, **given):
        seen.append(given["record"]["total"])
        return check_rules(compiled, **given)

    monkeypatch.setattr(rules, "check_rules", noting)
    rule = {"name": "covers", "check": "data.total >= data.net"}
    contract = build_contract({"schema": closed(net=NUMBER, total=NUMBER), "rules": [rule]})
    task = Task(contract=contract, document=Document("Net: 100\nTax: 18\nTotal: 118"))
    verdicts = [verify(task, f'{{"net": 100, "total": {total}}}') for total in (118, 18, 118)]
    assert seen == [118, 18]
    passed = {"covers": ("/total", "/net")}
    assert [each.draft.rule_results.passed for each in verdicts] == [passed, {}, passed]
