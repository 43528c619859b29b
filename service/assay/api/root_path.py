"""Serving under a sub-path, behind a proxy that may or may not strip it."""

from dataclasses import dataclass

from starlette.types import ASGIApp, Receive, Scope, Send


@dataclass(frozen=True)
class UnderRootPath:
    """Gives each request the form that ASGI prescribes: `root_path` is set, and `path` begins with it.

    With `/assay`, both `/assay/try` and `/try` become `/assay/try`. The second may come from a proxy that
    strips the prefix, or from a health probe. uvicorn's own `root_path` would add the prefix to both.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (root := scope["app"].state.service.settings.root_path):
            scope = {**scope, "root_path": root, "path": root + below(root, scope["path"])}
        await self.app(scope, receive, send)


def below(root: str, path: str) -> str:
    """The path without the root. `Settings` refuses a root that could be taken for the start of a route."""
    if path == root:
        return "/"
    return path.removeprefix(root) if path.startswith(f"{root}/") else path
