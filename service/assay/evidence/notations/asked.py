"""What a field's name and description say about how its number is written."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from assay.contracts.kinds import words_of
from assay.evidence.folding import fold
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import MONEY
from assay.evidence.notations.scales import is_sure, scale_word_at
from assay.evidence.notations.spelling import WORD_LETTER


class Percentages(Enum):
    """What `20%` is."""

    EITHER = auto()
    AS_PRINTED = auto()  # 20
    AS_FRACTIONS = auto()  # 0.2


@dataclass(frozen=True, kw_only=True)
class NumberFormat:
    """The default is for a field that says nothing."""

    exponent: int = 0
    """6 for a field in millions, and -2 for one in cents."""
    percentages: Percentages = Percentages.EITHER
    debit_sign: int | None = None
    """-1 for "negative for money out", 1 for "negative for refunds", and 0 for a sign with no rule given."""
    is_money: bool = False
    """If so, a date's year and the 80 of `120/80` are not for it."""
    is_quantity: bool = False
    """If so, `0005` is 5, as systems with columns of a fixed width print it. Elsewhere it is a code."""
    is_taken_off: bool = False
    """Whether its name says so, as `discount` does. Then `-2.50` is 2.5 as well."""
    keeps_table_units: bool = False
    """Whether 1,250 in a table headed "in thousands" may stay 1250."""


ANY_NUMBER = NumberFormat()

_LONGEST_DESCRIPTION = 400
_WORD = re.compile(f"{WORD_LETTER}+")
_UNITS_IN_NAMES = {
    "k": 3,
    "kusd": 3,
    "keur": 3,
    "teur": 3,
    "mn": 6,
    "musd": 6,
    "meur": 6,
    "cents": -2,
    "paise": -2,
}
_IN_CENTS = re.compile(
    r"\b(?:in|en) (?:\w+ )?(?:cents|centimes|centavos|pence|paise|minor units)\b|\bin cent\b"
)
# "Not in millions" and "convert millions to units" ask for no millions.
_DENIES = re.compile(
    r"\b(?:not|never|no|nicht|pas|rather|instead|convert\w*|expand\w*|multipl\w+|full|if|when|even)\b"
)
_EXAMPLE_BEFORE = re.compile(r"[0-9] ?\Z")
_AS_PRINTED = re.compile(
    r"\bas (?:it is )?(?:printed|shown|stated|reported|written|presented|displayed)|\bunscaled"
)
# A bill subtracts these, so their minus is an operator. A refund is a payment of its own, and keeps its sign.
_TAKEN_OFF = {Term.DISCOUNT, Term.PAID, Term.CHANGE, Term.DEBIT, Term.CREDIT}.union(
    ["withholding", "withheld", "deduction", "deductions", "retention"]
)
_NAMES_A_UNIT = {"unit", "units", "scale", "multiplier", "denomination", "magnitude"}

_FRACTION = re.compile(
    fold(
        r"fraction|fracci|fraç|frazion|bruch|proportion"
        r"|\bas (?:a )?decimal\b(?! (?:number|value|percent))|dezimalzahl|小数"
    )
    + r"|\b0(?:\.0)? ?(?:-|to|and|und|et|y|\.\.) ?1(?:\.0)?(?![0-9.,]?[0-9])"
)
_NOT_A_FRACTION = re.compile(r"\bnot (?:as )?(?:a )?(?:fraction|decimal)")
_PERCENT = re.compile(
    r"\b(?:percent|pct|prozent|pourcent|porcent|percentual)|\b(?:in|en|em) ?%|\(%\)|\b0 ?(?:-|to|and) ?100\b"
)
_EXAMPLE = re.compile(r"([0-9]+(?:[.,][0-9]+)?)( ?%)?")

_NEGATIVE = re.compile(
    fold(r"(?<!non-)(?<!non )(?<!never )(?<!not )\b(?:n[eé]gati[vf]|minus\b|отрицател)|负|負|マイナス")
)
_POSITIVE = re.compile(r"\bpositi[vf]")
_SIGNED = re.compile(r"\bsigned\b|\bvorzeichen|\bwith (?:its |a |the )?sign\b")
_CLAUSE_END = re.compile(r"[,;.()]|\b(?:and|while|but|und|et|y)\b(?= (?:\w+ ){0,3}(?:positi|negati))")
_GOES_OUT = re.compile(
    r"\b(?:out|outgoing|outflow|overdrawn|expense|spend|spent|charge|purchase|fee|ausgabe|dr)s?\b"
)
_COMES_IN = re.compile(r"\b(?:incoming|inflow|income|refund|received|einnahme|cr)s?\b")


def names_a_unit(key: str) -> bool:
    """Whether a field such as `currency_unit` records the units that the record's amounts are in."""
    return not _NAMES_A_UNIT.isdisjoint(words_of(key)[-1:])


@lru_cache(maxsize=4096)
def number_format(key: str, description: str, *, is_at_most_one: bool, has_unit_field: bool) -> NumberFormat:
    name = words_of(key)
    said = fold(description[:_LONGEST_DESCRIPTION])
    terms = terms_of(" ".join(name))
    percentages = Percentages.AS_FRACTIONS if is_at_most_one else _percentages(f"{' '.join(name)}. {said}")
    is_money = bool(terms & MONEY) and Term.RATE not in terms and percentages is Percentages.EITHER
    return NumberFormat(
        exponent=_exponent_in_name(name) or _exponent_in(said),
        percentages=Percentages.AS_PRINTED if is_money else percentages,
        debit_sign=_debit_sign(f"{' '.join(name)}. {said}"),
        is_money=is_money,
        is_quantity=Term.QUANTITY in terms,
        is_taken_off=Term.BALANCE not in terms and not _TAKEN_OFF.isdisjoint({*terms, *name}),
        keeps_table_units=has_unit_field or bool(_AS_PRINTED.search(said)),
    )


def _exponent_in_name(name: list[str]) -> int:
    if len(name) > 1 and name[-1] in _UNITS_IN_NAMES:
        return _UNITS_IN_NAMES[name[-1]]
    if len(name) > 2 and name[-1] == "m" and name[-2] in ("usd", "eur", "gbp"):
        return 6
    return _exponent_in(" ".join(name[1:]))


def _exponent_in(said: str) -> int:
    if _DENIES.search(said):
        return 0
    if _IN_CENTS.search(said):
        return -2
    exponents = set()
    for word in _WORD.finditer(said):
        scale = scale_word_at(said, word.start(), None)
        is_an_example = _EXAMPLE_BEFORE.search(said, max(0, word.start() - 2), word.start())
        is_a_rate = said.endswith("per ", 0, word.start()) or said.startswith(" separator", word.end())
        if scale and is_sure(scale) and not is_an_example and not is_a_rate:
            exponents.add(scale.exponent)
    return exponents.pop() if len(exponents) == 1 else 0


def _percentages(said: str) -> Percentages:
    """An example such as "0.2 for 20%" is the plainest word on it."""
    examples = [(Decimal(digits.replace(",", ".")), bool(sign)) for digits, sign in _EXAMPLE.findall(said)]
    bare = {number for number, is_percentage in examples if not is_percentage}
    percentages = {number for number, is_percentage in examples if is_percentage and number}
    as_printed, as_fraction = bare & percentages, bare & {number / 100 for number in percentages}
    if bool(as_printed) != bool(as_fraction):
        return Percentages.AS_PRINTED if as_printed else Percentages.AS_FRACTIONS
    if _NOT_A_FRACTION.search(said):
        return Percentages.AS_PRINTED
    if _FRACTION.search(said):
        return Percentages.AS_FRACTIONS
    return Percentages.AS_PRINTED if _PERCENT.search(said) else Percentages.EITHER


def _debit_sign(said: str) -> int | None:
    """From clauses such as "negative for money out" and "credits are positive"."""
    if not _NEGATIVE.search(said) and not _SIGNED.search(said):
        return None
    signs = set()
    for clause in _CLAUSE_END.split(said):
        sign = bool(_POSITIVE.search(clause)) - bool(_NEGATIVE.search(clause))
        terms = terms_of(clause)
        goes_out = Term.DEBIT in terms or bool(_GOES_OUT.search(clause))
        comes_in = Term.CREDIT in terms or bool(_COMES_IN.search(clause))
        signs.add(sign * (goes_out - comes_in))
    signs.discard(0)
    return signs.pop() if len(signs) == 1 else 0
