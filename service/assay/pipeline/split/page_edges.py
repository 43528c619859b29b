"""What stands at a page's head and foot: its header and footer, its number, and a word that it goes on."""

import re

from assay.checks.mentions import as_value
from assay.evidence.naming import Term, terms_of
from assay.evidence.naming.lexicon import words_in
from assay.evidence.page_numbers import PageNumber, page_numbers_in
from assay.pipeline.split.page_lines import (
    FOOT_LINES,
    HEAD_LINES,
    SHORT_CELL,
    TITLE_LINES,
    PageLines,
)
from assay.pipeline.split.titles import signs_in

_MOST_CELLS = 12
_SHORT_FIGURE = re.compile(r"(?<![0-9.,])[0-9]{1,4}(?![0-9]|[.,/][0-9])")
_THANKS = re.compile(r"your continued")  # "Thank you for your continued custom."


def margins_of(page: PageLines) -> frozenset[str]:
    """The cells of its header and footer, without their figures."""
    found = set()
    for line in (*page.cells[:HEAD_LINES], *page.cells[-FOOT_LINES:]):
        found |= {"".join(words_in(cell[: 2 * SHORT_CELL])) for cell in line[:_MOST_CELLS]}
    return frozenset(cell for cell in found if len(cell) > 5)


def numbers_on(page: PageLines) -> list[PageNumber]:
    """What may be its page numbers."""
    found = []
    for index, line in enumerate(page.lines):
        if min(index, len(page.lines) - 1 - index) < TITLE_LINES:
            found += [each for each in page_numbers_in(line) if _may_stand_in(page, each, index)]
    return found


def counters_on(page: PageLines) -> dict[tuple[str, str], int]:
    """Each short figure in its first and last lines, by the text on either side."""
    found = {}
    for line in (*page.cells[:2], *page.cells[-2:]):
        for cell in (each for each in line if len(each) <= 2 * SHORT_CELL):
            for figure in _SHORT_FIGURE.finditer(cell):
                if len(cell) - len(figure[0]) > 1:
                    found[cell[: figure.start()], cell[figure.end() :]] = int(figure[0])
    return found


def is_continued(page: PageLines) -> bool:
    """Whether it says "continued" or "brought forward". On a short page, its foot isn't its head."""
    return _speak_of_continuing(page.cells[: min(TITLE_LINES // 2, (len(page.cells) + 1) // 2)])


def goes_on(page: PageLines) -> bool:
    return _speak_of_continuing(page.cells[-min(FOOT_LINES, len(page.cells) // 2 or 1) :])


def _may_stand_in(page: PageLines, number: PageNumber, index: int) -> bool:
    """The less a number says that it is the page's, the nearer to the edge it must be."""
    cells, from_edge = page.cells[index], min(index, len(page.lines) - 1 - index)
    if number.is_labelled:
        return number.count is not None or index < TITLE_LINES // 2 or from_edge < FOOT_LINES
    if number.count:
        return from_edge < 3 and len(cells) <= 4
    figures = sum(as_value(cell).isdigit() for cell in cells)
    is_a_quantity = len(cells) > 1 and len(cells[0]) == 1
    return from_edge < 2 and figures <= 1 and len(cells) <= 3 and not is_a_quantity


def _speak_of_continuing(lines: list[list[str]]) -> bool:
    for line in lines:
        for cell in line:
            terms = terms_of(cell[:SHORT_CELL])
            # A statement starts with the balance that the last one carried forward.
            is_carried = Term.CARRIED in terms and Term.BALANCE not in terms
            is_noted = "continued" in signs_in(cell[:SHORT_CELL]) and not _THANKS.search(cell)
            if len(cell) <= SHORT_CELL and (is_carried or is_noted):
                return True
    return False
