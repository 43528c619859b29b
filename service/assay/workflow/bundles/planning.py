"""What a reviewer's list of documents means for a bundle's members. It reads and writes nothing."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from assay.contracts.contract import Contract
from assay.store.members import MemberRow
from assay.workflow.refusals import Conflict, Expired, Invalid


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """One document as the reviewer sees it."""

    place: range | str
    """Its pages, or else the id of a member, whose pages stay as they are."""
    contract: Contract | None
    """None if it fits none."""


class Share(NamedTuple):
    """The pages that a document takes from one member, by their numbers in the bundle."""

    member: MemberRow
    pages: range


@dataclass(frozen=True)
class Planned:
    shares: Sequence[Share]
    contract: Contract | None

    @property
    def pages(self) -> range:
        first, last = self.shares[0].pages, self.shares[-1].pages
        return range(first.start, last.stop)

    @property
    def whole_member(self) -> MemberRow | None:
        """The one that has just these pages."""
        member = self.shares[0].member
        return member if member.pages == self.pages else None

    @property
    def kept(self) -> MemberRow | None:
        """The member that the reviewer confirms as it is."""
        if (member := self.whole_member) is None:
            return None
        if self.contract is None:
            return None if member.is_recognised else member
        has = member.contract_name, member.contract_digest
        return member if member.is_recognised and has == (self.contract.name, self.contract.digest) else None


def plan(members: Sequence[MemberRow], documents: Sequence[Wanted]) -> list[Planned]:
    """In the order of the file. A member that the documents don't touch is left as it is."""
    by_id = {member.extraction_id: member for member in members}
    paged = [member for member in members if member.pages]
    planned = []
    for document in documents:
        if isinstance(document.place, range):
            shares = _shares_of(document.place, paged)
        elif member := by_id.get(document.place):
            shares = [Share(member, member.pages)]
        else:
            raise Conflict(f"{document.place} is not one of the bundle's extractions now. Read it again.")
        planned.append(Planned(shares, document.contract))
    planned.sort(key=lambda each: (each.shares[0].member.enclosure, each.pages.start))
    _require_each_page_once(planned)
    for each in planned:
        if not each.kept and any(share.member.expired_at for share in each.shares):
            raise Expired(f"{_named(each.pages)} erased under a retention policy, so it can't be cut anew.")
    return planned


def _shares_of(pages: range, paged: Sequence[MemberRow]) -> list[Share]:
    shares: list[Share] = []
    page = pages.start
    while page < pages.stop:
        index = bisect_right(paged, page, key=lambda member: member.pages.start) - 1
        if index < 0 or page not in (member := paged[index]).pages:
            raise Invalid(f"The bundle has no page {page}, or its extraction has been erased.")
        if shares and member.enclosure != shares[0].member.enclosure:
            raise Invalid(f"Page {page} starts another attachment, so it must start a document too.")
        shares.append(Share(member, range(page, min(member.pages.stop, pages.stop))))
        page = shares[-1].pages.stop
    return shares


def _require_each_page_once(planned: Sequence[Planned]) -> None:
    taken: dict[str, list[Share]] = {}
    for each in planned:
        for share in each.shares:
            taken.setdefault(share.member.extraction_id, []).append(share)
    for id_, shares in taken.items():
        whole = shares[0].member.pages
        if not whole and len(shares) > 1:
            raise Invalid(f"{id_} is given twice.")
        edges = [range(whole.start), *(share.pages for share in shares), range(whole.stop, whole.stop)]
        for before, after in pairwise(edges):
            if after.start < before.stop:
                raise Invalid(f"Page {after.start} is in two documents. Give each page to one.")
            if after.start > before.stop:
                raise Invalid(
                    f"Page {before.stop} is in no document. Give it to one, whose contract may be null."
                )


def _named(pages: range) -> str:
    return f"The document from page {pages.start} was" if pages else "The document was"
