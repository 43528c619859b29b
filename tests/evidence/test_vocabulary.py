"""Each language's labels name the right fields, and no language spoils another's words.

The labels are model-written.
"""

import tomllib
from collections import defaultdict
from importlib.resources import files

import pytest

from assay.contracts.contract import build_contract
from assay.evidence.folding import fold
from assay.evidence.naming import Term, fit, name_of, terms_of
from assay.evidence.naming.lexicon import words_in
from assay.evidence.naming.terms import KNOWN
from assay.evidence.placement import CLEAR_FIT
from support.records import NUMBER, STRING, closed

VOCABULARY = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
    for file in files("assay.evidence.naming").joinpath("vocabulary").iterdir()
}

DATE = STRING | {"format": "date"}
BILL = build_contract(
    closed(
        invoice_number=STRING,
        order_number=STRING,
        invoice_date=DATE,
        due_date=DATE,
        seller=STRING,
        buyer=STRING,
        subtotal=NUMBER,
        discount=NUMBER,
        tax=NUMBER,
        total=NUMBER,
        paid=NUMBER,
        change=NUMBER,
        opening_balance=NUMBER,
        closing_balance=NUMBER,
        lines={
            "type": "array",
            "items": closed(description=STRING, quantity=NUMBER, unit_price=NUMBER, amount=NUMBER),
        },
    )
)

# Each field, and the one that it is most easily taken for.
FIELDS = {
    "/invoice_number": "/order_number",
    "/order_number": "/invoice_number",
    "/invoice_date": "/due_date",
    "/due_date": "/invoice_date",
    "/seller": "/buyer",
    "/buyer": "/seller",
    "/lines/0/description": "/lines/0/quantity",
    "/lines/0/quantity": "/lines/0/unit_price",
    "/lines/0/unit_price": "/lines/0/quantity",
    "/lines/0/amount": "/lines/0/description",
    "/subtotal": "/total",
    "/discount": "/tax",
    "/tax": "/total",
    "/total": "/tax",
    "/paid": "/change",
    "/change": "/paid",
    "/opening_balance": "/closing_balance",
    "/closing_balance": "/opening_balance",
}

# A label for each of FIELDS, in its order: the heading, the columns, the totals, and a statement's balances.
LABELS = {
    "ar": """رقم الفاتورة | رقم أمر الشراء | تاريخ الإصدار | تاريخ الاستحقاق | اسم المورد | اسم العميل
        الوصف | الكمية | سعر الوحدة | المبلغ
        الإجمالي قبل الضريبة | الخصم | ضريبة القيمة المضافة | الإجمالي شامل الضريبة | المبلغ المدفوع | الباقي
        الرصيد الافتتاحي | الرصيد الختامي""",
    "bg": """Фактура № | Номер на поръчка | Дата на издаване | Срок за плащане | Доставчик | Получател
        Наименование на стоката | Количество | Ед. цена | Стойност
        Данъчна основа | Отстъпка | Начислен ДДС | Сума за плащане | В брой | Ресто
        Начално салдо | Крайно салдо""",
    "cs": """Faktura č. | Číslo objednávky | Datum vystavení | Datum splatnosti | Dodavatel | Odběratel
        Označení dodávky | Množství | Cena za MJ | Částka
        Celkem bez DPH | Sleva | DPH 21 % | Celkem k úhradě | Hotovost | Vráceno
        Počáteční zůstatek | Konečný zůstatek""",
    "da": """Fakturanr. | Ordrenummer | Fakturadato | Forfaldsdato | Sælger | Kunde
        Beskrivelse | Antal | Enhedspris | Beløb
        I alt ekskl. moms | Rabat | Heraf moms | I alt inkl. moms | Kontant | Byttepenge
        Tidligere saldo | Ny saldo""",
    "de": """Rechnungsnummer | Bestellnummer | Rechnungsdatum | Fällig am | Verkäufer | Käufer
        Bezeichnung | Menge | Einzelpreis | Betrag
        Nettobetrag | Rabatt | MwSt. 19 % | Gesamtbetrag | Gegeben | Rückgeld
        Alter Kontostand | Neuer Kontostand""",
    "el": """Αριθμός τιμολογίου | Αρ. παραγγελίας | Ημ/νία έκδοσης | Προθεσμία πληρωμής | Εκδότης | Πελάτης
        ΠΕΡΙΓΡΑΦΗ ΕΙΔΟΥΣ | ΠΟΣΟΤΗΤΑ | Τιμή μονάδας | Αξία
        Καθαρή αξία | Έκπτωση | Φ.Π.Α. 24% | Πληρωτέο ποσό | ΜΕΤΡΗΤΑ | ΡΕΣΤΑ
        Προηγούμενο υπόλοιπο | Νέο υπόλοιπο""",
    "es": """Nº de factura | Número de pedido | Fecha de emisión | Fecha de vencimiento | Emisor | Cliente
        Concepto | Cant. | Precio unitario | Importe
        Base imponible | Descuento | Cuota de IVA | Total (IVA incluido) | Efectivo | Cambio
        Saldo anterior | Saldo final""",
    "fi": """Laskun numero | Tilausnumero | Laskun päiväys | Eräpäivä | Myyjä | Ostaja
        Nimike | Määrä | À-hinta | Yhteensä
        Veroton summa | Alennus | ALV yhteensä | Maksettava yhteensä | Käteinen | Takaisin
        Alkusaldo | Loppusaldo""",
    "fr": """Facture n° | Numéro de commande | Date d'émission | Date d’échéance | Fournisseur | Facturé à
        Désignation | Qté | P.U. | Montant
        Total HT | Remise | Montant de la TVA | Total TTC | Espèces | Monnaie rendue
        Ancien solde | Nouveau solde""",
    "he": """מספר חשבונית | מס' הזמנה | תאריך הפקה | לתשלום עד | שם הספק | לכבוד
        תיאור | כמות | מחיר ליחידה | סכום
        סה"כ לפני מע"מ | הנחה | מע״מ 18% | סה״כ כולל מע״מ | מזומן | עודף
        יתרת פתיחה | יתרת סגירה""",
    "hi": """बिल संख्या | आदेश संख्या | बिल की तारीख | देय तिथि | विक्रेता | ग्राहक का नाम
        विवरण | मात्रा | इकाई मूल्य | राशि
        कर योग्य राशि | छूट | जीएसटी | कुल योग | नकद | वापसी
        प्रारंभिक शेष | अंतिम शेष""",
    "hr": """Račun br. | Broj narudžbe | Datum izdavanja | Datum dospijeća | Prodavatelj | Kupac
        Opis | Količina | Jed. cijena | Iznos
        Ukupno bez PDV-a | Popust | Iznos PDV-a | Ukupno za platiti | Gotovina | Povrat
        Prethodno stanje | Novo stanje""",
    "hu": """Számla sorszáma | Rendelésszám | Számla kelte | Fizetési határidő | Eladó | Vevő neve
        Megnevezés | Mennyiség | Egységár | Érték
        Nettó összesen | Kedvezmény | ÁFA összege | Fizetendő végösszeg | Készpénz | Visszajáró
        Nyitó egyenleg | Záró egyenleg""",
    "id": """No. Faktur | Nomor Pesanan | Tanggal Faktur | Jatuh Tempo | Penjual | Pembeli
        Keterangan | Kuantitas | Harga Satuan | Jumlah
        Dasar Pengenaan Pajak | Diskon | PPN 11% | Total Bayar | Tunai | Kembalian
        Saldo Awal | Saldo Akhir""",
    "it": """Fattura n. | Numero ordine | Data fattura | Data di scadenza | Fornitore | Spett.le
        Descrizione | Q.tà | Prezzo unitario | Importo
        Totale imponibile | Sconto | di cui IVA | Totale documento | Pagamento contante | Resto
        Saldo iniziale | Saldo finale""",
    "ja": """請求書番号 | ご注文番号 | 発行日 | お支払期限 | 請求元 | 請求先
        品名 | 数量 | 単価 | 金額
        小　計 | 値引き | 内消費税等 | 合計（税込） | お預り | お釣り
        前月残高 | 期末残高""",
    "ko": """영수증 번호 | 주문번호 | 작성일자 | 납부기한 | 공급자 | 공급받는자
        상품명 | 수량 | 단가 | 금액
        공급가액 | 할인금액 | 부 가 세 | 합계금액 | 받은금액 | 거스름돈
        기초잔액 | 기말잔액""",
    "nl": """Factuurnummer | Bestelnummer | Factuurdatum | Vervaldatum | Leverancier | Klant
        Omschrijving | Aantal | Prijs per stuk | Bedrag
        Totaal excl. btw | Korting | Btw-bedrag | Totaal incl. btw | Contant | Wisselgeld
        Vorig saldo | Eindsaldo""",
    "no": """Fakturanummer | Ordrenr. | Fakturadato | Forfallsdato | Selger | Kjøper
        Beskrivelse | Antall | Enhetspris | Beløp
        Sum eks. mva | Rabatt | Herav mva | Å betale | Kontant | Tilbake
        Inngående saldo | Utgående saldo""",
    "pl": """Faktura VAT nr | Nr zamówienia | Data wystawienia | Termin płatności | Sprzedawca | Nabywca
        Nazwa towaru lub usługi | Ilość | Cena jedn. | Wartość
        Razem netto | Rabat | SUMA PTU | DO ZAPLATY | Gotówka | Reszta
        Saldo początkowe | Saldo końcowe""",
    "pt": """Fatura n.º | Número do pedido | Data de emissão | Data de vencimento | Emitente | Cliente
        Descrição | Qtd. | Valor unitário | Valor
        Total s/ IVA | Desconto | Valor do IVA | Total a pagar | Dinheiro | Troco
        Saldo anterior | Saldo final""",
    "ro": """Nr. factură | Număr comandă | Data emiterii | Data scadenţei | Furnizor | Cumpărător
        Denumirea produselor | Cantitatea | Preț unitar | Valoarea
        Total fără TVA | Reducere | Total TVA | Total de plată | NUMERAR | REST
        Sold inițial | Sold final""",
    "ru": """Счёт на оплату № | Номер заказа | Дата выставления | Срок оплаты | Поставщик | Покупатель
        Наименование товара | Кол-во | Цена | Сумма
        Итого без НДС | Скидка | В том числе НДС | Всего к оплате | НАЛИЧНЫМИ | СДАЧА
        Входящий остаток | Исходящий остаток""",
    "sk": """Faktúra č. | Číslo objednávky | Dátum vyhotovenia | Dátum splatnosti | Dodávateľ | Odberateľ
        Popis položky | Množstvo | Jednotková cena | Spolu
        Základ dane | Zľava | Výška DPH | Celkom na úhradu | Hotovosť | Výdavok
        Počiatočný zostatok | Konečný zostatok""",
    "sr": """Број рачуна | Број поруџбине | Датум издавања | Рок плаћања | Продавац | Купац
        Опис | Количина | Цена | Износ
        Пореска основица | Попуст | Укупан износ пореза | Укупно за уплату | Готовина | Повраћај
        Претходно стање | Ново стање""",
    "sv": """Fakturanr | Beställningsnummer | Fakturadatum | Förfallodatum | Säljare | Köpare
        Benämning | Antal | À-pris | Belopp
        Summa exkl. moms | Rabatt | Varav moms | Summa att betala | Kontant | Växel
        Ingående saldo | Utgående saldo""",
    "th": """เลขที่ใบกำกับภาษี | เลขที่ใบสั่งซื้อ | วันที่ออกเอกสาร | วันครบกำหนดชำระ | ผู้ขาย | ชื่อลูกค้า
        รายการ | จำนวน | ราคาต่อหน่วย | จำนวนเงิน
        มูลค่าก่อนภาษี | ส่วนลด | ภาษีมูลค่าเพิ่ม 7% | จำนวนเงินรวมทั้งสิ้น | เงินสด | เงินทอน
        ยอดคงเหลือต้นงวด | ยอดคงเหลือปลายงวด""",
    "tr": """Fatura No | Sipariş Numarası | Düzenleme Tarihi | Son Ödeme Tarihi | Satıcı | SAYIN
        Açıklama | Miktar | Birim Fiyat | Tutar
        KDV Hariç Toplam | Toplam İskonto | Hesaplanan KDV | Vergiler Dahil Toplam Tutar | NAKİT | PARA ÜSTÜ
        Açılış Bakiyesi | Kapanış Bakiyesi""",
    "uk": """Рахунок-фактура № | Номер замовлення | Дата складання | Термін оплати | Постачальник | Покупець
        Найменування | Кількість | Ціна | Сума
        Разом без ПДВ | Знижка | У тому числі ПДВ | Всього з ПДВ | ГОТІВКА | РЕШТА
        Вхідний залишок | Вихідний залишок""",
    "vi": """Số hóa đơn | Mã đơn hàng | Ngày lập | Hạn thanh toán | Đơn vị bán hàng | Tên khách hàng
        Tên hàng hóa, dịch vụ | SO LUONG | DON GIA | Thành tiền
        Cộng tiền hàng | Chiết khấu | Tiền thuế GTGT | Tổng cộng tiền thanh toán | Tiền khách đưa | Tiền thừa
        Số dư đầu kỳ | Số dư cuối kỳ""",
    "zh": """发票号码 | 订单编号 | 开票日期 | 付款截止日期 | 销售方名称 | 购买方
        项目名称 | 数量 | 单价 | 金额
        不含税金额 | 优惠金额 | 税额 | 价税合计（小写） | 实收 | 找零
        期初余额 | 期末余额""",
    "zh-Hant": """發票號碼 | 訂單編號 | 開立日期 | 繳費期限 | 賣方 | 買受人
        品名 | 數量 | 單價 | 金額
        銷售額合計 | 折扣 | 營業稅 | 總計 | 現金 | 找零
        期初餘額 | 期末餘額""",
}


def labels_with_fields():
    for language, table in LABELS.items():
        labels = table.replace("\n", "|").split("|")
        for label, field in zip(labels, FIELDS, strict=True):
            yield pytest.param(label.strip(), field, id=f"{language}{field}")


def entries(section):
    """The language, the phrase as it is written, and its meaning."""
    for language, sections in VOCABULARY.items():
        for key, phrases in sections.get(section, {}).items():
            for phrase in phrases.split(","):
                yield language, phrase.strip(), frozenset(key.split())


@pytest.mark.parametrize(("label", "field"), list(labels_with_fields()))
def test_a_label_names_its_field_and_not_the_one_that_is_like_it(label, field):
    assert fit(label, name_of(BILL.shape, field)) >= CLEAR_FIT, terms_of(label)
    assert fit(label, name_of(BILL.shape, FIELDS[field])) <= 0, terms_of(label)


def test_every_language_has_labels_here():
    assert VOCABULARY.keys() - LABELS.keys() == {"en"}


@pytest.mark.parametrize(
    ("foreign", "english"),
    [
        ("Nombre de la empresa", "Company name"),  # In French, "nombre de" would be "number of".
        ("Nombre d'articles", "Number of items"),
        ("Net à payer", "Due"),
        ("Prix unitaire HT", "Net unit price"),
        ("Numéro de TVA intracommunautaire", "VAT number"),
        ("Partita IVA", "VAT number"),
        ("Data", "Date"),
        ("Fecha valor", "Date"),  # The day from which interest counts, and no amount.
        ("Data di nascita", "Date of birth"),
        ("Kreditkort", "Credit card"),
        ("Leveransadress", "Delivery address"),
        ("Klantnummer", "Customer number"),
        ("Adószám", "Tax number"),
        ("Számla száma", "Invoice number"),
        ("Bankszámlaszám", "Bank account number"),
        ("Номер расчётного счёта", "Account number"),
        ("اجمالي الفاتوره", "Invoice total"),  # As typed in haste: no hamza, and no dots on the last letter.
        ("消費税率", "Tax rate"),
        ("纳税人识别号", "Tax ID"),
        ("전화번호", "Phone number"),
    ],
)
def test_a_label_comes_to_the_same_terms_as_its_translation(foreign, english):
    assert terms_of(foreign) == terms_of(english)


@pytest.mark.parametrize("section", ["terms", "alone"])
def test_no_phrase_has_two_meanings(section):
    meanings = defaultdict(dict)
    for language, phrase, meaning in entries(section):
        meanings[words_in(fold(phrase))][meaning] = f"{phrase} ({language})"
    assert [list(each.values()) for each in meanings.values() if len(each) > 1] == []


def test_a_word_that_means_something_alone_is_otherwise_idle_or_unknown():
    alone = {words_in(fold(phrase)): meaning for _, phrase, meaning in entries("alone")}
    hidden = []
    for language, phrase, meaning in entries("terms"):
        if meaning not in ({Term.IDLE}, alone.get(words_in(fold(phrase)), meaning)):
            hidden.append(f"{phrase} ({language})")
    assert hidden == []


def test_every_entry_can_be_found():
    """It can't be if it is too long, or has no letters."""
    for language, phrase, meaning in entries("terms"):
        if meaning <= {Term.IDLE, Term.INCLUDING, Term.EXCLUDING}:
            continue
        assert terms_of(phrase), (language, phrase)
        assert terms_of(phrase) <= meaning, (language, phrase)
        assert not (phrase.endswith("*") and " " in phrase), "Only a single word may have any ending."


ENGLISH_WORDS = """
    access action active age agent agreement airline allergy annual answer applicant approval area arrival
    asset author availability average bed benefit body bond bonus border brand budget building cabin capacity
    car cargo category channel city claim class clause colour comment commission condition consent
    container content contract conversion country county coverage created criteria customs damage day debt
    deductible degree denomination department departure depot depth destination device diagnosis dimension
    director distance district doctor domain door dosage dose driver duration duty education
    emission employee employer enabled energy engine entity equity error event expedition experience fact
    fare fee feature field file flight floor format frequency fuel fund gate gender grade greater group
    guarantor height history holder hotel hour image income index industry ingredient inside institution
    insurance insured insurer interest interval isbn job key keyword kind label landlord language latitude
    lease length lender level liability licence limit link loan location longitude loss make manager
    manufacturer margin material maturity medication member message metadata meter method mileage minimum
    mode model month nationality network newsletter night note notice occupation odometer option ore origin
    outside owner package parent passenger passport patient paye penalty person plan plate platform
    platinum policy port postal premium principal priority profit project property provision purpose question
    rating reading reason region rent report resolution resource result return revenue risk role room route
    salary sample scale score seat section sector sentiment serial session setting severity sex side
    signature size skill sold source specialty speed stage state status step subject summary symptom tag
    target team temperature template tenant term territory text ticket title token topic track type unit
    url usage user variant vehicle venue verse version via vin volume wage warranty website week weight width
    year yield zip zone
"""


def test_no_language_takes_a_common_english_key_for_one_of_its_own_words():
    taken = {word: terms_of(word) for word in ENGLISH_WORDS.split()}
    assert {word: terms for word, terms in taken.items() if not terms or terms & KNOWN} == {}


@pytest.mark.parametrize(
    ("label", "terms"),
    [
        ("CAS number", {"cas", Term.NUMBER}),
        ("Data plan", {"data", "plan"}),
        ("Rest break", {"rest", "break"}),
        ("RFC status", {"rfc", "statu"}),
        ("Van hire", {"van", "hire"}),
        ("CIF value", {"cif", Term.AMOUNT}),
        ("Cargos aboard", {"cargo", "aboard"}),
    ],
)
def test_an_english_word_that_is_a_label_elsewhere_stays_english_among_others(label, terms):
    assert terms_of(label) == terms
