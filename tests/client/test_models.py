"""Pydantic models as people write them, there and back through the real service."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

import pytest
from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    NaiveDatetime,
    SecretStr,
    computed_field,
    create_model,
    model_validator,
)

from assay_client import (
    Accepted,
    Contract,
    FromDocument,
    Inferred,
    Input,
    NeedsReview,
    NotAccepted,
    Rule,
    Unfit,
)


class Currency(Enum):
    EUR = "EUR"
    INR = "INR"


class Party(BaseModel):
    name: str
    tax_id: str | None = None


class Line(BaseModel):
    label: str
    quantity: int
    price: Decimal


class Invoice(BaseModel):
    batch: Annotated[str, Input]
    number: str = Field(alias="invoiceNo", description="As printed in the heading.")
    seller: Party
    issued: date
    due: date | None
    currency: Currency
    lines: list[Line]
    tags: list[str] = Field(default_factory=list)
    discount: Decimal = Decimal("0.00")
    summary: Annotated[str, Inferred]


INVOICE_TEXT = "Invoice A-17\nFrom Café Zanzibar\nIssued 5 March 2026\nCloves 3 x 7,400.10 EUR"
INVOICE = {
    "invoiceNo": "A-17",
    "seller": {"name": "Café Zanzibar", "tax_id": None},
    "issued": "2026-03-05",
    "due": None,
    "currency": "EUR",
    "lines": [{"label": "Cloves", "quantity": 3, "price": Decimal("7400.10")}],
    "tags": None,
    "discount": 0,
    "summary": "Spices were bought.",
}


def one_field(annotation, default=..., **config):
    return create_model("One", __config__=ConfigDict(**config), value=(annotation, default))


def codes(outcome):
    return [(finding.code, *finding.paths) for finding in outcome.findings]


def test_a_nested_model_comes_back_as_an_instance_with_its_evidence(served, either):
    served.replies(INVOICE)

    outcome = either.extract(Invoice, INVOICE_TEXT, inputs={"batch": "march"})

    assert outcome.unwrap() == Invoice(
        batch="march",
        invoiceNo="A-17",
        seller=Party(name="Café Zanzibar"),
        issued=date(2026, 3, 5),
        due=None,
        currency=Currency.EUR,
        lines=[Line(label="Cloves", quantity=3, price=Decimal("7400.10"))],
        summary="Spices were bought.",
    )
    [span] = outcome.fields["/lines/0/price"].evidence
    assert either.document(outcome.id)[span.start : span.end] == span.text == "7,400.10"
    assert outcome.fields["/batch"].source == "input"
    assert "As printed in the heading." in str(served.engine.requests[0].messages)


FloatRate = Enum("FloatRate", {"LOW": 0.05, "FULL": 0.18})
DecimalRate = Enum("DecimalRate", {"LOW": Decimal("0.05"), "FULL": Decimal("0.18")})


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("annotation", "printed", "written", "expected"),
    [
        (Decimal, "7,400.10", "7400.10", Decimal("7400.10")),
        (
            Decimal,
            "12345678901234567890.123",
            "12345678901234567890.123",
            Decimal("12345678901234567890.123"),
        ),
        (float, "0.1", "0.1", 0.1),
        (int, "9007199254740993", "9007199254740993", 9007199254740993),
        (date, "5 March 2026", '"2026-03-05"', date(2026, 3, 5)),
        (
            datetime,
            "5 March 2026 10:30 UTC",
            '"2026-03-05T10:30:00Z"',
            datetime(2026, 3, 5, 10, 30, tzinfo=UTC),
        ),
        (NaiveDatetime, "2026-03-05T10:30:00", '"2026-03-05T10:30:00"', datetime(2026, 3, 5, 10, 30)),  # noqa: DTZ001
        (UUID, str(UUID(int=7)), f'"{UUID(int=7)}"', UUID(int=7)),
        (Currency, "rupees", '"INR"', Currency.INR),
        (Literal[0.05, 0.18], "0.18", "0.18", 0.18),
        (Literal[Decimal("0.05"), Decimal("0.10")], "0.10", "0.10", Decimal("0.10")),
        (FloatRate, "0.18", "0.18", FloatRate.FULL),
        (DecimalRate, "0.18", "0.18", DecimalRate.FULL),
        (tuple[Literal[0.1], Decimal], "0.1 0.1", "[0.1, 0.1]", (0.1, Decimal("0.1"))),
        (tuple[int, str], "3 cloves", '[3, "cloves"]', (3, "cloves")),
        (dict[str, Decimal], "tax 1.50", '{"tax": 1.50}', {"tax": Decimal("1.50")}),
    ],
)
def test_a_value_keeps_its_type_and_every_digit(
    served, assay, annotation, printed, written, expected, strict
):
    served.replies(f'{{"value": {written}}}')

    value = assay.extract(one_field(annotation, strict=strict), f"Value: {printed}").unwrap().value

    assert (value, type(value), str(value)) == (expected, type(expected), str(expected))


@pytest.mark.parametrize(
    ("limit", "written"),
    [
        (Field(ge=Decimal("0.01")), "0.00"),
        (Field(lt=5), "5.00"),
        (Field(ge=0), '"-1.50"'),
        (Field(decimal_places=2), "1.255"),
        (Field(multiple_of=Decimal("0.05")), "1.26"),
    ],
)
def test_the_service_holds_a_decimal_to_its_limits(served, assay, limit, written):
    contract = Contract(one_field(Annotated[Decimal, limit]), max_repairs=0)
    served.replies(f'{{"value": {written}}}', '{"value": 1.15}')

    assert ("schema_invalid", "/value") in codes(assay.extract(contract, f"Value {written}"))
    assert assay.extract(contract, "Value 1.15").unwrap().value == Decimal("1.15")


def test_a_limit_behind_a_validator_still_holds(served, assay):
    model = one_field(Annotated[Decimal, AfterValidator(lambda value: value), Field(ge=Decimal("2.5"))])
    served.replies({"value": 2})

    assert isinstance(assay.extract(model, "Value 2"), NeedsReview | Unfit)


def test_an_origin_belongs_to_one_use_of_a_model(served, assay):
    class Parties(BaseModel):
        guessed: Annotated[Party, Inferred]
        printed: Party
        perhaps: Annotated[str, Inferred] | None
        currency: Annotated[Currency, FromDocument]

    served.replies(
        {"guessed": {"name": "Ada"}, "printed": {"name": "Bo"}, "perhaps": "Cy", "currency": "EUR"}
    )

    outcome = assay.extract(Contract(Parties, max_repairs=0), "A letter that names nobody.")

    assert codes(outcome) == [("not_in_document", "/printed/name"), ("not_in_document", "/currency")]


def test_recursive_models_and_tagged_unions_are_read(served, assay):
    class Person(BaseModel):
        kind: Literal["person"]
        name: str

    class Team(BaseModel):
        kind: Literal["team"]
        members: list[Annotated["Person | Team", Field(discriminator="kind")]]

    record = {"kind": "team", "members": [{"kind": "team", "members": [{"kind": "person", "name": "Ada"}]}]}
    served.replies(record)

    assert assay.extract(Team, "Ada leads.").unwrap() == Team.model_validate(record)


def test_a_record_that_a_validator_refuses_is_never_given_as_data(served, either):
    class Stay(BaseModel):
        first: int
        last: int

        @model_validator(mode="before")
        @classmethod
        def in_order(cls, record):
            if record.pop("first") > record["last"]:
                raise ValueError("It ends before it starts.")
            return record

    served.replies({"first": 19, "last": 12})

    outcome = either.extract(Stay, "From 12 to 19")

    assert isinstance(outcome, Unfit)
    assert (outcome.status, outcome.candidate) == ("accepted", {"first": 19, "last": 12})
    assert "It ends before it starts." in str(outcome.error)
    assert not hasattr(outcome, "data")
    with pytest.raises(NotAccepted, match="Unfit"):
        outcome.unwrap()


def test_a_validator_runs_once_and_its_own_fault_shows_as_itself(served, assay):
    served.replies({"value": 21})

    assert assay.extract(one_field(Annotated[int, AfterValidator(lambda n: n * 2)]), "21").data.value == 42
    with pytest.raises(KeyError):
        assay.extract(one_field(Annotated[int, AfterValidator({}.__getitem__)]), "21")


def test_an_instance_is_sent_under_the_names_of_its_schema(served, assay):
    class Renamed(BaseModel):
        vendor: str = Field(validation_alias=AliasChoices("from", "seller"), serialization_alias="Vendor")
        city: str = Field(validation_alias=AliasPath("address", "city"))
        total: Decimal

        @computed_field
        def doubled(self) -> Decimal:
            return self.total * 2

    right = Renamed.model_validate({"from": "Acme", "address": {"city": "Leeds"}, "total": "7.10"})
    served.replies({"from": "Invented", "city": "Leeds", "total": 1})
    held = assay.extract(Contract(Renamed, max_repairs=0), "Acme, Leeds: 7.10")

    assert assay.accept(held.id, right).data == {"from": "Acme", "city": "Leeds", "total": Decimal("7.10")}
    assert assay.get(held.id, Renamed).unwrap() == right


def test_a_secret_is_sent_as_its_value_and_not_as_stars(served, assay):
    model = one_field(SecretStr)
    served.replies({"value": "Invented"})
    held = assay.extract(Contract(model, max_repairs=0), "Account GB29")

    assert assay.accept(held.id, model(value="GB29"), note="Checked.").data == {"value": "GB29"}


def test_every_key_of_a_contract_reaches_the_service(served, assay):
    class Limits(BaseModel):
        most: Decimal

    contract = Contract(
        Line,
        prompt="These are spice orders.",
        inputs=Limits,
        locale="de-DE",
        timezone="Europe/Berlin",
        catalogs={"labels": ["Cloves"]},
        examples=[("Mace 2 x 1,50", Line(label="Mace", quantity=2, price=Decimal("1.50")))],
        max_repairs=0,
        rules=[
            Rule("known", "data.label in catalogs.labels"),
            Rule(
                "cheap", "data.price <= inputs.most", paths=["/price"], message="Too dear.", on_fail="reject"
            ),
        ],
    )
    served.replies({"label": "Cloves", "quantity": 3, "price": 1234})

    def under(most):
        return assay.extract(contract, "Cloves 3 x 1.234", inputs=Limits(most=most))

    assert isinstance(under("1234.00"), Accepted)
    refused = under("1233.99999999999999999")
    assert (refused.status, refused.findings[0].rule) == ("rejected", "cheap")
    assert refused.findings[0].message.startswith("Too dear. ")
    prompt = str(served.engine.requests[0].messages)
    assert "These are spice orders." in prompt
    assert "Mace 2 x 1,50" in prompt


def test_a_schema_is_closed_unless_its_model_keeps_other_keys():
    def schema(**config):
        return json.loads(Contract(one_field(int, **config)).to_json())["schema"]

    assert schema()["additionalProperties"] is False
    assert schema(extra="allow")["additionalProperties"] is True


def test_what_is_not_a_model_is_refused_before_anything_is_sent(assay):
    with pytest.raises(TypeError, match="BaseModel"):
        assay.extract(list[int], "Cloves")
    assert assay.extractions().items == []
