"""Each spot that could hold a field, and how much the page says for it before anyone has been asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from assay.checks.places.lists.grid_line import looks_like_money
from assay.evidence.embeddings import similarities
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.terms import MONEY
from assay.jsonvalues import Json
from assay.readers.table.fields import CLEAR, Field, ItemList, fit_of
from assay.readers.table.rules import CellRule, Reach, Spot, SpotKind, Surroundings
from assay.readers.table.search.cells import Cell, Look
from assay.readers.table.search.tables import Row
from assay.readers.table.sums import Arithmetic
from assay.readers.table.values import UNFIT, Unfit, Values

_ROWS_TRIED = 48
_FOR_ARITHMETIC = 0.45
_FOR_LOOKS = 0.15
_FOR_A_COLUMN = 0.1


@dataclass(frozen=True, kw_only=True)
class Candidate:
    rule: CellRule
    fit: float
    """Of its heading or label."""
    adds_up: bool
    """Whether a sum or a product that holds gives it the field's role."""
    is_a_factor: bool
    """Whether the field is a line's amount, and the column only a factor of another."""
    looks_right: float
    """From 0 to 1: how like the field's values its cells are."""
    is_empty: bool

    @property
    def prior(self) -> float:
        is_column = self.rule.spot.kind is SpotKind.COLUMN
        by_arithmetic = _FOR_ARITHMETIC * (self.adds_up - self.is_a_factor)
        return self.fit + by_arithmetic + _FOR_LOOKS * self.looks_right + _FOR_A_COLUMN * is_column


class Candidates:
    """For one list in one layout."""

    def __init__(self, items: ItemList, table: Surroundings, values: Values) -> None:
        self.items, self.table, self.values = items, table, values
        rows = table.regular_rows
        self._tried: Sequence[Row] = Random(0).sample(rows, min(len(rows), _ROWS_TRIED))
        self.arithmetic = Arithmetic(table.layout, rows, table.lines)

    @cached_property
    def by_field(self) -> dict[Field, list[Candidate]]:
        """The likeliest first."""
        by_field = {}
        for field in self.items.fields:
            spots = [] if field.is_judged or field.constant is not None else self.table.spots
            found = list(filter(None, (self._candidate(field, spot) for spot in spots)))
            # The letterhead has a `Name` and a `Date` too, which are not meant where a column has the name.
            if any(each.fit >= CLEAR and each.rule.spot.kind is SpotKind.COLUMN for each in found):
                found = [each for each in found if each.rule.spot.kind is not SpotKind.ABOVE]
            by_field[field] = sorted(found, key=lambda each: -each.prior)
        return by_field

    def value(self, row: Row, rule: CellRule, field: Field) -> Json | Unfit:
        return self.values.of(self.table.cell(row, rule), field, rule.notation)

    @cached_property
    def nearness(self) -> dict[tuple[Field, Candidate], float]:
        """For a field that no words settle, how near in meaning it is to each heading that names no other.

        `Unassigned` is nearer to `unidentified_miles` than `Matched` is. This needs the `embeddings` extra.
        """
        named = {each.rule.spot for own in self.by_field.values() for each in own if each.fit >= CLEAR}
        nearness = {}
        for field, own in self.by_field.items():
            columns = [
                each for each in own if each.rule.spot.kind is SpotKind.COLUMN and each.rule.spot.label
            ]
            free = [each for each in columns if each.rule.spot not in named]
            if len(free) > 1 and max(each.fit for each in own) < CLEAR:
                cosines = similarities(" ".join(field.wordings[0]), [each.rule.spot.label for each in free])
                for candidate, cosine in zip(free, cosines or (), strict=False):
                    nearness[field, candidate] = cosine
        return nearness

    def _candidate(self, field: Field, spot: Spot) -> Candidate | None:
        rule = CellRule(spot)
        cells = [cell for row in self._tried if (cell := self.table.cell(row, rule))]
        if spot.kind is SpotKind.COLUMN and field.is_needed and len(cells) < len(self._tried):
            filled = CellRule(spot, Reach.FILLED_DOWN)
            if not field.is_number and all(self.table.cell(row, filled) for row in self._tried):
                rule = filled
        is_mostly_blank = rule.reach is not Reach.FILLED_DOWN and 2 * len(cells) < len(self._tried)
        fit = fit_of(spot.label, field) if spot.label else 0
        if spot.kind is SpotKind.PAIR:
            if not _is_an_amount(field):
                return None
            fit = CLEAR if {Term.DEBIT, Term.CREDIT} <= terms_of(spot.label) else 0
        if (field.is_needed and is_mostly_blank) or (not cells and fit < CLEAR):
            return None
        stated = [value for cell in cells if (value := self.values.of(cell, field)) is not None]
        if 2 * sum(value is UNFIT for value in stated) > len(stated):
            return None
        adds_up = spot.kind is SpotKind.COLUMN and self._adds_up(field, spot.column)
        return Candidate(
            rule=rule,
            fit=max(fit, 0) if adds_up else fit,
            adds_up=adds_up,
            is_a_factor=_is_an_amount(field) and spot.column in (self.arithmetic.product or ())[:2],
            looks_right=sum(_looks_right(cell, field) for cell in cells) / max(1, len(cells)),
            is_empty=not cells,
        )

    def _adds_up(self, field: Field, column: int) -> bool:
        terms = field.name.terms
        product = self.arithmetic.product
        if not field.is_number or self.table.layout.is_receipt:
            return False
        if _is_an_amount(field):
            return column == product[2] if product else self.arithmetic.summed == {column}
        if not product or column not in product[:2]:
            return False
        # Of the two factors, the count is the one that looks less like money. If they look alike, the first.
        count = min(product[:2], key=self._moneyness)
        return Term.QUANTITY in terms if column == count else not terms.isdisjoint({Term.PRICE, Term.RATE})

    def _moneyness(self, column: int) -> int:
        texts = [row.cells[column].text for row in self._tried if column in row.cells]
        return sum(looks_like_money(text) and not text.endswith(("00", "0 ")) for text in texts)


def _is_an_amount(field: Field) -> bool:
    """Whether it is what a line comes to, as `amount` and `net_total` are, and `tax_amount` is not."""
    terms = field.name.terms - {Term.ITEM, Term.NET, Term.GROSS, "line"}
    return field.is_number and bool(terms) and terms <= {Term.AMOUNT, Term.TOTAL}


def _looks_right(cell: Cell, field: Field) -> bool:
    terms = field.name.terms
    if field.is_number:
        if terms & MONEY:
            return looks_like_money(cell.text) and "%" not in cell.text
        return ("%" in cell.text) == (Term.RATE in terms)
    if Term.DATE in terms:
        return cell.look is Look.DATE
    if Term.NUMBER in terms:
        return cell.look in (Look.CODE, Look.NUMBER) and not looks_like_money(cell.text)
    if terms & {Term.NAME, Term.DESCRIPTION}:
        return cell.look is Look.TEXT and len(cell.text) > 2
    return cell.look is not Look.DATE and not looks_like_money(cell.text)
