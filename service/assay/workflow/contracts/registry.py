"""Admitting a contract, and finding the one that a name means to a tenant."""

import asyncio
import re
import secrets
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from hashlib import sha256
from itertools import islice
from typing import Annotated, Self, cast

from pydantic import ConfigDict, Field
from sqlalchemy import Connection

from assay import pointers
from assay.apart.checking import Checker, size_of_check
from assay.contracts.bundled import bundled_contracts
from assay.contracts.changes import Change, Party
from assay.contracts.contract import Contract, build_contract
from assay.contracts.diff import diff
from assay.contracts.lineage import Lineage, meet
from assay.contracts.migration import NotMigrated, check_migration
from assay.contracts.names import INLINE, parse_reference
from assay.contracts.problems import InvalidInputs, Problem, UnusableContract
from assay.contracts.shapes import Shape, either
from assay.contracts.translation import Translation
from assay.grammar.cache import grammar_for
from assay.jsonvalues import Json, JsonObject, dumps
from assay.learning.gate import DEFAULT_MIN_CONFIDENCE
from assay.settings import Backend
from assay.store import contracts, snapshots
from assay.store.contracts import PolicyChanges
from assay.store.database import Database
from assay.store.formats.releases import StoredCanary
from assay.store.reach import Reach
from assay.store.rows import ResolvedRow
from assay.workflow.contracts.admitting import admit, admit_inline
from assay.workflow.contracts.descent import Descent
from assay.workflow.refusals import Conflict, Invalid, NotFound, no_such_contract, no_such_digest
from assay.workflow.views import View

MAX_VERSION = 999_999_999
_CACHED = 256
_MAX_HINTS = 2000
INLINE_REFERENCE = re.compile(f"{INLINE}@([0-9a-f]+)")
_Pointer = Annotated[str, Field(pattern="^/", max_length=1000)]


class Listed(View):
    name: str
    versions: list[int]
    live_version: int
    """The version that the bare name means."""
    bundled: bool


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


class Diff(View):
    """What changed between two versions."""

    old: str
    new: str
    breaks: list[Party]
    """Everyone whom some change breaks."""
    changes: list[Change]


class Contracts:
    def __init__(self, database: Database, checker: Checker, backend: Backend) -> None:
        self._database = database
        self._checker = checker
        self._backend = backend
        # A contract is in here only once it is in the database too.
        self._kept: OrderedDict[tuple[str, str, int | None, str], Contract] = OrderedDict()
        self._translations: dict[tuple[object, ...], Translation | None] = {}

    async def add(self, tenant: str, name: str, version: int, written: Json) -> tuple[Contract, bool]:
        """Store a version, and say whether it is new. Storing the same content again changes nothing."""
        parse_reference(f"{name}@{version}")
        contract = await asyncio.to_thread(admit, written, name, version, self._backend)
        await self._check_migration(tenant, contract, version)
        if is_new := await self._database.write(_add_version, tenant, contract, version):
            self._translations.clear()  # It may lie between two that are stored already.
        return contract, is_new

    async def find(self, tenant: str, asked: str | JsonObject | Contract) -> Contract:
        """The contract for a `name`, a `name@version`, or one written inline. Nothing is stored."""
        if isinstance(asked, Contract):
            await asyncio.to_thread(grammar_for, asked, self._backend)
            return asked
        if not isinstance(asked, str):
            return await asyncio.to_thread(admit_inline, asked, self._backend)
        if inline := INLINE_REFERENCE.fullmatch(asked):
            return await self.load(tenant, INLINE, None, inline[1])
        name, version = parse_reference(asked)
        row = await self._database.look_up(contracts.resolve, tenant, name, version)
        return await self._resolved(tenant, name, version, row)

    async def route(
        self, tenant: str, asked: str | JsonObject | Contract, inputs: JsonObject, idempotency_key: str | None
    ) -> Contract:
        """As `find`, but a bare name's canary takes its share of the submissions that suit both versions."""
        if not isinstance(asked, str) or "@" in asked:
            return await self.find(tenant, asked)
        name, _ = parse_reference(asked)
        row = await self._database.look_up(contracts.resolve, tenant, name, None)
        live = await self._resolved(tenant, name, None, row)
        if row and row.canary and (canary := Canary.from_stored(row.canary)).draws(idempotency_key):
            on_trial = await self.find(tenant, f"{name}@{canary.version}")
            with suppress(InvalidInputs):
                for contract in (live, on_trial):
                    await self.check_inputs(contract, inputs)
                return on_trial
        return live

    async def check_inputs(self, contract: Contract, inputs: JsonObject) -> None:
        if inputs:
            size = size_of_check(contract.written, len(dumps(inputs)), "")
            await self._checker.run(contract.check_inputs, inputs, size=size)
        else:
            contract.check_inputs({})

    async def steps(self, tenant: str, old: Contract, new: Contract) -> list[Contract]:
        """The versions whose migrations lead from `old` to `new`, oldest first, or `NotMigrated`."""
        return await asyncio.to_thread((await self._lineage(tenant, old, new)).steps)

    async def translation(self, tenant: str, source: Contract, target: Contract) -> Translation | None:
        """How a review under one version reads as another, either way. None if no migrations join them."""
        key = (tenant, source.name, source.version, source.digest, target.version, target.digest)
        if key not in self._translations:
            found = None
            with suppress(UnusableContract):  # The Python rule of a version between was uninstalled, say.
                if (lineage := await self._lineage(tenant, source, target)).is_joined:
                    found = await asyncio.to_thread(Translation, lineage)
            self._translations[key] = found
            if len(self._translations) > _CACHED:
                del self._translations[next(iter(self._translations))]
        return self._translations[key]

    async def versions(self, tenant: str, name: str) -> list[int]:
        """In ascending order. Inline contracts have none."""
        return next((each.versions for each in await self.listed(tenant) if each.name == name), [])

    async def diff(self, tenant: str, old: Contract, new: Contract) -> Diff:
        try:
            steps = await self.steps(tenant, old, new)
        except NotMigrated:
            steps = None
        changes = await asyncio.to_thread(diff, old, new, steps)
        breaks = [party for party in Party if any(party in change.breaks for change in changes)]
        return Diff(old=old.reference, new=new.reference, breaks=breaks, changes=changes)

    async def listed(self, within: Reach | str) -> list[Listed]:
        reach = Reach.of(within)
        chosen = await self._database.read(contracts.live_versions, reach.tenant)
        found = {
            name: Listed(
                name=name, versions=sorted(each), live_version=chosen.get(name) or max(each), bundled=True
            )
            for name, each in bundled_contracts().items()
        }
        own: dict[tuple[str, int], list[int]] = {}
        for row in await self._database.read(contracts.all_versions, reach.tenant):
            own.setdefault((row.name, row.live_version), []).append(row.version)
        for (name, live), versions in own.items():
            found[name] = Listed(name=name, versions=sorted(versions), live_version=live, bundled=False)
        return [found[name] for name in sorted(found) if reach.has_contract(name)]

    async def keep(self, tenant: str, contract: Contract) -> None:
        """See to it that any replica can `load` this contract, now or after an upgrade."""
        key = (tenant, contract.name, contract.version, contract.digest)
        if key not in self._kept:
            await self._database.write(contracts.keep, tenant, contract.digest, contract.written)
        self._remember(key, contract)

    async def load(self, tenant: str, name: str, version: int | None, digest: str) -> Contract:
        key = (tenant, name, version, digest)
        contract = self._kept.get(key)
        if contract is None:
            row = await self._database.read(contracts.written, tenant, digest)
            if row is None:
                raise no_such_digest()
            contract = await asyncio.to_thread(
                build_contract, row.written, name=name, version=version, is_stored=True
            )
        self._remember(key, contract)
        return contract

    async def policy(self, tenant: str, name: str) -> Policy:
        await self._require_name(tenant, name)
        return await self._database.read(_policy_of, tenant, name)

    async def change_policy(self, tenant: str, name: str, policy: Policy, *, merge: bool = False) -> Policy:
        """Replace a policy or, with `merge`, only the keys that were given. Neither drops a key unasked."""
        await self._require_name(tenant, name)
        if policy.canary:
            await self._require_canary(tenant, name, policy.canary)
        if policy.redact_paths and name != INLINE:
            await self._require_fields(tenant, name, policy.redact_paths)
        if policy.max_error or policy.counted_paths or policy.audit_rate:
            await self._require_countable(tenant, name, policy.counted_paths)
        if not merge:
            await self._database.write(_replace_policy, tenant, name, policy)
        elif changes := _columns_of(policy, policy.model_fields_set):
            await self._database.write(contracts.change_policy, tenant, name, changes)
        if policy.model_fields_set and name != INLINE:
            await self._database.write(snapshots.want, tenant, name)
        return await self.policy(tenant, name)

    async def _lineage(self, tenant: str, source: Contract, target: Contract) -> Lineage:
        # A file is taken for a version of the contract that it is compared with.
        name = source.name if target.name == INLINE else target.name
        versions = [] if meet(source, target) else await self.versions(tenant, name)
        descent = Descent(versions, lambda version: self.find(tenant, f"{name}@{version}"))
        return await descent.lineage(source, target)

    async def _resolved(
        self, tenant: str, name: str, version: int | None, row: ResolvedRow | None
    ) -> Contract:
        if row and row.digest:
            return await self.load(tenant, name, row.version, row.digest)
        # A tenant's own name hides every version of a bundled one.
        bundled = {} if row and row.is_own else bundled_contracts().get(name, {})
        wanted = version or (row.live_version if row else None) or max(bundled, default=0)
        if wanted not in bundled:
            raise no_such_contract(name, version)
        return bundled[wanted]

    async def _check_migration(self, tenant: str, contract: Contract, version: int) -> None:
        if (migrate := contract.definition.migrate) is None:
            return
        if migrate.from_version >= version:
            message = f"This is version {version}, so it can only migrate from a lower one."
            raise UnusableContract(Problem("/migrate/from", message))
        with suppress(NotFound):
            old = await self.find(tenant, f"{contract.name}@{migrate.from_version}")
            await asyncio.to_thread(check_migration, old, contract)

    async def _require_canary(self, tenant: str, name: str, canary: Canary) -> None:
        if name == INLINE:
            raise Invalid("Inline contracts have no versions, so they can't have a canary.")
        try:
            await self.find(tenant, f"{name}@{canary.version}")
        except NotFound as error:
            raise Invalid(f"The canary {name}@{canary.version} doesn't exist. Store it first.") from error
        if (await self.find(tenant, name)).version == canary.version:
            raise Invalid(f"{name}@{canary.version} is live already. A canary must be another version.")

    async def _require_fields(self, tenant: str, name: str, paths: list[str]) -> None:
        """A misspelt path would erase nothing, and nobody would know."""
        versions = await self.versions(tenant, name)
        known = [await self.find(tenant, f"{name}@{version}") for version in versions]
        known += bundled_contracts().get(name, {}).values()  # Its records outlive its being hidden.
        for path in paths:
            if not any(has_field(contract.shape, path) for contract in known):
                hint = _hint(known[len(versions) - 1], path)
                raise Invalid(f"No version of {name} has `{path}`, so it would erase nothing.{hint}")

    async def _require_countable(self, tenant: str, name: str, paths: list[str]) -> None:
        """Nothing is ever wrong at a misspelt path, so any bound would seem to hold."""
        if name == INLINE:
            raise Invalid("Bounds and audits belong to a contract's name. Store the contract first.")
        live = await self.find(tenant, name)
        for path in paths:
            if not live.shape.at(path):
                raise Invalid(f"{live.reference} has no `{path}` to count.{_hint(live, path)}")

    async def _require_name(self, tenant: str, name: str) -> None:
        if name != INLINE and (await self.find(tenant, name)).name != name:
            raise Invalid("A policy belongs to a contract's name. Leave out the version.")

    def _remember(self, key: tuple[str, str, int | None, str], contract: Contract) -> None:
        self._kept[key] = contract
        self._kept.move_to_end(key)
        if len(self._kept) > _CACHED:
            self._kept.popitem(last=False)


def parse_filter(reference: str | None) -> tuple[str | None, int | None]:
    """The name and version that a list is narrowed to. `inline` is every inline contract."""
    return (reference, None) if reference is None or reference == INLINE else parse_reference(reference)


def _hint(contract: Contract, path: str) -> str:
    fields = [at for at, _ in islice(contract.shape.outline(), _MAX_HINTS)]
    return "".join(f" Did you mean `{each}`?" for each in get_close_matches(path, fields, n=1))


def has_field(shape: Shape, path: str) -> bool:
    for step in pointers.split(path):
        below = [shape.child(step), *(shape.fields().values() if step == "*" else ())]
        shape = either([each for each in below if each])
    return bool(shape.variants)


def _policy_of(connection: Connection, tenant: str, name: str) -> Policy:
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


def _replace_policy(connection: Connection, tenant: str, name: str, policy: Policy) -> None:
    """Whoever sets only a retention period doesn't mean to turn an error bound off, and wouldn't notice."""
    contracts.hold(connection, tenant, name)  # Or a bound could be set between the check and the write.
    in_use = _policy_of(connection, tenant, name).model_dump(exclude_defaults=True)
    if dropped := [key for key in in_use if key not in policy.model_fields_set]:
        off = Policy().model_dump(include=set(dropped))
        raise Invalid(
            f"This would reset {', '.join(f'`{key}`' for key in dropped)}, which the body leaves out. "
            f"Use PATCH to change only the keys that you send or, if you mean it, add {dumps(off)}."
        )
    contracts.change_policy(connection, tenant, name, _columns_of(policy, Policy.model_fields))


def _add_version(connection: Connection, tenant: str, contract: Contract, version: int) -> bool:
    if contracts.add_version(connection, tenant, contract.name, version, contract.digest):
        contracts.keep(connection, tenant, contract.digest, contract.written)
        return True
    stored = contracts.resolve(connection, tenant, contract.name, version)
    if stored is None or stored.digest != contract.digest:
        raise Conflict(f"{contract.reference} already holds other content. Store this as a new version.")
    return False
