"""Sums that hold on the page. They tell which of several totals is meant, and speak where labels are lost."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import product

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.page import Fitted, FormPage
from assay.evidence.labelled.statements import Statement
from assay.evidence.matches import Extent
from assay.evidence.naming import Term
from assay.evidence.naming.terms import MONEY, PARTS, SORTS, WHOLE
from assay.evidence.placement import CLEAR_FIT

_AFTER_ROUNDING = Decimal("0.95")  # The least of a total that rounding it down may leave.
_SHORTEST_IN_WORDS = 20  # In characters. "Thirty days" and "one hundred" are said of other things.
_MOST_PARTS = 6
_MOST_OF_A_KIND = 6


class Sums:
    def __init__(self, page: FormPage) -> None:
        self._page = page

    def bear_out(self, field: SingleField, own: Fitted, rivals: Sequence[Fitted]) -> bool:
        """Whether sums speak for the value. They may hold by chance, so a plain label outweighs them."""
        if field.form is not Form.NUMBER:
            return False
        amounts, is_total = self._page.amounts_of(field), field.is_grand_total
        if is_total and self._is_final(amounts, rivals):
            return True
        if is_total and not rivals and not amounts.isdisjoint(self._implied_totals):
            return True
        if self._is_net_of_discount(field, rivals) or self._got_the_change(field, own, rivals):
            return True
        is_plain = own.label.is_paired or not own.label.is_loose
        is_plainly_another = bool(rivals and own.label.terms) and own.fit < CLEAR_FIT and is_plain
        # One rate's line of a tax summary adds up too, but to less than the real total.
        is_outdone = is_total and any(max(_amounts(each)) > max(amounts, default=0) for each in rivals)
        return field.path in self._in_a_sum and not is_plainly_another and not is_outdone

    def settled_rival(self, field: SingleField, rivals: Sequence[Fitted]) -> Extent | None:
        """Another total, which the page's sums bear out."""
        if field.form is Form.NUMBER and field.is_grand_total:
            for rival in rivals:
                if self._is_final(set(_amounts(rival)), rivals) or self._comes_later(field, rival):
                    return rival.extent
        return None

    def implied_total(self, field: SingleField) -> Extent | None:
        """Where the total is printed, going by what was paid for it or by an amount in words."""
        if field.form is not Form.NUMBER or not field.is_grand_total:
            return None
        for amount in self._implied_totals:
            if extent := next(iter(self._page.printed.matches(amount)), None):
                return extent
        return None

    def missing_part(self, field: SingleField) -> Fitted | None:
        """For an empty field, an amount such as "Estimated tax" that the record's total lacks."""
        marks = field.name.terms - MONEY - {Term.RATE}
        if len(marks) != 1 or not marks <= PARTS - {Term.NET} or not field.name.terms & MONEY:
            return None
        [mark] = marks
        nets, added, totals = self._amounts_by_role
        for net, total in product(nets, totals):
            gaps = {each - rest for each in self._page.amounts_of(total) for rest in self._sums(net, added)}
            for statement in self._statements(mark):
                if any(_sign_of(field) * each in gaps for each in _amounts(statement)):
                    return Fitted(CLEAR_FIT, statement.extent, statement.label, statement.readings)
        return None

    @cached_property
    def _implied_totals(self) -> list[Decimal]:
        paid, change = self._stated(Term.PAID), self._stated(Term.CHANGE)
        if change:
            return [each - back for each, back in product(paid, change) if each > back]
        gave_no_change = any(Term.CHANGE in each.label.terms for each in self._page.statements.of_numbers)
        nets = self._stated(Term.NET)
        return [each for each in paid if gave_no_change or each in nets] or self._largest_in_words()

    def _largest_in_words(self) -> list[Decimal]:
        """Many countries' invoices spell out their total, so that it can't be altered."""
        spelt: list[Decimal] = []
        for start, end in self._page.statements.ranges:
            for extent, readings in self._page.printed.worded_numbers_between(start, end):
                words = self._page.text[slice(*extent)]
                if len(words) >= _SHORTEST_IN_WORDS and not any(map(str.isdigit, words)):
                    spelt += readings
        return [max(spelt)] if spelt else []

    def stands_in_for_total(self, field: SingleField, place: Fitted) -> bool:
        """With no total printed, it is a payment that got no change, or a "net" with nothing left to add."""
        if not field.is_grand_total:
            return False
        marks = place.label.terms & (PARTS | {Term.PAID, Term.CHANGE})
        if marks == {Term.PAID}:
            return not self._stated(Term.CHANGE)
        added = [each.extent for term in PARTS - {Term.NET} for each in self._statements(term)]
        return marks == {Term.NET} and (not added or min(added) < place.extent)

    def _is_final(self, amounts: set[Decimal], totals: Sequence[Fitted]) -> bool:
        """Whether it is what was paid less the change, or one of the totals after its rounding.

        A voucher or a deposit makes what was paid less than the total, so no total may be much larger.
        """
        others = [amount for each in totals for amount in _amounts(each)]
        paid = {paid - change for paid, change in product(self._stated(Term.PAID), self._stated(Term.CHANGE))}
        rounded = {total + by for total, by in product(others, self._roundings)}
        largest = max((min(_amounts(each)) for each in totals), default=Decimal(0))
        return any(each >= largest * _AFTER_ROUNDING for each in amounts & (paid | rounded) if each > 0)

    def _is_net_of_discount(self, field: SingleField, subtotals: Sequence[Fitted]) -> bool:
        """A "net" may be the subtotal after its discount, which then has no label of its own."""
        if Term.NET not in field.name.terms or "net" not in field.key_words:
            return False
        before = [amount for each in subtotals for amount in _amounts(each)]
        after = {subtotal - discount for subtotal, discount in product(before, self._stated(Term.DISCOUNT))}
        return not after.isdisjoint(self._page.amounts_of(field))

    def _got_the_change(self, field: SingleField, own: Fitted, payments: Sequence[Fitted]) -> bool:
        """A till may print both what was handed over and what it kept of that."""
        if Term.PAID not in field.name.terms or Term.PAID not in own.label.terms:
            return False
        kept = [amount for each in payments for amount in _amounts(each)]
        handed_over = {amount + change for amount, change in product(kept, self._stated(Term.CHANGE))}
        return not handed_over.isdisjoint(self._page.amounts_of(field))

    def _comes_later(self, field: SingleField, rival: Fitted) -> bool:
        """Whether the rival is the field's value with its tax or rounding, or before what was paid off."""
        steps = [*self._roundings, *self._stated(Term.TAX), sum(self._stated(Term.TAX), Decimal(0))]
        if Term.DUE not in field.name.terms | field.name.mentioned and Term.DUE not in rival.label.terms:
            steps += self._stated(Term.PAID)
        return any(own + step in rival.readings for own, step in product(self._page.amounts_of(field), steps))

    @cached_property
    def _roundings(self) -> list[Decimal]:
        readings = (reading for each in self._statements(Term.ROUNDING) for reading in each.readings)
        return [each for each in readings if isinstance(each, Decimal)]

    @cached_property
    def _in_a_sum(self) -> set[str]:
        """The record's subtotal, the amounts added to it and its total, if they add up."""
        nets, added, totals = self._amounts_by_role
        for net, total in product(nets, totals):
            if added and not self._page.amounts_of(total).isdisjoint(self._sums(net, added)):
                return {net.path, total.path, *(each.path for each in added)}
        return set()

    @cached_property
    def _amounts_by_role(self) -> tuple[list[SingleField], list[SingleField], list[SingleField]]:
        """The record's subtotals, the amounts that are added to one, and its totals."""
        amounts = [each for each in self._page.fields if each.form is Form.NUMBER and each.evidence]
        amounts = [each for each in amounts if any(self._page.amounts_of(each)) and each.name.terms & MONEY]
        nets = [each for each in amounts if each.name.terms & PARTS == {Term.NET}]
        added = [each for each in amounts if each.name.terms & PARTS and each not in nets][:_MOST_PARTS]
        totals = [each for each in amounts if each.is_grand_total]
        return nets[:2], added, totals[:2]

    def _sums(self, net: SingleField, added: Sequence[SingleField]) -> Iterator[Decimal]:
        signs = [_sign_of(each) for each in added]
        for base, *parts in product(*map(self._page.amounts_of, [net, *added])):
            # A sum holds in any order, so it can't tell the subtotal from the tax. Their sizes do.
            if all(part < base for part in parts):
                yield base + sum(sign * part for sign, part in zip(signs, parts, strict=True))

    def _stated(self, mark: str) -> list[Decimal]:
        return [amount for each in self._statements(mark) for amount in _amounts(each)]

    def _statements(self, mark: str) -> list[Statement]:
        """The amounts, other than 0, under labels with this mark."""
        found = []
        for statement in self._page.statements.of_numbers:
            terms = statement.label.terms
            if (
                mark not in terms
                or not any(statement.readings)
                or (mark == Term.PAID and Term.CHANGE in terms)
            ):
                continue
            if terms & SORTS <= {Term.AMOUNT, Term.TOTAL} and terms.isdisjoint(WHOLE):
                found.append(statement)
        return found[-_MOST_OF_A_KIND:]


def _sign_of(part: SingleField) -> int:
    return -1 if Term.DISCOUNT in part.name.terms else 1


def _amounts(statement: Statement | Fitted) -> list[Decimal]:
    return [abs(each) for each in statement.readings if isinstance(each, Decimal)]
