import pytest

from assay.contracts.contract import build_contract
from assay.evidence.naming import fit, name_of, terms_of
from assay.evidence.placement import CLEAR_FIT


@pytest.mark.parametrize(
    ("label", "terms"),
    [
        ("Total incl. VAT", "TOTAL GROSS"),
        ("Rechnungssumme ohne USt.", "INVOICE TOTAL NET"),
        ("VAT included in total", "TAX TOTAL"),
        ("Tax invoice no.", "INVOICE NUMBER"),
        ("Phone number", "PHONE"),
        ("Fälligkeitsdatum", "DUE DATE"),
        ("FALLIGKEITSDATUM", "DUE DATE"),
        ("Policennummer", "policen NUMBER"),
        ("GRANDTOTAL", "FINAL TOTAL"),
        ("Cashew", "cashew"),
        ("Collected", "collect"),
        ("To", "BUYER"),
        ("合 計", "TOTAL"),
    ],
)
def test_a_label_comes_to_its_terms(label, terms):
    assert terms_of(label) == set(terms.split())


def fit_for(label, key, **keywords):
    contract = build_contract({"type": "object", "properties": {key: {"type": "string", **keywords}}})
    return fit(label, name_of(contract.shape, f"/{key}"))


@pytest.mark.parametrize(
    ("key", "names_it", "says_nothing", "names_another"),
    [
        ("total", "Gesamtbetrag", "Oak shelf", "Total VAT"),
        ("dueDate", "Pay by", "Signed", "Invoice date"),
        ("policy_number", "Policy no.", "Claim no.", "Policy date"),
        ("closing_balance", "Neuer Saldo", "Rent", "Opening balance"),
        ("customer", "Bill to", "Signed", "Sold by"),
    ],
)
def test_a_label_names_a_field_or_another_or_none(key, names_it, says_nothing, names_another):
    assert fit_for(names_it, key) >= CLEAR_FIT
    assert fit_for(says_nothing, key) == 0
    assert fit_for(names_another, key) < 0


def test_a_description_may_quote_the_label():
    assert fit_for("Vorgang", "case", description='Labelled "Vorgang".') == 1
    assert fit_for("Vorgang", "case", description='Not the "Vorgang".') == 0
