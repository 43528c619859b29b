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
    **dict.fromkeys(("dr", "db", "dbit", "debit"), Term.DEBIT),
    **dict.fromkeys(("cr", "crdt", "credit"), Term.CREDIT),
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
_OF_A_KIND = _names("type, transaction type, typ, tipo, art, sens, segno, natureza, indicator, cdtdbtind")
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


@lru_cache(maxsize=4096)
def marks_under(cell: str) -> Columns:
    """What the cells may say under a heading such as `Af Bij`, `S/H` or `Type`. Empty for any other."""
    halves = _HALVES.split(cell.strip(' ."'))
    letters = {each: LETTERS[each] for each in halves if each in LETTERS}
    named = letters if letters.keys() in ({"s", "h"}, {"d", "c"}) else columns_among(halves)
    if not named:
        return MARKS if words_in(cell) in _OF_A_KIND else {}
    initials = {name[0]: side for name, side in named.items()}
    return MARKS | (initials if len(initials) > 1 else {}) | named
