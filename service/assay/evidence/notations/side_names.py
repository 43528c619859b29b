"""The headings of a table that tells money out from money in: `Cargo | Abono`, or one column `Af Bij`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from assay.evidence.folding import fold
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.lexicon import Words, words_in

Columns: TypeAlias = dict[str, Term]
"""DEBIT or CREDIT, by the heading's cell."""

MARKS = {
    **dict.fromkeys(fold("dr db od dbit debit débit débito soll").split(), Term.DEBIT),
    **dict.fromkeys(fold("cr crdt credit crédit crédito haben").split(), Term.CREDIT),
}
# Soll and Haben, and débito and crédito. On a receipt, the same letters are tax codes.
LETTERS = {"s": Term.DEBIT, "h": Term.CREDIT, "d": Term.DEBIT, "c": Term.CREDIT}


def _names(listed: str) -> frozenset[Words]:
    return frozenset(map(words_in, fold(listed).split(",")))


# Each has other meanings too, so it names a side only as a whole heading, and across from the other side.
_OUT = _names(
    "out, amount out, outflow, outflows, outgoing, outgoings, spent, expense, expenses, charges, cargo,"
    "subtractions, gasto, gastos, egreso, egresos, salida, salidas, saída, despesas, dépenses, sorties,"
    "ausgabe, ausgaben, ausgänge, belastungen, lastschriften, abgang, auszahlung, auszahlungen, uscita,"
    "uit, bedrag af, uitgaven, ut, ud, wn, wydatki, keluar, gider, çıkış, nợ, plăți, 转出, お支払金額,"
    "お支払い金額, 支払金額, お支払い"
)
_IN = _names(
    "in, amount in, inflow, inflows, incoming, received, income, receipts, additions, lodgements,"
    "entrada, receitas, recettes, entrée, entrées, einnahme, einnahmen, eingänge, gutschriften, zugang,"
    "einzahlung, einzahlungen, entrata, bedrag bij, inkomsten, inn, ind, ma, masuk, gelir, giriş, có, 转入,"
    "お預り金額, お預かり金額, 預り金額, お預り"
)
_EITHER = _names("payment, payments, pagos")  # Out of a bank account, and in to a card's.
_OF_A_KIND = _names("type, transaction type, typ, tipo, art, direction, cdtdbtind, 收/支, 收支")
_OF_A_SIDE = _names("sens, natureza, indicator")
_INITIALS = (("s", "h"), ("d", "c"), ("d", "h"), ("d", "k"))
_CURRENCY = re.compile(r"\([^()]{0,12}\)|(?<=\S) (?:in |en )?(?:eur|usd|gbp|chf)\b")
_HALVES = re.compile("[/ _-]")


@lru_cache(maxsize=4096)
def side_named(words: str) -> Term | None:
    """None if they name both, as "Debit/Credit" does."""
    if term := MARKS.get(words.strip(' ."')):
        return term
    named = [side for side in (Term.DEBIT, Term.CREDIT) if side in terms_of(words)]
    return named[0] if len(named) == 1 else None


def columns_among(cells: Iterable[str]) -> Columns:
    """Empty unless there is one for each side."""
    names = {cell: _CURRENCY.sub("", cell) for cell in cells}
    columns = {cell: side for cell, name in names.items() if (side := side_named(cell) or side_named(name))}
    for loose in ({Term.DEBIT: _OUT, Term.CREDIT: _IN}, {Term.DEBIT: _EITHER, Term.CREDIT: _EITHER}):
        for side in loose.keys() - columns.values():
            columns |= {cell: side for cell, name in names.items() if words_in(name) in loose[side]}
        if not columns:
            break
    return columns if len(set(columns.values())) == 2 else {}


def heads_marks(cell: str) -> bool:
    """Whether the rows may name their sides under it, as under `Af Bij`, `S/H` or `Type`."""
    return bool(_marks_in(cell)) or words_in(cell) in _OF_A_KIND


@lru_cache(maxsize=4096)
def side_under(heading: str, cell: str) -> Term | None:
    """For a heading that `heads_marks`. "Credit card" names no side, so the cell must be one word."""
    if side := _marks_in(heading).get(cell.rstrip(".")):
        return side
    if len(words := words_in(cell)) != 1:
        return None
    if len(words[0]) <= 3 and words[0].isascii() and words[0] not in ("in", "out"):
        return MARKS.get(words[0])
    return Term.DEBIT if words in _OUT else Term.CREDIT if words in _IN else side_named(cell)


@lru_cache(maxsize=4096)
def _marks_in(heading: str) -> Columns:
    """The two that it names, and their initials."""
    halves = _HALVES.split(heading.strip(' ."'))
    for debit, credit in _INITIALS:
        if {debit, credit} <= set(halves):
            return {debit: Term.DEBIT, credit: Term.CREDIT}
    named = {"d": Term.DEBIT, "c": Term.CREDIT} if words_in(heading) in _OF_A_SIDE else columns_among(halves)
    initials = {name[0]: side for name, side in named.items()}
    return (initials if len(initials) > 1 else {}) | named
