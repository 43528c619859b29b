"""Reviewed records, which are labels: to replay under a new version, or to export for `assay eval`."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.migration import Migrator, NotMigrated, placeholders, require_fit
from assay.contracts.problems import InvalidInputs, UnusableContract
from assay.findings import Status
from assay.jsonvalues import JsonObject, same
from assay.store import labels, reviews
from assay.store.database import Database
from assay.store.labels import Way
from assay.store.rows import ExtractionRow, LabelledRow
from assay.workflow.contracts.registry import Contracts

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
    place = {"tenant": row.tenant, "name": row.contract_name}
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
    database: Database, tenant: str, name: str, *, newest_first: bool = False
) -> AsyncIterator[Label]:
    """Every extraction of a contract's name that a reviewer has decided, and whose document is still kept."""
    after = None
    while rows := await database.read(reviews.decided, tenant, name, after, _AT_ONCE, newest_first):
        after = rows[-1].id
        for row in rows:
            yield label_of(row)


class Export:
    """A contract's labels as cases of one version. Those of earlier versions are migrated."""

    def __init__(self, database: Database, contracts: Contracts, tenant: str, contract: Contract) -> None:
        self.left_out = 0
        """How many labels so far can't be read as this version."""
        self._database = database
        self._contracts = contracts
        self._tenant = tenant
        self._contract = contract
        self._migrators: dict[str, list[Migrator]] = {contract.digest: []}

    async def cases(self) -> AsyncIterator[JsonObject]:
        async for label in labels_of(self._database, self._tenant, self._contract.name):
            try:
                case = await self.case(label)
            except (NotMigrated, InvalidInputs, UnusableContract):
                self.left_out += 1
            else:
                yield case

    async def case(self, label: Label) -> JsonObject:
        await self._contracts.check_inputs(self._contract, label.inputs)
        case: JsonObject = {"id": label.id, "text": label.text, "inputs": label.inputs}
        if (record := label.record) is None:
            # The most that the checks can do with a document that a person rejects is to ask one.
            return case | {"expected_status": Status.NEEDS_REVIEW}
        unlabelled = list(label.unlabelled)
        for migrator in await self._migrators_for(label):
            record = migrator.apply(record)
            unlabelled += placeholders(migrator.contract)
        require_fit(record, self._contract)
        # Nobody has reviewed the values that a migration makes up.
        unlabelled = [path for path in dict.fromkeys(unlabelled) if self._contract.shape.at(path)]
        normalized = {
            path: spelling
            for path, spelling in label.normalized.items()
            if self._contract.shape.at(path)
            and same(pointers.get(label.record, path), pointers.get(record, path))
        }
        notes = {"unlabelled": unlabelled, "normalized": normalized}
        return case | {"expected": record} | {name: note for name, note in notes.items() if note}

    async def _migrators_for(self, label: Label) -> list[Migrator]:
        if label.digest not in self._migrators:
            source = await self._contracts.load(
                self._tenant, self._contract.name, label.version, label.digest
            )
            steps = await self._contracts.steps(self._tenant, source, self._contract)
            self._migrators[label.digest] = [Migrator(step) for step in steps]
        return self._migrators[label.digest]
