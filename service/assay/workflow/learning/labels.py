"""Reviewed records, which are labels: to replay under a new version, or to export for `assay eval`."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.migration import NotMigrated
from assay.contracts.names import learning_name
from assay.contracts.problems import InvalidInputs, UnusableContract
from assay.contracts.translation import Translation
from assay.findings import Status
from assay.jsonvalues import JsonObject, same
from assay.store import labels, reviews, tallies
from assay.store.database import Database
from assay.store.labels import Way
from assay.store.rows import ExtractionRow, LabelledRow
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.contents import Contents, LeftOut, Omission
from assay.workflow.learning.versions import is_quick, translated
from assay.workflow.refusals import NotFound

_AT_ONCE = 20
_DIGESTED_AT_ONCE = 65_536


@dataclass(frozen=True, kw_only=True)
class Label:
    """A document, and what a person made of it."""

    id: str
    """The extraction's."""
    version: int | None
    digest: str
    """With `version`, the contract that it was read under."""
    text: str
    inputs: JsonObject
    record: JsonObject | None
    """What the reviewer accepted. None if they rejected it."""
    unlabelled: Sequence[str]
    """The fields of which an imported case says nothing."""
    normalized: JsonObject
    """The other right spellings that it gives, by pointer."""


def text_digest(text: str) -> str:
    """The same for copies that differ only in case and spacing."""
    digest = sha256()
    # Piece by piece, since the words of a long text would take a gigabyte, and hold up every other thread.
    for start in range(0, len(text), _DIGESTED_AT_ONCE):
        words = text[start : start + _DIGESTED_AT_ONCE].casefold().split()
        digest.update("".join(words).encode(errors="surrogatepass"))
    return digest.hexdigest()


def add_label(
    connection: Connection, row: ExtractionRow, digest: str, way: Way, snapshot_id: str | None = None
) -> None:
    """`digest` is the document's `text_digest`, and `snapshot_id` the bound that it was drawn under."""
    place = {"tenant": row.tenant, "name": learning_name(row.contract_name, row.contract_digest)}
    labels.add(connection, row.id, **place, way=way, text_digest=digest, snapshot_id=snapshot_id)


def label_of(row: LabelledRow) -> Label:
    return Label(
        id=row.id,
        version=row.contract_version,
        digest=row.contract_digest,
        text=row.text,
        inputs=row.inputs,
        record=row.result["record"] if row.status == Status.ACCEPTED else None,
        unlabelled=row.result.get("unlabelled", ()),
        normalized=row.result.get("normalized", {}),
    )


async def labels_of(
    database: Database,
    tenant: str,
    contract: Contract,
    *,
    newest_first: bool = False,
    others_only: bool = False,
) -> AsyncIterator[Label]:
    """Each extraction, of any version, that a reviewer has decided and whose document is still kept."""
    of, after = (tenant, contract.name, contract.digest), None
    while rows := await database.read(reviews.decided, *of, after, _AT_ONCE, newest_first, others_only):
        after = rows[-1].id
        for row in rows:
            yield label_of(row)


class Export:
    """A contract's labels as cases of one version. Those of other versions are migrated.

    A value that this version refuses, such as a canary's new enum member, costs the case only that field.
    Such a case is marked `partial`.
    """

    def __init__(self, database: Database, contracts: Contracts, tenant: str, contract: Contract) -> None:
        self._database = database
        self._contracts = contracts
        self._tenant = tenant
        self._contract = contract

    async def cases(self) -> AsyncIterator[JsonObject]:
        async for label in labels_of(self._database, self._tenant, self._contract):
            if not isinstance(case := await self.case(label), Omission):
                yield case

    async def contents(self) -> Contents:
        """What `cases` would give now, and every review that it wouldn't."""
        contract, read = self._contract, self._database.read
        cases, expired, reported = await read(tallies.reviewed, self._tenant, contract.name, contract.digest)
        partial, omitted = 0, Counter[tuple[Omission, int | None, str]]()
        # This version's own labels are cases as they stand, so only the others have to be tried.
        async for label in labels_of(self._database, self._tenant, contract, others_only=True):
            if isinstance(case := await self.case(label), Omission):
                omitted[case, label.version, label.digest] += 1
            else:
                cases += 1
                partial += "partial" in case
        left_out = [
            LeftOut(why, count, version, await self._is_stored(version, digest))
            for (why, version, digest), count in omitted.items()
        ]
        left_out += [LeftOut(Omission.EXPIRED, expired), LeftOut(Omission.REPORTED, reported)]
        return Contents(cases, partial, [each for each in left_out if each.count])

    async def case(self, label: Label) -> JsonObject | Omission:
        contracts, contract = self._contracts, self._contract
        try:
            source = await contracts.load(self._tenant, contract.name, label.version, label.digest)
            translation = await contracts.translation(self._tenant, source, contract)
            inputs = translation.inputs(label.inputs) if translation else label.inputs
            await contracts.check_inputs(contract, inputs)
            case: JsonObject = {"id": label.id, "text": label.text, "inputs": inputs}
            if label.record is None:
                # The most that the checks can do with a document that a person rejects is to ask one.
                return case | {"expected_status": Status.NEEDS_REVIEW}
            if translation is None:
                return Omission.NO_MIGRATION
            if is_quick(translation, label.text):
                return case | _expectation(label, label.record, translation)
            return case | await asyncio.to_thread(_expectation, label, label.record, translation)
        except NotMigrated:
            return Omission.MISFIT
        except InvalidInputs:
            return Omission.INPUTS
        except UnusableContract:
            return Omission.UNUSABLE

    async def _is_stored(self, version: int | None, digest: str) -> bool:
        """A bundled version that the tenant's own has since hidden is not."""
        with suppress(NotFound, UnusableContract):
            found = await self._contracts.find(self._tenant, f"{self._contract.name}@{version}")
            return found.digest == digest
        return False


def _expectation(label: Label, reviewed: JsonObject, translation: Translation) -> JsonObject:
    target = translation.target
    record, unlabelled = translation.record(reviewed), translation.unlabelled(label.unlabelled)
    is_partial = any(target.schema.problems(record, "", may_lack=frozenset()))
    if is_partial:
        rest = translated(translation, label.text, reviewed, list(label.unlabelled))
        record, unlabelled = rest.record, list(rest.unlabelled)
        if not target.schema.without_given(record):
            raise NotMigrated(f"None of the record's values fits {target.reference}.")
    normalized = {}
    for old, spelling in label.normalized.items():
        new = translation.path(old)
        is_kept = new is not None and same(pointers.get(reviewed, old), pointers.get(record, new))
        if new and is_kept and target.shape.at(new):
            normalized[new] = spelling
    notes = {"unlabelled": unlabelled, "normalized": normalized, "partial": is_partial}
    return {"expected": record} | {name: note for name, note in notes.items() if note}
