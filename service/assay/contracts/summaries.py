"""The strings whose name or description asks for the model's own words, as a summary does.

No document prints such a text, so with the default origin every right answer would go to review.
"""

import re
from dataclasses import replace

from assay.contracts.kinds import words_of
from assay.contracts.shapes import List, Origin, Shape, Text, Variant

_LONGEST_READ = 500  # Characters of a description.
_SUMMARY = (
    "summary|summaries|synopsis|gist|recap|tl;?dr|paraphrase|rationale|reasoning"
    "|(?:kurz)?zusammenfassung|kurzfassung|résumé|synthèse|resumen|resumo|riassunto|riepilogo|samenvatting"
    "|streszczenie|podsumowanie|shrnutí|sammanfattning|sammendrag|yhteenveto|özeti?|ringkasan|rangkuman"
    "|tóm tắt|краткое (?:содержание|изложение)|ملخص|सारांश|תקציר|סיכום"
)
_NAME = re.compile(rf"(?:^| )(?:{_SUMMARY}|key points|takeaways)(?: text| en| short| long)?$")
# "The number in the summary box" asks for no summary, so the word must be what the description is about:
# no preposition before it, and no noun after it.
_OPENING = r"(?:^|[.;:] )(?:(?!(?:in|on|from|under|of|at|per|for|im|aus|du|dans|del|do|no|en) )[\w,-]+ ){0,4}"
_PART_OF_A_PAGE = r"(?! (?:table|box|section|line|row|page|sheet|field|heading|number|id|code|date|total)\b)"
_SENTENCES = r"(?:one|two|three|a|a few|a single|a short|\d|\d-\d) (?:short |brief )?(?:sentence|paragraph)s?"
_ASKS = re.compile(
    rf"{_OPENING}(?:{_SUMMARY})\b{_PART_OF_A_PAGE}"
    r"|\b(?:summari[sz](?:e|es|ing)|résumez|resuma|riassumi|zusammenfassen|zusammengefasst)\b"
    r"|(?:^|[.;:] )(?:briefly |in short, )?(?:describe|explain)\b"
    r"|\b(?:brief|short|concise) (?:explanation|overview|description of (?:what|why|how))\b"
    r"|\b(?:brief|short|concise) description of the (?:\w+'s )?(?:issue|problem|request|complaint|incident)\b"
    rf"|\bin {_SENTENCES}\b|\b{_SENTENCES} (?:on|about|describing|explaining|saying)\b"
    r"|\b(?:one|single)-(?:sentence|line) (?:description|explanation|overview)\b"
    r"|\bwhat (?:the|this) \w+ is about\b|\bin (?:einem|zwei) (?:satz|sätzen)\b|\ben une phrase\b"
    r"|\ben una (?:frase|oración)\b|要約|总结|總結|概括|요약"
)
_OWN_WORDS = re.compile(
    r"\b(?:your own words|eigenen worten|vos propres mots|[ts]us propias palabras|parole tue|eigen woorden)\b"
)
_AS_PRINTED = re.compile(
    r"\b(?:as (?:it is |it )?(?:printed|written|shown|stated|given|appears)|printed|verbatim|word for word"
    r"|exact (?:text|words|wording)|copy|copied|quoted?|(?:not|never|don't) (?:summari[sz]e|paraphrase)"
    r"|wörtlich|wie gedruckt|tel(?:le)? qu|textuel(?:lement)?|literal(?:ly|mente)?|textual(?:mente)?"
    r"|tal como|letterlijk|дословно)\b|原文"
)


def asks_for_own_words(name: str, shape: Shape) -> bool:
    description = " ".join(shape.description[:_LONGEST_READ].lower().split())
    if _OWN_WORDS.search(description):
        return True
    words = " ".join(words_of(name)) if name.isascii() else name.lower().replace("_", " ")
    title = str(shape.keywords.get("title", ""))[:_LONGEST_READ].lower()
    asks = _NAME.search(words) or _NAME.search(title) or _ASKS.search(description)
    return bool(asks) and not _AS_PRINTED.search(description)


def infer_summaries(root: Shape) -> None:
    """Give the origin `inferred` to each such string, or list of strings, that has no origin declared."""
    seen = set()
    for shape in root.reachable():
        for record in shape.objects:
            if id(record) in seen:  # Every use of one definition shares its variants.
                continue
            seen.add(id(record))
            for name, field in record.fields.items():
                if field.declared_origin is None and _holds_text(field) and _is_summary(name, field):
                    field.variants = [_inferred(variant) for variant in field.variants]


def _holds_text(field: Shape) -> bool:
    shapes = (field, *(each.items for each in field.lists))
    return any(_is_free_text(variant) for shape in shapes for variant in shape.variants)


def _is_summary(name: str, field: Shape) -> bool:
    """A list may be described where its items are."""
    is_asked_of_items = any(asks_for_own_words("", each.items) for each in field.lists)
    return is_asked_of_items or asks_for_own_words(name, field)


def _inferred(variant: Variant) -> Variant:
    """Objects stay as they are: the amounts of a `tax_summary` are printed."""
    if isinstance(variant, List) and variant.items.declared_origin is None and not variant.items.objects:
        # Other lists may share the shape of these items, so it is copied.
        items = replace(variant.items, variants=[_inferred_text(each) for each in variant.items.variants])
        return replace(variant, items=items)
    return _inferred_text(variant)


def _inferred_text(variant: Variant) -> Variant:
    if isinstance(variant, Text) and _is_free_text(variant):
        return replace(variant, origin=Origin.INFERRED)
    return variant


def _is_free_text(variant: Variant) -> bool:
    return isinstance(variant, Text) and not (variant.pattern or variant.format)
