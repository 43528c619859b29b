"""An extraction's record as a form: its fields, and where each of them came from."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import cast

from assay import pointers
from assay.documents.document import Span
from assay.jsonvalues import JsonObject, dumps, same
from assay.web.forms.building import fields_of
from assay.web.forms.controls import Control
from assay.web.forms.edits import Edits, parse_record
from assay.web.forms.fields import Field
from assay.workflow.refusals import Invalid
from assay.workflow.review.deciding import ExtractionDetail
from assay.workflow.review.lineage import Lineage, guess_lineage
from assay.workflow.views import Evidence, FieldView

_SURE = 0.8  # It only says where to look. What is accepted is the policy's to say.
_FEW_ROWS = _FEW_COLUMNS = 3
_NARROWEST, _WIDEST = 5, 26


class Form:
    def __init__(self, detail: ExtractionDetail, edits: Edits) -> None:
        """It takes a moment on a long list, so call it on a thread."""
        self.edits = edits
        self._extraction = detail.extraction
        self._erased = detail.erased
        self._stored = detail.contract.filled(detail.record or {}, detail.inputs)
        start = self._stored if edits.json is None else parse_record(edits.json)
        # Typed JSON doesn't say which row was which.
        self._start_lineage = Lineage({}) if edits.json is None else guess_lineage(self._stored, start)
        self.root = fields_of(detail.contract, detail.contract.filled(start, detail.inputs), edits)
        self.record = cast(JsonObject, self.root.value)
        self._by_pointer = {field.pointer: field for field in self.root.walk()}
        self.fields = sorted(self.root.children, key=lambda field: field.control is Control.GIVEN)

    def field(self, address: str) -> Field:
        """A field, or a column."""
        for field in self.root.walk():
            for each in (field, *field.columns):
                if each.address == address:
                    return each
        raise Invalid("That field is no longer in the record.")

    def nearest(self, pointer: str) -> Field:
        """The field at a pointer of the edited record, or else the one that holds it."""
        while pointer not in self._by_pointer:
            pointer = pointer.rpartition("/")[0]
        return self._by_pointer[pointer]

    @cached_property
    def lineage(self) -> Lineage:
        """Which stored item each item of the edited record is."""
        rows: dict[str, Sequence[int | None]] = {}
        for pointer, field in self._by_pointer.items():
            if pointer is None or not isinstance(field.value, list | dict) or field.control is Control.OBJECT:
                continue
            if field.is_group:
                kept = [self._stored_pointer(item) for item in field.children if item.pointer]
                rows[pointer] = [int(each.rpartition("/")[2]) if each else None for each in kept]
            elif stored := self._stored_pointer(field):  # One control holds it all, as text.
                within = guess_lineage({"": pointers.get(self._stored, stored)}, {"": field.value}).rows
                rows |= {pointer + below.removeprefix("/"): places for below, places in within.items()}
        return Lineage(rows)

    @property
    def outline(self) -> str:
        """Changes when the page needs other controls than it has. A grid's rows are its script's to draw."""
        drawn = []
        for field in self.root.walk(into_grids=False):
            # Another branch of a union may have other columns, or other choices, under the same names.
            for each in (field, *field.columns):
                drawn.append((each.address, each.label, each.has_room, each.control, each.shape.pointer))
        return sha256(dumps([self.edits.json, drawn]).encode()).hexdigest()[:16]

    @property
    def grids(self) -> list[Field]:
        return [field for field in self.root.walk(into_grids=False) if field.control is Control.GRID]

    @property
    def is_wide(self) -> bool:
        """Whether it has a grid that needs more of the screen than a form does."""
        return any(len(grid.columns) > _FEW_COLUMNS for grid in self.grids)

    def sections(self) -> dict[str, list[Field]]:
        """By heading: what findings name, then the least confident, then the rest. No edit moves a field."""
        faulted = {_top(path) for finding in self._extraction.findings for path in finding.paths}
        lowest: dict[str | None, float] = {}
        for path, report in self._extraction.fields.items():
            if _is_unsure(report):
                lowest[_top(path)] = min(report.confidence or 0, lowest.get(_top(path), 1))
        sections: dict[str, list[Field]] = {"Check first": [], "Least sure": [], "The rest": []}
        for field in sorted(self.fields, key=lambda field: lowest.get(field.origin, 1)):
            heading = "Least sure" if field.origin in lowest else "The rest"
            sections["Check first" if field.origin in faulted else heading].append(field)
        if not (sections["Check first"] or sections["Least sure"]):
            return {"Record": self.fields}
        return {heading: fields for heading, fields in sections.items() if fields}

    def report_of(self, field: Field) -> FieldView | None:
        """The source, confidence and evidence of the value that the field starts with."""
        stored = self._stored_pointer(field)
        if stored is None or field.control is Control.GIVEN:
            return None
        if self.edits.json is not None and not same(field.start, pointers.get(self._stored, stored)):
            return None
        reports = self._extraction.fields
        return reports.get(stored) or (reports.get(f"{stored}/0") if field.control is Control.ITEMS else None)

    def spans_of(self, field: Field) -> str:
        report = self.report_of(field)
        return packed(report.evidence) if report and report.evidence else ""

    def is_unsure(self, field: Field) -> bool:
        return _is_unsure(self.report_of(field))

    def absence_of(self, field: Field) -> str:
        """What to say of an empty field that retention has, or may have, emptied."""
        if field.start is not None or not self._extraction.expired_at:
            return ""
        if self._erased is None:
            return "Erased, or not stated"
        above = pointers.ancestors(field.origin or "")
        return "" if self._erased.isdisjoint([field.origin, *above]) else "Erased"

    def unsure_in(self, grid: Field) -> set[Field]:
        """The cells of low confidence. Where that is most of a column, the column is marked instead."""
        unsure: dict[Field, list[Field]] = {}
        for row in grid.children:
            for column, cell in zip(grid.columns, row.cells, strict=True):
                if self.is_unsure(cell):
                    unsure.setdefault(column, []).append(cell)
        return {each for column, cells in unsure.items() for each in as_marked(column, cells)}

    def widths_in(self, grid: Field) -> list[int]:
        """For each column, in characters, enough for its heading and for nine values in ten."""
        widths = []
        lengths = [[len(cell.text) for cell in row.cells] for row in grid.children]
        for index, column in enumerate(grid.columns):
            sizes = sorted(row[index] for row in lengths) or [_NARROWEST * 2]
            # A number that is cut off would be misread, so the longest must fit.
            fitting = sizes[len(sizes) * 9 // 10] if column.kind == "text" else sizes[-1]
            widths.append(min(max(fitting, min(len(column.label), _NARROWEST * 2), _NARROWEST), _WIDEST))
        return widths

    def typed(self) -> Iterator[Field]:
        """The values whose stored evidence no longer holds."""
        for field in self._by_pointer.values():
            is_retyped = self.edits.json is not None and not field.is_group and not self.report_of(field)
            if field.pointer and (field.address in self.edits.texts or is_retyped):
                yield field

    def _stored_pointer(self, field: Field) -> str | None:
        if field.origin is None or self.edits.json is None:
            return field.origin
        return self._start_lineage.before(field.origin)


def as_marked(column: Field, cells: list[Field]) -> list[Field]:
    """The cells, or their column if they are most of it. Nobody wants to be told the same 300 times."""
    rows = column.grid.children if column.grid else []
    return [column] if len(cells) > max(_FEW_ROWS, len(rows) / 2) else cells


def _is_unsure(report: FieldView | None) -> bool:
    return report is not None and report.confidence is not None and report.confidence < _SURE


def packed(spans: Sequence[Evidence | Span]) -> str:
    """Spans for static/evidence.js, as `[start, end, ...boxes]`. It is terse, for long grids."""
    return dumps(
        [
            [
                span.start,
                span.end,
                *([box.page, box.left, box.top, box.right, box.bottom] for box in span.boxes),
            ]
            for span in spans
        ]
    )


def _top(pointer: str) -> str:
    return pointers.join("", *pointers.split(pointer)[:1])
