"""A Pydantic validator's error starts a repair, and a record that it still refuses is never accepted."""

from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field, field_validator, model_validator

import assay

TEXT = "Bill from Acme Ltd\nNet 100.00\nTax 20.00\nTotal 120.00\nPaid 50.00"
SUMS = {"net": 100, "tax": 20, "total": 120}


def shouted(value):
    if value != value.upper():
        raise ValueError("Write it in upper case.")
    return value


Shouted = Annotated[str, AfterValidator(shouted)]


class Topic(BaseModel):
    topic: Annotated[Shouted, assay.Inferred]


class Vendor(BaseModel):
    name: Shouted = Field(alias="vendor/name")


class Sums(BaseModel):
    net: Decimal
    tax: Decimal
    total: Decimal

    @model_validator(mode="after")
    def total_adds_up(self):
        if self.net + self.tax != self.total:
            raise AssertionError("Net plus tax is not the total.")
        return self


def found(outcome):
    return [(each.code, each.rule, each.paths) for each in outcome.findings]


def test_the_model_is_shown_the_error_and_an_inferred_field_is_repaired(engine):
    engine.script = [{"topic": "a bill"}, {"topic": "A BILL"}]
    outcome = assay.extract(Topic, TEXT)
    assert (outcome.unwrap().topic, outcome.fields["/topic"].source) == ("A BILL", "repair")
    assert 'topic = "a bill": Write it in upper case.' in engine.requests[1].messages[-1].content


class Payment(BaseModel):
    currency: Literal["USD", "EUR", "GBP"]
    paid: bool

    @field_validator("currency")
    @classmethod
    def is_euro(cls, currency):
        if currency != "EUR":
            raise ValueError("We take only euros.")
        return currency

    @model_validator(mode="after")
    def is_paid(self):
        if not self.paid:
            raise ValueError("It must be paid.")
        return self


@pytest.mark.parametrize(
    ("text", "first", "unconfirmed"),
    [
        ("Currency: USD\nPaid: yes", {"currency": "USD"}, [["/currency"]]),
        ("Currency: EUR\nPaid: no", {"paid": False}, [["/paid"]]),
        ("Currency: EUR\nPaid: yes", {"currency": "GBP"}, []),
    ],
)
def test_a_choice_that_was_changed_to_please_a_validator_is_held(engine, text, first, unconfirmed):
    pleasing = {"currency": "EUR", "paid": True}
    engine.script = [pleasing | first, pleasing]
    assert found(assay.extract(Payment, text)) == [("unconfirmed_repair", None, each) for each in unconfirmed]


def test_a_validator_that_stays_failing_ends_in_review(engine):
    engine.script = [{"topic": "a bill"}, {"topic": "the bill"}, {"topic": "bill"}, {"topic": "a bill"}]
    outcome = assay.extract(assay.Contract(Topic, max_repairs=3), TEXT)
    assert (type(outcome), found(outcome)) == (assay.NeedsReview, [("rule_failed", "shouted", ["/topic"])])
    assert len(engine.requests) == 4


def test_only_the_failing_item_of_a_list_is_written_again(engine):
    engine.script = [{"items": [{"topic": "TAX"}, {"topic": "net"}]}, {"items": {"1": {"topic": "NET"}}}]
    assert [each.topic for each in assay.extract(list[Topic], TEXT).unwrap()] == ["TAX", "NET"]


def test_a_repair_may_write_a_printed_value_in_another_spelling(engine):
    engine.script = [{"vendor/name": "Acme Ltd"}, {"vendor/name": "ACME LTD"}]
    assert assay.extract(Vendor, TEXT).unwrap().name == "ACME LTD"
    assert "Acme" not in engine.requests[1].grammar  # It is not limited to the document's words.


def test_a_repair_that_takes_another_printed_value_is_held(engine):
    engine.script = [{"vendor/name": "Acme Ltd"}, {"vendor/name": "HERON"}]
    assert found(assay.extract(Vendor, "We met Acme Ltd, and then we met HERON.")) == [
        ("unconfirmed_repair", None, ["/vendor~1name"])
    ]


def test_a_repaired_sum_is_held_unless_a_rule_or_its_place_confirms_it(engine, monkeypatch):
    engine.script = [SUMS | {"total": 50}, SUMS] * 3
    assert assay.extract(Sums, TEXT).unwrap().total == 120
    monkeypatch.setattr("assay.checks.places.run.placements_of", lambda task, draft: {})
    held = assay.extract(Sums, TEXT)
    assert (held.candidate, found(held)) == (SUMS, [("unconfirmed_repair", None, ["/total"])])
    assert "net = 100, tax = 20, total = 50: Net plus tax" in engine.requests[1].messages[-1].content
    rule = assay.Rule("adds_up", "data.net + data.tax == data.total", on_fail="repair")
    assert assay.extract(assay.Contract(Sums, rules=[rule]), TEXT).unwrap().total == 120


def test_a_nested_model_validator_names_its_own_fields():
    class Bill(BaseModel):
        parts: list[Sums]

    outcome = assay.verify(Bill, TEXT, {"parts": [SUMS | {"total": 50}]})
    assert found(outcome) == [("rule_failed", "total_adds_up", [f"/parts/0/{key}" for key in SUMS])]


@pytest.mark.parametrize("discriminator", ["kind", None])
def test_a_unions_members_are_no_steps_and_give_no_findings_of_their_own(discriminator):
    class Firm(BaseModel):
        kind: Literal["firm"]
        name: Shouted

    class Person(BaseModel):
        kind: Literal["person"]
        age: int

    class Bill(BaseModel):
        sender: Firm | Person = Field(discriminator=discriminator)

    outcome = assay.verify(Bill, TEXT, {"sender": {"kind": "firm", "name": "Acme Ltd"}})
    assert found(outcome) == [("rule_failed", "shouted", ["/sender/name"])]


def test_a_constraint_that_no_schema_holds_is_a_finding_too():
    class Small(BaseModel):
        total: Decimal = Field(max_digits=2)

    outcome = assay.verify(Small, TEXT, {"total": 120})
    assert found(outcome) == [("rule_failed", "decimal_max_digits", ["/total"])]


def test_no_repair_is_spent_on_the_callers_own_input(engine):
    class Filed(BaseModel):
        batch: Annotated[Shouted, assay.Input]
        total: int

    engine.script = [{"total": 120}]
    outcome = assay.extract(Filed, TEXT, inputs={"batch": "march"})
    assert (found(outcome), len(engine.requests)) == ([("rule_failed", "shouted", ["/batch"])], 1)


def test_a_validator_may_change_the_value(engine):
    class Loud(BaseModel):
        name: Annotated[str, AfterValidator(str.upper)]

    engine.script = [{"name": "Acme Ltd"}]
    assert assay.extract(Loud, TEXT).unwrap().name == "ACME LTD"


@pytest.mark.parametrize("error", [KeyError("rate"), TimeoutError("The look-up is slow.")])
def test_any_other_exception_is_raised_as_itself(engine, error):
    class Broken(BaseModel):
        total: int

        @field_validator("total")
        @classmethod
        def look_up(cls, total):
            raise error

    engine.script = [{"total": 120}]
    for call in (lambda: assay.extract(Broken, TEXT), lambda: assay.verify(Broken, TEXT, {"total": 120})):
        with pytest.raises(type(error)) as raised:
            call()
        assert raised.value is error


def test_a_validator_may_itself_extract_on_an_engine_with_room_for_one(engine):
    def has_a_topic(name):
        assay.extract(Topic, name).unwrap()
        return name

    class Asking(BaseModel):
        name: Annotated[str, AfterValidator(has_a_topic)]

    engine.concurrency = 1
    engine.script = [{"name": "Acme Ltd"}, {"topic": "A FIRM"}]
    assert assay.extract(Asking, TEXT).unwrap().name == "Acme Ltd"
