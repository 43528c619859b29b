"""What reading the file left in doubt. No repair can mend it, so a person looks."""

from collections.abc import Iterator, Mapping

from assay import pointers
from assay.documents.document import Document, Span
from assay.draft import Draft
from assay.findings import Code, Finding
from assay.jsonvalues import JsonObject
from assay.task import Task

# Past this share of characters outside ASCII, a wrong guess garbles the sense and not just a name or two.
_FOREIGN_SHARE = 0.1
_MANY_VALUES = 500


def text_is_legible(task: Task, draft: Draft) -> Iterator[Finding]:
    document, evidence = task.document, draft.evidence
    for reason in document.unread:
        yield Finding(code=Code.INCOMPLETE, message=reason)
    if document.small_unread and (unstated := next(_unstated(task, draft), None)) is not None:
        for reason in document.small_unread:
            message = f"{reason} It may state `{unstated}`, which the record doesn't."
            yield Finding(code=Code.INCOMPLETE, message=message)
    is_in_doubt = task.index.printed.is_in_doubt
    if raised := tuple(path for path, spans in evidence.items() if any(map(is_in_doubt, spans))):
        message = "The raised digits may be cents or a footnote's mark. Compare them with the page."
        yield Finding(code=Code.DOUBTFUL_TEXT, message=message, paths=raised)
    if unsure := _resting_on_doubtful_words(document, evidence):
        message = "This print is unclear, or partly hidden. Compare it with the page."
        yield Finding(code=Code.DOUBTFUL_TEXT, message=message, paths=unsure)
    if document.guessed_encoding:
        yield from _check_guess(document, task.contract.schema.without_given(draft.values), evidence)


def _resting_on_doubtful_words(
    document: Document, evidence: Mapping[str, tuple[Span, ...]]
) -> tuple[str, ...]:
    # Most documents have no such word. Under a long list, one pass tells that sooner than a search per value.
    if len(evidence) > _MANY_VALUES and not document.is_doubtful(Span(0, len(document.text), "")):
        return ()
    return tuple(path for path, spans in evidence.items() if any(map(document.is_doubtful, spans)))


def _unstated(task: Task, draft: Draft) -> Iterator[str]:
    """The paths of nulls, defaults, empty lists and missing fields. The caller's own fields are not read."""
    schema = task.contract.schema
    for path, value, shape in schema.shape.walk(schema.without_given(draft.values)):
        if value is None or value in ("", []) or shape.is_default(value):
            yield path
        elif isinstance(value, dict):
            # Of several kinds of object, it need have only its own kind's fields.
            kinds = [each for each in shape.objects if each.fits(value)] or shape.objects
            lacking = min(
                ([key for key in each.fields if key not in value] for each in kinds), key=len, default=[]
            )
            yield from (pointers.join(path, key) for key in lacking if path or key not in schema.given)


def _check_guess(
    document: Document, record: JsonObject, evidence: Mapping[str, tuple[Span, ...]]
) -> Iterator[Finding]:
    """ASCII is the same whatever the guess, so a record that rests on ASCII alone stands."""
    paths = tuple(
        path
        for path, value in pointers.leaves(record, "")
        if not all(text.isascii() for text in (str(value), *(span.text for span in evidence.get(path, ()))))
    )
    text = document.text
    if paths or len(text.encode("ascii", "ignore")) < (1 - _FOREIGN_SHARE) * len(text):
        message = (
            f"The file's encoding is in doubt. It was read as {document.guessed_encoding}, and characters "
            "outside ASCII may be wrong. Save it as UTF-8, or name its encoding as the `charset` of its "
            "Content-Type or in ASSAY_LEGACY_ENCODING."
        )
        yield Finding(code=Code.DOUBTFUL_TEXT, message=message, paths=paths)
