"""One attempt's call to the engine, sent again if it fails in transit."""

from dataclasses import dataclass, replace

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from assay.engines.base import (
    Completion,
    Engine,
    EngineFault,
    EngineMisconfigured,
    EngineUnavailable,
    PromptTooLong,
    Request,
    RequestRefused,
)

MAX_RETRIES = 3
BACKOFF = wait_exponential_jitter(multiplier=0.25, jitter=0.25)


@dataclass(frozen=True)
class Answer:
    completion: Completion
    retries: int


async def call(engine: Engine, request: Request, simpler_grammars: tuple[str, ...] = ()) -> Answer:
    """Raises `EngineUnavailable` if the engine stays away, and `RequestRefused` if it never will answer."""
    spare = list(simpler_grammars)
    retrying = AsyncRetrying(
        retry=retry_if_exception(_is_passing),
        stop=stop_after_attempt(1 + MAX_RETRIES),
        wait=BACKOFF,
        reraise=True,
    )

    async def send() -> Completion:
        nonlocal request
        try:
            return await engine.complete(request)
        except (EngineFault, RequestRefused) as error:
            if not spare or isinstance(error, PromptTooLong):
                raise
            request = replace(request, grammar=spare.pop(0))
            raise EngineFault(str(error)) from error

    try:
        completion: Completion = await retrying(send)
    except EngineFault as error:
        # An engine that serves a probe and breaks on this request every time would never let it finish.
        await engine.ready(fresh=True)
        raise RequestRefused(f"The engine is up, and broke on this request every time: {error}") from error
    return Answer(completion, retries=retrying.statistics["attempt_number"] - 1)


def _is_passing(error: BaseException) -> bool:
    return isinstance(error, EngineUnavailable) and not isinstance(error, EngineMisconfigured)
