"""`assay keys`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer

from assay.cli.terminal import say
from assay.settings import Settings
from assay.store.database import open_database
from assay.workflow.access.keys import DEFAULT_TENANT, Access, Role

T = TypeVar("T")

app = typer.Typer(help="Create, list and revoke the keys that callers use.", no_args_is_help=True)

Tenant = Annotated[str, typer.Option(help="Whose it is. What is stored with no key belongs to `default`.")]


@app.command()
def create(
    role: Annotated[list[Role], typer.Option(help="What the key may do. Repeat it for more.")],
    contract: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Limit the key to this contract, or `inline`. Repeat it for more."),
    ] = None,
    replaces: Annotated[
        str | None,
        typer.Option(metavar="ID", help="An earlier key. What that one submitted counts as this one's."),
    ] = None,
    tenant: Tenant = DEFAULT_TENANT,
    name: Annotated[str | None, typer.Option(help="Who holds it. Reviews are credited to this name.")] = None,
) -> None:
    """Print a new key. It can't be shown again, and from now on every request needs a key."""
    limit = contract or None
    typer.echo(_run(lambda access: access.create_key(tenant, role, name, contracts=limit, replaces=replaces)))
    if stranded := _run(Access.stranded):
        say(
            f"Work done with no key belongs to the tenant `{DEFAULT_TENANT}` (extractions: {stranded:,}), "
            "and this key can't read it. For one that can: assay keys create --role read"
        )


@app.command("list")
def list_keys() -> None:
    """Print one JSON line for each key, without its secret."""
    for key in _run(Access.keys):
        typer.echo(key.to_json())


@app.command()
def revoke(key: Annotated[str, typer.Argument(help="The key's id, or the key itself.")]) -> None:
    """Refuse a key from now on."""
    _run(lambda access: access.revoke_key(key))


@app.command()
def webhook_secret(
    tenant: Tenant = DEFAULT_TENANT,
    rotate: Annotated[bool, typer.Option("--rotate", help="Replace the secret first.")] = False,
) -> None:
    """Print the secret that a tenant's webhooks are signed with."""
    typer.echo(_run(lambda access: access.webhook_secret(tenant, rotate=rotate)))


def _run(action: Callable[[Access], Awaitable[T]]) -> T:
    async def run() -> T:
        async with open_database(Settings()) as database:
            return await action(Access(database))

    return asyncio.run(run())
