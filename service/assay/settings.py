"""Everything an operator can set. Each field is read from `ASSAY_` plus its name in capitals."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from assay.text import codec_of

# Under a root path that began with one of these, a request with the prefix would look like one without.
_ROUTES_START_WITH = (
    "bundles", "contracts", "extractions", "healthz", "metrics", "next", "openapi.json", "readyz", "review",
    "sign-in", "sign-out", "static", "try", "v1",
)  # fmt: skip


class Backend(StrEnum):
    """The library that holds the decoder to a grammar."""

    LLGUIDANCE = "llguidance"
    XGRAMMAR = "xgrammar"
    JSON_SCHEMA = "json_schema"  # Whichever one an `openai` engine has. It is given a schema, not a grammar.


class ServerKind(StrEnum):
    VLLM = "vllm"
    OPENAI = "openai"


class LogFormat(StrEnum):
    AUTO = "auto"
    JSON = "json"
    TEXT = "text"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASSAY_", env_ignore_empty=True, frozen=True)

    engine_kind: ServerKind = Field(
        ServerKind.VLLM, description="`vllm`, or `openai` for another server, such as llama.cpp or Ollama."
    )
    engine_url: str | None = Field(None, description="The root of a running server of that kind.")
    engine_api_key: SecretStr | None = Field(None, description="That server's API key.")
    model: str | None = Field(
        None, description="A model's name on that server or on Hugging Face, or its folder."
    )
    grammar_backend: Backend = Field(Backend.LLGUIDANCE, description="vLLM's: `llguidance` or `xgrammar`.")
    vllm_command: str | None = Field(
        None, description="The `vllm` program to supervise. When set, it is started even with no GPU."
    )
    vllm_args: str = Field("", description="More arguments for the supervised `vllm serve`.")
    context_tokens: int | None = Field(
        None, ge=512, description="The model's context size. A remote vLLM gives its own."
    )
    vision: bool = Field(
        False, description="Whether a supervised vLLM loads its model's vision, for contracts with `images`."
    )
    concurrency: int | None = Field(
        None,
        ge=1,
        description="Calls to the engine in flight at once. The default follows what the engine holds.",
    )
    deadline_seconds: float = Field(
        600, gt=0, description="The running time of one extraction, over all its attempts."
    )
    embedding_model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="What matches labels to fields by meaning: a name on Hugging Face, a folder, or `none`.",
    )
    english_embedding_model: str | None = Field(
        None, description="A second one, for the choices in English messages: a name, a folder, or `none`."
    )

    data_dir: Path = Field(
        default_factory=lambda: user_data_path("assay"), description="Where the SQLite database is kept."
    )
    database_url: SecretStr | None = Field(
        None, description="PostgreSQL, or another SQLite file, in its place."
    )

    processes: int | None = Field(
        None, ge=1, le=32, description="How many serve. The default is one for each core, if memory allows."
    )
    root_path: str = Field("", description="The sub-path that a proxy serves Assay under, such as `/assay`.")
    wait_seconds: float = Field(
        60, ge=0, description="How long a submission waits for its outcome before it answers 202."
    )
    max_body_bytes: int = Field(
        64 * 2**20,
        ge=1,
        description="The largest request body or file, and the most characters in a document.",
    )
    max_pages: int = Field(2000, ge=1, description="The most pages in a file, with its attachments.")
    read_seconds: float = Field(
        120, gt=0, description="The time to read one file. It starts anew after each page that OCR reads."
    )
    read_memory_bytes: int = Field(
        2 * 2**30, ge=2**26, description="The memory to read one file, and for one tenant's long documents."
    )
    legacy_encoding: str | None = Field(
        None,
        description="The encoding of text files that are not Unicode, such as `windows-1252` or `latin1`.",
    )
    ocr_languages: str | None = Field(
        None,
        description="The only languages that Tesseract may read scans in, as its codes with commas or plus "
        "signs between, such as `rus,ukr`. If unset, it uses all that are installed for a line's script.",
    )
    max_queued: int = Field(
        100_000, ge=1, description="The queued extractions that one tenant may have before it gets 429."
    )
    lease_seconds: float = Field(
        15, gt=0, description="How long a silent worker keeps an extraction before another may take it."
    )
    drain_seconds: float = Field(
        20, ge=0, description="How long running extractions may go on after SIGTERM."
    )
    webhook_allow: Annotated[tuple[HttpUrl, ...], NoDecode] = Field(
        (), description="URL prefixes that webhooks may be sent to, separated by commas."
    )
    metrics_token: SecretStr | None = Field(
        None, description="A bearer token that reads every tenant's series at `/metrics`, and nothing else."
    )
    log_format: LogFormat = Field(
        LogFormat.AUTO,
        description="The service's log: `json`, `text`, or `auto` for text on a terminal and JSON elsewhere.",
    )

    @property
    def backend(self) -> Backend:
        """What a contract is lowered for."""
        return Backend.JSON_SCHEMA if self.engine_kind is ServerKind.OPENAI else self.grammar_backend

    @field_validator("grammar_backend")
    @classmethod
    def _one_of_vllms(cls, backend: Backend) -> Backend:
        if backend is Backend.JSON_SCHEMA:
            raise ValueError("give llguidance or xgrammar; for another server, set ASSAY_ENGINE_KIND=openai")
        return backend

    @field_validator("legacy_encoding")
    @classmethod
    def _known(cls, label: str | None) -> str | None:
        if label and not codec_of(label):
            raise ValueError(
                "give one of the web's labels for an encoding, such as windows-1252, latin1, shift_jis or "
                "gbk (https://encoding.spec.whatwg.org/#names-and-labels lists them)"
            )
        return label

    @field_validator("ocr_languages")
    @classmethod
    def _language_codes(cls, given: str | None) -> str | None:
        codes = (given or "").replace("+", " ").replace(",", " ").split()
        for code in codes:
            # A model for a whole script has its name, such as Cyrillic or script/Cyrillic.
            if not re.fullmatch(r"[a-z]{3}(_[a-z]+)*|(script/)?[A-Z][a-z][A-Za-z_]+", code):
                raise ValueError(
                    f"{code!r} is not one of Tesseract's codes. Give them with commas between, such as "
                    "rus,ukr (`tesseract --list-langs` lists those that are installed)"
                )
        return ",".join(codes) or None

    @field_validator("root_path")
    @classmethod
    def _usable_root(cls, given: str) -> str:
        root = given.rstrip("/")
        # These characters need no escape in a link, a header or a cookie's path.
        if not re.fullmatch(r"(/[A-Za-z0-9_~-][A-Za-z0-9_.~-]*)*", root):
            raise ValueError("give a path such as /assay, made of letters, digits and - _ . ~")
        if root and (first := root.split("/")[1]) in _ROUTES_START_WITH:
            raise ValueError(f"Assay has a /{first} of its own; choose another path, such as /assay")
        return root

    @field_validator("webhook_allow", mode="before")
    @classmethod
    def _split(cls, urls: object) -> object:
        return urls.replace(",", " ").split() if isinstance(urls, str) else urls
