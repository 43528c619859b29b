"""Our messages as a chat completion's."""

from base64 import b64encode
from collections.abc import Iterable

from assay.engines.base import Message, Picture
from assay.jsonvalues import JsonObject

CHAT = "/v1/chat/completions"


def chat_messages(messages: Iterable[Message]) -> list[JsonObject]:
    return [{"role": each.role, "content": _content(each)} for each in messages]


def _content(message: Message) -> str | list[JsonObject]:
    if not message.pictures:
        return message.content
    return [*map(_picture_part, message.pictures), {"type": "text", "text": message.content}]


def _picture_part(picture: Picture) -> JsonObject:
    """Always a `data:` URL. A server would fetch any other."""
    url = f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
