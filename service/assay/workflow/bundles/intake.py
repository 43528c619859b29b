"""Taking a bundle in. Like an extraction, it is checked and committed before the caller hears of it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assay.contracts.contract import Contract
from assay.contracts.problems import InvalidInputs
from assay.jsonvalues import JsonObject, has_lone_surrogate
from assay.store import bundles
from assay.store.bundles import BundleFileRow, BundleRow
from assay.store.columns import new_id
from assay.store.database import Database
from assay.store.queue import Lane
from assay.workflow.access.keys import Caller, operator
from assay.workflow.access.reach import require_contract
from assay.workflow.bundles.offer import Offer, inputs_for, require_count, stored_form
from assay.workflow.contracts.registry import Contracts
from assay.workflow.queue.intake import Intake
from assay.workflow.queue.sent import Sent, as_asked
from assay.workflow.refusals import Invalid, key_reused


@dataclass(frozen=True, kw_only=True)
class BundleSubmission(Sent):
    contracts: Sequence[str | JsonObject | Contract]


@dataclass(frozen=True)
class BundleIntake:
    database: Database
    contracts: Contracts
    intake: Intake
    """Bundles meet the same checks and limits as extractions do."""

    async def submit(self, tenant: str, submission: BundleSubmission, lane: Lane, delay: float) -> BundleRow:
        caller = submission.caller or operator(tenant)
        require_count(submission.contracts)
        for asked in submission.contracts:
            await require_contract(self.database, caller.reach, asked)
        digests = await asyncio.to_thread(_digests, submission)
        if earlier := await self._earlier(caller, digests):
            return earlier
        self.intake.check(submission)
        offer = await self._offer(tenant, submission)
        file = await asyncio.to_thread(_file_of, submission)
        columns: JsonObject = {
            "id": new_id(),
            "tenant": tenant,
            "submitted_by": caller.submitter,
            "contracts": list(map(stored_form, offer.contracts)),
            "lane": lane.value,
            **digests,
        }
        if submission.rerun:
            same = (tenant, caller.submitter, digests["sent_digest"])
            columns["rerun_of"] = await self.database.read(bundles.first_sent, *same)
        async with self.intake.room_for(tenant):
            for contract in offer.contracts:
                await self.contracts.keep(tenant, contract)
            row = await self.database.write(bundles.add, columns, file, delay)
        # With no row, a request with the same key won the race.
        return row or await self.submit(tenant, submission, lane, delay)

    async def _earlier(self, caller: Caller, digests: dict[str, str]) -> BundleRow | None:
        if "idempotency_digest" not in digests:
            return None
        row = await self.database.read(
            bundles.find_by_idempotency, caller.tenant, caller.submitter, digests["idempotency_digest"]
        )
        if row and row.request_digest != digests["request_digest"]:
            raise key_reused()
        return row

    async def _offer(self, tenant: str, submission: BundleSubmission) -> Offer:
        """Any page may go to any contract, so each must be able to take the inputs that it would get."""
        inputs, routed = submission.inputs, []
        for asked in submission.contracts:
            its_own = inputs_for(await self.contracts.find(tenant, asked), inputs)
            contract = await self.contracts.route(tenant, asked, its_own, submission.idempotency_key)
            try:
                await self.contracts.check_inputs(contract, inputs_for(contract, inputs))
            except InvalidInputs as error:
                named = (
                    replace(each, message=f"For {contract.reference}: {each.message}")
                    for each in error.problems
                )
                raise InvalidInputs(*named) from error
            await self.intake.require_readable(contract)
            routed.append(contract)
        offer = Offer(routed)
        offer.require_distinct()
        offer.require_known(inputs)
        return offer


def _digests(submission: BundleSubmission) -> dict[str, str]:
    """The columns by which a rerun finds the bundle and, if it has an idempotency key, a retry does."""
    sent = submission.digest_with(submission.metadata)
    digests = {"sent_digest": sent}
    if key_digest := submission.key_digest:
        asked = list(map(as_asked, submission.contracts))
        # That digest stands in for the file and the metadata, so that a large file is hashed only once.
        request = Sent(content=sent).digest_with(asked, submission.inputs, submission.webhook)
        digests |= {"idempotency_digest": key_digest, "request_digest": request}
    return digests


def _file_of(submission: BundleSubmission) -> BundleFileRow:
    sent = submission.text_or_file
    if isinstance(sent, str) and has_lone_surrogate(sent):
        raise Invalid("The text holds half of a surrogate pair. Save it as UTF-8 and send it again.")
    return BundleFileRow(
        metadata=submission.metadata,
        webhook=submission.webhook,
        inputs=submission.inputs,
        name=submission.name,
        charset=None if isinstance(sent, str) else sent.charset,
        is_text=isinstance(sent, str),
        content=sent.encode() if isinstance(sent, str) else sent.content,
    )
