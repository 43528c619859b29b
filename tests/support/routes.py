"""An app's routes, with whichever FastAPI is installed."""

import fastapi.routing


def routes_of(app):
    """Newer releases keep an included router whole. The one that vLLM needs copies out its routes."""
    flatten = getattr(fastapi.routing, "iter_route_contexts", iter)
    return list(flatten(app.routes))
