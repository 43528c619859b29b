"""The `assay` command."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from assay.cli import (
    calibrate,
    contracts,
    doctor,
    evaluate,
    export,
    extract,
    keys,
    labels,
    migrate,
    serve,
    verify,
)
from assay.cli.terminal import ERROR, say
from assay.errors import AssayError
from assay.library.arguments import read_settings

# A traceback with its local variables would print documents.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(extract.extract)
app.command()(export.export)
app.command()(serve.serve)
app.command()(verify.verify)
app.command("eval")(evaluate.evaluate)
app.command()(calibrate.calibrate)
app.command()(doctor.doctor)
app.command()(migrate.migrate)
app.add_typer(contracts.app, name="contracts")
app.add_typer(keys.app, name="keys")
app.add_typer(labels.app, name="labels")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"assay {version('assay')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A document in, a checked and typed record out.

    Exit status: 0 all accepted or passed, 1 error, 2 usage, 3 something not accepted or a gate missed.
    """
    read_settings()


def main() -> None:
    try:
        app()
    except AssayError as error:
        say(str(error))
        sys.exit(ERROR)
