"""How contracts are named: `name`, or `name@version`."""

import re

from assay.errors import AssayError

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
INLINE = "inline"
"""The name of a contract that was never stored under one. Its digest stands in for the version."""
MAX_VERSION = 999_999_999
INLINE_REFERENCE = re.compile(f"{INLINE}@([0-9a-f]+)")

_REFERENCE = re.compile(rf"({NAME_PATTERN})(?:@([1-9][0-9]{{0,8}}))?")


class BadReference(AssayError):
    """The text can't be the name of a contract."""


def parse_reference(reference: str) -> tuple[str, int | None]:
    """The name and, unless it is bare, the version."""
    match = _REFERENCE.fullmatch(reference)
    if not match or match[1] == INLINE:
        raise BadReference(
            f"{reference[:80]!r} doesn't name a contract. Write `name` or `name@version`, such as "
            f"`gst-invoice@2`: up to 64 letters, digits, dots, dashes and underscores, other than `{INLINE}`."
        )
    return match[1], int(match[2]) if match[2] else None


def parse_filter(reference: str | None) -> tuple[str | None, int | None]:
    """The name and version that a list is narrowed to. `inline` is every inline contract."""
    return (reference, None) if reference is None or reference == INLINE else parse_reference(reference)


def reference_of(name: str, version: int | None, digest: str) -> str:
    """`name@version`. An inline contract has its digest in place of a version."""
    return f"{name}@{version or digest}"


def learning_name(name: str, digest: str) -> str:
    """What a contract's reviews are kept under: its name or, since inline ones share theirs, its digest."""
    return f"{INLINE}@{digest}" if name == INLINE else name
