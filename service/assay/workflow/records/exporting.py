"""A contract's records as a file, which is written while it is sent.

Each page of records is one short read. Nothing of the database's is held between pages, so a slow reader
keeps no connection or transaction open.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import cast

from assay.contracts.names import INLINE, INLINE_REFERENCE, learning_name, parse_filter
from assay.contracts.problems import UnusableContract
from assay.contracts.schema import Schema
from assay.contracts.shapes import Shape
from assay.exports.formats import ExportFormat, Writer, writer_for
from assay.exports.layout import NoSuchList, require_list
from assay.findings import OUTCOMES, Status
from assay.jsonvalues import Json, JsonObject, dumps, loads, same
from assay.sharing.quota import Quota
from assay.store import contracts, exports, extractions
from assay.store.database import Database
from assay.store.exports import ExportScope, ListedRow
from assay.store.reach import Reach
from assay.store.rows import FoundRow
from assay.workflow.access.reach import require_contract, require_name
from assay.workflow.contracts.registry import Contracts
from assay.workflow.records.settling import millisecond_of, moment_of, settle
from assay.workflow.records.showing import extraction_of
from assay.workflow.refusals import Invalid

_PAGE = 200
_BATCH_CHARACTERS = 2**19
"""Results are loaded about this much at a time. In memory they take some ten times that."""
_MOST_CONTRACTS = 100


@dataclass(frozen=True, kw_only=True)
class ExportRequest:
    contract: str
    """A `name`, a `name@version`, `inline@digest`, or `inline` for every inline contract."""
    format: ExportFormat = ExportFormat.JSONL
    statuses: Sequence[str] = (Status.ACCEPTED,)
    since: datetime | None = None
    until: datetime | None = None
    """A record belongs if `since <= decided_at < until`."""
    metadata: JsonObject = field(default_factory=dict)
    rows: str | None = None
    bom: bool = True


@dataclass(kw_only=True)
class RecordExport:
    """An export whose window is closed. The counts are final once `pieces` has ended."""

    until: datetime
    """The `since` of the next export."""
    pieces: AsyncGenerator[bytes, None] = field(init=False)
    records: int = 0
    revised: int = 0
    """How many were accepted once before, and then reported. An earlier export may have them."""


class Exporter:
    def __init__(self, database: Database, registry: Contracts) -> None:
        self._database = database
        self._contracts = registry
        # However many export at once, at most two of them use a connection or a core.
        self._turns = Quota(total=2, per_tenant=1)

    async def begin(self, reach: Reach, asked: ExportRequest) -> RecordExport:
        """Whatever is wrong with the request is raised here, before there is a byte to send."""
        _check(asked)
        inline = INLINE_REFERENCE.fullmatch(asked.contract)
        name, version = (INLINE, None) if inline else parse_filter(asked.contract)
        current = await self._current_shapes(reach, asked.contract)
        since = millisecond_of(asked.since) if asked.since else 0
        until = await settle(self._database, millisecond_of(asked.until) if asked.until else None)
        if since > until:
            end = moment_of(until).isoformat()
            raise Invalid(f"The export would start later than it ends, which is at {end}. Start it earlier.")
        scopes = [
            ExportScope(
                reach=reach.under(name),
                version=version,
                digest=inline[1] if inline else None,
                status=status,
                since=since,
                until=until,
            )
            for status in OUTCOMES
            if status in asked.statuses
        ]
        shapes: dict[str, list[Shape]] = {}
        if asked.format is not ExportFormat.JSONL:
            for digest, shape in (await self._with_shapes_in(scopes, current)).items():
                shapes.setdefault(learning_name(name or INLINE, digest), []).append(shape)
        if asked.rows is not None and shapes:
            try:
                await asyncio.to_thread(require_list, asked.rows, list(chain.from_iterable(shapes.values())))
            except NoSuchList as error:
                raise Invalid(str(error)) from error
        export = RecordExport(until=moment_of(until))
        export.pieces = self._pieces(export, asked, scopes, shapes)
        return export

    async def _current_shapes(self, reach: Reach, contract: str) -> dict[str, Shape]:
        """That of the version which is meant now, by its digest. So an empty export has its columns too."""
        if contract == INLINE:
            require_name(reach, INLINE)
            return {}
        await require_contract(self._database, reach, contract)
        with suppress(UnusableContract):  # Its Python rule was uninstalled, say. Its records are still there.
            found = await self._contracts.find(reach.tenant, contract)
            return {found.digest: found.shape}
        return {}

    async def _with_shapes_in(
        self, scopes: Sequence[ExportScope], known: dict[str, Shape]
    ) -> dict[str, Shape]:
        shapes = dict(known)
        for scope in scopes:
            async with self._turns.take():
                digests = await self._database.read(exports.digests, scope, _MOST_CONTRACTS + 1)
            if len({*shapes, *digests}) > _MOST_CONTRACTS:
                raise Invalid(
                    f"These records were read under more than {_MOST_CONTRACTS} contracts or versions, which "
                    "is too many for a spreadsheet. Name one, give a shorter time, or ask for JSON Lines."
                )
            for digest in digests:
                if digest not in shapes and (
                    row := await self._database.read(contracts.written, scope.reach.tenant, digest)
                ):
                    shapes[digest] = await asyncio.to_thread(_shape_of, cast(JsonObject, row.written))
        return shapes

    async def _pieces(
        self,
        export: RecordExport,
        asked: ExportRequest,
        scopes: Sequence[ExportScope],
        shapes: dict[str, list[Shape]],
    ) -> AsyncGenerator[bytes, None]:
        statuses = [scope.status for scope in scopes]
        writer = await asyncio.to_thread(
            writer_for, asked.format, shapes, rows=asked.rows, statuses=statuses, bom=asked.bom
        )
        # One thread does all the writing. So if the reader goes away, the writer is closed only after the
        # step that was under way, and a task that is being cancelled needn't wait for either.
        thread = ThreadPoolExecutor(1, "export")
        on_thread = asyncio.get_running_loop().run_in_executor
        try:
            yield await on_thread(thread, writer.start)
            for scope in scopes:
                async with aclosing(self._batches(scope, asked.metadata)) as batches:
                    async for batch in batches:
                        async with self._turns.take():
                            found = await self._load(scope, batch)
                            piece = await on_thread(thread, _written, writer, found, asked.format)
                        export.records += len(found)
                        export.revised += sum(listed.reports > 0 for listed, _ in found)
                        yield piece
            rest = writer.finish()
            while (last := await on_thread(thread, next, rest, None)) is not None:
                yield last
        finally:
            thread.submit(writer.close)
            thread.shutdown(wait=False)

    async def _batches(
        self, scope: ExportScope, metadata: JsonObject
    ) -> AsyncGenerator[list[ListedRow], None]:
        after = None
        while True:
            async with self._turns.take():
                page = await self._database.read(exports.page, scope, after, _PAGE)
                wanted = await asyncio.to_thread(_having, metadata, page) if metadata else page
            for batch in _in_batches(wanted):
                yield batch
            if len(page) < _PAGE:
                return
            after = page[-1]

    async def _load(self, scope: ExportScope, batch: Sequence[ListedRow]) -> list[tuple[ListedRow, FoundRow]]:
        """Without any that was erased, reported or decided since it was listed. It has left the window."""
        rows = await self._database.read(
            extractions.find_each, scope.reach.tenant, [each.id for each in batch]
        )
        by_id = {row.id: row for row in rows}
        found = []
        for listed in batch:
            row = by_id.get(listed.id)
            if row and (row.status, row.decided_at) == (scope.status, listed.decided_at):
                found.append((listed, row))
        return found


def _check(asked: ExportRequest) -> None:
    if not asked.statuses or not set(asked.statuses) <= set(OUTCOMES):
        raise Invalid(f"Give `status` as one or more of {', '.join(OUTCOMES)}.")
    if asked.rows is not None and asked.format is ExportFormat.JSONL:
        raise Invalid("`rows` is for CSV and workbooks. In JSON Lines a record keeps its lists.")


def _shape_of(written: JsonObject) -> Shape:
    """From the schema alone, since the contract's Python rules may no longer be installed."""
    return Schema(written.get("schema", written), "").shape


def _having(wanted: JsonObject, page: Sequence[ListedRow]) -> list[ListedRow]:
    """Metadata is compared here, since PostgreSQL's JSON functions refuse some of what it may hold."""
    found = []
    for row in page:
        metadata = cast(JsonObject, loads(row.metadata))
        if all(key in metadata and _matches(metadata[key], value) for key, value in wanted.items()):
            found.append(row)
    return found


def _matches(stored: Json, wanted: Json) -> bool:
    """A command line and a form can send only text, so `"17"` finds the number 17 too."""
    return same(stored, wanted) or (not isinstance(stored, str) and dumps(stored) == wanted)


def _in_batches(rows: Sequence[ListedRow]) -> Iterator[list[ListedRow]]:
    batch: list[ListedRow] = []
    size = 0
    for row in rows:
        if batch and size + row.size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += row.size
    if batch:
        yield batch


def _written(writer: Writer, found: Sequence[tuple[ListedRow, FoundRow]], kind: ExportFormat) -> bytes:
    pieces = []
    for listed, row in found:
        result = row.final_result
        if kind is not ExportFormat.JSONL:  # A spreadsheet shows no evidence, which is most of the work.
            result = result | {"fields": {}}
        further = {"file_name": listed.name, "revision": listed.reports + 1}
        pieces.append(writer.add(extraction_of(row, result).as_plain() | further))
    return b"".join(pieces)
