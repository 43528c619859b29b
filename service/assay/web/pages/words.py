"""Where a page's words are. With them, the document pane draws a search's matches and its cursor."""

from fastapi import Response
from fastapi.responses import JSONResponse

from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.documents.document import SCALE
from assay.web.rendering import page_router
from assay.web.visitors import Anyone

router = page_router()


@router.get("/extractions/{id}/pages/{n}/words")
async def page_words(
    id_: ExtractionId, n: int, caller: Anyone, service: TheService, _room: RoomForDocument
) -> Response:
    page = await service.documents.page(caller.tenant, id_, n)
    return JSONResponse(
        [
            {
                "start": page.start + word.start,
                "end": page.start + word.end,
                "cell": word.cell,
                "left": word.left / SCALE,
                "top": word.top / SCALE,
                "right": word.right / SCALE,
                "bottom": word.bottom / SCALE,
            }
            for word in page.words_between(page.start, page.end)
        ]
    )
