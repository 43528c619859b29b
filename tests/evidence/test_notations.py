import json
import random
from decimal import Decimal
from importlib.resources import files

import pytest
from babel.numbers import format_compact_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.contracts.contract import build_contract
from assay.evidence import Printed, cite
from assay.evidence.notations.asked import NumberFormat
from assay.evidence.quotes import number_formats_in, quotes_of
from scripts import number_words
from support.records import closed


def has_evidence(text, value, name="value", locale=None, beside=None, **keywords):
    """For a field of that name, with those keywords. `beside` is the rest of the record."""
    contract = build_contract({"type": "object", "properties": {name: {"type": "number", **keywords}}})
    quotes = quotes_of(contract.schema, {name: Decimal(str(value)), **(beside or {})})
    return f"/{name}" in cite(quotes, Printed(text, locale))


def assert_gives(text, numbers, locale=None):
    printed, expected = Printed(text, locale), [Decimal(number) for number in numbers.split()]
    assert sorted(printed.numbers()) == sorted(expected)
    assert all(printed.find(number) for number in expected)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("$5 million", "5000000"),
        ("raised $2.5M in March", "2500000"),
        ("a $5-million deal", "5000000"),
        ("£5m, USD 3 mn and $4MM", "5000000 3000000 4000000"),
        ("120k or 85K", "120000 85000"),
        ("Rs 4.5 lakh, Rs.2L, ₹12 Cr", "450000 200000 120000000"),
        ("Turnover Rs. 2.35 Cr", "23500000"),
        ("5M users", "5000000"),
        ("1 crore 20 lakh", "12000000"),
        ("3,2 Mio. €", "3200000"),
        ("2,5 M€ et 40 k€", "2500000 40000"),
        ("15 mil euros, 2 mil millones", "15000 2000000000"),
        ("1,5 млн руб.", "1500000"),
        ("Rp 25rb, Rp 1,5 juta", "25000 1500000"),
        ("1.2bn", "1200000000"),
        ("3万", "30000"),
        ("1億2000万円 3万5000円 5千万円 7百万円", "120000000 35000 50000000 7000000"),
        ("1억 2천만원", "120000000"),
        ("-$2.5M and ($1.5B)", "-2500000 1500000000 -1500000000"),
        ("$5-10 million", "5000000 10000000"),
        ("$120-150k", "120000 150000"),
        ("$5 million 20 staff", "5000000 20"),
    ],
)
def test_a_scaled_amount_gives_its_whole_value_and_not_its_digits(text, numbers):
    assert_gives(text, numbers)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("5 m of cable, 7m of rope", "5 7"),
        ("Cable 5 m $12.00", "5 12"),
        ("12,00 € 5 m", "12 5"),
        ("a 4K screen and a 2700K lamp", "4 2700"),
        ("MILK 2L $2.99 T", "2 2.99"),
        ("12 mm, 30 km, 40 mi", "12 30 40"),
        ("5千克 제7조", "5 7"),
        ("a $5 bill", "5"),
        ("AB12M and 007k", "7"),
        ("5M CABLE", "5 5000000"),
        ("18K gold", "18 18000"),
        ("1 RB COKLAT (1074617K)", "1 1000"),
    ],
)
def test_a_unit_or_a_size_is_no_scale(text, numbers):
    assert_gives(text, numbers)


@pytest.mark.parametrize(
    "text",
    [
        "$3M-$4M",
        "£3m–4m",
        "3000k-4000k",
        "$3-$4M",
        "$3 - $4 million",
        "$3 to $4 million",
        "3 to 4 million users",
        "between $3 and $4 million",
        "EUR 3 to EUR 4 million",
        "Rs.30 to Rs.40 lakh",
        "3 bis 4 Mio. €",
        "de 3 à 4 millions",
        "R$ 3 a R$ 4 milhões",
        "от 3 до 4 млн",
        "300万-400万円",
        "300〜400万円",
        "three to four million dollars",
        "zwischen drei und vier Millionen",
    ],
)
def test_both_ends_of_a_range_have_its_scale_and_no_sign(text):
    assert_gives(text, "3000000 4000000")


@pytest.mark.parametrize(
    ("text", "low"),
    [
        ("$500,000 to $2 million", 500000),
        ("prizes of $5 to $500 million", 5),
        ("fees of $3 and $4 million", 3),
        ("rose in week 3 to $4 million", 3),
        ("rose in 2019 to 2,500 million", 2019),
        ("Tier 1 - $5 million", 1),
        ("1.500 € bis 2 Mio. €", 1500),
        ("five hundred to two million", 500),
    ],
)
def test_a_number_before_a_scaled_one_may_be_meant_as_printed(text, low):
    assert has_evidence(text, low)


def test_a_range_lends_no_scale_to_a_larger_number_or_to_a_code():
    assert not has_evidence("$500,000 to $2 million", 500000000000)
    assert not has_evidence("rose in Q3 to 4 million", 3000000)


def test_the_locale_says_how_much_a_billion_is():
    assert_gives("2 Billion", "2000000000")
    assert_gives("2 Billion", "2000000000000", "de_DE")


@pytest.mark.parametrize(
    "locale",
    ["en_IN", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr", "id", "hi", "ja", "zh", "ko", "sv", "vi"],
)
@pytest.mark.parametrize("number", [2_500_000, 34_000_000, 7_200_000_000])
def test_an_amount_is_found_as_its_locale_shortens_it(locale, number):
    text = format_compact_decimal(number, format_type="long", locale=locale, fraction_digits=1)
    assert Printed(f"{text}.", None).numbers() == [number]


@pytest.mark.parametrize(
    ("name", "description", "text", "right", "wrong"),
    [
        ("revenue", "In millions of dollars", "$2.5M", 2.5, 2500000),
        ("revenue_millions", "", "$1.2 billion", 1200, 1.2),
        ("revenueUsdM", "", "$2,500,000", 2.5, 2500000),
        ("umsatz", "in Mio. EUR", "Umsatz 3,2", 3.2, 3200000),
        ("loan", "In lakhs", "Rs 4.5 lakh", 4.5, 450000),
        ("amount_cents", "", "Total $12.00", 1200, 12),
        ("revenue", "In dollars, not in millions", "$2.5M", 2500000, 2.5),
        ("revenue", "Write 5 million as 5000000", "$2.5M", 2500000, 2.5),
    ],
)
def test_a_field_may_ask_for_other_units(name, description, text, right, wrong):
    assert has_evidence(text, right, name, description=description)
    assert not has_evidence(text, wrong, name, description=description)


STATEMENT_OF_INCOME = """Income statement
{caption}
\t2026\t2025
Revenue\t1,250\t1,100
Costs\t(830)\t(790)
Earnings per share\t1.25\t1.10

The board met on six occasions in the year and approved each of the accounts.
Filing fee\t150
"""


@pytest.mark.parametrize(
    "caption",
    [
        "(in thousands, except per share data)",
        "In thousands of US dollars",
        "$'000",
        "in TEUR",
        "(単位:千円)",
    ],
)
def test_a_caption_scales_the_figures_of_its_table(caption):
    text = STATEMENT_OF_INCOME.format(caption=caption)
    right = [1250000, -830000, 1.25, 2026, 150]
    assert [value for value in right if not has_evidence(text, value)] == []
    assert [value for value in (1250, 830, 150000) if has_evidence(text, value)] == []


@pytest.mark.parametrize("caption", ["Sold in thousands of shops", "We raised $5 million", "Fee: $ 000.50"])
def test_other_words_above_a_table_scale_nothing(caption):
    text = STATEMENT_OF_INCOME.format(caption=caption)
    assert has_evidence(text, 1250)
    assert not has_evidence(text, 1250000)


def test_a_figure_may_keep_its_tables_units_where_the_contract_does():
    text = STATEMENT_OF_INCOME.format(caption="(in thousands)")
    assert has_evidence(text, 1250, description="In thousands")
    assert has_evidence(text, 1.25, "revenue_millions")
    assert has_evidence(text, 1250, description="As printed")
    assert has_evidence(text, 1250, beside={"units": "thousands"})


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("SHALL NOT EXCEED TWO MILLION DOLLARS", "2000000"),
        ("within thirty days, or a forty-five-day term", "30 45"),
        ("Rupees Four Lakh Ten Thousand Only", "410000"),
        ("Four Hundred Rupees and Fifty Paise Only", "400.5"),
        ("Two Hundred and Fifty Paise", "200.5"),
        ("Rupees Ninety Six and Paise Fifty Only", "96.5"),
        ("One thousand, two hundred\nand five and 75/100 dollars", "1205.75"),
        ("between one hundred and two hundred", "100 200"),
        ("two point five million", "2500000"),
        ("a hundred, then two three", "100 2 3"),
        ("innerhalb von dreißig Tagen", "30"),
        ("ZWEITAUSENDFÜNFHUNDERT EURO", "2500"),
        ("quatre-vingt-dix jours", "90"),
        ("VEINTIDOS MIL QUINIENTOS PESOS", "22500"),
        ("entro due giorni", "2"),
        ("dua juta lima ratus ribu rupiah", "2500000"),
        ("сто двадцать тысяч рублей", "120000"),
        ("人民币壹万贰仟元整,三十日内", "12000 30"),
        ("일금 오백만원정", "5000000"),
        ("Due date: once signed, on or before. Otto Lima set fire to a bin", ""),
        ("half a million, the twenty-first, two thirds, millions, per cent", ""),
        ("a tenant often phones someone@one.example", ""),
        ("三菱 一般 사원", ""),
    ],
)
def test_a_number_in_words_gives_its_whole_value(text, numbers):
    assert_gives(text, numbers)


@pytest.mark.parametrize(
    "language",
    ["en", "de", "fr", "es", "pt", "nl", "id", "tr", "pl", "ru", "hi", "ja", "zh", "sv", "cs", "th"],
)
def test_a_number_is_found_as_its_language_spells_it(language):
    rng = random.Random(0)
    for number in (rng.randrange(1111, 10**digits) for digits in (4, 5, 6, 7, 8, 9)):
        for spelling in number_words.spellings(language, number):
            assert Printed(f"({spelling}.", None).numbers() == [number], spelling


def test_the_list_of_words_is_what_its_script_writes():
    written = files("assay.evidence.notations").joinpath("words.json").read_text(encoding="utf-8")
    assert json.loads(written) == json.loads(number_words.as_json()), "Run scripts/number_words.py."


@pytest.mark.parametrize(
    ("text", "is_zero"),
    [
        ("Shipping FREE", True),
        ("Free shipping", True),
        ("Tax: nil.", True),
        ("Versand kostenlos", True),
        ("送料無料", True),
        ("Goodwill\t-\t1,200", True),
        ("Goodwill    $ —", True),
        ("-\t14,729\tGoodwill", True),
        ("Cola, sugar free", False),
        ("Gluten-free", False),
        ("Call our toll free line, or feel free to write", False),
        ("- Tea\n-\tMilk\nSugar - white\n-----", False),
    ],
)
def test_a_word_or_a_dash_may_stand_for_zero(text, is_zero):
    assert has_evidence(text, 0) is is_zero


@pytest.mark.parametrize(
    ("name", "keywords", "accepted"),
    [
        ("tax_rate", {}, [20, 0.2]),
        ("tax_rate", {"description": "As a fraction"}, [0.2]),
        ("tax_rate", {"description": "A percentage, such as 0.07 for 7%"}, [0.2]),
        ("tax_rate", {"description": "Between 0 and 1"}, [0.2]),
        ("tax_rate", {"maximum": 1}, [0.2]),
        ("tax_rate", {"description": "As a decimal, such as 7.5 for 7.5%"}, [20]),
        ("tax_percent", {}, [20]),
        ("tax_amount", {}, [20]),
    ],
)
@pytest.mark.parametrize("text", ["VAT 20%", "MwSt. 20,0 %", "KDV %20", "twenty per cent", "20-25%"])
def test_a_percentage_is_a_fraction_unless_the_field_says_which(text, name, keywords, accepted):
    assert [value for value in (20, 2, 0.2, 0.02) if has_evidence(text, value, name, **keywords)] == accepted


def test_only_a_percentage_is_a_fraction():
    assert not has_evidence("Quantity 20", 0.2, description="As a fraction")
    assert has_evidence("Item\tVAT %\nTea\t20", 0.2, description="As a fraction")


@pytest.mark.parametrize(
    ("text", "description", "accepted"),
    [
        ("Fee 15.00 DR", "", [15, -15]),
        ("Fee 15.00 DR", "Negative for a debit", [-15]),
        ("Fee 15.00Dr.", "Positive for credits, negative for debits", [-15]),
        ("Refund 15.00 CR", "Negative for a debit", [15]),
        ("Refund 15.00 CR", "Charges are positive and credits negative", [-15]),
        ("Fee 15.00 DR", "Never negative", [15, -15]),
        ("Fee (15.00)", "Negative for a debit", [-15]),
        ("15.00 Dr Varga", "Negative for a debit", [15]),
        ("Gebühr 15,00 S", "Negative for a debit", [15, -15]),
        ("TEA 15.00 S", "", [15]),
        ("01.04.2026  Miete  15,00 S", "Negative for money out", [-15]),
        ("01.04.2026  Miete  15,00 S", "", [15, -15]),
        ("01.04.2026  Miete  9,00 S\n02.04.2026  Lohn  15,00 H", "Negative for money out", [15]),
        ("01.04.2026  Miete  9,00 S\n02.04.2026  Lohn  15,00 H", "", [15]),
        ("Kontostand 90,00 H\nMiete 15,00S", "Negative for money out", [-15]),
        ("01/04/2026 Tarifa R$ 15,00 D 85,00 C", "Negative for money out", [-15]),
        ("01-04-2026 Huur 15,00 Af", "Negative for money out", [-15]),
        ("01.04.2026 Miete 15,00 -\n02.04.2026 Lohn 90,00 +", "Negative for money out", [-15]),
        ("Huur    - 15,00", "Negative for money out", [-15]),
        ("Huur - 15,00", "Negative for money out", [15, -15]),
        (
            "Deposits\nType\tAmount\nCash\t9.00\nWithdrawals\nType\tAmount\nATM\t15.00",
            "Negative for money out",
            [15, -15],
        ),
        ("01.04.  Miete  15,00 S", "Negative for money out", [-15]),
        ("01.04.2026;Miete;15,00;EUR;S", "Negative for money out", [-15]),
        ("01-04-2026 Huur Af 15,00", "Negative for money out", [-15]),
        ("01-04-2026 Betaling af 15,00", "Negative for money out", [15]),
        ("01/04/2026 Fee 9.00 Dr 15.00", "Negative for money out", [15]),
        ("Loyer 15,00 Débit", "Negative for money out", [-15]),
        ("Balance 15.00 OD", "Negative if overdrawn", [-15]),
        ("Fee (-) 15.00", "Negative for money out", [-15]),
        ("Miete 15,00 -", "Negative for money out", [15]),
        ("01.04.2026 10:15\nCHLEB 15,00 D\nMLEKO 4,00 C", "", [15]),
        ("01.04.2026 10:15\nCHLEB 15,00 C\nMLEKO 4,00 D", "Negative for refunds", [15, -15]),
        ("01.04.2026  Hemd  15,00 S\n02.04.2026  Hemd  17,00 XL", "", [15]),
        ("01/04/2026  Stationery  15.00 S", "", [15]),
        ("01.04.2026  Laufzeit  15,00 s", "", [15]),
        ("01.04.2026  15,00 S-Bahn", "", [15]),
        ("Withdrawals\n3 May  Fee  15.00", "Negative for money out", [15, -15]),
        ("Deposits\n3 May  Cash  15.00", "Negative for money out", [15]),
        ("Item Debit Credit Balance\nOpening 100.00\nFee 15.00 85.00", "Negative for a debit", [15, -15]),
        ("Item Debit Credit Balance\nOpening 100.00\nCash 15.00 115.00", "Negative for a debit", [15]),
    ],
)
def test_a_mark_gives_an_amount_its_sign(text, description, accepted):
    assert [value for value in (15, -15) if has_evidence(text, value, description=description)] == accepted


@pytest.mark.parametrize(
    "text",
    [
        "Item\tPaid out\tPaid in\tBalance\nGROCER\t11.83\t\t88.17\nSALARY\t\t900.00\t988.17\n",
        "Text      Soll      Haben\nMiete    11,83\nLohn               900,00\n",
        "| Libellé | Débit | Crédit |\n|---|---|---|\n| Loyer | 11,83 | |\n| Paie | | 900,00 |\n",
        "item,debit,credit\nGrocer,11.83,\nSalary,,900.00\n",
        *(
            f"Text;{headings}\nLuz;11,83;\nPablo;;900,00"
            for headings in (
                *("Cargo;Abono", "Cargos;Abonos", "Af;Bij", "Af (EUR);Bij (EUR)", "Dare;Avere", "Out;In"),
                *("Ausgaben;Einnahmen", "Dépenses;Recettes", "Saída;Entrada", "Wn;Ma", "Ut;Inn", "Dr.;Cr."),
                *("Payments;Receipts", "Charges;Payments", "Payments;Deposits", "お支払金額;お預り金額"),
            )
        ),
        '"Naam","Af Bij","Bedrag (EUR)"\n"Huur","Af","11,83"\n"Loon","Bij","900,00"\n',
        "Naam      Af/Bij    Bedrag\nHuur      Af         11,83\nLoon      Bij       900,00\n",
        "Umsatz;Soll/Haben-Kennzeichen;Text\n11,83;S;Miete\n900,00;H;Lohn",
        "Histórico\tD/C\tValor\nLuz\tD\t11,83\nPix\tC\t900,00",
        "Concepto;Importe;Cargo/Abono\nLuz;11,83;Cargo\nPablo;900,00;Abono",
        "Type,Amount\nWithdrawal,11.83\nDeposit,900.00\n",
        "Tipo;Monto\nCargo;11,83\nAbono;900,00",
        "Sens;Montant\nD;11,83\nC;900,00",
        "Type,Payee,Amount\nDebit,Grocer,11.83\nCredit,Acme,900.00\n",
    ],
)
def test_a_column_gives_an_amount_its_sign(text):
    values = (11.83, -11.83, 900, -900)
    signed = [value for value in values if has_evidence(text, value, description="Negative for money out")]
    assert signed == [-11.83, 900]
    assert [value for value in values if has_evidence(text, value)] == [11.83, -11.83, 900]


@pytest.mark.parametrize(
    "text",
    [
        "Nombre;Cargo;Sueldo\nAna;15,00;90,00",
        "Item;Charges;Total\nFreight;15.00;90.00",
        "Naam;Af Bij;Bedrag;Saldo na mutatie\nHuur;Af;90,00;15,00",
        "Payee;D/C;Amount;Left\nGrocer;D;90.00;15.00",
        "Item;Type;Price\nShirt;D;15.00",
        "Item;Type;Price\nShirt;S;15.00",
        "Item;S/M/L;Price\nShirt;S;15.00",
        "Code;D/C;Amount\nD;C;15.00",
    ],
)
def test_other_columns_give_an_amount_no_sign(text):
    signed = [value for value in (15, -15) if has_evidence(text, value, description="Negative for money out")]
    assert signed == [15]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Terms: Net30", "30"),
        ("GPA 3.8/4.0", "3.8 4"),
        ("BP 120/80mmHg", "120 80"),
        ("1/2 kg, 12/34/567, A1/20, 03/04", ""),
        ("Total 1\u00a0120.00", "1120"),
        ("2 1\u202f120\u202f500.00", "2 1120500"),
    ],
)
def test_a_number_is_told_from_what_it_touches(text, numbers):
    assert_gives(text, numbers)


def test_a_string_of_digits_is_no_part_of_a_larger_number():
    assert not Printed("Total 1\u2009120.00", None).find("120.00")
    assert not Printed("$5 million", None).find("5")
    assert Printed("code '1234'", None).find("1234")


@pytest.mark.parametrize("text", ["Issued 5 March 2026", "05/03/26", "2026-03-05", "2026年3月5日"])
def test_a_date_gives_its_year_to_any_field_but_an_amount(text):
    assert has_evidence(text, 2026, "year")
    assert not has_evidence(text, 2025, "year")
    assert not has_evidence(text, 2026, "total")


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("Netto 1.050,42 € Anzahlung 1.250 €", [1250]),
        ("Porto 4,90 € Anzahlung 1.250 €", [1250]),
        ("Total 2.500.000 Paid 1.250", [1250]),
        ("Total 1,050.42 Weight 1.250", [1.25]),
        ("Price 4.90 Total 6.13 Weight 1.250", [1.25]),
        ("Total Rp 9.000 Paid 1.250", [1250]),
        ("Paid 1.250", [1250, 1.25]),
        ("Tea 1.250 Rice 9.000 Total 10,250.00", [1250, 1.25]),
        ("1.00 x 1.250", [1250, 1.25]),
        ("Net 1.050,42 Tax 19.99 Paid 1.250", [1250, 1.25]),
        ("Cash 50,000 Total 1.250", [1250, 1.25]),
        ("On 12.03.2026 at 10:30.25, by clause 4.2: 1.250", [1250, 1.25]),
    ],
)
def test_a_documents_own_numbers_settle_its_others_where_they_agree(text, accepted):
    assert [value for value in (1250, 1.25) if has_evidence(text, value)] == accepted


def test_the_locale_comes_before_the_documents_own_numbers():
    assert has_evidence("Netto 1.050,42 Gewicht 1.250", 1.25, locale="en_US")


def test_a_caption_in_a_row_or_a_column_leaves_the_others_as_they_are():
    row = "Revenue (in millions)\t125.5\nShops\t340"
    assert [value for value in (125.5, 125500000, 340, 340000000) if has_evidence(row, value)] == [
        125500000,
        340,
    ]
    column = "Region\tShops\tRevenue ($m)\nNorth\t340\t125.5"
    assert has_evidence(column, 340)
    assert has_evidence(column, 125500000)


def test_a_repair_can_be_offered_the_readings_that_its_fields_take():
    printed = Printed("Raised $2.5M on 5 March 2026", None)
    row = closed(amount_millions={"type": "number"}, parts={"type": "array", "items": {"$ref": "#"}})
    shape = build_contract(row).shape
    assert printed.numbers(*number_formats_in({"/parts": shape.child("parts")})) == [Decimal("2.5")]
    assert printed.numbers(NumberFormat()) == [2500000, 2026]


PIECES = [
    *("0", "1", "5", "12", "31", "99", "250", "2026", "000", "1.250", *".,/-:()$%'KM万億年月日만½ß"),
    *("Cr", "DR", "million", "in", "thousands", "one", "and", "hundred", "point", "paise", "free"),
    *("Mar", "May", "to", " ", " ", " ", "\u00a0", "\t", "\n", "Debit\tCredit\n"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_whatever_is_offered_to_a_repair_has_evidence(text):
    printed = Printed(text, None)
    for asked in (NumberFormat(), NumberFormat(exponent=6, debit_sign=-1)):
        assert all(printed.find(number, asked) for number in printed.numbers(asked))
    assert all(printed.find(day.isoformat()) for day in printed.dates())
