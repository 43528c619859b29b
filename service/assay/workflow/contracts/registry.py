"""A tenant's stored contracts, and finding the one that a name means to it."""

import asyncio
from collections import OrderedDict
from contextlib import suppress

from sqlalchemy import Connection

from assay.apart.checking import Checker, size_of_check
from assay.contracts.bundled import bundled_contracts
from assay.contracts.changes import Change, Party
from assay.contracts.contract import Contract, build_contract
from assay.contracts.diff import diff
from assay.contracts.lineage import Lineage, meet
from assay.contracts.migration import NotMigrated, check_migration
from assay.contracts.names import INLINE, INLINE_REFERENCE, parse_reference
from assay.contracts.problems import InvalidInputs, Problem, UnusableContract
from assay.contracts.translation import Translation
from assay.grammar.cache import grammar_for
from assay.jsonvalues import Json, JsonObject, dumps
from assay.settings import Backend
from assay.store import contracts, snapshots
from assay.store.database import Database
from assay.store.reach import Reach
from assay.store.rows import ResolvedRow
from assay.workflow.contracts import policies
from assay.workflow.contracts.admitting import admit, admit_inline
from assay.workflow.contracts.descent import Descent
from assay.workflow.contracts.policies import Canary, Policy
from assay.workflow.refusals import Conflict, Invalid, NotFound, no_such_contract, no_such_digest
from assay.workflow.views import View

_CACHED = 256


class Listed(View):
    name: str
    versions: list[int]
    live_version: int
    """The version that the bare name means."""
    bundled: bool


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
        return await self._database.read(policies.policy_of, tenant, name)

    async def change_policy(self, tenant: str, name: str, policy: Policy, *, merge: bool = False) -> Policy:
        """Replace a policy or, with `merge`, only the keys that were given. Neither drops a key unasked."""
        await self._require_name(tenant, name)
        if policy.canary:
            await self._require_canary(tenant, name, policy.canary)
        if policy.redact_paths and name != INLINE:
            versions = [
                await self.find(tenant, f"{name}@{each}") for each in await self.versions(tenant, name)
            ]
            policies.require_redactable(versions, policy.redact_paths)
        if policy.max_error or policy.counted_paths or policy.audit_rate:
            if name == INLINE:
                raise Invalid("Bounds and audits belong to a contract's name. Store the contract first.")
            policies.require_countable(await self.find(tenant, name), policy.counted_paths)
        if not merge:
            await self._database.write(policies.replace_policy, tenant, name, policy)
        elif policy.model_fields_set:  # With none, the policy is only read.
            await self._database.write(policies.merge_policy, tenant, name, policy)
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

    async def _require_name(self, tenant: str, name: str) -> None:
        if name != INLINE and (await self.find(tenant, name)).name != name:
            raise Invalid("A policy belongs to a contract's name. Leave out the version.")

    def _remember(self, key: tuple[str, str, int | None, str], contract: Contract) -> None:
        self._kept[key] = contract
        self._kept.move_to_end(key)
        if len(self._kept) > _CACHED:
            self._kept.popitem(last=False)


def _add_version(connection: Connection, tenant: str, contract: Contract, version: int) -> bool:
    if contracts.add_version(connection, tenant, contract.name, version, contract.digest):
        contracts.keep(connection, tenant, contract.digest, contract.written)
        return True
    stored = contracts.resolve(connection, tenant, contract.name, version)
    if stored is None or stored.digest != contract.digest:
        raise Conflict(f"{contract.reference} already holds other content. Store this as a new version.")
    return False
