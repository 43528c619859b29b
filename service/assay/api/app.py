"""The ASGI application."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response

from assay.api import bounds, bundles, contracts, exports, extractions, health, problems, reviews
from assay.api.bodies import ROOM_FOR_BODY
from assay.api.chat import errors as chat_errors
from assay.api.chat import routes as chat
from assay.api.openapi import DescribedApp
from assay.api.root_path import UnderRootPath
from assay.workflow.service import Service


def create_app(service: Service) -> FastAPI:
    app = DescribedApp(
        title="Assay",
        summary="A document in, a checked and typed record out.",
        version=version("assay"),
        generate_unique_id_function=lambda route: route.name,
        dependencies=[ROOM_FOR_BODY],
        # The interactive pages would load their scripts from another site.
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    app.add_middleware(UnderRootPath)
    problems.handle_errors(app, _answer_error)
    for routes in (extractions, bundles, exports, reviews, contracts, bounds):
        app.include_router(routes.router, prefix="/v1", responses=problems.may_answer(401, 403, 422, 503))
    app.include_router(chat.router, prefix="/v1")
    app.include_router(health.router)
    return app


async def _answer_error(request: Request, error: Exception) -> Response:
    if chat_errors.is_openai_request(request):
        return await chat_errors.answer_error(request, error)
    return await problems.answer_problem(request, error)
