"""What the commands that take `--server` share."""

import assay_client
from assay.errors import AssayError


def command_error(error: assay_client.AssayError) -> AssayError:
    """The client's error as the command's, which is printed with no traceback."""
    if not isinstance(error, assay_client.StatusError):
        return AssayError(str(error))
    advice = " Set ASSAY_API_KEY." if isinstance(error, assay_client.Unauthorized) else ""
    return AssayError(f"The server answered {error.problem.status}. {error}{advice}")
