"""Sorting a request's messages into a prompt, examples and one document.

    system, developer    the prompt, wherever they stand
    user, assistant      an example, as often as it comes
    user                 the document: the last run of user messages, and nothing else
    assistant, tool      a re-ask, in which Instructor sends back an answer that its program has refused

Only the document is evidence, so a value from an example or a re-ask can't pass for one of its own.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from assay.api.bodies import MAX_STRUCTURE_BYTES
from assay.api.chat import instructor
from assay.api.chat.errors import ChatFailure
from assay.api.chat.parts import contents_of, document_of
from assay.api.chat.requests import ChatMessage
from assay.contracts.definition import WrittenExample
from assay.documents.pieces import File
from assay.jsonvalues import JsonObject, MalformedJson, loads


@dataclass(frozen=True, kw_only=True)
class Reask:
    record: JsonObject | None
    """The answer that the program refused. None if it got no record, as after a refusal."""
    complaint: str


@dataclass(frozen=True, kw_only=True)
class Conversation:
    prompt: str
    schema: JsonObject | None
    """One that Instructor wrote into the system message."""
    examples: list[WrittenExample]
    document: str | File
    reasks: list[Reask]


@dataclass
class _Exchange:
    """A run of user messages, and what followed it."""

    param: str
    contents: list[str | File] = field(default_factory=list)
    answers: list[ChatMessage] = field(default_factory=list)
    reasks: list[Reask] = field(default_factory=list)


def conversation_of(messages: Sequence[ChatMessage]) -> Conversation:
    _require_short_answers(messages)
    prompts: list[str] = []
    exchanges: list[_Exchange] = []
    for at, message in enumerate(messages):
        param = f"messages[{at}]"
        if message.role in ("system", "developer"):
            prompts.append(_text_of(message, param))
        elif exchanges and (complaint := _complaint_in(message)) is not None:
            answers = exchanges[-1].answers
            record = _record_in(answers[-1]) if answers else None
            exchanges[-1].reasks.append(Reask(record=record, complaint=complaint))
        elif message.role == "user":
            if not exchanges or exchanges[-1].answers or exchanges[-1].reasks:
                exchanges.append(_Exchange(param))
            exchanges[-1].contents += _own_contents(message, param)
        elif exchanges:
            exchanges[-1].answers.append(message)
        else:
            raise _misplaced("It comes before any user message. Move it into the system message.", param)
    if not exchanges:
        raise _misplaced("There is no user message. Send the document in one.", "messages")
    *earlier, last = exchanges
    if last.answers and not last.reasks:
        raise _misplaced("The last message is not the user's. End with the document.", "messages")
    prompt, schema = instructor.split_off_schema("\n\n".join(prompts))
    return Conversation(
        prompt=prompt,
        schema=schema,
        examples=[_example_of(each) for each in earlier],
        document=document_of(last.contents),
        reasks=last.reasks,
    )


def _require_short_answers(messages: Sequence[ChatMessage]) -> None:
    """These may hold JSON to be parsed, which the limit on a body's structure took for plain strings."""
    characters = 0
    for message in messages:
        if message.role != "user":
            characters += sum(len(part.text or "") for part in message.content)
            characters += sum(len(call.function.arguments) for call in message.tool_calls or ())
    if characters > MAX_STRUCTURE_BYTES:
        fix = f"Messages other than the user's may have {MAX_STRUCTURE_BYTES} characters in all. Send less."
        raise ChatFailure(fix, status=413, code="request_too_large", param="messages")


def _complaint_in(message: ChatMessage) -> str | None:
    if message.role == "assistant" or len(message.content) != 1:
        return None
    return instructor.complaint_in(message.content[0].text or "")


def _own_contents(message: ChatMessage, param: str) -> list[str | File]:
    return [
        instructor.without_format_request(each) if isinstance(each, str) else each
        for each in contents_of(message, param)
    ]


def _example_of(exchange: _Exchange) -> WrittenExample:
    text = document_of(exchange.contents)
    record = _record_in(exchange.answers[0]) if exchange.answers else None
    if record is None or not isinstance(text, str):
        raise _misplaced(
            "Assay reads one document, and holds no conversation. A user message before the last must be an "
            "example: a text, which the assistant answers with a JSON object.",
            exchange.param,
        )
    return WrittenExample(text=text, record=record)


def _record_in(answer: ChatMessage) -> JsonObject | None:
    if answer.tool_calls:
        written = answer.tool_calls[0].function.arguments
    else:
        written = "".join(part.text or "" for part in answer.content)
    written = written.strip().removeprefix("```json").strip("`")
    with suppress(MalformedJson):
        if isinstance(record := loads(written), dict):
            return record
    return None


def _text_of(message: ChatMessage, param: str) -> str:
    text = document_of(contents_of(message, param))
    if not isinstance(text, str):
        raise _misplaced("Only a user message may hold a file.", param)
    return text


def _misplaced(message: str, param: str) -> ChatFailure:
    return ChatFailure(f"{param}: {message}", code="unsupported_messages", param=param)
