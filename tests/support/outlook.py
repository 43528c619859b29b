"""Outlook's MSG and winmail.dat, made on the spot. A message is its properties, by their numbers."""

import struct
from datetime import UTC, datetime, timedelta

_END, _NONE = 0xFFFFFFFE, 0xFFFFFFFF
_MESSAGE_ID = bytes.fromhex("0703020000000000c000000000000046")


class EightBit(bytes):
    """Text in a code page."""


class Enclosed(dict):
    """The properties of an attached message."""


def compound(tree):
    """A compound file, as [MS-CFB] has it. In `tree`, a dict is a storage and bytes are a stream."""
    sectors, chain, small, small_chain, entries = bytearray(), [], bytearray(), [], []

    def store(content, into=sectors, links=chain, size=512):
        count, start = -(-len(content) // size), len(links)
        into += content.ljust(count * size, b"\0")
        links += [*range(start + 1, start + count), _END][:count]
        return start if count else _END

    def add(name, content):
        entry = {"name": name, "kind": 2, "next": _NONE, "child": _NONE, "start": 0, "size": 0}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            entry["kind"] = 1
            for child in content.items():
                added = add(*child)
                entries[added]["next"], entry["child"] = entry["child"], added
        else:
            start = store(content) if len(content) >= 4096 else store(content, small, small_chain, 64)
            entry |= {"start": start, "size": len(content)}
        return number

    def packed(name, kind, child, start, size, **sibling):
        spelt = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", spelt, len(spelt), kind, 1, _NONE, sibling["next"], child, start, size
        )

    def table(links):
        return struct.pack(f"<{len(links)}I", *links).ljust(-(-len(links) // 128) * 512, b"\xff")

    add("Root Entry", tree)
    entries[0] |= {"kind": 5, "start": store(bytes(small)), "size": len(small)}
    small_table = store(table(small_chain))
    directory = store(b"".join(packed(**entry) for entry in entries))
    tables = range(len(chain), len(chain) + len(chain) // 127 + 1)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x8I",
        *(0x3E, 3, 0xFFFE, 9, 6),
        *(len(tables), directory, 0, 4096, small_table, -(-len(small_chain) // 128), _END, 0),
    )
    header += struct.pack(f"<{len(tables)}I", *tables)
    return header.ljust(512, b"\xff") + sectors + table(chain + [0xFFFFFFFD] * len(tables))


def msg(properties, recipients=(), attachments=()):
    tree = _storage(properties, header=32)
    for kind, rows in {"recip": recipients, "attach": attachments}.items():
        for number, row in enumerate(rows):
            tree[f"__{kind}_version1.0_#{number:08X}"] = _storage(row, header=8)
    return compound(tree)


def _storage(properties, header):
    tree = {"__properties_version1.0": bytes(header)}
    for tag, value in properties.items():
        if isinstance(value, Enclosed):
            tree[f"__substg1.0_{tag:04X}000D"] = _storage(value, header=24)
            continue
        kind, content = _typed(value)
        if isinstance(value, int | datetime):
            tree["__properties_version1.0"] += struct.pack("<HH4x8s", kind, tag, content)
        else:
            tree[f"__substg1.0_{tag:04X}{kind:04X}"] = content
    return tree


def _typed(value):
    match value:
        case int():
            return 0x03, struct.pack("<I", value)
        case datetime():
            ticks = (value - datetime(1601, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1) * 10
            return 0x40, struct.pack("<Q", ticks)
        case str():
            return 0x1F, value.encode("utf-16-le")
        case Enclosed():
            return 0x0D, _MESSAGE_ID + winmail(value)
    return (0x1E if isinstance(value, EightBit) else 0x102), value


def winmail(properties, recipients=(), attachments=()):
    content = b"\x78\x9f\x3e\x22\1\0" + _attribute(1, 0x00089006, b"\0\0\1\0")
    content += _attribute(1, 0x00069003, _listed(properties))
    content += _attribute(
        1, 0x00069004, struct.pack("<I", len(recipients)) + b"".join(map(_listed, recipients))
    )
    for attachment in attachments:
        content += _attribute(2, 0x00069002, bytes(14)) + _attribute(2, 0x00069005, _listed(attachment))
    return content


def _attribute(level, name, data):
    return struct.pack("<BII", level, name, len(data)) + data + struct.pack("<H", sum(data) % 2**16)


def _listed(properties):
    listed = struct.pack("<I", len(properties))
    for tag, value in properties.items():
        kind, content = _typed(value)
        if not isinstance(value, int | datetime):
            content = struct.pack("<II", 1, len(content)) + content + bytes(-len(content) % 4)
        listed += struct.pack("<HH", kind, tag) + content
    return listed
