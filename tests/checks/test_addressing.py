"""Whom "From" and "To" name, on a bill, a purchase order and a mail."""

import pytest

from support.places import faults_in

ALDER, BIRCH = "Alder Tools Ltd", "Birch Mills Ltd"


def is_told_from_its_swap(text, record):
    swapped = dict(zip(record, reversed(record.values()), strict=True))
    return not faults_in(text, record) and bool(faults_in(text, swapped))


@pytest.mark.parametrize(
    ("title", "to"),
    [
        ("PURCHASE ORDER 915", "To:"),
        ("Purchase order", "To:"),
        ("# PURCHASE ORDER No. 915", "To:"),
        ("ORDINE DI ACQUISTO n. 915", "Spett.le"),
        ("Bestellung", "An:"),
    ],
)
def test_a_purchase_order_goes_to_the_seller(title, to):
    text = f"{ALDER}\n4 Quay Street, Leeds LS1 4AB\n\n{title}\n\n{to}\n{BIRCH}"
    assert is_told_from_its_swap(text, {"buyer": ALDER, "supplier": BIRCH})


@pytest.mark.parametrize(
    "head",
    [
        "INVOICE\nPURCHASE ORDER 915",
        "DELIVERY NOTE\nPurchase order 915",
        "DELIVERY NOTE\nPURCHASE ORDER: 915",
        "Order confirmation",
    ],
)
def test_a_paper_that_only_refers_to_an_order_goes_to_the_buyer(head):
    text = f"{ALDER}\n4 Quay Street, Leeds LS1 4AB\n\n{head}\n\nTo:\n{BIRCH}"
    assert is_told_from_its_swap(text, {"supplier": ALDER, "buyer": BIRCH})


def test_the_letterhead_of_a_purchase_order_is_not_the_sellers():
    text = f"{ALDER}\n4 Quay Street, Leeds LS1 4AB\nVAT no: GB111222333\n\nPURCHASE ORDER\nTotal 9.00"
    assert not faults_in(text, {"total": 9, "vendor": None, "vendor_address": None, "vendor_vat": None})


@pytest.mark.parametrize("to", ["recipient", "receiver", "addressee"])
def test_a_mail_has_a_sender_and_a_recipient(to):
    text = "From: Ida Osei <ida@example.net>\nTo: Omar Reyes <omar@example.org>\nSubject: Hinges"
    assert is_told_from_its_swap(text, {"sender_name": "Ida Osei", f"{to}_name": "Omar Reyes"})
    assert is_told_from_its_swap(text, {"sender_email": "ida@example.net", f"{to}_email": "omar@example.org"})
    faults = faults_in(text, {"sender_name": "Ida Osei", "sender_email": "omar@example.org"})
    assert faults == {("misplaced", "/sender_email")}


@pytest.mark.parametrize("name", [None, "Ida Osei"])
def test_a_bare_mail_address_is_no_name(name):
    assert not faults_in(
        "From: ida@example.net\n\nThanks,\nIda Osei", {"sender_name": name, "sender_email": "ida@example.net"}
    )


def test_a_reply_that_quotes_a_mail_is_one_document():
    mail = "From: {0} <{0}@example.net>\nTo: {1} <{1}@example.net>\nSubject: Hinges\n\nThanks.\n"
    text = mail.format("ida", "omar") + "\n-----Original Message-----\n" + mail.format("omar", "ida")
    record = {"sender_name": "ida", "sender_email": "ida@example.net", "recipient_email": "omar@example.net"}
    assert not faults_in(text, record | {"subject": "Hinges"})


def test_an_honorific_after_a_company_marks_the_buyer():
    text = "請求書\n株式会社青葉商事 御中\n有限会社ミナト印刷\n登録番号 T1234567890123\n合計 ¥93,500"
    assert is_told_from_its_swap(text, {"seller": "有限会社ミナト印刷", "buyer": "株式会社青葉商事"})
    assert not faults_in(text, {"seller_tax_id": "T1234567890123"})


def test_a_department_with_an_honorific_is_no_rival_to_its_company():
    assert not faults_in("請求書\n株式会社青葉商事\n経理部 御中\n合計 ¥93,500", {"buyer": "株式会社青葉商事"})


def test_a_mails_text_may_say_who_the_sender_is():
    text = (
        "From: ap@example.org\nSubject: Order\n\nThe goods were sent by Alder Mills Ltd to Birch Ltd today."
    )
    assert not faults_in(text, {"sender": "Alder Mills Ltd"})
    assert faults_in(text, {"sender": "Birch Ltd"}) == {("misplaced", "/sender")}
