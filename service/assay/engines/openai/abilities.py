"""All that has been learnt of one server, as it is now."""

from dataclasses import dataclass, field

from assay.engines.base import EngineInfo
from assay.engines.openai.context import Context
from assay.engines.openai.fitting import Fitter
from assay.engines.openai.probes import Enforcing
from assay.settings import Backend


@dataclass(frozen=True, kw_only=True)
class Abilities:
    enforcing: Enforcing
    context: Context
    max_pictures: int
    fitter: Fitter = field(compare=False)

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            engine=self.enforcing.server.name,
            model=self.enforcing.server.model,
            backend=Backend.JSON_SCHEMA,
            context_tokens=self.context.tokens,
            max_pictures=self.max_pictures,
        )
