"""Whether a print has the form of a field's value. "VAT" comes before amounts and tax numbers alike."""

import re
from decimal import Decimal
from functools import cache

from assay.checks.places.fields import Form, SingleField
from assay.contracts.shapes import Number
from assay.evidence.labelled.statements import Statement
from assay.evidence.naming import Term
from assay.evidence.naming.lexicon import ACCENT, IS_UNSPACED, lexicon, words_in
from assay.evidence.naming.phrases import phrases_of
from assay.evidence.naming.terms import MONEY
from assay.evidence.printed import Printed
from assay.evidence.quotes import format_of

NAME_WORD = rf"[^\W\d_](?:[^\W\d_]|{ACCENT}|[\u0900-\u0963\u0e31-\u0e4e])*+"
"""Letters, with the vowel signs of Hindi and Thai."""

_LONGEST_BARE_AMOUNT = 7  # More digits with no separator are an identifier's.
_LONGEST_PART = 11  # Of a compound word, in letters.
_SHORTEST_CODE = 5  # In digits.
_COLON_REACH = 24  # In characters, back over the gap before a value.
_AMOUNT = re.compile(r"\W*[0-9][0-9.,' ]*(?:[.,][0-9]{2}\b(?![.,/-])| ?%)")
_CODE = re.compile(r"(?:[a-z]{1,3}[ .-]{1,3})?\S*[0-9]")
_POSTCODE_AND_TOWN = re.compile(
    r"(?<![\w/.-])(?:[0-9]{4,6},?|[0-9]{4} ?[a-z]{2}) [^\W\d]{3}"
    r"|\b[a-z]{1,2}[0-9]\w? [0-9][a-z]{2}\b|, [a-z]{2} [0-9]{5}\b"
)
_LEAST_DIGITS = {Term.PHONE: 6, Term.FAX: 6, Term.TIME: 1}


def could_be(field: SingleField, statement: Statement, printed: Printed) -> bool:
    text = printed.folded.text[slice(*statement.extent)]
    if field.form is Form.NUMBER:
        return _could_be_number(field, text, statement)
    if field.form is Form.DATE:
        return True
    if statement.label.weight < 1 and not statement.label.is_set_off:
        return False
    terms, digits = field.name.terms, sum(map(str.isdigit, text))
    starts_a_date = any(printed.dates_between(statement.extent[0], statement.extent[0] + 1))
    if Term.NUMBER in terms:
        if statement.label.is_adrift and Term.NUMBER not in statement.label.terms:
            return False
        is_long_enough = Term.TAX not in terms or digits >= _SHORTEST_CODE
        # "No. 12 High St" has a number too.
        is_bare = statement.label.terms == {Term.NUMBER} and not statement.label.is_set_off
        return (
            bool(_CODE.match(text))
            and is_long_enough
            and not (starts_a_date or is_bare or _AMOUNT.match(text))
        )
    if Term.NAME in terms and ("@" in text.partition(" ")[0] or _is_a_stray_word(statement, printed)):
        return False
    if Term.EMAIL in terms or format_of(field.shape) == "email":
        return "@" in text
    if least := max((count for term, count in _LEAST_DIGITS.items() if term in terms), default=0):
        return digits >= least and bool(_CODE.match(text))
    if Term.ADDRESS in terms and not field.is_numbered:
        return looks_like_address(text)
    if field.is_party_name:
        if statement.label.is_adrift and Term.SELLER in statement.label.terms:
            return False
        return looks_like_name(text) and (statement.label.is_set_off or _is_capitalised(statement, printed))
    is_a_code = (
        bool(_CODE.match(text)) and digits >= _SHORTEST_CODE and not starts_a_date
    )  # "IBAN DE89 3704".
    return (statement.label.is_paired or is_a_code) and not is_all_known(text)


def looks_like_address(folded: str) -> bool:
    has_street = has_sign(folded, "street") and any(map(str.isdigit, folded))
    return has_street or bool(_POSTCODE_AND_TOWN.search(folded))


def looks_like_name(folded: str) -> bool:
    if sum(map(str.isdigit, folded.partition(" ")[0])) > 2:  # A till's "Sold by: B1187 Ida" is its clerk.
        return False
    if has_sign(folded, "legal_form") and folded[:1].isalpha() and not is_all_known(folded):
        return True
    return folded[:1].isalpha() and not is_all_known(folded.partition(" ")[0] + " ") and "@" not in folded


def has_sign(folded: str, sign: str) -> bool:
    """Whether the text has one of the vocabulary's words for a street, or for a company's legal form."""
    words, signs = words_in(folded), lexicon().signs[sign]
    for start, word in enumerate(words):
        if (word,) in signs or words[start : start + 2] in signs or words[start : start + 3] in signs:
            return True
        # Quaystraße, and 株式会社 at either end of a name.
        is_unspaced = IS_UNSPACED(word)
        parts = _parts_of_words(sign, 2 if is_unspaced else 5)
        if word.endswith(parts) or (is_unspaced and word.startswith(parts)):
            return True
    return False


@cache
def _parts_of_words(sign: str, shortest: int) -> tuple[str, ...]:
    """The sign's words that count inside a longer one."""
    single = (words[0] for words in lexicon().signs[sign] if len(words) == 1)
    return tuple(word for word in single if shortest <= len(word) <= _LONGEST_PART)


def _could_be_number(field: SingleField, text: str, statement: Statement) -> bool:
    numbers = [each for each in field.shape.variants if isinstance(each, Number)]
    readings = [each for each in statement.readings if isinstance(each, Decimal)]
    if readings and numbers and all(each.integer for each in numbers) and all(each % 1 for each in readings):
        return False
    if not {"percent", "percentage", "pct"}.isdisjoint(field.key_words):
        return Term.RATE in statement.label.terms
    return not (field.name.terms & MONEY and text.isdigit() and len(text) > _LONGEST_BARE_AMOUNT)


def is_all_known(folded: str) -> bool:
    """Such words are more of a label, or a stand-in such as "Cash customer"."""
    return not any(map(str.isdigit, folded)) and all(each.is_known for each in phrases_of(words_in(folded)))


def _is_a_stray_word(statement: Statement, printed: Printed) -> bool:
    """In small letters and after no colon, as where two headings wrap side by side."""
    start = statement.extent[0]
    has_colon = ":" in printed.folded.text[max(0, start - _COLON_REACH) : start]
    return not has_colon and printed.folded.span(statement.extent).text.islower()


def _is_capitalised(statement: Statement, printed: Printed) -> bool:
    """Without a colon, "Customer" may as well start "Customer satisfaction is our aim"."""
    words = printed.folded.span(statement.extent).text.split()
    is_in_capitals = printed.folded.span(
        (max(0, statement.extent[0] - 4), statement.extent[0])
    ).text.isupper()
    return not is_in_capitals and not any(word[:1].islower() for word in words[:2])
