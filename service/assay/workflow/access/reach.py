"""Keeping a caller within its reach. What lies outside gets the same refusal as what doesn't exist.

A request can name a thing in three ways, and each has one gate:

- In its path. `api.guard.admit` calls these checks before any route or page runs.
- In its body or query, as a contract to use. Whoever looks that up calls `require_contract` first.
- By listing. The store's lists and counts take a `Reach`, and put it into their SQL.
"""

import re

from assay.contracts.contract import Contract
from assay.contracts.names import INLINE, INLINE_REFERENCE, parse_reference
from assay.jsonvalues import JsonObject
from assay.store import bundles, extractions
from assay.store.columns import ID_PATTERN
from assay.store.database import Database
from assay.store.reach import Reach
from assay.workflow.refusals import (
    Forbidden,
    no_such_bundle,
    no_such_contract,
    no_such_digest,
    no_such_extraction,
)


async def require_extraction(database: Database, reach: Reach, id_: str) -> None:
    if reach.is_whole:  # Every look-up is within one tenant anyway.
        return
    if not re.fullmatch(ID_PATTERN, id_) or not await database.look_up(extractions.is_within, reach, id_):
        raise no_such_extraction()


async def require_bundle(database: Database, reach: Reach, id_: str) -> None:
    if reach.is_whole:
        return
    if not re.fullmatch(ID_PATTERN, id_) or not await database.look_up(bundles.is_within, reach, id_):
        raise no_such_bundle()


def require_name(reach: Reach, name: str, version: int | None = None) -> None:
    if not reach.has_contract(name):
        raise no_such_contract(name, version)


async def require_contract(database: Database, reach: Reach, asked: str | JsonObject | Contract) -> None:
    """`asked` is anything that `Contracts.find` takes."""
    if reach.is_whole:
        return
    if isinstance(asked, Contract):
        require_name(reach, asked.name, asked.version)
    elif not isinstance(asked, str):
        if not reach.has_contract(INLINE):
            raise Forbidden("This key is limited to stored contracts. List the contracts, and name one.")
    elif inline := INLINE_REFERENCE.fullmatch(asked):
        # A digest finds any contract that the tenant has used, whoever sent it and whatever its name.
        if not await database.read(extractions.used_inline, reach, inline[1]):
            raise no_such_digest()
    else:
        require_name(reach, *parse_reference(asked))
