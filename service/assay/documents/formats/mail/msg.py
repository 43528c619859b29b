"""Outlook's saved messages. olefile opens the container, and [MS-OXMSG] says where each property is."""

import io
import re
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from olefile import STGTY_STORAGE, OleFileIO

from assay.documents.formats.mail.outlook import Message, Properties, Tag, open_message
from assay.documents.formats.mail.parts import MailPiece, joined
from assay.documents.pieces import File, Piece

_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_FIXED = "__properties_version1.0"
_FIXED_PROPERTY = struct.Struct("<HH4xQ")
# How many bytes come before the first of those.
_MESSAGE_HEADER, _ENCLOSED_HEADER, _ROW_HEADER = 32, 24, 8
_INTEGER, _UNICODE, _TIME = 0x03, 0x1F, 0x40
_WINDOWS_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_NEVER = datetime(4500, 1, 1, tzinfo=UTC)  # Outlook writes a later time for none.
_WANTED = frozenset(Tag)


def read_msg(storage: OleFileIO, usual_charset: str | None) -> Iterator[Piece]:
    return joined(open_message(_message(storage, storage.root, [], _MESSAGE_HEADER), usual_charset))


def open_msg(file: File) -> Iterator[MailPiece]:
    """A workbook that only encloses a message gives nothing."""
    with OleFileIO(io.BytesIO(file.content)) as storage:
        if storage.exists(_FIXED):
            yield from open_message(_message(storage, storage.root, [], _MESSAGE_HEADER), file.usual_charset)


def _message(storage: OleFileIO, folder: Any, path: list[str], header: int) -> Message:
    message = Message(_properties(storage, folder, path, header))
    rows = {"__recip_version1.0_": message.recipients, "__attach_version1.0_": message.attachments}
    for entry in sorted(folder.kids, key=lambda entry: entry.name):
        if (kind := entry.name.partition("#")[0]) in rows:
            rows[kind].append(_properties(storage, entry, [*path, entry.name], _ROW_HEADER))
    return message


def _properties(storage: OleFileIO, folder: Any, path: list[str], header: int) -> Properties:
    properties: Properties = {}
    for entry in folder.kids:
        named = _STREAM.fullmatch(entry.name)
        if entry.name == _FIXED:
            properties |= _fixed(_content(storage, [*path, _FIXED])[header:])
        elif not named or (tag := int(named[1], 16)) not in _WANTED:
            continue
        elif entry.entry_type == STGTY_STORAGE:
            if (enclosed := _enclosed(storage, entry, [*path, entry.name])) is not None:
                properties[tag] = enclosed
        else:
            content = _content(storage, [*path, entry.name])
            is_unicode = int(named[2], 16) == _UNICODE
            properties[tag] = content.decode("utf-16-le", "replace").rstrip("\0") if is_unicode else content
    return properties


def _fixed(table: bytes) -> Properties:
    properties: Properties = {}
    whole = len(table) - len(table) % _FIXED_PROPERTY.size
    for kind, tag, value in _FIXED_PROPERTY.iter_unpack(table[:whole]):
        if kind == _INTEGER:
            properties[tag] = value % 2**32
        elif kind == _TIME and 0 < (seconds := value // 10**7) < (_NEVER - _WINDOWS_EPOCH).total_seconds():
            properties[tag] = _WINDOWS_EPOCH + timedelta(seconds=seconds)
    return properties


def _enclosed(storage: OleFileIO, folder: Any, path: list[str]) -> Message | bytes | None:
    """An attached message, or else the file in an object such as a pasted picture, if it holds one."""
    if storage.exists([*path, _FIXED]):
        return _message(storage, folder, path, _ENCLOSED_HEADER)
    for name in ("CONTENTS", "Package"):
        if storage.exists([*path, name]):
            return _content(storage, [*path, name])
    return None


def _content(storage: OleFileIO, path: list[str]) -> bytes:
    content: bytes = storage.openstream(path).read()
    if len(content) < storage.get_size(path):  # olefile gives what there is, without a word.
        raise EOFError
    return content
