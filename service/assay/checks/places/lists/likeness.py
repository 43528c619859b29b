"""Whether a line that no item has is laid out as the items are."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from assay.checks.places.lists.grid_line import GridLine, has_letters, looks_like_money
from assay.checks.places.lists.headings import HeadingsInForce, headings_at
from assay.checks.places.lists.items import TALLEST_ITEM, ItemField, ItemValue, ListItem, ValueSort, is_zero
from assay.checks.places.lists.other_tables import OtherTables
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.rows import prints_like
from assay.checks.places.lists.scope import RowScope
from assay.checks.places.lists.totals import LineRole, amount_of, role_in, role_of
from assay.documents.document import Span
from assay.documents.lines import Separator, has_digits
from assay.evidence.folding import fold
from assay.evidence.naming import Term, Terms, terms_of
from assay.evidence.naming.lexicon import lexicon, words_in
from assay.evidence.naming.terms import KNOWN

BULLET = re.compile(r"\s*(?:[-*•·▪–+]|\(?\d{1,3}[.)]|\(?[a-z][.)])\s+")

_SHARE_ALIKE = 0.6  # Of an item's values, which a line must have in their places. OCR may lose a quantity.
_PLAIN_ROW = 3  # With this many values in place, a line is a row whatever its words. A tax's line has two.
_LETTERS_OF_A_CODE = 3
_MOST_VARIANTS = 4
_WORDS_FOR_A_NUMBER = 3
_NO_CHARGE = re.compile(
    r"incl(?:uded|\.)?|free|waived|no charge|n/c|not covered|inkl(?:usive|\.)?|kostenlos|inclus[aeo]?"
    r"|offert|gratuito?|gratis|incluido|inbegrepen"
)


@dataclass(frozen=True, kw_only=True)
class LikeRow:
    """A line that is laid out as an item is, with what stands in the places of that item's values."""

    line: GridLine
    model: ListItem
    prints: dict[ItemField, Span]
    amounts: dict[ItemField, Decimal]
    """For the fields that can be summed."""
    is_exact: bool
    """Whether it has every value that the model has."""
    is_on_the_other_side: bool = False
    """Whether its amount is money in where the model's is money out, or the reverse."""

    @property
    def is_plain(self) -> bool:
        return len(self.prints) >= _PLAIN_ROW


class RowLikeness:
    def __init__(
        self, printed: PrintedList, headings: HeadingsInForce, scope: RowScope, is_free: Callable[[int], bool]
    ) -> None:
        """`is_free` says of a line that the record has no value on it."""
        self._printed = printed
        self._grid = printed.grid
        self._headings = headings
        self._scope = scope
        self._is_free = is_free
        self._other_tables = OtherTables(printed, headings)

    def row_at(self, number: int, near: Iterable[ListItem]) -> LikeRow | None:
        """The line as a row, if neither its layout, its headings nor its words speak against that."""
        rows = self.layouts_at(number, near)
        rows = (each for each in rows if not self._other_tables.have(each.line, each.model))
        return next((each for each in rows if not self._is_no_item(each.line, each.prints)), None)

    def layouts_at(self, number: int, near: Iterable[ListItem]) -> Iterator[LikeRow]:
        """The line is compared with the items near it, and then with each other kind that the list has."""
        line = self._grid.line(number)
        for model in dict.fromkeys([*near, *self._variants]) if not line.is_prose else ():
            pattern = self._printed.row_values(model)
            if not pattern or not self._is_divided_alike(self._grid.line(model.home), line):
                continue
            prints = self._prints_in_place(model, pattern, number)
            in_place = set(prints)
            if self._is_enough(pattern, prints, line):
                amounts = {
                    field: self._amount(span, amount_of(model, field))
                    for field, span in prints.items()
                    if field.is_summable
                }
                is_exact = len(prints) >= len(pattern)
                has_moved = any(each.field in prints.keys() - in_place for each in pattern)
                yield LikeRow(
                    line=line,
                    model=model,
                    prints=prints,
                    amounts=amounts,
                    is_exact=is_exact,
                    is_on_the_other_side=has_moved,
                )

    def is_total(self, line: GridLine) -> bool:
        return role_in(terms_of(line.text) - self._terms_of_rows) is LineRole.TOTAL and bool(line.numbers)

    @staticmethod
    def _is_divided_alike(source: GridLine, line: GridLine) -> bool:
        """A gap may shrink to one space where a name is long. A delimiter doesn't vanish."""
        return source.separator in (Separator.GAP, Separator.SPACE, line.separator)

    def _prints_in_place(
        self, model: ListItem, pattern: list[ItemValue], number: int
    ) -> dict[ItemField, Span]:
        prints: dict[ItemField, Span] = {}
        used: dict[
            Span, Span
        ] = {}  # For each print, the model's. Two fields share one only if the model's do.
        for value in pattern:
            at = number + value.line - model.home
            if 0 <= at < len(self._grid) and self._is_free(at):
                for span in self._prints_for(value, self._grid.line(at)):
                    if value.field.sort is ValueSort.TEXT or used.setdefault(span, value.span) == value.span:
                        prints[value.field] = span
                        break
        return prints

    def _prints_for(self, model: ItemValue, line: GridLine) -> list[Span]:
        source = self._grid.line(model.line)
        if source.labels:
            return prints_like(self._printed, model, line)
        label = source.text[: max(0, model.span.start - source.start)].strip()
        if label.endswith(":") and label.count(":") == 1 and not has_digits(label):  # A card's line.
            if not line.text.lstrip().startswith(label):
                return []
            is_number = model.field.sort is ValueSort.NUMBER
            return (
                [each.span for each in line.numbers] if is_number else [Span(line.start, line.end, line.text)]
            )
        spans = prints_like(self._printed, model, line)
        if model.field.sort is ValueSort.NUMBER:
            looks = self._looks[model.field]
            return [each for each in spans if is_zero(each) or looks_like_money(each.text) in looks]
        if model.field.sort is ValueSort.TEXT and _letters_in(model.span.text) > _LETTERS_OF_A_CODE:
            return [each for each in spans if _letters_in(each.text) > 1]
        return spans

    def _is_enough(self, pattern: list[ItemValue], prints: dict[ItemField, Span], line: GridLine) -> bool:
        """A row needs its amount and its text, if the items have such, and most of the rest."""
        if not any(line.start <= each.start < line.end for each in prints.values()):
            return False
        if line.labels:
            return True  # It has the keys of the items.
        if len(pattern) == 1:
            return self._is_bare_row(pattern[0], line)
        numbers = [each for each in pattern if each.field.sort is ValueSort.NUMBER]
        texts = [each for each in pattern if each.field.sort is ValueSort.TEXT]
        if numbers:
            amount = max(numbers, key=lambda each: (each.field.is_summable, each.span.start))
            if amount.field not in prints:
                elsewhere = self._in_other_columns(line, pattern)
                prints |= elsewhere
                if not elsewhere:
                    return self._has_words_for_numbers(pattern, prints, line)
        elif not _has_like_cells(self._grid.line(pattern[0].line), line):
            return False
        if (texts and not any(each.field in prints for each in texts)) or (
            self._has_dates and not line.dates
        ):
            return False
        return len(prints) >= max(2, math.ceil(_SHARE_ALIKE * len(pattern)))

    def _has_words_for_numbers(
        self, pattern: list[ItemValue], prints: dict[ItemField, Span], line: GridLine
    ) -> bool:
        """Whether it is a whole row but for cells such as `Included`, or empty ones, in place of numbers.

        A line with no figure at all may be any remark, so it needs a word that is known to stand for one.
        """
        if role_of(line) is not LineRole.OTHER and not line.dates:
            return False
        has_a_figure = any(field.sort is not ValueSort.TEXT for field in prints)
        for value in (each for each in pattern if each.field not in prints):
            source = self._grid.line(value.line)
            under, cell = line.cells_under(source), source.cell_at(value.span.start)
            if value.field.sort is not ValueSort.NUMBER or not (cell and under):
                return False
            text = line.text_of(under[cell]) if cell in under else ""
            may_be_null = value.field.shape.nullable
            if has_digits(text) or not (has_a_figure or (may_be_null and _stands_for_a_number(text))):
                return False
            if not (text or may_be_null) or len(text.split()) > _WORDS_FOR_A_NUMBER:
                return False
        return len(prints) > 1 or (bool(prints) and not has_a_figure)

    def _in_other_columns(self, line: GridLine, pattern: list[ItemValue]) -> dict[ItemField, Span]:
        """A credit among debits. It is another field's, or the same field's with the other sign."""
        headings, found = self._headings.above(line.number), dict[ItemField, Span]()
        fields = set(self._printed.fields) - {each.field for each in pattern}
        is_one_sided = len(self._scope.wanted & {Term.DEBIT, Term.CREDIT}) == 1
        if headings and headings.sides and self.has_negatives and not is_one_sided:
            fields |= {each.field for each in pattern if each.field.name.terms == {Term.AMOUNT}}
        for field in fields:
            for cell in headings.cells_of(field, line) if headings and field.is_summable else ():
                for number in line.numbers_in(cell):
                    if not is_zero(number.span):
                        found[field] = number.span
        return found

    def _is_bare_row(self, model: ItemValue, line: GridLine) -> bool:
        """For items of one value. In prose, one line is like another, and none is a row."""
        source = self._grid.line(model.line)
        if len(model.spans) > 1:
            return False  # Where it wraps, any line may be one more of its own.
        if source.separator is not Separator.SPACE or ":" in source.text[: model.span.start - source.start]:
            return _has_like_cells(source, line)
        ours, theirs = BULLET.match(source.text), BULLET.match(line.text)
        if ours and theirs:
            return re.sub(r"\w+", "", ours[0]) == re.sub(r"\w+", "", theirs[0])
        if ours or theirs or source.text.strip() != model.span.text or len(self._printed.items) == 1:
            return False
        is_a_title = line.text.rstrip().endswith(":")
        is_alike = has_digits(source.text) == has_digits(line.text) and len(line.cells) == len(source.cells)
        if line.separator is not Separator.SPACE or is_a_title:
            return False
        return is_alike or (has_letters(source.text) and has_letters(line.text) and self._is_hemmed_in(line))

    def _is_hemmed_in(self, line: GridLine) -> bool:
        """Whether an item stands directly above the line, and another directly below."""
        grid, numbers = self._grid, (line.number, line.number + 1)
        if not all(each in self._printed.at_home for each in (line.number - 1, line.number + 1)):
            return False
        return not any(grid.follows_a_blank(each) or grid.opens_a_page(each) for each in numbers)

    def _is_no_item(self, line: GridLine, prints: dict[ItemField, Span]) -> bool:
        """By its words, or by a minus sign where the items have none."""
        texts = [span.text for field, span in prints.items() if field.sort is ValueSort.TEXT]
        first = line.text_of(line.cells[0]) if line.cells else ""
        terms = terms_of(" ".join([first, *texts[:2]])) - self._terms_of_rows
        role, is_plain = role_in(terms), len(prints) >= _PLAIN_ROW
        if role in (LineRole.CARRIED, LineRole.PAGE):
            return len(terms - KNOWN) < 2 or not line.dates
        # "Card payment" with a date is a transaction, and "Gift card" with a quantity a purchase.
        is_by_chance = line.dates or (role is not LineRole.TOTAL and is_plain and terms - KNOWN)
        if role is not LineRole.OTHER and not is_by_chance and has_digits(line.text):
            return True
        if headings_at(self._grid, line.number, self._printed.fields):
            return True
        is_negative = any(each.is_negative and each.span in prints.values() for each in line.numbers)
        return is_negative and (role is not LineRole.OTHER or not is_plain) and not self.has_negatives

    def _amount(self, span: Span, usual: Decimal) -> Decimal:
        """Of the readings of `1.250`, the one that is nearest in size to the model's."""
        for number in self._grid.line(self._grid.number_at(span.start)).numbers:
            if number.span == span:
                amount = min(number.readings, key=lambda each: abs(each.adjusted() - usual.adjusted()))
                return -amount if number.is_negative else amount
        return Decimal(0)

    @cached_property
    def pitch(self) -> int:
        """How many lines an item may take."""
        heights = [1]
        for item in self._printed.samples:
            ends = [self._grid.number_at(each.spans[-1].end - 1) for each in self._printed.row_values(item)]
            heights.append(max([item.home, *ends]) - min([item.home, *ends]) + 1)
            heights += (abs(each.home - item.home) for each in self._printed.neighbours(item, 1))
        return max(each for each in heights if each <= TALLEST_ITEM)

    @cached_property
    def _variants(self) -> list[ListItem]:
        """One item for each choice of fields, such as a debit and a credit."""
        by_fields = {frozenset(item.values): item for item in self._printed.samples}
        return list(by_fields.values())[:_MOST_VARIANTS]

    @cached_property
    def _looks(self) -> dict[ItemField, set[bool]]:
        """For each field, whether its numbers are printed as money, or bare, or both ways."""
        looks: dict[ItemField, set[bool]] = {field: set() for field in self._printed.fields}
        for item in self._printed.items:
            for field, value in item.values.items():
                looks[field].add(looks_like_money(value.span.text))
                if value.value == 0 or (field.is_summable and not looks_like_money(value.span.text)):
                    looks[field].add(True)  # After 900 may come 1,200.
        return looks

    @cached_property
    def _terms_of_rows(self) -> Terms:
        """Those that say nothing against a row here: "Total:" on every card, or "VAT" in a list of taxes."""
        lines = [terms_of(self._grid.line(item.home).text) for item in self._printed.samples]
        shared = frozenset.intersection(*lines) if len(lines) > 1 else frozenset[str]()
        return shared | (self._scope.wanted & KNOWN - {Term.TOTAL, Term.PAGE})

    @cached_property
    def _has_dates(self) -> bool:
        """Whether every item's line has a date. A row without one is then of another kind."""
        return all(self._grid.line(item.home).dates for item in self._printed.samples)

    @cached_property
    def has_negatives(self) -> bool:
        return any(amount_of(item, field) < 0 for item in self._printed.items for field in item.values)


def _has_like_cells(source: GridLine, line: GridLine) -> bool:
    if source.separator is Separator.SPACE:
        return ":" in source.text and source.text.partition(":")[0] == line.text.partition(":")[0]
    return source.separator is line.separator and len(source.cells) == len(line.cells)


def _stands_for_a_number(text: str) -> bool:
    folded = fold(text).strip()
    return bool(_NO_CHARGE.fullmatch(folded)) or words_in(folded) in lexicon().signs["nothing"]


def _letters_in(text: str) -> int:
    return sum(map(str.isalpha, text))
