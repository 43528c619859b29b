"""winmail.dat, in which Outlook packs a mail's body and attachments. See [MS-OXTNEF].

tnefparse splits it into attributes and properties. Its `TNEF` class isn't used: that fails on text in an
unexpected code page, says nothing of a file that is cut short, and strips the NULs that end a binary value.
"""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from tnefparse import TNEF, TNEFObject, mapi
from tnefparse.util import uint32

from assay.documents.formats.mail.outlook import Message, Properties, Tag, open_message
from assay.documents.formats.mail.parts import MailPiece, joined
from assay.documents.pieces import File, Piece, Unread

_HEADER_BYTES = 6
_FRAME_BYTES = 11  # Around each attribute: its level, name, type and length, and then its checksum.
_AS_BYTES = "latin-1"  # What is decoded so can be encoded again, once its code page is known.
_PLAIN_ATTRIBUTES = {
    TNEF.ATTSUBJECT: Tag.SUBJECT,
    TNEF.ATTBODY: Tag.PLAIN_BODY,
    TNEF.ATTATTACHTITLE: Tag.SHORT_FILE_NAME,
    TNEF.ATTATTACHDATA: Tag.CONTENT,
}
_WANTED = frozenset(Tag)


def read_tnef(file: File) -> Iterator[Piece]:
    return joined(open_tnef(file))


def open_tnef(file: File) -> Iterator[MailPiece]:
    unpacker = _Unpacker()
    message = unpacker.message(file.content)
    if not unpacker.is_whole:
        yield Unread("The winmail.dat is damaged or cut short. Have the mail sent again.")
    yield from open_message(message, file.usual_charset)


class _Unpacker:
    def __init__(self) -> None:
        self.is_whole = True

    def message(self, content: bytes) -> Message:
        message = Message()
        for attribute in self._attributes(content):
            data = bytes(attribute.data)
            if attribute.name == TNEF.ATTATTACHRENDDATA:
                message.attachments.append({})
            is_of_attachment = attribute.level == TNEF.LVL_ATTACHMENT
            properties = message.attachments[-1] if is_of_attachment else message.properties
            if attribute.name in _PLAIN_ATTRIBUTES:
                properties.setdefault(_PLAIN_ATTRIBUTES[attribute.name], data)
            elif attribute.name == TNEF.ATTOEMCODEPAGE:
                properties[Tag.CODE_PAGE] = uint32(data)
            elif attribute.name in (TNEF.ATTMAPIPROPS, TNEF.ATTATTACHMENT):
                properties |= self._properties(data, 0)[1]
            elif attribute.name == TNEF.ATTRECIPTABLE:
                message.recipients += self._rows(data)
        return message

    def _attributes(self, content: bytes) -> Iterator[TNEFObject]:
        rest = memoryview(content)[_HEADER_BYTES:]
        while len(rest) >= _FRAME_BYTES and rest[0] in (TNEF.LVL_MESSAGE, TNEF.LVL_ATTACHMENT):
            attribute = TNEFObject(rest)
            if len(attribute.data) < uint32(rest, 5):
                break
            yield attribute
            rest = rest[attribute.length :]
        # Mail servers leave a line end or some padding after it.
        if len(rest) >= _FRAME_BYTES or bytes(rest).strip(b"\0\r\n"):
            self.is_whole = False

    def _rows(self, table: bytes) -> Iterator[Properties]:
        offset = 4  # After their number.
        while offset + 4 < len(table):
            offset, row = self._properties(table, offset)
            yield row

    def _properties(self, data: bytes, offset: int) -> tuple[int, Properties]:
        """Those that start at the offset, and where they end."""
        count = uint32(data, offset)
        if count > len(data):
            raise ValueError("More properties than bytes.")
        end, listed = mapi.decode_mapi(data, _AS_BYTES, starting_offset=offset)
        if len(listed) < count or end > len(data):  # tnefparse stops at a fault, without a word.
            self.is_whole = False
        properties: Properties = {}
        for each in listed:
            if each.name in _WANTED:
                self._note(each, properties, data)
        return end, properties

    def _note(self, found: Any, properties: Properties, data: bytes) -> None:
        match found.attr_type:
            case mapi.SZMAPI_INT:
                properties[found.name] = found.data
            case mapi.SZMAPI_SYSTIME:
                properties[found.name] = found.data.replace(tzinfo=UTC)
            case mapi.SZMAPI_UNICODE_STRING:
                properties[found.name] = found.data.partition("\0")[0]
            case mapi.SZMAPI_STRING:
                properties[found.name] = found.data.partition("\0")[0].encode(_AS_BYTES)
            case mapi.SZMAPI_BINARY:
                properties[found.name] = _unpadded(b"".join(found.raw_data), data)
            case mapi.SZMAPI_OBJECT:  # It starts with the id of its kind.
                content = _unpadded(b"".join(found.raw_data), data)
                inner = content[mapi.IMESSAGE_SIG_LEN :]
                properties[found.name] = (
                    self.message(inner) if content.startswith(mapi.IMESSAGE_SIG) else inner
                )


def _unpadded(value: bytes, data: bytes) -> bytes:
    """tnefparse gives a value with up to three bytes of padding. Its true length stands before it."""
    for length in range(len(value), max(len(value) - 4, -1), -1):
        if length.to_bytes(4, "little") + value in data:
            return value[:length]
    return value
