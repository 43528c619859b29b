"""Changing a name's live version. Each function is one transaction, and holds the name throughout."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from assay.contracts.contract import Contract
from assay.contracts.translation import Translation
from assay.store import contracts, promotions
from assay.store.promotions import State
from assay.store.rows import PromotionRow
from assay.workflow.refusals import Conflict
from assay.workflow.releases.replaying import Replay


@dataclass(frozen=True, kw_only=True)
class Move:
    """From the version that was live when it was asked for, to another."""

    tenant: str
    live: Contract
    target: Contract
    asked_by: str
    reason: str | None
    max_records: int
    translation: Translation | None
    """From `live` to `target`."""


def begin(connection: Connection, move: Move, delay: float) -> PromotionRow:
    """Queue a replay. Asking again for the one that is under way gives that one."""
    if (under_way := _hold(connection, move)) is None:
        return _add(connection, move, State.REPLAYING, "The reviewed records are being replayed.", delay)
    if under_way.version != move.target.version:
        raise Conflict(
            f"Version {under_way.version} is being replayed. Wait for promotion {under_way.id}, or cancel it."
        )
    return under_way


def switch(connection: Connection, move: Move, status: State) -> PromotionRow:
    """Change the live version at once. A replay under way would undo that later, so it ends."""
    detail = f"{move.target.reference} was made live, with no replay."
    if under_way := _hold(connection, move):
        promotions.decide(connection, under_way.id, State.CANCELLED, detail)
    row = _add(connection, move, status, detail, 0)
    _make_live(connection, row, move.translation)
    return row


def conclude(
    connection: Connection, claimed: PromotionRow, replay: Replay, translation: Translation | None
) -> None:
    is_current = _is_live(connection, claimed.tenant, claimed.name, claimed.from_version, claimed.from_digest)
    if not promotions.renew(connection, claimed, 0, pairs=None):
        return
    if not is_current:
        status, detail = State.CANCELLED, "The live version changed during the replay. Promote again."
    elif replay.judgement.verdict == "no_worse":
        status, detail = State.PROMOTED, replay.summary
        _make_live(connection, claimed, translation)
    else:
        advice = (
            "Review more records" if replay.judgement.verdict == "too_few" else "Mend it in a new version"
        )
        status, detail = State.REFUSED, f"{replay.summary} {advice}, or force the promotion with a reason."
    promotions.decide(connection, claimed.id, status, detail, replay.stored())


def earlier_versions(history: Sequence[PromotionRow]) -> list[tuple[int, str]]:
    """The versions and digests that rolling back leads through, nearest first. It never leads forwards."""
    earlier: list[tuple[int, str]] = []
    for row in reversed(history):
        if row.status in (State.PROMOTED, State.FORCED):
            earlier.insert(0, (row.from_version, row.from_digest))
        elif row.status == State.ROLLED_BACK and (row.version, row.digest) in earlier:
            del earlier[: earlier.index((row.version, row.digest)) + 1]
    return earlier


def _hold(connection: Connection, move: Move) -> PromotionRow | None:
    """Hold the name, and give the promotion that is under way."""
    live = move.live
    if not _is_live(connection, move.tenant, live.name, live.version, live.digest):
        raise Conflict(
            f"Someone has just changed the live version of {live.name}. Look at it, and ask again."
        )
    latest = promotions.history(connection, move.tenant, live.name, 1)
    return next((row for row in latest if row.status == State.REPLAYING), None)


def _is_live(connection: Connection, tenant: str, name: str, version: int | None, digest: str) -> bool:
    held = contracts.hold(connection, tenant, name)
    if held.is_own:
        return (held.version, held.digest) == (version, digest)
    return held.live_version in (None, version)


def _add(connection: Connection, move: Move, status: State, detail: str, delay: float) -> PromotionRow:
    columns = {
        "from_version": move.live.version,
        "from_digest": move.live.digest,
        "version": move.target.version,
        "digest": move.target.digest,
        "status": status,
        "detail": detail,
        "asked_by": move.asked_by,
        "reason": move.reason,
        "max_records": move.max_records,
    }
    return promotions.add(connection, move.tenant, move.live.name, columns, delay)


def _make_live(connection: Connection, promotion: PromotionRow, translation: Translation | None) -> None:
    """The policy's `counted_paths` are those of the live version, so they follow its renames."""
    canary = contracts.hold(connection, promotion.tenant, promotion.name).canary
    changes = contracts.PolicyChanges(live_version=promotion.version)
    if canary and canary["version"] == promotion.version:
        changes["canary"] = None
    if translation and (policy := contracts.policy(connection, promotion.tenant, promotion.name)):
        changes["counted_paths"] = translation.paths(policy.counted_paths)
    contracts.change_policy(connection, promotion.tenant, promotion.name, changes)
