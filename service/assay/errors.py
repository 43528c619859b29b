"""The root of Assay's exceptions, and getting one out of a task group."""

from collections.abc import Iterator
from contextlib import contextmanager


class AssayError(Exception):
    """The work could not be done. The message is for the user: it names the cause and the fix."""


@contextmanager
def raising_first_error(kind: type[Exception] = AssayError) -> Iterator[None]:
    """Around a task group: its first error of `kind` comes out bare, and not in a group."""
    try:
        yield
    except ExceptionGroup as errors:  # Before Python 3.11.4, `except*` would put the error in a group again.
        if errors.split(kind)[1] is not None:  # An error of another kind must not be hidden.
            raise
        first = errors.exceptions[0]
        raise first from first.__cause__
