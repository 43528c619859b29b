"""The API with the review app beside it."""

from typing import Any

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

from assay.api.app import create_app
from assay.web.pages import (
    bound,
    bundle,
    claim,
    contracts,
    deciding,
    export,
    extractions,
    filling,
    pending,
    queue,
    report,
    review,
    search,
    sign_in,
    trial,
    words,
)
from assay.workflow.service import Service


class _Static(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        # The browser asks each time whether its copy will do, so no script outlives an upgrade.
        response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
        return response


def create_site(service: Service) -> FastAPI:
    app = create_app(service)
    of_reviews = (queue, review, claim, filling, deciding, bundle)
    # `export` comes before `extractions`, which would take the end of its path for an id.
    of_extractions = (search, export, extractions, words, pending, report, trial)
    for page in (sign_in, *of_reviews, *of_extractions, contracts, bound):
        app.include_router(page.router, include_in_schema=False)
    app.mount("/static", _Static(packages=[("assay.web", "static")]))
    return app
