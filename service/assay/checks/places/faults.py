"""What a person, or the model in a repair, is told about a single value's place."""

from assay.checks.places.fields import Form, SingleField
from assay.contracts.definition import OnFail
from assay.documents.document import Span
from assay.evidence.labelled.label import ValueLabel
from assay.findings import Code, Finding

_LONGEST_QUOTE = 120


def overlooked(field: SingleField, rivals: tuple[Span, ...], label: ValueLabel | None = None) -> Finding:
    where = f" under {_named(label)}" if label else ""
    return _finding(Code.OVERLOOKED, field, f"The document states {_quoted(rivals[0])}{where}.", rivals)


def has_a_better_rival(field: SingleField, rivals: tuple[Span, ...], label: ValueLabel) -> Finding:
    message = f"The document gives {_quoted(rivals[0])} under {_named(label)}, which fits this field better."
    return _finding(Code.MISPLACED, field, message, rivals)


def is_only_in_a_sentence(field: SingleField, entry: Span, label: ValueLabel) -> Finding:
    message = f"Only a sentence gives this. The document has {_quoted(entry)} under {_named(label)}."
    return _finding(Code.MISPLACED, field, message, (entry,))


def does_not_add_up(field: SingleField, rival: Span) -> Finding:
    message = f"The document's other figures come to {_quoted(rival)}."
    return _finding(Code.MISPLACED, field, message, (rival,))


def counts_too_few(field: SingleField, length: int) -> Finding:
    return _finding(Code.MISPLACED, field, f"The record lists {length} of them.", ())


def is_clipped(field: SingleField, whole: Span) -> Finding:
    return _finding(Code.MISPLACED, field, f"This is only part of {_quoted(whole)}.", (whole,))


def is_anothers(field: SingleField, label: ValueLabel, rivals: tuple[Span, ...]) -> Finding:
    where = (
        f"under {_named(label)}, which is not its label" if label.words else "among another party's details"
    )
    return _finding(Code.MISPLACED, field, f"This is printed {where}.", rivals)


def is_out_of_order(field: SingleField, other: SingleField) -> Finding:
    fault = (
        "puts a range's ends the wrong way round"
        if field.form is Form.NUMBER
        else "ends a period before it starts"
    )
    return _finding(Code.MISPLACED, field, f"With {other.title}, this {fault}.", ())


def is_the_other_end(field: SingleField, rival: Span) -> Finding:
    message = f"This is the period's other end. At this one, the document has {_quoted(rival)}."
    return _finding(Code.MISPLACED, field, message, (rival,))


def has_another_form(field: SingleField, wanted: str, rivals: tuple[Span, ...]) -> Finding:
    rival = f" The document has {_quoted(rivals[0])}." if rivals else ""
    return _finding(Code.MISPLACED, field, f"This is not {wanted}.{rival}", rivals)


def _finding(code: Code, field: SingleField, message: str, rivals: tuple[Span, ...]) -> Finding:
    return Finding(code=code, message=message, paths=(field.path,), on_fail=OnFail.REPAIR, rivals=rivals)


def _quoted(span: Span) -> str:
    return f'"{" ".join(span.text.split())[:_LONGEST_QUOTE]}"'


def _named(label: ValueLabel) -> str:
    return f'"{" ".join(label.words)[:_LONGEST_QUOTE]}"'
