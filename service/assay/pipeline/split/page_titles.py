"""Which cells of a page are its titles, and which number is its document's own."""

import re

from assay.documents.lines import has_digits
from assay.evidence.naming import Term
from assay.evidence.naming.terms import KNOWN
from assay.pipeline.split import titles
from assay.pipeline.split.page_lines import (
    HEAD_CHARACTERS,
    HEAD_LINES,
    RUN_ON,
    TITLE_LINES,
    PageLines,
    is_prose,
)
from assay.pipeline.split.stated import Stated, are_like_rows, code_at_start
from assay.pipeline.split.titles import Title, genres_in, title_in

_NUMBER_MARK = re.compile(r"(?:\b(?:no|nr|n°|num|number|nummer)\b|#)[ .:#]*")
_ENDS_IN_A_CODE = re.compile(r" (?=(?![12][09][0-9]{2}\Z)\S*[0-9]\S*\Z)")  # But not in a year.
_ENTRY = re.compile(r"(?:[\s…]|\.\.)[0-9]{1,3}\Z|\A(?:section |article |chapter |§ ?)?[0-9]{1,2}[.)\s]")
_FEWEST_ENTRIES = 3
_SHORT_NUMBER = re.compile(r"[0-9]{1,2}")
_OWN_LABELS = {titles.ORDER: Term.ORDER, titles.DELIVERY_NOTE: Term.DELIVERY}


def titles_on(page: PageLines) -> list[tuple[Title, str]]:
    """Each with its cell."""
    found = []
    for index, line in enumerate(page.cells[:TITLE_LINES]):
        # Under a paragraph, a short line is its last one or the heading of a section.
        if sum(map(is_prose, page.lines[:index])) > 2:
            break
        if _is_an_entry(page, index):
            continue
        for cell, following in zip(line, [*line[1:], ""], strict=False):
            if len(cell) > RUN_ON:
                bills = [genre for genre in genres_in(cell[:HEAD_CHARACTERS]) if genre in titles.BILLS]
                found += [(Title(genre, is_label=True), "") for genre in bills[:1]]
            elif title := _title_at(index, cell, following, is_in_a_row=len(line) > 3):
                found.append((title, cell))
    # A filing that was printed from the web has a link, "Table of Contents", at the top of every page.
    return [each for each in found if each[0].genre != titles.CONTENTS or _lists_sections(page)]


def own_number_of(genre: str | None, printed: list[tuple[Title, str]], stated: Stated) -> str | None:
    """The number of the document itself, and not a customer's or that of an order which it quotes."""
    if genre in (*titles.APPENDED, titles.COVER):
        return None
    for title, cell in printed:
        if title.genre == genre and not (title.is_label and title.genre in titles.OFTEN_QUOTED):
            after_a_mark = _NUMBER_MARK.search(cell) or _ENDS_IN_A_CODE.search(cell)
            if after_a_mark and (code := code_at_start(cell[after_a_mark.end() :])):
                return code
            # Elsewhere a figure this short is a quantity or a day. A sole trader's "Invoice 17" is not.
            short = after_a_mark and _SHORT_NUMBER.fullmatch(cell[after_a_mark.end() :])
            if short and title.genre in titles.BILLS:
                return short[0]
    wanted = {_OWN_LABELS.get(genre or "", Term.INVOICE), Term.NUMBER}
    labels = [label for label in stated.codes if label & KNOWN == wanted]
    if genre and genre not in titles.BILLS:  # A statement or a reminder quotes invoices.
        labels = [each for each in labels if titles.BILLS.isdisjoint(genres_in(stated.printed_labels[each]))]
    return stated.codes[min(labels, key=len)] if labels else None


def _lists_sections(page: PageLines) -> bool:
    """Whether several lines end in a page number, or start with a section's."""
    return sum(bool(_ENTRY.search(line)) for line in page.lines) >= _FEWEST_ENTRIES


def _is_an_entry(page: PageLines, index: int) -> bool:
    """Whether the line is one of a table's rows. A statement's may say "Standing order" or "Invoice"."""
    line = page.lines[index]
    neighbours = page.lines[max(index - 1, 0) : index] + page.lines[index + 1 : index + 2]
    is_a_row = len(page.cells[index]) > 2 and line[:1].isdigit()
    return is_a_row and any(are_like_rows(line, other) for other in neighbours)


def _title_at(index: int, cell: str, following: str, *, is_in_a_row: bool) -> Title | None:
    """Before a value it is a label, and in a row of cells it may be a column's heading."""
    if (title := title_in(cell)) is None:
        return None
    is_quoted = title.genre in titles.OFTEN_QUOTED and code_at_start(following) is not None
    is_label = title.is_label or is_in_a_row or is_quoted or following.startswith(":")
    if title.genre == titles.COVER and (has_digits(following) or is_label or index >= HEAD_LINES):
        return None
    if title.genre in titles.APPENDED and (index > HEAD_LINES // 2 or is_in_a_row):
        return None  # It heads a section, or a column.
    return Title(title.genre, is_label)
