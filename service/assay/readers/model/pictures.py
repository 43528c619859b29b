"""Draws the pages that one request shows. None is ever left out: too many are refused, and read in parts."""

from assay.documents.document import UnreadableDocument
from assay.engines.base import EngineInfo, Picture, PromptTooLong
from assay.task import Task

PICTURE_TOKENS = 1_700
"""About what a page takes of the default model's context, at one token for every 32 × 32 pixels.

It is for planning only. The engine counts, and a part that turns out too long is halved.
"""


async def pictures_for(task: Task, info: EngineInfo) -> tuple[Picture, ...]:
    """Raises `PromptTooLong` before anything is drawn, or `UnreadableDocument` if a page can't be drawn."""
    pages = task.pictured_pages
    if not pages:
        return ()
    if len(pages) > info.max_pictures:
        raise PromptTooLong(
            f"The document has {len(pages):,} pages, and the engine takes {info.max_pictures} in a request. "
            "Send fewer pages, or give the engine a larger context, so that they can be read in parts."
        )
    if task.draw_page is None:
        raise UnreadableDocument("The file is no longer kept, so its pages can't be drawn. Submit it anew.")
    pictures = []
    for page in pages:
        try:
            drawn = await task.draw_page(page.source)
        except UnreadableDocument as error:
            raise UnreadableDocument(f"Page {page.number} can't be drawn. {error}") from error
        pictures.append(Picture(drawn.jpeg, "image/jpeg", drawn.width, drawn.height))
    return tuple(pictures)
