"""What a field is called: by its key, its title and its description."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.outline import outline_of
from assay.contracts.shapes import Number, Shape, Text
from assay.evidence.naming.phrases import terms_of
from assay.evidence.naming.terms import KNOWN, PARTIES, PARTS, SETTLEMENT, SORTS, WHOLE, Term, Terms

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CLAUSE_END = re.compile(r"[,;:(]|\.(?= [A-Z]|$)| - |\b(?:if|unless|not|never|rather|e\.g|i\.e|such as)\b")
_QUOTED = re.compile(r"(?<!\w)[\"'“„«`]([^\"'“”«»`]{2,40})[\"'”“»`]")
_QUOTES_NO_LABEL = re.compile(
    r"(?i)\b(not|never|rather|ignore|except|unlike|example|such as|like)\b|n't|e\.g"
)
_INDEX = re.compile(r"/[0-9]+(?=/|$)")

_SORT_OF_FORMAT = {"date": Term.DATE, "date-time": Term.DATE, "time": Term.TIME, "email": Term.EMAIL}
_OF_MONEY = WHOLE | PARTS | SETTLEMENT | {Term.BALANCE, Term.DEBIT, Term.CREDIT, Term.WAGE}
_OF_NAMES = PARTIES | {Term.COMPANY, Term.STAFF, Term.BANK}
_OF_NUMBERS = {Term.INVOICE, Term.ORDER, Term.REFERENCE, Term.ACCOUNT}


@dataclass(frozen=True)
class FieldName:
    wordings: tuple[Terms, ...]
    """Each way in which the contract names the field. The first is by its key."""
    mentioned: Terms
    """Further terms that its description or its parent's key has, which a label may therefore have too."""
    is_in_list: bool = False

    @cached_property
    def terms(self) -> Terms:
        return self.wordings[0]

    @cached_property
    def party(self) -> str | None:
        """SELLER or BUYER, if the field is about just one of them."""
        parties = self.terms & PARTIES
        return next(iter(parties)) if len(parties) == 1 else None


def name_of(root: Shape, pointer: str) -> FieldName:
    return _name_of(root, _INDEX.sub("/*", pointer))


@lru_cache(maxsize=256)
def terms_in_names(contract: Contract) -> Terms:
    """Those of every wording of the fields that are in no list."""
    names = (name_of(contract.shape, path) for path in outline_of(contract).values)
    return frozenset(term for name in names for wording in name.wordings for term in wording)


@lru_cache(maxsize=4096)
def _name_of(root: Shape, pointer: str) -> FieldName:
    shape, steps = root.at(pointer) or Shape(pointer=""), pointers.split(pointer)
    *parents, key = [step for step in steps if step != "*"] or [""]
    own = _terms_of_key(key)
    above = _terms_of_key(parents[-1]) - SORTS if parents else frozenset[str]()
    described = terms_of(_CLAUSE_END.split(shape.description, maxsplit=1)[0])

    if own.isdisjoint(PARTIES) and "*" not in steps:
        own |= above & (PARTIES | {Term.DELIVERY, Term.BANK, Term.TAX, Term.DISCOUNT})
    own = _narrowed(_with_sort(own, shape), described)
    wordings = [own, own and own | above, terms_of(_HUMP.sub(" ", str(shape.keywords.get("title", ""))))]
    # "Amount" is a fair description of `tax`, and no name for it.
    if own - SORTS <= described or not own <= KNOWN:
        wordings.append(described)
    if not _QUOTES_NO_LABEL.search(shape.description):
        wordings += map(terms_of, _QUOTED.findall(shape.description))
    others = (_with_sort(each | own & PARTIES, shape) for each in wordings[1:] if each - SORTS)
    return FieldName(
        wordings=tuple(dict.fromkeys([own, *others])),
        mentioned=above | described | (terms_of(shape.description) - KNOWN),
        is_in_list="*" in steps,
    )


def _terms_of_key(key: str) -> Terms:
    return terms_of(_HUMP.sub(" ", key))


def _with_sort(terms: Terms, shape: Shape) -> Terms:
    """With the sort of value that the field's type or its other terms imply: `tax` is an AMOUNT."""
    formats = (each.format for each in shape.variants if isinstance(each, Text))
    if sort := next((_SORT_OF_FORMAT[each] for each in formats if each in _SORT_OF_FORMAT), None):
        return terms - SORTS | {sort}
    if terms & SORTS:
        return terms
    is_numeric = any(isinstance(each, Number) for each in shape.variants)
    if terms & _OF_MONEY and (is_numeric or (terms <= KNOWN and not shape.is_choice)):
        if re.search(r"(?i)percent|%|\brate\b|fraction", _CLAUSE_END.split(shape.description, maxsplit=1)[0]):
            return terms | {Term.RATE}
        may_be_a_rate = not terms.isdisjoint({Term.DISCOUNT, Term.TIP, Term.CHARGE})
        return terms | ({Term.AMOUNT, Term.RATE} if may_be_a_rate else {Term.AMOUNT})
    if terms and terms <= _OF_NAMES and not is_numeric:
        return terms | {Term.NAME}
    if terms and terms <= _OF_NUMBERS:
        return terms | {Term.NUMBER}
    return terms


def _narrowed(own: Terms, described: Terms) -> Terms:
    """A key such as `date` or `company` leaves it to the description to say which."""
    if not own <= SORTS | {Term.COMPANY}:
        return own
    if Term.NAME in own and {Term.COMPANY, Term.INVOICE} <= described | own and not described & PARTIES:
        return own | {Term.SELLER}  # "The business that issued it".
    marks = described & (KNOWN - SORTS - WHOLE - {Term.ITEM, Term.COMPANY, Term.INVOICE})
    if Term.TOTAL in own:  # "The total paid" is not the cash that was handed over.
        marks -= {Term.PAID}
    if Term.DATE in own:
        marks |= described & {Term.DUE}
    return own | marks if len(marks) == 1 and described <= KNOWN else own
