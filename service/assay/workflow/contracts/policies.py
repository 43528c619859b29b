"""The policy of a contract's name: its keys, how it is stored, and which paths it may name."""

import secrets
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from hashlib import sha256
from itertools import islice
from typing import Annotated, Self, cast

from pydantic import ConfigDict, Field
from sqlalchemy import Connection

from assay import pointers
from assay.contracts.bundled import bundled_contracts
from assay.contracts.contract import Contract
from assay.contracts.names import MAX_VERSION
from assay.contracts.shapes import Shape, either
from assay.jsonvalues import dumps
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from assay.store import contracts
from assay.store.contracts import PolicyChanges
from assay.store.formats.releases import StoredCanary
from assay.workflow.refusals import Invalid
from assay.workflow.views import View

_MAX_HINTS = 2000
_Pointer = Annotated[str, Field(pattern="^/", max_length=1000)]


class Canary(View):
    """A version on trial."""

    model_config = ConfigDict(extra="forbid")

    version: int = Field(ge=1, le=MAX_VERSION, strict=True)
    share: float = Field(ge=0, le=1, strict=True)
    """How much of the bare name's traffic it gets, from 0 to 1."""

    @classmethod
    def from_stored(cls, stored: StoredCanary) -> Self:
        return cls(version=stored["version"], share=float(stored["share"]))

    def stored(self) -> StoredCanary:
        return StoredCanary(version=self.version, share=self.share)

    def draws(self, idempotency_key: str | None) -> bool:
        """One key gets one answer on any replica, and a key that is drawn stays so as the share grows."""
        lot = f"{self.version} {idempotency_key or secrets.token_hex()}".encode(errors="surrogatepass")
        return int.from_bytes(sha256(lot).digest()[:6]) < self.share * 2**48


class Policy(View):
    """A tenant's changeable settings for a contract's name."""

    model_config = ConfigDict(extra="forbid")

    retention_days: float | None = Field(None, ge=0, le=36_500, strict=True)
    """Erase a decided extraction's document this long after it was submitted. Null keeps it."""
    redact_paths: list[_Pointer] = Field([], max_length=1000)
    """JSON Pointers to the values that are erased with the document. `*` is every item of a list."""
    canary: Canary | None = None
    max_error: float | None = Field(None, ge=0.0001, le=0.5, strict=True)
    """The most that may be wrong, of the records accepted without a review. Null holds no bound."""
    counted_paths: list[_Pointer] = Field([], max_length=1000)
    """The fields whose being wrong makes a record wrong. Empty means all."""
    audit_rate: float | None = Field(None, gt=0, le=1, strict=True)
    """The share of documents that are drawn for review. Null is 0.05 with `max_error`, and otherwise none."""
    min_confidence: float | None = Field(DEFAULT_MIN_CONFIDENCE, ge=0, le=1, strict=True)
    """Without `max_error`, a record that is less sure goes to review. 0 holds none. Null is the default."""


def policy_of(connection: Connection, tenant: str, name: str) -> Policy:
    row = contracts.policy(connection, tenant, name)
    if row is None:
        return Policy()
    return Policy(
        retention_days=row.retention_days,
        redact_paths=row.redact_paths,
        canary=Canary.from_stored(row.canary) if row.canary else None,
        max_error=row.max_error,
        counted_paths=row.counted_paths,
        audit_rate=row.audit_rate,
        min_confidence=DEFAULT_MIN_CONFIDENCE if row.min_confidence is None else row.min_confidence,
    )


def replace_policy(connection: Connection, tenant: str, name: str, policy: Policy) -> None:
    """Whoever sets only a retention period doesn't mean to turn an error bound off, and wouldn't notice."""
    contracts.hold(connection, tenant, name)  # Or a bound could be set between the check and the write.
    in_use = policy_of(connection, tenant, name).model_dump(exclude_defaults=True)
    if dropped := [key for key in in_use if key not in policy.model_fields_set]:
        off = Policy().model_dump(include=set(dropped))
        raise Invalid(
            f"This would reset {', '.join(f'`{key}`' for key in dropped)}, which the body leaves out. "
            f"Use PATCH to change only the keys that you send or, if you mean it, add {dumps(off)}."
        )
    contracts.change_policy(connection, tenant, name, _columns_of(policy, Policy.model_fields))


def merge_policy(connection: Connection, tenant: str, name: str, policy: Policy) -> None:
    """Change only the keys that were given."""
    contracts.change_policy(connection, tenant, name, _columns_of(policy, policy.model_fields_set))


def _columns_of(policy: Policy, keys: Collection[str]) -> PolicyChanges:
    """The columns for these of the policy's keys. A key and its column have one name."""
    columns = PolicyChanges(
        retention_days=policy.retention_days,
        redact_paths=policy.redact_paths,
        canary=policy.canary.stored() if policy.canary else None,
        max_error=policy.max_error,
        counted_paths=policy.counted_paths,
        audit_rate=policy.audit_rate,
        # Left at its default, it follows the default of the release that runs.
        min_confidence=policy.min_confidence if "min_confidence" in policy.model_fields_set else None,
    )
    return cast(PolicyChanges, {key: value for key, value in columns.items() if key in keys})


def require_redactable(versions: Sequence[Contract], paths: Sequence[str]) -> None:
    """A misspelt path would erase nothing, and nobody would know. The newest of the `versions` comes last."""
    newest = versions[-1]
    bundled = bundled_contracts().get(newest.name, {}).values()  # Its records outlive its being hidden.
    for path in paths:
        if not any(has_field(contract.shape, path) for contract in (*versions, *bundled)):
            hint = _hint(newest, path)
            raise Invalid(f"No version of {newest.name} has `{path}`, so it would erase nothing.{hint}")


def require_countable(live: Contract, paths: Sequence[str]) -> None:
    """Nothing is ever wrong at a misspelt path, so any bound would seem to hold."""
    for path in paths:
        if not live.shape.at(path):
            raise Invalid(f"{live.reference} has no `{path}` to count.{_hint(live, path)}")


def has_field(shape: Shape, path: str) -> bool:
    for step in pointers.split(path):
        below = [shape.child(step), *(shape.fields().values() if step == "*" else ())]
        shape = either([each for each in below if each])
    return bool(shape.variants)


def _hint(contract: Contract, path: str) -> str:
    fields = [at for at, _ in islice(contract.shape.outline(), _MAX_HINTS)]
    return "".join(f" Did you mean `{each}`?" for each in get_close_matches(path, fields, n=1))
