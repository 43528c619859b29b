"""A reviewer's word on a bundle: where its documents start and end, and what each is."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import ConfigDict, Field, StrictInt, model_validator
from sqlalchemy import Connection

from assay.documents.document import Document, UnreadableDocument
from assay.documents.paging import text_of_pages
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.store import bundles, files, members
from assay.store.bundles import BundleRow
from assay.store.database import Database
from assay.store.members import MemberRow
from assay.store.queue import Lane
from assay.workflow.access.keys import Caller
from assay.workflow.bundles.adding import Inheritance, NewMember, add_member
from assay.workflow.bundles.offer import Offer, inputs_for, stored_form
from assay.workflow.bundles.planning import Planned, Share, Wanted, plan
from assay.workflow.bundles.settling import confirm, retire
from assay.workflow.bundles.showing import found_bundle
from assay.workflow.contracts.registry import Contracts
from assay.workflow.duplicates.versions import catch_up
from assay.workflow.queue.storing import Content
from assay.workflow.records.records import found_with_submission
from assay.workflow.refusals import Conflict, Expired, Invalid
from assay.workflow.views import Extraction, View

_PageNumber = Annotated[StrictInt, Field(ge=1, le=10**6)]
_CHANGED = "The bundle has changed since you read it. Read it again."


class ReviewedDocument(View):
    """One document of a bundle, as it should be."""

    model_config = ConfigDict(extra="forbid")

    pages: tuple[_PageNumber, _PageNumber] | None = None
    """Its first and its last."""
    id: str | None = Field(None, max_length=32)
    """In place of `pages`: one of the bundle's extractions, whose pages stay as they are."""
    contract: str | None
    """One of the bundle's, or null if it fits none."""

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.pages is None) == (self.id is None):
            raise ValueError("Give either `pages` or `id`")
        if self.pages and self.pages[0] > self.pages[1]:
            raise ValueError("Give the first page, and then the last")
        return self

    def wanted_among(self, offer: Offer) -> Wanted:
        place = range(self.pages[0], self.pages[1] + 1) if self.pages else self.id or ""
        return Wanted(place=place, contract=None if self.contract is None else offer.named(self.contract))


class BundleReview(View):
    model_config = ConfigDict(extra="forbid")

    documents: list[ReviewedDocument] = Field(min_length=1, max_length=10_000)
    """Those that the reviewer vouches for. An extraction that none of them touches is left as it is."""
    revision: StrictInt | None = None
    """The bundle's, as the reviewer saw it. With it, a review never undoes another's."""


@dataclass(frozen=True)
class _Donor:
    """What is stored of a member whose pages go to a new one."""

    content: File | str
    name: str | None
    inherited: Inheritance


@dataclass(frozen=True)
class _Change:
    planned: Planned
    new: NewMember | None = None
    """None if a member is kept."""


@dataclass(frozen=True)
class BundleReviewing:
    database: Database
    contracts: Contracts
    reader: FileReader

    async def review(self, caller: Caller, id_: str, review: BundleReview) -> list[Extraction]:
        """Confirm the members that it agrees with, and replace the others. Gives the new extractions."""
        bundle = await self.database.read(found_bundle, caller.tenant, id_)
        if bundle.split_at is None:
            raise Conflict("The bundle has not been split yet. Review it once it has extractions.")
        offer = await Offer.of(bundle, self.contracts)
        wanted = [document.wanted_among(offer) for document in review.documents]
        planned = await asyncio.to_thread(plan, await self.database.read(members.of, id_), wanted)
        # A review that is sent twice changes nothing the second time, so it needn't be refused.
        if review.revision not in (None, bundle.revision) and not all(each.kept for each in planned):
            raise Conflict(_CHANGED)
        donors: dict[str, _Donor] = {}
        changes = [await self._change_for(each, caller.tenant, donors) for each in planned]
        for contract in offer.contracts:
            await catch_up(self.database, self.contracts, caller.tenant, contract)
        return await self.database.write(_store, caller, bundle, offer, changes)

    async def _change_for(self, planned: Planned, tenant: str, donors: dict[str, _Donor]) -> _Change:
        if planned.kept:
            return _Change(planned)
        ids = [share.member.extraction_id for share in planned.shares]
        for id_ in ids:
            donors[id_] = donors.get(id_) or await self.database.read(_donor, tenant, id_)
        first, donor = planned.shares[0].member, donors[ids[0]]
        new = NewMember(
            enclosure=first.enclosure,
            pages=planned.pages,
            content=replace(await self._joined(planned, [donors[each] for each in ids]), name=donor.name),
            contract=stored_form(planned.contract) if planned.contract else first.contract,
            inherited=donor.inherited,
            inputs=inputs_for(planned.contract, donor.inherited.inputs) if planned.contract else {},
            is_recognised=planned.contract is not None,
        )
        return _Change(planned, new)

    async def _joined(self, planned: Planned, donors: Sequence[_Donor]) -> Content:
        texts, pieces = [], []
        for share, donor in zip(planned.shares, donors, strict=True):
            if isinstance(donor.content, str):
                texts += text_of_pages(donor.content, [_within_member(share)])
            else:
                pieces.append((donor.content, *_within_member(share)))
        if texts:  # A bundle is posted either as text or as a file, so its members are all alike.
            return Content(document=Document("\f".join(texts)))
        try:
            return Content(file=pieces[0][0] if planned.whole_member else await self.reader.join(pieces))
        except UnreadableDocument as error:
            raise Invalid(f"The file can't be cut there. {error}") from error


def _within_member(share: Share) -> tuple[int, int]:
    """Its first and last page, as the member's own file counts them."""
    before = share.member.pages.start - 1
    return share.pages.start - before, share.pages.stop - 1 - before


def _donor(connection: Connection, tenant: str, id_: str) -> _Donor:
    row, submission = found_with_submission(connection, tenant, id_)
    if submission.text is None:
        raise Expired("The document was erased under its contract's retention policy.")
    inputs = members.inputs_of(connection, id_)
    return _Donor(
        content=files.file_of(connection, id_) or submission.text,
        name=files.name_of(connection, id_),
        inherited=Inheritance(inputs=inputs, metadata=row.metadata, webhook=row.webhook),
    )


def _store(
    connection: Connection, caller: Caller, bundle: BundleRow, offer: Offer, changes: Sequence[_Change]
) -> list[Extraction]:
    found_bundle(connection, caller.tenant, bundle.id, lock=True)
    current = {each.extraction_id: each for each in members.of(connection, bundle.id, lock=True)}
    replaced: dict[str, MemberRow] = {}
    kept = []
    for change in changes:
        for share in change.planned.shares:
            member = current.get(share.member.extraction_id)
            # Pages that have been erased meanwhile must not come back in a new extraction.
            if member is None or (change.new and member.expired_at):
                raise Conflict(_CHANGED)
            if change.new:
                replaced[member.extraction_id] = member
            else:
                kept.append((member, change.planned.contract))
    for member in replaced.values():
        retire(connection, caller, member)
    # Afterwards, so that a record isn't held as the duplicate of one that has just been withdrawn.
    for member, contract in kept:
        confirm(connection, caller, member, contract, offer.type_of(contract))
    added = []
    for change in changes:
        if change.new:
            added.append(add_member(connection, bundle, change.new, Lane.AWAITED, 0))
            members.confirm(connection, added[-1].id, caller.name, offer.type_of(change.planned.contract))
    if added:
        bundles.revise(connection, bundle.id)
    return added
