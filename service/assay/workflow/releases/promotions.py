"""Promoting a version and rolling back.

A replay can take hours, so a promotion is stored first and worked on under a lease, like an extraction.
Its progress is saved with each renewal, and any replica can go on from there.
"""

import asyncio
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from assay.apart.pool import Pool
from assay.contracts.contract import Contract
from assay.contracts.names import MAX_VERSION
from assay.contracts.problems import UnusableContract
from assay.engines.base import Engine, EngineUnavailable
from assay.evaluation.paired import Pair
from assay.settings import Settings
from assay.store import promotions
from assay.store.columns import ID_PATTERN
from assay.store.database import Database, DatabaseUnavailable
from assay.store.formats.releases import pair_from, stored_pair
from assay.store.promotions import State
from assay.store.rows import PromotionRow
from assay.workflow.access.keys import Caller
from assay.workflow.contracts.registry import Contracts
from assay.workflow.loops import LeaseLost, repeat, while_leased
from assay.workflow.refusals import Conflict, Invalid, NotFound
from assay.workflow.releases import releases
from assay.workflow.releases.replaying import DEFAULT_RECORDS, MAX_RECORDS, Replay, Replayer, Side
from assay.workflow.tasks import TaskBuilder
from assay.workflow.views import View

HISTORY = 1000
_POLL_SECONDS = 1
_WATCH_SECONDS = 0.2

log = logging.getLogger(__name__)


class NewPromotion(View):
    model_config = ConfigDict(extra="forbid")

    version: int | None = Field(None, ge=1, le=MAX_VERSION, strict=True)
    """The version to make live. A roll-back may leave it out, for the one that was live before."""
    roll_back: bool = Field(False, strict=True)
    """Go back at once to a version that was live earlier."""
    force: bool = Field(False, strict=True)
    """Promote at once, with no replay. It takes a `reason`."""
    reason: str | None = Field(None, max_length=2000)
    max_records: int = Field(DEFAULT_RECORDS, ge=1, le=MAX_RECORDS, strict=True)
    """How many of the latest reviewed records to replay."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.version is None and not self.roll_back:
            raise ValueError("Give the `version` to promote, or `roll_back`")
        if self.force and self.roll_back:
            raise ValueError("A roll-back has no replay to skip; leave out `force`")
        if self.force and not (self.reason or "").strip():
            raise ValueError("Give a `reason` with `force`")
        return self


class Promotion(View):
    """A change of the live version, or an attempt at one."""

    id: str
    name: str
    from_version: int
    version: int
    status: State
    detail: str
    asked_by: str
    reason: str | None
    replayed: int
    """How many reviewed records have been read again so far."""
    replay: Replay | None
    created_at: datetime
    decided_at: datetime | None


class Promotions:
    def __init__(
        self, settings: Settings, database: Database, contracts: Contracts, tasks: TaskBuilder, pool: Pool
    ) -> None:
        self.replayer = Replayer(settings, database, contracts, tasks, pool)
        self._database = database
        self._contracts = contracts
        self._lease_seconds = settings.lease_seconds
        self._wake = asyncio.Event()

    async def ask(
        self, caller: Caller, name: str, asked: NewPromotion, *, reserved: bool = False
    ) -> Promotion:
        """Store a promotion. Other processes leave a `reserved` one alone until this one can `run` it."""
        tenant = caller.tenant
        live = await self._contracts.find(tenant, name)
        if asked.version == live.version:
            raise Conflict(f"{live.reference} is live already.")
        if asked.roll_back:
            target = await self._earlier(tenant, live, asked.version)
        else:
            target = await self._contracts.find(tenant, f"{name}@{asked.version}")
        move = releases.Move(
            tenant=tenant,
            live=live,
            target=target,
            asked_by=caller.name,
            reason=asked.reason,
            max_records=asked.max_records,
            translation=await self._contracts.translation(tenant, live, target),
        )
        if asked.force or asked.roll_back:
            status = State.FORCED if asked.force else State.ROLLED_BACK
            return _shown(await self._database.write(releases.switch, move, status))
        for contract in (live, target):
            await self._contracts.keep(tenant, contract)
        row = await self._database.write(releases.begin, move, self._lease_seconds if reserved else 0)
        self._wake.set()
        return _shown(row)

    async def get(self, tenant: str, name: str, id_: str) -> Promotion:
        is_id = re.fullmatch(ID_PATTERN, id_)
        row = await self._database.read(promotions.find, tenant, name, id_) if is_id else None
        if row is None:
            raise NotFound(f"{name} has no promotion with that id.")
        return _shown(row)

    async def history(self, tenant: str, name: str) -> list[Promotion]:
        """The latest, newest first."""
        await self._contracts.find(tenant, name)
        return [_shown(row) for row in await self._database.read(promotions.history, tenant, name, HISTORY)]

    async def wait(self, tenant: str, promotion: Promotion, seconds: float) -> Promotion:
        """The promotion once it is decided, by whichever process, or as it is when the time is up."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        while promotion.status is State.REPLAYING and clock() < deadline:
            await asyncio.sleep(_WATCH_SECONDS)
            promotion = await self.get(tenant, promotion.name, promotion.id)
        return promotion

    async def cancel(self, caller: Caller, name: str, id_: str) -> Promotion:
        await self.get(caller.tenant, name, id_)
        detail = f"{caller.name} cancelled it."
        if not await self._database.write(promotions.decide, id_, State.CANCELLED, detail):
            raise Conflict("This promotion is over. To undo one that went through, roll back.")
        return await self.get(caller.tenant, name, id_)

    async def work(self, engine: Engine) -> None:
        """Replay what is waiting until cancelled, one promotion at a time to leave room for live work."""

        async def replay_promotions() -> None:
            for id_ in await self._database.read(promotions.due):
                with suppress(EngineUnavailable):
                    await engine.ready()
                    await self.run(id_, engine)

        await repeat(replay_promotions, _POLL_SECONDS, self._wake)

    async def run(
        self, id_: str, engine: Engine, on_progress: Callable[[int], None] = lambda _: None
    ) -> None:
        """Take a promotion to its end, unless another process has it. After an outage it waits again."""
        claimed = await self._database.write(promotions.claim, id_, self._lease_seconds)
        if claimed is None:
            return
        pairs = {label_id: pair_from(stored) for label_id, stored in (claimed.pairs or {}).items()}
        try:
            replay = await while_leased(
                self._replay(claimed, engine, pairs, on_progress),
                renew=lambda: self._save(claimed, pairs, self._lease_seconds),
                lease_seconds=self._lease_seconds,
            )
            translation = await self._contracts.translation(claimed.tenant, *await self._versions(claimed))
            await self._database.write(releases.conclude, claimed, replay, translation)
        except LeaseLost:
            return
        except (EngineUnavailable, DatabaseUnavailable):
            await self._save(claimed, pairs, _POLL_SECONDS)
            raise
        except UnusableContract as error:
            await self._database.write(promotions.decide, id_, State.REFUSED, str(error))
        except Exception:
            log.exception("Promotion %s raised an error.", id_)
            detail = "Assay failed on the replay. Its log shows where, under this promotion's id."
            await self._database.write(promotions.decide, id_, State.CANCELLED, detail)

    async def _replay(
        self, row: PromotionRow, engine: Engine, pairs: dict[str, Pair], on_progress: Callable[[int], None]
    ) -> Replay:
        old, new = [Side(contract, engine) for contract in await self._versions(row)]
        return await self.replayer.replay(row.tenant, old, new, row.max_records, pairs, on_progress)

    async def _versions(self, row: PromotionRow) -> tuple[Contract, Contract]:
        old = await self._contracts.load(row.tenant, row.name, row.from_version, row.from_digest)
        return old, await self._contracts.load(row.tenant, row.name, row.version, row.digest)

    async def _save(self, claimed: PromotionRow, pairs: dict[str, Pair], seconds: float) -> bool:
        stored = {label_id: stored_pair(pair) for label_id, pair in pairs.items()}
        return await self._database.write(promotions.renew, claimed, seconds, stored)

    async def _earlier(self, tenant: str, live: Contract, wanted: int | None) -> Contract:
        history = await self._database.read(promotions.history, tenant, live.name)
        for version, digest in releases.earlier_versions(history):
            if version != live.version and wanted in (None, version):
                # It may be a bundled version that the tenant's own name has since hidden.
                with suppress(NotFound):
                    contract = await self._contracts.find(tenant, f"{live.name}@{version}")
                    if contract.digest == digest:
                        return contract
        which = f"Version {wanted} was not" if wanted else "No version was"
        raise Invalid(
            f"{which} live before {live.reference}, so there is no rolling back. Promote one instead."
        )


def _shown(row: PromotionRow) -> Promotion:
    replay = Replay.from_stored(row.replay) if row.replay else None
    return Promotion(
        id=row.id,
        name=row.name,
        from_version=row.from_version,
        version=row.version,
        status=row.status,
        detail=row.detail,
        asked_by=row.asked_by,
        reason=row.reason,
        replayed=replay.judgement.records.records if replay else len(row.pairs or ()),
        replay=replay,
        created_at=row.created_at,
        decided_at=row.decided_at,
    )
