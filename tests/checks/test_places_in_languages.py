"""Bills in many languages, under a contract in English. The bills and their records are model-written."""

from itertools import combinations
from textwrap import dedent
from typing import NamedTuple

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.task import Task
from support.records import closed, found

TEXT = {"type": ["string", "null"]}
DATE = TEXT | {"format": "date"}
AMOUNT = {"type": ["number", "null"]}
FIELDS = {
    "invoice_number": TEXT,
    "order_number": TEXT,
    "invoice_date": DATE,
    "due_date": DATE,
    "seller_name": TEXT,
    "buyer_name": TEXT,
    "subtotal": AMOUNT,
    "discount": AMOUNT,
    "tax": AMOUNT,
    "total": AMOUNT,
    "amount_paid": AMOUNT,
    "change": AMOUNT,
}
CONTRACT = build_contract(closed(**FIELDS))
AMOUNTS = [name for name, schema in FIELDS.items() if schema is AMOUNT]
LOOKALIKES = [
    ("invoice_number", "order_number"),
    ("invoice_date", "due_date"),
    ("seller_name", "buyer_name"),
    *combinations(AMOUNTS, 2),
]


class Bill(NamedTuple):
    text: str
    stated: dict
    """The right record, without its nulls."""
    other_amount: float
    """It is printed, and is no field's value."""


def bill(text, *, other_amount, **stated):
    return Bill(dedent(text).strip(), stated, other_amount)


BILLS = {
    "French": bill(
        """
        Menuiserie Delorme SARL
        14 rue des Tanneurs, 21000 Dijon

        FACTURE N° F2026-0318
        Date d'émission : 17/03/2026
        Date d'échéance : 16/04/2026
        Votre commande : BC-7741

        Facturé à : Hôtel Bellerive SAS

        Désignation              Qté    P.U. HT    Montant HT
        Étagère en chêne           4     185,00        740,00
        Pose et finitions          6      52,50        315,00

        Total HT                 1 055,00 €
        TVA 20 %                   211,00 €
        Total TTC                1 266,00 €
        """,
        invoice_number="F2026-0318",
        order_number="BC-7741",
        invoice_date="2026-03-17",
        due_date="2026-04-16",
        seller_name="Menuiserie Delorme SARL",
        buyer_name="Hôtel Bellerive SAS",
        subtotal=1055,
        tax=211,
        total=1266,
        other_amount=740,
    ),
    "Spanish": bill(
        """
        FERRETERÍA ALBORADA S.L.
        Calle Mayor 27, 50001 Zaragoza
        Factura simplificada nº T-20931
        Fecha: 23/05/2026  Hora: 11:42

        2 Brocha plana 40 mm        7,80
        1 Esmalte blanco 750 ml    14,20

        BASE IMPONIBLE             22,00
        I.V.A. 21%                  4,62
        TOTAL A PAGAR              26,62
        ENTREGADO                  30,00
        CAMBIO                      3,38
        Gracias por su visita
        """,
        invoice_number="T-20931",
        invoice_date="2026-05-23",
        seller_name="FERRETERÍA ALBORADA S.L.",
        subtotal=22,
        tax=4.62,
        total=26.62,
        amount_paid=30,
        change=3.38,
        other_amount=14.2,
    ),
    "Portuguese": bill(
        """
        Emitente: Gráfica Ribeirinha, Lda
        Cliente: Padaria Trigo Dourado, Lda

        Fatura n.º      V/ Encomenda    Data de emissão    Data de vencimento
        FT 2026/412     EN-5520         19-02-2026         21-03-2026

        Descrição              Qtd.    Preço unit.     Valor
        Sacos impressos        2000           0,11    220,00
        Cartazes A2              15           6,00     90,00

        Subtotal               310,00
        Desconto                31,00
        Valor do IVA (23%)      64,17
        Total a pagar          343,17
        """,
        invoice_number="FT 2026/412",
        order_number="EN-5520",
        invoice_date="2026-02-19",
        due_date="2026-03-21",
        seller_name="Gráfica Ribeirinha, Lda",
        buyer_name="Padaria Trigo Dourado, Lda",
        subtotal=310,
        discount=31,
        tax=64.17,
        total=343.17,
        other_amount=220,
    ),
    "Italian": bill(
        """
        Officine Brambati S.r.l.
        Via dei Mille 8, 24122 Bergamo
        P. IVA 03918270164

        Spett.le
        Caseificio Valserena S.p.A.
        Strada Provinciale 12, 43013 Langhirano

        Fattura n. 87/2026 del 14/04/2026
        Vs. ordine n. OA-3316
        Scadenza: 29/05/2026

        Descrizione               Q.tà    Prezzo     Importo
        Revisione pompa              1    480,00      480,00
        Guarnizioni                 12      7,50       90,00

        Totale imponibile    Totale imposta    Totale documento
        570,00               125,40            695,40
        """,
        invoice_number="87/2026",
        order_number="OA-3316",
        invoice_date="2026-04-14",
        due_date="2026-05-29",
        seller_name="Officine Brambati S.r.l.",
        buyer_name="Caseificio Valserena S.p.A.",
        subtotal=570,
        tax=125.4,
        total=695.4,
        other_amount=480,
    ),
    "Dutch": bill(
        """
        Kwekerij De Lindehof B.V.
        Molenweg 41, 2771 AB Boskoop

        Factuur aan: Hoveniers Terpstra V.O.F.
        Factuurnummer: 2026-0764
        Uw bestelnummer: IO-1187
        Factuurdatum: 18-09-2026
        Vervaldatum: 18-10-2026

        Omschrijving          Aantal    Prijs     Bedrag
        Beukenhaag 80 cm         120     3,25     390,00
        Potgrond 40 l             10     6,40      64,00

        Totaal excl. btw      € 454,00
        Btw 9%                € 40,86
        Totaal incl. btw      € 494,86
        """,
        invoice_number="2026-0764",
        order_number="IO-1187",
        invoice_date="2026-09-18",
        due_date="2026-10-18",
        seller_name="Kwekerij De Lindehof B.V.",
        buyer_name="Hoveniers Terpstra V.O.F.",
        subtotal=454,
        tax=40.86,
        total=494.86,
        other_amount=390,
    ),
    "Swedish": bill(
        """
        Norrgårds Elservice AB

        Fakturanr      Ordernr      Fakturadatum    Förfallodatum
        40517          88213        2026-01-22      2026-02-21

        Kund: Bageri Solrosen AB

        Benämning            Antal    À-pris       Belopp
        Arbetstid                5    640,00     3 200,00
        Jordfelsbrytare          2    410,00       820,00

        Summa exkl. moms      4 020,00
        Moms 25 %             1 005,00
        Att betala            5 025,00 kr
        """,
        invoice_number="40517",
        order_number="88213",
        invoice_date="2026-01-22",
        due_date="2026-02-21",
        seller_name="Norrgårds Elservice AB",
        buyer_name="Bageri Solrosen AB",
        subtotal=4020,
        tax=1005,
        total=5025,
        other_amount=3200,
    ),
    "Polish": bill(
        """
        Faktura VAT nr FV/118/2026
        Data wystawienia: 15.06.2026
        Termin płatności: 29.06.2026

        Sprzedawca:                       Nabywca:
        Drukarnia Jaskółka Sp. z o.o.     Biuro Podróży Wydma S.A.
        ul. Lipowa 5, 20-020 Lublin       ul. Morska 19, 81-323 Gdynia

        Nazwa towaru lub usługi    Ilość    Cena netto    Wartość netto
        Katalog letni                300          4,20         1 260,00
        Ulotka składana             1000          0,34           340,00

        Razem netto:      1 600,00 zł
        Kwota VAT:          368,00 zł
        Do zapłaty:       1 968,00 zł
        """,
        invoice_number="FV/118/2026",
        invoice_date="2026-06-15",
        due_date="2026-06-29",
        seller_name="Drukarnia Jaskółka Sp. z o.o.",
        buyer_name="Biuro Podróży Wydma S.A.",
        subtotal=1600,
        tax=368,
        total=1968,
        other_amount=1260,
    ),
    "Turkish": bill(
        """
        ÇINARALTI KIRTASİYE LTD. ŞTİ.
        Moda Cad. No:18 Kadıköy İstanbul
        TARİH: 24.08.2026
        SAAT: 16:05
        FİŞ NO: 0147

        DEFTER A4          %20     *180,00
        DOLMA KALEM        %20     *420,00

        TOPKDV                     *100,00
        TOPLAM                     *600,00
        NAKİT                      *750,00
        PARA ÜSTÜ                  *150,00
        """,
        invoice_number="0147",
        invoice_date="2026-08-24",
        seller_name="ÇINARALTI KIRTASİYE LTD. ŞTİ.",
        tax=100,
        total=600,
        amount_paid=750,
        change=150,
        other_amount=420,
    ),
    "Greek": bill(
        """
        Εκδότης: Ελαιουργία Καρυώτη Α.Ε.
        Πελάτης: Ταβέρνα Το Κύμα Ο.Ε.
        Αριθμός τιμολογίου: 5582
        Ημερομηνία έκδοσης: 20/07/2026
        Προθεσμία πληρωμής: 19/08/2026

        ΠΕΡΙΓΡΑΦΗ           ΠΟΣΟΤΗΤΑ     ΤΙΜΗ       ΑΞΙΑ
        Ελαιόλαδο 5 λίτρα          8    45,00     360,00
        Ελιές Καλαμών             10     9,00      90,00

        ΚΑΘΑΡΗ ΑΞΙΑ        450,00
        Φ.Π.Α. 13%          58,50
        ΠΛΗΡΩΤΕΟ ΠΟΣΟ      508,50
        """,
        invoice_number="5582",
        invoice_date="2026-07-20",
        due_date="2026-08-19",
        seller_name="Ελαιουργία Καρυώτη Α.Ε.",
        buyer_name="Ταβέρνα Το Κύμα Ο.Ε.",
        subtotal=450,
        tax=58.5,
        total=508.5,
        other_amount=360,
    ),
    "Russian": bill(
        """
        Счёт на оплату № 264 от 16.02.2026

        Поставщик: ООО «Северная бумага»
        Покупатель: АО «Типография Ладога»

        Наименование          Кол-во      Цена         Сумма
        Бумага офсетная           40    610,00     24 400,00
        Картон мелованный         15    840,00     12 600,00

        Итого без НДС:     37 000,00
        Сумма НДС 20%:      7 400,00
        Всего к оплате:    44 400,00

        Оплатить не позднее 27.02.2026
        """,
        invoice_number="264",
        invoice_date="2026-02-16",
        due_date="2026-02-27",
        seller_name="ООО «Северная бумага»",
        buyer_name="АО «Типография Ладога»",
        subtotal=37000,
        tax=7400,
        total=44400,
        other_amount=24400,
    ),
    "Arabic": bill(
        """
        فاتورة ضريبية
        اسم المورد: مؤسسة الواحة للأثاث
        اسم العميل: شركة النخيل للمقاولات
        رقم الفاتورة: 70412
        تاريخ الإصدار: 2026-03-15
        تاريخ الاستحقاق: 2026-04-14

        الوصف | الكمية | سعر الوحدة | المبلغ
        مكتب خشبي | 2 | 900.00 | 1,800.00
        كرسي دوار | 4 | 350.00 | 1,400.00

        الإجمالي قبل الضريبة: 3,200.00 ريال
        ضريبة القيمة المضافة (15%): 480.00 ريال
        الإجمالي شامل الضريبة: 3,680.00 ريال
        """,
        invoice_number="70412",
        invoice_date="2026-03-15",
        due_date="2026-04-14",
        seller_name="مؤسسة الواحة للأثاث",
        buyer_name="شركة النخيل للمقاولات",
        subtotal=3200,
        tax=480,
        total=3680,
        other_amount=1800,
    ),
    "Thai": bill(
        """
        บริษัท ใบตองเครื่องเขียน จำกัด
        ใบเสร็จรับเงิน/ใบกำกับภาษี
        เลขที่ใบเสร็จ RC-66120
        วันที่ 21/10/2026

        กระดาษถ่ายเอกสาร     5     600.00
        หมึกพิมพ์            1     900.00

        มูลค่าก่อนภาษี            1,500.00
        ภาษีมูลค่าเพิ่ม 7%          105.00
        จำนวนเงินรวมทั้งสิ้น       1,605.00
        เงินสด                 2,000.00
        เงินทอน                  395.00
        """,
        invoice_number="RC-66120",
        invoice_date="2026-10-21",
        seller_name="บริษัท ใบตองเครื่องเขียน จำกัด",
        subtotal=1500,
        tax=105,
        total=1605,
        amount_paid=2000,
        change=395,
        other_amount=900,
    ),
    "Vietnamese": bill(
        """
        HÓA ĐƠN GIÁ TRỊ GIA TĂNG
        Số hóa đơn: 0004172
        Ngày lập: 25/11/2026
        Đơn vị bán hàng: Công ty TNHH Gốm Sông Lam
        Đơn vị mua hàng: Công ty Cổ phần Khách sạn Mây Trắng

        Tên hàng hóa      Số lượng     Đơn giá     Thành tiền
        Bình hoa                10     250.000      2.500.000
        Bộ ấm chén               6     400.000      2.400.000

        Cộng tiền hàng:                4.900.000
        Tiền thuế GTGT:                  490.000
        Tổng cộng tiền thanh toán:     5.390.000
        """,
        invoice_number="0004172",
        invoice_date="2026-11-25",
        seller_name="Công ty TNHH Gốm Sông Lam",
        buyer_name="Công ty Cổ phần Khách sạn Mây Trắng",
        subtotal=4900000,
        tax=490000,
        total=5390000,
        other_amount=2500000,
    ),
    "Chinese": bill(
        """
        发票号码：04418726
        订单编号：DD-90315
        开票日期：2026年5月18日
        付款截止日期：2026年6月17日
        购买方名称：杭州青禾餐饮有限公司
        销售方名称：宁波远帆厨具有限公司

        项目名称      数量      单价        金额
        不锈钢汤锅       6    150.00      900.00
        切菜板          20     35.00      700.00

        不含税金额：¥1600.00
        税额：¥208.00
        价税合计（小写）：¥1808.00
        """,
        invoice_number="04418726",
        order_number="DD-90315",
        invoice_date="2026-05-18",
        due_date="2026-06-17",
        seller_name="宁波远帆厨具有限公司",
        buyer_name="杭州青禾餐饮有限公司",
        subtotal=1600,
        tax=208,
        total=1808,
        other_amount=900,
    ),
    "Japanese": bill(
        """
        株式会社こもれび文具
        領収書
        レシート番号 5083
        発行日 2026年4月19日

        万年筆          ¥2,800
        ノート 3点        ¥900

        小　計          ¥3,700
        消費税等(10%)     ¥370
        合　計          ¥4,070
        お預り          ¥5,000
        お釣り            ¥930
        """,
        invoice_number="5083",
        invoice_date="2026-04-19",
        seller_name="株式会社こもれび文具",
        subtotal=3700,
        tax=370,
        total=4070,
        amount_paid=5000,
        change=930,
        other_amount=2800,
    ),
    "Korean": bill(
        """
        가맹점명: 솔바람 식당
        영수증 번호: 20417
        거래일자: 2026-09-26

        상품명        단가    수량      금액
        비빔밥      11,000       2    22,000
        해물파전    16,500       1    16,500

        공급가액          35,000원
        부 가 세           3,500원
        합 계 금 액       38,500원
        받은금액          40,000원
        거스름돈           1,500원
        """,
        invoice_number="20417",
        invoice_date="2026-09-26",
        seller_name="솔바람 식당",
        subtotal=35000,
        tax=3500,
        total=38500,
        amount_paid=40000,
        change=1500,
        other_amount=22000,
    ),
}

each_bill = pytest.mark.parametrize("bill", BILLS.values(), ids=BILLS)


def findings_with(bill, changes):
    record = dict.fromkeys(FIELDS) | bill.stated | changes
    return found(verify(Task(contract=CONTRACT, document=Document(bill.text)), dumps(record)))


def unnoticed(bill, mistakes, code):
    """The mistakes for which none of the changed fields gets a finding with this code."""
    missed = []
    for changes in mistakes:
        findings = findings_with(bill, changes)
        if not any((code, f"/{name}") in findings for name in changes):
            missed.append(changes)
    return missed


@each_bill
def test_the_right_record_has_no_finding(bill):
    assert findings_with(bill, {}) == []


@each_bill
def test_two_fields_that_are_swapped_are_misplaced(bill):
    swaps = []
    for one, other in LOOKALIKES:
        if one in bill.stated and other in bill.stated:
            swaps.append({one: bill.stated[other], other: bill.stated[one]})
    assert unnoticed(bill, swaps, "misplaced") == []


@each_bill
def test_an_items_amount_in_place_of_a_total_is_misplaced(bill):
    mistakes = [{name: bill.other_amount} for name in AMOUNTS if name in bill.stated]
    assert unnoticed(bill, mistakes, "misplaced") == []


@each_bill
def test_a_stated_value_that_is_left_out_is_overlooked(bill):
    assert unnoticed(bill, [{name: None} for name in bill.stated], "overlooked") == []
