"""A list in the making: each row's item, with the fields that the model has yet to read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mode

from assay import pointers
from assay.documents.document import Span
from assay.draft import Proposal, Source
from assay.findings import Code, Finding
from assay.jsonvalues import Json, JsonObject
from assay.readers.model.drafting import USUAL_CHANCE
from assay.readers.table.asking import Answer, Excerpt, excerpt_of, lines_in_force, text_of
from assay.readers.table.candidates import Candidates
from assay.readers.table.fields import Field, ItemList
from assay.readers.table.mapping import ColumnMapping
from assay.readers.table.rules import SpotKind, Surroundings
from assay.readers.table.samples import Tried, outline_under
from assay.readers.table.search.cells import Line
from assay.readers.table.search.tables import Row
from assay.readers.table.values import UNFIT


@dataclass(kw_only=True, eq=False, slots=True)
class Entry:
    """One row or card."""

    lines: Sequence[Line]
    table: Surroundings
    row: Row | None = None
    item: JsonObject = field(default_factory=dict)
    wrapped: dict[str, tuple[Span, ...]] = field(default_factory=dict)
    """The lines of those of its values that take several, by key."""
    unread: Sequence[Field] = ()
    """The fields that no rule gives in this row."""
    may_be_no_item: bool = False
    seems_unwanted: bool = False
    """Whether it has a word for what the list's description leaves out."""
    is_prose: bool = False
    """Whether it is only a sentence near the table, which may name a further item."""
    answer: Answer | None = None

    @property
    def is_taken_on_the_models_word(self) -> bool:
        return self.may_be_no_item and self.answer is not None and self.answer.item is not None

    @property
    def is_listed(self) -> bool:
        return not self.may_be_no_item or self.is_taken_on_the_models_word

    @property
    def was_missed(self) -> bool:
        """Whether it has fields that neither a rule nor a reply gave."""
        if self.answer is None:
            return bool(self.unread)
        return bool(self.unread) and self.answer.item is None and not self.may_be_no_item

    def excerpt(self, items: ItemList) -> Excerpt:
        if self.row:
            return excerpt_of(self.row, self.table, items)
        above = lines_in_force(self.table.above_line(self.lines[0]), items)
        return Excerpt(text_of({*above, *self.lines}, self.table))


def entries_of(candidates: Candidates, mapping: ColumnMapping, tried: Tried | None) -> list[Entry]:
    """Every row, read by the rules. What the samples never `tried` is left for the model."""
    table, items = candidates.table, candidates.items
    untried = _untried_numbers(candidates, mapping, tried) if tried else {}
    entries = []
    for row in table.layout.rows:
        entry = Entry(lines=row.lines, table=table, row=row, may_be_no_item=row.is_odd)
        if tried and items.scope.rules_out(row.home.text):
            entry.may_be_no_item = entry.seems_unwanted = True
        unread = set(items.fields) if entry.may_be_no_item else _fill(entry, row, candidates, mapping)
        unread.update(untried.get(row, ()))
        if tried and row.lines[1:] and outline_under(row, table) not in tried.outlines:
            unread |= _may_stand_under(items, mapping)
        entry.unread = [each for each in items.fields if each in unread]
        entries.append(entry)
    return entries


def _untried_numbers(candidates: Candidates, mapping: ColumnMapping, tried: Tried) -> dict[Row, list[Field]]:
    """Those printed otherwise than most of their column and any sample, as `750 g` among kilos is."""
    table, untried = candidates.table, defaultdict[Row, list[Field]](list)
    for each, rule in mapping.rules.items():
        if not each.is_number or rule.spot.kind is SpotKind.PAIR:
            continue
        forms = {row: candidates.values.form_of(table.cell(row, rule), each) for row in table.regular_rows}
        usual = mode([form for form in forms.values() if form] or [None])
        for row, form in forms.items():
            if form and form != usual and (each, form) not in tried.forms:
                untried[row].append(each)
    return untried


def _fill(entry: Entry, row: Row, candidates: Candidates, mapping: ColumnMapping) -> set[Field]:
    """Put in the values that the rules give. The result is the fields that they don't."""
    unfit = set()
    for each, rule in mapping.rules.items():
        cell = candidates.table.cell(row, rule)
        value = candidates.values.of(cell, each, rule.notation)
        if cell and cell.pieces and rule.spot.column in row.stacked:
            entry.wrapped[each.key] = tuple(Span(piece.start, piece.end, piece.text) for piece in cell.pieces)
        if value is UNFIT or (value is None and each.is_needed):
            unfit.add(each)
        else:
            entry.item[each.key] = value
    if unfit and row.lines[1:]:
        # Beside amounts that say `see below`, a name that says `see ledger` looks like any other name.
        under = " ".join(line.text for line in row.other_lines).casefold()
        unfit |= {each for each in mapping.rules if each.wordings[0][-1:] and each.wordings[0][-1] in under}
    return unfit | mapping.left_to_the_model


def _may_stand_under(items: ItemList, mapping: ColumnMapping) -> set[Field]:
    rules = mapping.rules
    return {
        each
        for each in items.fields
        if each.constant is None and (each not in rules or rules[each].spot.kind is SpotKind.BELOW)
    }


def proposals_of(items: ItemList, entries: Sequence[Entry], chance: float) -> list[Proposal]:
    """The list, then each value in it that the model wrote."""
    rows: list[Json] = []
    by_model: list[Proposal] = []
    wrapped: dict[str, tuple[Span, ...]] = {}
    for entry in (each for each in entries if each.is_listed):
        answer, values = entry.answer, dict(entry.item)
        if answer and answer.item is not None:
            for each in entry.unread:
                values[each.key] = answer.item.get(each.key)
                path = pointers.join(items.path, len(rows), each.key)
                by_model += _by_model(path, values[each.key], answer, each)
        wrapped |= {pointers.join(items.path, len(rows), key): spans for key, spans in entry.wrapped.items()}
        rows.append(_item(items, values))
    return [Proposal(items.path, rows, Source.TABLE, chance, wrapped=wrapped), *by_model]


def _by_model(path: str, value: Json, answer: Answer, each: Field) -> Iterator[Proposal]:
    if value is not None:
        chance = answer.chance_of(each.key)
        logprob = None if chance is None else min(answer.logprobs[each.key])
        yield Proposal(path, value, Source.MODEL, USUAL_CHANCE if chance is None else chance, logprob)


def _item(items: ItemList, values: JsonObject) -> JsonObject:
    """In the author's order. A blank is the field's default, or null, or no key where it can't be null."""
    required, item = items.item.objects[0].required, {}
    for each in items.fields:
        value = values.get(each.key, each.constant)
        if value is None and not each.shape.nullable and each.key in required:
            value = each.shape.keywords.get("default")
        if value is not None or each.shape.nullable or each.key in required:
            item[each.key] = value
    return item


def gaps_in(items: ItemList, entries: Sequence[Entry]) -> Iterator[Finding]:
    """A finding, if some rows were never read."""
    if missed := [entry for entry in entries if entry.was_missed]:
        more = f", nor of {len(missed) - 1:,} more rows" if missed[1:] else ""
        message = (
            f"Neither a rule nor a reply gives all the values of “{missed[0].lines[0].text[:100]}”{more}."
        )
        details = tuple(_gaps_by_row(items, entries))
        yield Finding(code=Code.INCOMPLETE, message=message, paths=(items.path,), details=details)


def _gaps_by_row(items: ItemList, entries: Sequence[Entry]) -> Iterator[Finding]:
    """A row that is in the list lacks some cells. One that may be no item is not in the list at all."""
    index = 0
    for entry in entries:
        if entry.was_missed:
            line = entry.lines[0]
            cells = tuple(pointers.join(items.path, index, each.key) for each in entry.unread)
            yield Finding(
                code=Code.INCOMPLETE,
                message=f"Neither a rule nor a reply gives all the values of “{line.text[:100]}”.",
                paths=cells if entry.is_listed else (items.path,),
                spans=(Span(line.start, line.end, line.text),),
            )
        index += entry.is_listed
