"""The commands of `assay contracts` that change a contract safely."""

from contextlib import AsyncExitStack, suppress
from typing import Annotated, Literal

import typer
from pydantic import SecretStr, ValidationError

from assay.cli.arguments import CONTRACT_HELP, AsJson, Name, Tenant, resolve_contract, with_service
from assay.cli.release_tables import print_comparison, print_diff, print_replay
from assay.cli.terminal import NOT_ACCEPTED, console, print_json, say
from assay.cli.waiting import counting, ready_engine
from assay.contracts.changes import Party
from assay.contracts.names import parse_reference
from assay.settings import Backend, ServerKind, Settings
from assay.store.promotions import State
from assay.workflow.access.keys import DEFAULT_TENANT, operator
from assay.workflow.refusals import Conflict
from assay.workflow.releases.comparison import compare_versions
from assay.workflow.releases.promotions import NewPromotion, Promotion
from assay.workflow.releases.replaying import DEFAULT_RECORDS, MAX_RECORDS, Replay, Side
from assay.workflow.service import Service

app = typer.Typer()

_REPLAYED = "Replayed {} records"
_OTHER_ENGINE = "The new side's engine (by default, the configured one)"

Reason = Annotated[str | None, typer.Option(help="Why. It is kept in the history.")]
MaxRecords = Annotated[
    int, typer.Option(min=1, max=MAX_RECORDS, help="Replay at most this many of the latest reviewed records.")
]


@app.command()
def diff(
    old: Annotated[str, typer.Argument(help=CONTRACT_HELP)],
    new: Annotated[str, typer.Argument(help=CONTRACT_HELP)],
    fail_on: Annotated[
        list[Party] | None, typer.Option(help="Exit with status 3 if these are broken. Repeat it for more.")
    ] = None,
    json: AsJson = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Show what changed between two versions, and whom it breaks."""
    settings = Settings()
    before, after = (resolve_contract(each, settings, tenant) for each in (old, new))
    found = with_service(settings, lambda service: service.contracts.diff(tenant, before, after))
    if json:
        print_json(found.to_json())
    else:
        print_diff(found)
    if set(found.breaks) & set(fail_on or ()):
        raise typer.Exit(NOT_ACCEPTED)


@app.command()
def compare(name: Name, json: AsJson = False, tenant: Tenant = DEFAULT_TENANT) -> None:
    """Print the figures of the live version and the canary over the latest extractions."""
    found = with_service(
        Settings(), lambda service: compare_versions(service.database, service.contracts, tenant, _bare(name))
    )
    if json:
        print_json(found.to_json())
    else:
        print_comparison(found)


@app.command()
def replay(
    contract: Annotated[
        str, typer.Argument(metavar="NAME[@N]", help="What to try against the live version.")
    ],
    engine_url: Annotated[
        str | None, typer.Option(help="A running server with another model.", rich_help_panel=_OTHER_ENGINE)
    ] = None,
    engine_kind: Annotated[
        ServerKind | None, typer.Option(help="That server's kind.", rich_help_panel=_OTHER_ENGINE)
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Another model's name.", rich_help_panel=_OTHER_ENGINE)
    ] = None,
    grammar_backend: Annotated[
        Literal["llguidance", "xgrammar"] | None,
        typer.Option(help="Its backend, if it is vLLM.", rich_help_panel=_OTHER_ENGINE),
    ] = None,
    engine_api_key: Annotated[
        str | None,
        typer.Option(
            envvar="ASSAY_NEW_ENGINE_API_KEY", help="That server's key.", rich_help_panel=_OTHER_ENGINE
        ),
    ] = None,
    max_records: MaxRecords = DEFAULT_RECORDS,
    json: AsJson = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Try another version or another model on the reviewed records. Nothing is changed."""
    name, _ = parse_reference(contract)
    settings = Settings()
    given = {"engine_url": engine_url, "engine_kind": engine_kind, "model": model}
    other: dict[str, object] = {key: value for key, value in given.items() if value}
    if grammar_backend:
        other["grammar_backend"] = Backend(grammar_backend)
    if engine_url:  # The configured model and key belong to the configured engine.
        other |= {"model": model, "engine_api_key": SecretStr(engine_api_key) if engine_api_key else None}

    async def run(service: Service) -> Replay:
        old, new = [await service.contracts.find(tenant, each) for each in (name, contract)]
        if old == new and not other:
            raise typer.BadParameter(f"{old.reference} is live. Name another version, model or engine.")
        async with AsyncExitStack() as stack:
            engine = new_engine = await stack.enter_async_context(ready_engine(settings))
            if other:
                new_engine = await stack.enter_async_context(ready_engine(settings.model_copy(update=other)))
            with counting(_REPLAYED) as on_progress:
                sides = Side(old, engine), Side(new, new_engine)
                return await service.promotions.replayer.replay(tenant, *sides, max_records, {}, on_progress)

    found = with_service(settings, run)
    if json:
        print_json(found.to_json())
    else:
        print_replay(found)
        console().print(found.summary, soft_wrap=True)
    if found.judgement.verdict != "no_worse":
        raise typer.Exit(NOT_ACCEPTED)


@app.command()
def promote(
    reference: Annotated[str, typer.Argument(metavar="NAME@N", help="The version to make live.")],
    force: Annotated[bool, typer.Option("--force", help="Skip the replay. It takes --reason.")] = False,
    reason: Reason = None,
    max_records: MaxRecords = DEFAULT_RECORDS,
    detach: Annotated[
        bool, typer.Option("--detach", help="Leave the replay to `assay serve`, and don't wait.")
    ] = False,
    json: AsJson = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Make a version live, unless it does worse than the live one on the reviewed records."""
    name, version = parse_reference(reference)
    if version is None:
        raise typer.BadParameter(f"Give a version too, such as {name}@2.")
    asked = _asked(version=version, force=force, reason=reason, max_records=max_records)
    caller = operator(tenant)

    async def run(service: Service) -> Promotion:
        earlier = [each.id for each in await service.promotions.history(tenant, name)]
        promotion = await service.promotions.ask(caller, name, asked, reserved=not detach)
        if detach or force:
            return promotion
        try:
            return await _see_through(service, tenant, promotion)
        except BaseException:
            # Left waiting, it would be promoted by a server after its author had given up on it.
            if promotion.id not in earlier:
                with suppress(Conflict):
                    await service.promotions.cancel(caller, name, promotion.id)
            raise

    _report(with_service(Settings(), run), json)


@app.command("roll-back")
def roll_back(
    contract: Annotated[
        str, typer.Argument(metavar="NAME[@N]", help="With a version, go back as far as that one.")
    ],
    reason: Reason = None,
    json: AsJson = False,
    tenant: Tenant = DEFAULT_TENANT,
) -> None:
    """Go back at once to the version that was live before."""
    name, version = parse_reference(contract)
    asked = _asked(version=version, roll_back=True, reason=reason)
    _report(
        with_service(Settings(), lambda service: service.promotions.ask(operator(tenant), name, asked)), json
    )


@app.command()
def history(name: Name, tenant: Tenant = DEFAULT_TENANT) -> None:
    """Print one JSON line for each promotion and roll-back, newest first."""
    for each in with_service(Settings(), lambda service: service.promotions.history(tenant, _bare(name))):
        print_json(each.to_json())


async def _see_through(service: Service, tenant: str, promotion: Promotion) -> Promotion:
    async with ready_engine(service.settings) as engine:
        with counting(_REPLAYED) as on_progress:
            while promotion.status is State.REPLAYING:
                await service.promotions.run(promotion.id, engine, on_progress)
                promotion = await service.promotions.wait(tenant, promotion, 1)
                on_progress(promotion.replayed)
    return promotion


def _report(promotion: Promotion, json: bool) -> None:
    if json:
        print_json(promotion.to_json())
    else:
        if promotion.replay:
            print_replay(promotion.replay)
        status = promotion.status.replace("_", " ").capitalize()
        console().print(f"{status}. {promotion.detail}", soft_wrap=True)
    if promotion.status is State.REPLAYING:
        say(f"Follow it with `assay contracts history {promotion.name}`.")
    if promotion.status in (State.REFUSED, State.CANCELLED):
        raise typer.Exit(NOT_ACCEPTED)


def _asked(**fields: object) -> NewPromotion:
    try:
        return NewPromotion.model_validate(fields)
    except ValidationError as error:
        messages = (each["msg"].removeprefix("Value error, ") for each in error.errors())
        raise typer.BadParameter(" ".join(f"{each}." for each in messages), param_hint="--reason") from error


def _bare(reference: str) -> str:
    return parse_reference(reference)[0]
