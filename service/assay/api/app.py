"""The ASGI application."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from assay.api import contracts, extractions, health, problems, reviews
from assay.workflow.service import Service
from assay.workflow.webhooks import Event


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI files every response's model under its route's media type, and errors have their own."""
        document = super().openapi()
        for operation in (each for path in document["paths"].values() for each in path.values()):
            for status, response in operation["responses"].items():
                if int(status) >= 400:
                    response["content"] = {problems.MEDIA_TYPE: next(iter(response["content"].values()))}
        return document


def create_app(service: Service) -> FastAPI:
    app = _App(
        title="Assay",
        summary="A document in, a checked and typed record out.",
        version=version("assay"),
        generate_unique_id_function=lambda route: route.name,
        # The interactive pages would load their scripts from another site.
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    problems.handle_errors(app)
    for routes in (extractions, reviews, contracts):
        app.include_router(routes.router, prefix="/v1", responses=problems.may_answer(401, 403, 422, 503))
    app.include_router(health.router)

    @app.webhooks.post("extraction", responses={"default": {"description": "It is sent again later."}})
    def receive_event(event: Event) -> None:
        """Sent to an extraction's `webhook` at its outcome, and again when a reviewer decides."""

    return app
