"""The root of Assay's exceptions."""


class AssayError(Exception):
    """The work could not be done. The message is for the user: it names the cause and the fix."""
