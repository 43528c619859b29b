"""Whether an engine can be shown pictures. A contract that asks for them is never read as text alone."""

from assay.contracts.contract import Contract
from assay.contracts.problems import Problem, UnusableContract
from assay.engines.base import Engine, EngineInfo
from assay.engines.kind import Diagnosis, Severity

_FIX = (
    "Use a vision model: set ASSAY_VISION=true for a supervised vLLM or for Compose, or start your own vLLM "
    "without --language-model-only, or load such a model on another server. The embedded engine has none."
)


async def require_vision(contract: Contract, engine: Engine) -> None:
    """Raises `UnusableContract` if the contract has `images: true`, and the engine takes no pictures."""
    if not contract.definition.images or (await engine.ready()).max_pictures:
        return
    # The server may have been restarted with vision. While all work is refused, nothing else would notice.
    info = await engine.ready(fresh=True)
    if not info.max_pictures:
        message = (
            f"The contract has `images: true`, and {info.model} on {info.engine} takes no pictures. {_FIX} "
            "To read the text alone, remove `images`."
        )
        raise UnusableContract(Problem("/images", message))


def diagnose_vision(info: EngineInfo) -> Diagnosis:
    if info.max_pictures:
        return Diagnosis(Severity.OK, f"Vision: up to {info.max_pictures} page(s) in a call.")
    return Diagnosis(Severity.NOTE, f"Vision: none, so contracts with `images: true` are refused. {_FIX}")
