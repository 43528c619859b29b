"""Everything an operator can set. Each field is read from `ASSAY_` plus its name in capitals."""

from enum import StrEnum
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Backend(StrEnum):
    """The library that holds the decoder to a grammar."""

    LLGUIDANCE = "llguidance"
    XGRAMMAR = "xgrammar"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASSAY_", env_ignore_empty=True, frozen=True)

    engine_url: str | None = Field(None, description="The root of a running vLLM.")
    engine_api_key: SecretStr | None = Field(None, description="That vLLM's `--api-key`.")
    model: str | None = Field(None, description="A model's name on Hugging Face, or its folder.")
    grammar_backend: Backend = Field(Backend.LLGUIDANCE, description="`llguidance` or `xgrammar`.")
    vllm_command: str | None = Field(
        None, description="The `vllm` program to supervise. When set, it is started even with no GPU."
    )
    vllm_args: str = Field("", description="More arguments for the supervised `vllm serve`.")
    context_tokens: int | None = Field(
        None, ge=512, description="The context size of a supervised or embedded model."
    )
    concurrency: int | None = Field(
        None, ge=1, description="Extractions in flight at once. The default suits the engine."
    )
    deadline_seconds: float = Field(
        600, gt=0, description="The running time of one extraction, over all its attempts."
    )

    data_dir: Path = Field(
        default_factory=lambda: user_data_path("assay"), description="Where the SQLite database is kept."
    )
    database_url: SecretStr | None = Field(None, description="A database to use in its place.")
