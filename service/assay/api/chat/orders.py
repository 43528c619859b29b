"""A chat request as a submission, under a stored contract or under one made from the request."""

import asyncio
from dataclasses import dataclass
from functools import lru_cache

from assay.api.chat.conversation import Conversation, Reask, conversation_of
from assay.api.chat.errors import ChatFailure
from assay.api.chat.fitting import disagreements
from assay.api.chat.requests import NewChatCompletion
from assay.api.chat.schemas import as_meant, with_numbers
from assay.api.chat.wanted import Wanted, wanted_by
from assay.contracts.contract import Contract, build_contract
from assay.contracts.names import BadReference
from assay.contracts.problems import UnusableContract
from assay.jsonvalues import JsonObject, dumps, loads
from assay.workflow.access.keys import Caller
from assay.workflow.access.reach import require_contract
from assay.workflow.queue.intake import Submission
from assay.workflow.refusals import NotFound
from assay.workflow.service import Service


@dataclass(frozen=True, kw_only=True)
class Order:
    """All that the answer depends on. It doesn't hold the document, so a caller who waits holds none."""

    caller: Caller
    wanted: Wanted
    own_type: Contract | None
    """The program's schema as it was sent, which the answer must satisfy."""
    is_stored: bool
    """Whether the extraction is under a stored contract, and not the program's schema."""
    ignored: list[str]
    reask: Reask | None
    streams: bool
    streams_usage: bool


async def order_of(
    service: Service, caller: Caller, new: NewChatCompletion, *, idempotency_key: str | None, retries: int
) -> tuple[Order, Submission]:
    conversation = await asyncio.to_thread(conversation_of, new.messages)
    wanted = wanted_by(new, conversation.schema)
    stored = await _stored_contract(service, caller, new.model, is_needed=wanted.schema is None)
    own_type, meant = (
        await asyncio.to_thread(_schemas_of, wanted) if wanted.schema is not None else (None, None)
    )
    contract: str | JsonObject = new.model
    if stored and meant:
        await asyncio.to_thread(_require_agreement, wanted, meant, stored)
    elif own_type and meant:
        contract = await asyncio.to_thread(_inline_contract, conversation, wanted, own_type, meant)
    order = Order(
        caller=caller,
        wanted=wanted,
        own_type=own_type,
        is_stored=stored is not None,
        ignored=_ignored(conversation) if stored else [],
        reask=conversation.reasks[-1] if conversation.reasks else None,
        streams=bool(new.stream),
        streams_usage=bool(new.stream_options and new.stream_options.include_usage),
    )
    submission = Submission(
        contract=contract,
        content=conversation.document,
        inputs=new.inputs or {},
        metadata=new.metadata or {},
        webhook=new.webhook,
        idempotency_key=idempotency_key,
        earlier_tries=retries + len(conversation.reasks),
        caller=caller,
    )
    return order, submission


async def _stored_contract(
    service: Service, caller: Caller, model: str, *, is_needed: bool
) -> Contract | None:
    """None for a name such as `gpt-4o`. One with an `@` is always meant as a contract, so it must exist."""
    try:
        await require_contract(service.database, caller.reach, model)
        return await service.contracts.find(caller.tenant, model)
    except (NotFound, BadReference) as error:
        if not is_needed and "@" not in model:
            return None
        message = f"There is no contract `{model[:80]}`. `GET /v1/models` lists those that you may use."
        if is_needed:
            message += " Name one as `model`, or send a JSON Schema in `response_format` or in one tool."
        raise ChatFailure(message, status=404, code="model_not_found", param="model") from error


def _schemas_of(wanted: Wanted) -> tuple[Contract, Contract]:
    """The program's schema as it was sent, and as it was meant."""
    try:
        return _built(dumps(wanted.schema))
    except UnusableContract as error:
        problems = " ".join(str(each).removeprefix("/schema").removeprefix(": ") for each in error.problems)
        message = f"The schema can't be used. {problems}"
        raise ChatFailure(message, code="invalid_schema", param=wanted.param) from error


@lru_cache(maxsize=64)
def _built(schema: str) -> tuple[Contract, Contract]:
    sent = build_contract({"schema": loads(schema)})
    return sent, build_contract({"schema": as_meant(sent.definition.record_schema)})


def _require_agreement(wanted: Wanted, meant: Contract, stored: Contract) -> None:
    if found := disagreements(meant.shape, stored):
        message = (
            f"The contract {stored.reference} can't give a record of your schema. {' '.join(found)} "
            "Change the schema or, to do without the contract and its rules, name another `model`."
        )
        raise ChatFailure(message, code="schema_mismatch", param=wanted.param)


def _inline_contract(
    conversation: Conversation, wanted: Wanted, sent: Contract, meant: Contract
) -> JsonObject:
    contract: JsonObject = {"schema": meant.definition.record_schema}
    if conversation.prompt or wanted.description:
        # A prompt takes the place of the schema's own description, which the program's model was also shown.
        texts = dict.fromkeys([conversation.prompt, wanted.description, meant.shape.description])
        contract["prompt"] = "\n\n".join(filter(None, texts))
    if conversation.examples:
        contract["examples"] = [
            {"text": each.text, "record": with_numbers(each.record, sent.shape)}
            for each in conversation.examples
        ]
    return contract


def _ignored(conversation: Conversation) -> list[str]:
    """A stored version never changes, and its reviews and error bound hold only for its own prompt."""
    sent = {"prompt": conversation.prompt, "examples": conversation.examples}
    return [name for name, given in sent.items() if given]
