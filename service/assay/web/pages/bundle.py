"""A bundle's pages as thumbnails, on which a reviewer moves its cuts and changes its documents' types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

from assay.api.bodies import validated
from assay.api.bundles import BundleId
from assay.api.extractions import ExtractionId, RoomForDocument
from assay.api.guard import TheService
from assay.contracts.contract import Contract
from assay.findings import Status
from assay.jsonvalues import JsonObject
from assay.store.members import MemberRow
from assay.web.rendering import go, page_router, render, url
from assay.web.visitors import Anyone, Posted, Reviewer
from assay.workflow.bundles.holds import doubt_in_words
from assay.workflow.bundles.offer import Offer
from assay.workflow.bundles.reviewing import BundleReview
from assay.workflow.refusals import Conflict

router = page_router()

_LINES_SHOWN, _CHARACTERS_SHOWN = 30, 60


@dataclass(frozen=True, kw_only=True)
class Tile:
    """One page, or all of a document that has no pages to show."""

    member: MemberRow
    page: int | None
    may_continue: bool
    """Whether it may belong to the same document as the tile before it."""

    @property
    def key(self) -> str:
        """What its fields in the form are named after."""
        return str(self.page or self.member.extraction_id)

    @property
    def own_page(self) -> int:
        """As its extraction's file counts it."""
        return self.page - self.member.pages.start + 1 if self.page else 1

    @property
    def is_fixed(self) -> bool:
        """Whether there is nothing left to read it from."""
        return self.member.expired_at is not None or (self.member.status == Status.FAILED and not self.page)


@router.get("/bundles/{id}")
async def bundle_page(
    request: Request, id_: BundleId, caller: Anyone, service: TheService, saved: bool = False
) -> Response:
    bundle, members = await service.bundles.cuts(caller.tenant, id_)
    offer = await Offer.of(bundle, service.contracts)
    return await render(
        request,
        "bundle.html",
        bundle=bundle,
        titles={each.reference: _title_of(each) for each in offer.contracts},
        tiles=_tiles(members),
        documents=len(members),
        doubts={each.extraction_id: doubt_in_words(each) for each in members if _waits(each)},
        openings=await service.search.openings([each.extraction_id for each in members]),
        saved=saved,
    )


@router.post("/bundles/{id}")
async def save_cuts(
    request: Request, id_: BundleId, caller: Reviewer, service: TheService, posted: Posted
) -> Response:
    _, members = await service.bundles.cuts(caller.tenant, id_)
    revision = posted.get("revision", "")
    review = {
        "documents": _documents(_tiles(members), posted),
        "revision": int(revision) if revision.isdecimal() and len(revision) < 10 else revision,
    }
    await service.bundles.review(caller, id_, validated(BundleReview, review))
    return go(request, url(request, f"/bundles/{id_}", saved=1))


@router.get("/extractions/{id}/thumbnails/{n}")
async def thumbnail(
    request: Request,
    id_: ExtractionId,
    n: int,
    caller: Anyone,
    service: TheService,
    _room: RoomForDocument,
    large: bool = False,
) -> Response:
    """A JPEG of the page or, for a file that can't be drawn, an SVG of how its text starts."""
    page = await service.documents.preview(caller.tenant, id_, n, is_large=large)
    if isinstance(page, bytes):
        return Response(page, media_type="image/jpeg")
    if large:
        return PlainTextResponse(page)
    lines = []
    for line in page.strip().split("\n", _LINES_SHOWN)[:_LINES_SHOWN]:
        # XML can't hold a control character, even escaped.
        lines.append("".join(each if each.isprintable() else " " for each in line[:_CHARACTERS_SHOWN]))
    response = await render(request, "thumbnail.svg", lines=lines)
    response.headers["Content-Type"] = "image/svg+xml"
    return response


def _title_of(contract: Contract) -> str:
    """An inline contract has only a digest for a name, so its schema's title or first fields stand in."""
    if contract.version:
        return contract.reference
    title = contract.written.get("schema", contract.written).get("title")
    return str(title or ", ".join(contract.schema.fields))[:40] or contract.reference[:15]


def _waits(member: MemberRow) -> bool:
    """Whether its cut is still in doubt. A reviewer who has decided on its record has answered that too."""
    return member.is_in_doubt and member.status in (Status.QUEUED, Status.RUNNING, Status.NEEDS_REVIEW)


def _tiles(members: Sequence[MemberRow]) -> list[Tile]:
    tiles: list[Tile] = []
    for member in members:
        if member.expired_at or not member.pages:
            tiles.append(Tile(member=member, page=None, may_continue=False))
            continue
        for page in member.pages:
            # A document can't run on over an erased one, or from one attachment into the next.
            follows = bool(tiles) and (tiles[-1].page, tiles[-1].member.enclosure) == (
                page - 1,
                member.enclosure,
            )
            tiles.append(Tile(member=member, page=page, may_continue=follows))
    return tiles


def _documents(tiles: Sequence[Tile], posted: Mapping[str, str]) -> list[JsonObject]:
    documents: list[JsonObject] = []
    for tile in tiles:
        if tile.is_fixed:
            continue
        if (contract := posted.get(f"type-{tile.key}")) is None:
            raise Conflict("The bundle has changed since you opened it. Reload the page.")
        if tile.may_continue and f"starts-{tile.key}" not in posted:
            documents[-1]["pages"][1] = tile.page
        else:
            place = {"pages": [tile.page, tile.page]} if tile.page else {"id": tile.key}
            documents.append({**place, "contract": contract or None})
    return documents
