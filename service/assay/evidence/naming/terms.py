"""The notions that labels are made of. The files in `vocabulary/` give the words for each."""

from enum import StrEnum
from typing import TypeAlias

Terms: TypeAlias = frozenset[str]
"""Members of `Term`, which are in capitals, and in lower case the words that the vocabulary lacks."""


class Term(StrEnum):
    # What sort of value follows.
    AMOUNT = "AMOUNT"
    TOTAL = "TOTAL"
    PRICE = "PRICE"
    RATE = "RATE"  # A percentage.
    QUANTITY = "QUANTITY"
    DATE = "DATE"
    TIME = "TIME"
    NUMBER = "NUMBER"  # An identifier.
    NAME = "NAME"
    DESCRIPTION = "DESCRIPTION"
    ADDRESS = "ADDRESS"
    PHONE = "PHONE"
    FAX = "FAX"
    EMAIL = "EMAIL"
    CURRENCY = "CURRENCY"

    # Which amount.
    NET = "NET"
    GROSS = "GROSS"
    FINAL = "FINAL"  # As in "grand total".
    DUE = "DUE"  # Of a date too.
    TAX = "TAX"
    DISCOUNT = "DISCOUNT"
    CHARGE = "CHARGE"  # A service charge, a fee or a surcharge.
    TIP = "TIP"
    ROUNDING = "ROUNDING"
    PAID = "PAID"  # And the means: cash, card.
    CHANGE = "CHANGE"
    POINTS = "POINTS"
    BALANCE = "BALANCE"
    DEBIT = "DEBIT"
    CREDIT = "CREDIT"
    CARRIED = "CARRIED"  # From one page to the next.
    ITEM = "ITEM"
    WAGE = "WAGE"  # With TAX, the income tax. With GROSS too, what is taxed.
    CUMULATIVE = "CUMULATIVE"  # Over the year so far.

    # Which date or number.
    INVOICE = "INVOICE"  # The document itself, be it a bill or a receipt, and its issue.
    ORDER = "ORDER"
    DELIVERY = "DELIVERY"  # Also its cost, and who receives it.
    REFERENCE = "REFERENCE"
    ACCOUNT = "ACCOUNT"
    START = "START"  # Also "opening" and "previous".
    END = "END"  # Also "closing" and "expiry".
    BIRTH = "BIRTH"
    PAGE = "PAGE"

    # Whose.
    SELLER = "SELLER"
    BUYER = "BUYER"
    COMPANY = "COMPANY"
    STAFF = "STAFF"  # A cashier, a salesperson or a contact.
    BANK = "BANK"

    # These act on the terms beside them, and are in no label's terms.
    INCLUDING = "INCLUDING"
    EXCLUDING = "EXCLUDING"
    IDLE = "IDLE"  # "Of", "the", "please".


def terms(*members: Term) -> Terms:
    return frozenset(members)


MONEY = terms(Term.AMOUNT, Term.TOTAL, Term.PRICE)
SORTS = MONEY | terms(
    Term.RATE,
    Term.QUANTITY,
    Term.DATE,
    Term.TIME,
    Term.NUMBER,
    Term.NAME,
    Term.DESCRIPTION,
    Term.ADDRESS,
    Term.PHONE,
    Term.FAX,
    Term.EMAIL,
    Term.CURRENCY,
)
"""They say what sort of value follows. Any other term is a mark, which tells it from others of its sort."""

WHOLE = terms(Term.GROSS, Term.FINAL, Term.DUE)
"""The marks of the amount that a bill comes to."""
PARTS = terms(Term.NET, Term.TAX, Term.DISCOUNT, Term.CHARGE, Term.TIP, Term.ROUNDING, Term.DELIVERY)
"""The marks of the amounts that it is made of."""
SETTLEMENT = terms(Term.PAID, Term.CHANGE, Term.POINTS)
PARTIES = terms(Term.SELLER, Term.BUYER)
SENDER, RECIPIENT = "sender", "recipient"
"""Of a letter. They are plain words, since either may be the seller."""
KNOWN: Terms = frozenset(Term)
MODIFIERS = terms(Term.INCLUDING, Term.EXCLUDING)
"""They change what the terms beside them mean, and name nothing themselves."""
