"""RTF as a word processor shows it, and the HTML that Outlook wraps in it. Changes read as accepted.

RTF spells out at each run the formatting that its styles give, and a list's numbers as they are shown.
striprtf's conversion keeps hidden text and drops headers and text boxes, so only its tables are used.
"""

import html
from collections.abc import Iterator

from assay.documents.formats.html import read_html
from assay.documents.formats.office.rtf.story import CHARACTERS, SKIPPED, RtfFile, Story
from assay.documents.formats.office.rtf.syntax import Group, Word, parse
from assay.documents.formats.office.viewer import Viewer
from assay.documents.pieces import File, Piece, Unread

_CUT_SHORT = Unread("The RTF file is damaged or cut short. Save or download it again.")


def read_rtf(file: File) -> Iterator[Piece]:
    root, is_complete = parse(file.content)
    if "fromhtml" in root.words():
        yield from read_html(File("".join(_wrapped_html(root)).encode(), charset="utf-8"))
    else:
        document = RtfFile(root)
        body = Story(document).read(root)
        parts = [document.headers, body, document.footers, document.notes]
        yield from Viewer().pages(parts, document.paper)
    if not is_complete:
        yield _CUT_SHORT


def _wrapped_html(group: Group, *, is_markup: bool = False, is_rtf_only: bool = False) -> Iterator[str]:
    """The page that Outlook made the RTF from, with which its hidden text can be told (MS-OXRTFEX, 2.2.3)."""
    for item in group.items:
        if isinstance(item, Group):
            if item.name == "htmltag":
                yield from _wrapped_html(item, is_markup=True)
            elif not item.is_optional and item.name not in SKIPPED:
                yield from _wrapped_html(item, is_markup=is_markup, is_rtf_only=is_rtf_only)
        elif isinstance(item, Word) and item.name == "htmlrtf":
            is_rtf_only = item.number != 0
        elif isinstance(item, Word) and not is_rtf_only:
            yield CHARACTERS.get(item.name, "")
        elif isinstance(item, str) and not is_rtf_only:
            yield item if is_markup else html.escape(item, quote=False)
