"""Whether each value is printed in its own item's row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters, looks_like_money
from assay.checks.places.lists.items import (
    TALLEST_ITEM,
    ItemField,
    ItemValue,
    ListItem,
    ValueSort,
    is_zero,
    prints_of_sort,
)
from assay.checks.places.lists.printed_list import PrintedList
from assay.checks.places.lists.totals import LineRole, role_of
from assay.documents.document import Span
from assay.documents.lines import has_digits
from assay.evidence.folding import fold
from assay.evidence.naming import Term
from assay.evidence.printed import Value

_LETTERS_OF_A_UNIT = 3
_MOST_NUMBERS = 8
FARTHEST_FIGURE = 3  # In lines from its row.
_ITEMS_COMPARED = 6  # On each side.


def stray_values(printed: PrintedList, item: ListItem) -> Iterator[ItemFault]:
    borrowed = sum(not printed.is_own(item, each) for each in item.values.values())
    if borrowed > 1 and any(_contents(each) == _contents(item) for each in printed.neighbours(item, 1)):
        return  # A row that is listed twice, which is a `repetition`.
    for value in item.values.values():
        fault = _stray(printed, item, value) if value.line != item.home else None
        if fault and _is_the_exception(printed, item, value.field):
            yield fault


def _is_the_exception(printed: PrintedList, item: ListItem, field: ItemField) -> bool:
    """Whether most other items have this field in their rows.

    One that is counted or worked out, such as a line's number, is printed in some rows by chance.
    """
    others = [each for each in printed.neighbours(item, _ITEMS_COMPARED) if field in each.values]
    others = [each for each in others if not _are_confused(item, each, field)]
    in_place = sum(_shows_the_place(printed, each, field) for each in others)
    is_filled_down = field in printed.grouping_fields and field.sort is not ValueSort.NUMBER
    return is_filled_down or 3 * in_place >= 2 * len(others)


def _are_confused(one: ListItem, other: ListItem, field: ItemField) -> bool:
    """Whether the two have one print for the field, or have theirs in the opposite order to their rows."""
    ours, theirs = one.values[field].span, other.values[field].span
    is_next = abs(one.position - other.position) == 1
    return ours == theirs or (is_next and (ours < theirs) != (one.position < other.position))


def _contents(item: ListItem) -> list[Value]:
    return [each.value for each in item.values.values()]


def _stray(printed: PrintedList, item: ListItem, value: ItemValue) -> ItemFault | None:
    """A value may rightly stand far from its row. It is wrong there if the row has a value of its own."""
    grid, field = printed.grid, value.field
    if _goes_on_with_its_row(printed, item, value):
        return None
    if _wraps_through_another_row(printed, item, value):
        return ItemFault(field, "is printed in another item's row, and not in its own", grid.line(item.home))
    is_own, is_grouping = printed.is_own(item, value), field in printed.grouping_fields
    models = _models(printed, item, field)
    if is_own and any(each.values[field].line - each.home == value.line - item.home for each in models):
        return None
    if is_own or is_grouping:
        models = [each for each in models if each.values[field].line == each.home]
    owner = printed.at_home.get(value.line)
    if owner is None:
        owner = next((each for each in models if each.values[field].line == value.line), None)

    reason = "is printed in another item's row" if owner else "is printed outside its item's row"
    for model in models:
        if found := _rival(printed, item, model, field):
            is_misprint = is_run_together(item, found[1]) or _is_a_piece(
                found[1], value, is_taken=bool(owner)
            )
            return None if is_misprint else ItemFault(field, reason, *found)

    home = grid.line(item.home)
    is_in_totals = not (owner or home.labels) and role_of(grid.line(value.line)) is not LineRole.OTHER
    if field.sort is ValueSort.NUMBER and is_in_totals:
        spare = [each.span for each in home.numbers if not item.claims(each.span)]
        if spare and looks_like_money(spare[-1].text) and Term.QUANTITY not in field.name.terms:
            return ItemFault(field, "is printed in a line of totals", home, spare[-1])
    is_the_owners = owner and field in owner.values and not _may_be_filled_down(printed, item, value, owner)
    if is_the_owners and not value.is_implied:
        return ItemFault(field, f"{reason}, and not in its own", home)
    return None


def _models(printed: PrintedList, item: ListItem, field: ItemField) -> list[ListItem]:
    """The items that show the field's place. Where few rows have such a number, they may be farther off."""
    near = printed.neighbours(item)
    if field.sort is ValueSort.NUMBER and not any(field in each.values for each in near):
        near = printed.neighbours(item, _ITEMS_COMPARED)
    return [each for each in near if _shows_the_place(printed, each, field)]


def _goes_on_with_its_row(printed: PrintedList, item: ListItem, value: ItemValue) -> bool:
    """Whether it wraps through the item's line, or stands near it as a further text or a bare figure does."""
    grid = printed.grid
    if any(grid.number_at(each.start) <= item.home <= grid.number_at(each.end - 1) for each in value.spans):
        return True
    if not printed.is_own(item, value) or grid.line(item.home).labels:
        return False
    # The first and the last item have no neighbour on one side to end their rows.
    if abs(value.line - item.home) > FARTHEST_FIGURE and not has_letters(value.span.text):
        return False
    return value.field.sort is ValueSort.TEXT or not _is_worded(item, grid.line(value.line))


def _wraps_through_another_row(printed: PrintedList, item: ListItem, value: ItemValue) -> bool:
    """Whether it starts between two rows and ends in the lower, whose item has it too."""
    last = printed.grid.number_at(value.spans[-1].end - 1)
    owner = printed.at_home.get(last) if last > value.line > item.home else None
    return owner is not None and owner.claims(value.span) and value.field not in printed.grouping_fields


def _is_worded(item: ListItem, line: GridLine) -> bool:
    """Whether the line has words that aren't the item's. A line of bare figures only goes on with a row."""
    spans = map(line.span_of, line.cells)
    return any(
        sum(map(str.isalpha, each.text)) > _LETTERS_OF_A_UNIT and not item.claims(each) for each in spans
    )


def _is_a_piece(rival: Span, value: ItemValue, *, is_taken: bool) -> bool:
    """Whether the row has the text after all, run into its neighbour or wrapped out of sight."""
    if not isinstance(value.value, str) or value.field.sort is not ValueSort.TEXT:
        return False
    ours, theirs = ("".join(fold(each).split()) for each in (value.value, rival.text))
    return ours in theirs or (theirs in ours and not is_taken)


def is_run_together(item: ListItem, rival: Span) -> bool:
    """Whether OCR has made one number of two of the item's values, as `143.636` of `1  43.636`."""
    numbers = [each for each in item.values.values() if each.field.sort is ValueSort.NUMBER]
    texts = [each.span.text for each in numbers[:_MOST_NUMBERS]]
    # Beside a quantity of 10, `150,000` is no 1 and 50,000.
    counts = (each for each in numbers if Term.QUANTITY in each.field.name.terms and each.line == item.home)
    if all(each.is_implied or not each.span.text.isdecimal() for each in counts):
        texts.append("1")
    digits = "".join(filter(str.isdecimal, rival.text))
    for first, second in permutations(texts, 2):
        is_an_amount = looks_like_money(second) and any(each.isdecimal() and int(each) for each in second)
        if is_an_amount and digits == "".join(filter(str.isdecimal, first + second)):
            return True
    return False


def _shows_the_place(printed: PrintedList, item: ListItem, field: ItemField) -> bool:
    """Whether the item has this field in its own row, so that it shows where another's should be."""
    value = item.values.get(field)
    if value is None or abs(value.line - item.home) > TALLEST_ITEM:
        return False
    if printed.is_own(item, value):
        return True
    # Of two items that rest on one print, it belongs to the one that has more on that line, or is nearer.
    sharers = [each for each in printed.neighbours(item, 1) if each.claims(value.span)]
    is_nearest = all(abs(value.line - item.home) <= abs(value.line - each.home) for each in sharers)
    return bool(sharers) and is_nearest and value.line not in printed.at_home


def _may_be_filled_down(printed: PrintedList, item: ListItem, value: ItemValue, owner: ListItem) -> bool:
    """A date or a category is often printed once, for several rows or between them. An amount is not."""
    field, is_in_a_row = value.field, value.line in printed.at_home
    if Term.CURRENCY in field.name.terms:
        return True
    if field in printed.grouping_fields and all(each.claims(value.span) for each in printed.samples):
        return field.sort is not ValueSort.DATE or value.line < item.home
    is_the_owners = is_in_a_row and owner.values[field].line == value.line
    if is_the_owners and field.sort is ValueSort.NUMBER and field not in printed.grouping_fields:
        return False
    if value.line > item.home:
        return not is_the_owners
    before = printed.items[item.position - 1].values.get(field)
    return before is None or before.value == value.value or before.line < value.line


def _rival(
    printed: PrintedList, item: ListItem, model: ListItem, field: ItemField
) -> tuple[GridLine, Span] | None:
    """What stands in the item's row where the model has this field in its own."""
    grid, pattern = printed.grid, model.values[field]
    for span in pattern.spans[1:]:  # Where it wraps, the part on the model's own line shows the place.
        if grid.number_at(span.start) == model.home:
            pattern = replace(pattern, spans=(span,), line=model.home)
    number = item.home + pattern.line - model.home
    for beside in model.beside(pattern):  # A field on the same line shows the item's line more surely.
        ours = item.values.get(beside.field)
        if beside.line == pattern.line and ours and printed.is_own(item, ours):
            number = ours.line
            break
    if not 0 <= number < len(grid) or printed.at_home.get(number, item) is not item:
        return None
    # The line may be cited already, by this item or by one that it has swapped the field with.
    swapped = [each for each in printed.neighbours(item, 1) if field in each.values]
    swapped = [each for each in swapped if each.values[field].line != item.values[field].line]
    citers = [
        *item.values.values(),
        *(each.values[field] for each in swapped if _are_confused(item, each, field)),
    ]
    if number in printed.lines and all(each.line != number for each in citers):
        return None
    line = grid.line(number)
    found = [each for each in prints_like(printed, pattern, line) if not item.claims(each)]
    if not found and field.sort is ValueSort.TEXT:
        found = _unclaimed_words(printed, item, pattern, line)
    if not found and field.sort is ValueSort.NUMBER and item.values[field].value:
        found = [] if field in printed.grouping_fields else _dash_under(printed, pattern, line)
    return (line, found[0]) if found else None


def _dash_under(printed: PrintedList, model: ItemValue, line: GridLine) -> list[Span]:
    """A dash in the model's column says that the row has no such amount."""
    source = printed.grid.line(model.line)
    cell = source.cell_at(model.span.start)
    under = line.cells_under(source).get(cell) if cell else None
    return [line.span_of(under)] if under and is_a_dash(line, under) else []


def is_a_dash(line: GridLine, cell: GridCell) -> bool:
    return fold(line.text_of(cell)).strip() == "-"


def prints_like(printed: PrintedList, model: ItemValue, line: GridLine) -> list[Span]:
    """The prints on a line that stand where the model stands on its own, and are of its sort."""
    source, sort = printed.grid.line(model.line), model.field.sort
    cell = source.cell_at(model.span.start)
    if cell is None or not line.cells:
        return []
    under = line.cells_under(source).get(cell)
    found = prints_of_sort(line, under, sort) if under else []
    if under and not found and sort is ValueSort.NUMBER and model.span.text.startswith("0"):
        # `0005` is a code, except in a column whose numbers are padded.
        found = [line.span_of(under)] if line.text_of(under).isdecimal() else []
    if not found and not (line.has_columns and source.has_columns):
        # Such lines have only their two ends in common.
        if cell == source.cells[-1] and (sort is not ValueSort.TEXT or cell != source.cells[0]):
            found = prints_of_sort(line, line.cells[-1], sort)[-1:]
        elif cell == source.cells[0] or sort is ValueSort.TEXT:
            worded = [each for each in line.cells if has_letters(line.text_of(each))]
            first = worded[0] if worded and sort is ValueSort.TEXT else line.cells[0]
            found = prints_of_sort(line, first, sort)[:1]
    if sort is ValueSort.TEXT:
        is_alike = has_letters if has_letters(model.span.text) else has_digits
        return [each for each in found if is_alike(each.text)]
    # Of several numbers in one cell, the likeliest first.
    is_money = looks_like_money(model.span.text)
    return sorted(found, key=lambda each: (looks_like_money(each.text) or is_zero(each)) != is_money)


def _unclaimed_words(printed: PrintedList, item: ListItem, model: ItemValue, line: GridLine) -> list[Span]:
    """A cell may hold a quantity and a name. This is what is left of it beside the item's other values."""
    found = []
    for whole in prints_like(printed, model, line):
        start, end = whole.start, whole.end
        for value in item.values.values():
            if value.overlaps(whole):
                is_at_the_start = value.span.start - whole.start <= whole.end - value.span.end
                start, end = (
                    (max(start, value.span.end), end) if is_at_the_start else (start, value.span.start)
                )
        rest = whole.text[start - whole.start : max(start, end) - whole.start]
        if sum(map(str.isalpha, rest)) > 1:
            start += len(rest) - len(rest.lstrip())
            found.append(Span(start, start + len(rest.strip()), rest.strip()))
    return found
