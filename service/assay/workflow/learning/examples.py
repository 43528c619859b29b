"""Reviewed records as examples: keeping the index true, and finding those most like a new document."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.names import learning_name
from assay.learning.likeness import is_copy, most_promising, similarities, sketch
from assay.learning.reviewed import MAX_CHARACTERS, Reviewed
from assay.store import examples
from assay.store.database import Database
from assay.store.rows import ExampleRow, ExtractionRow
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.versions import as_reviewed

_COMPARED = 32


def remember(connection: Connection, row: ExtractionRow, text: str) -> None:
    """A record that is corrected again gets a new serial, and so leaves any snapshot that had it."""
    forget(connection, row.id)
    name = learning_name(row.contract_name, row.contract_digest)
    if words := _sketch(row.tenant, name, text):
        examples.add(connection, row.id, row.tenant, name, words)


def forget(connection: Connection, extraction_id: str) -> None:
    examples.remove(connection, extraction_id)


@dataclass(frozen=True)
class Examples:
    database: Database
    contracts: Contracts

    async def similar(
        self,
        tenant: str,
        contract: Contract,
        text: str,
        *,
        up_to: int | None = None,
        before: str | None = None,
        without_copies: bool = False,
    ) -> tuple[Reviewed, ...]:
        """The nearest first. `up_to` is the last serial to use, and `before` the last extraction."""
        name = learning_name(contract.name, contract.digest)
        if not await self.database.look_up(examples.latest_serial, tenant, name):
            return ()
        rows = await self.database.read(_candidates, tenant, name, text, up_to)
        usable = []
        # Of two that are as near, the later review is the better guide, so it comes first.
        for row in sorted(rows, key=lambda row: -row.serial):
            if before is not None and row.extraction_id > before:
                continue
            if reviewed := await as_reviewed(self.contracts, tenant, contract, row):
                usable.append(reviewed)
        return await asyncio.to_thread(_nearest_first, text, usable, without_copies) if usable else ()


def _nearest_first(text: str, reviewed: Sequence[Reviewed], without_copies: bool) -> tuple[Reviewed, ...]:
    usable = [each for each in reviewed if not (without_copies and is_copy(text, each.text))]
    likeness = similarities(text, (each.text for each in usable))
    found = (replace(each, similarity=near) for each, near in zip(usable, likeness, strict=True))
    return tuple(sorted(found, key=lambda each: -each.similarity))


def _candidates(
    connection: Connection, tenant: str, name: str, text: str, up_to: int | None
) -> list[ExampleRow]:
    if not (words := _sketch(tenant, name, text)):
        return []
    serials = most_promising(examples.postings(connection, words, up_to), examples.POSTINGS_DEPTH, _COMPARED)
    return examples.load(connection, tenant, name, serials)


def _sketch(tenant: str, name: str, text: str) -> list[int]:
    return sketch(text, tenant, name) if len(text) <= MAX_CHARACTERS else []
