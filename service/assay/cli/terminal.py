"""Results go to standard output, and everything else to standard error."""

import typer
from rich.console import Console
from rich.table import Column, Table

ERROR = 1
NOT_ACCEPTED = 3


def console(*, stderr: bool = False) -> Console:
    """Names and values are the user's text, so nothing in them is read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain_table(*headings: str) -> Table:
    return Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)


def say(message: str) -> None:
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)


def print_json(text: str) -> None:
    """As UTF-8, whatever the terminal's encoding, because JSON is."""
    typer.echo(text.encode())


def printable(text: str) -> str:
    """The text with control codes spelled out, so that it can't drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
