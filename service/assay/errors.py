"""The root of Assay's exceptions, and getting one out of a task group."""

from collections.abc import Iterator
from contextlib import contextmanager


class AssayError(Exception):
    """The work could not be done. The message is for the user: it names the cause and the fix."""


@contextmanager
def raising_first_error() -> Iterator[None]:
    """Around a task group: its first `AssayError` comes out bare, as callers expect, and not in a group."""
    try:
        yield
    except* AssayError as errors:
        first = errors.exceptions[0]
        raise first from first.__cause__
