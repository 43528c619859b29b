"""What vLLM answers on its routes other than chat completions."""

import msgspec


class ServedModel(msgspec.Struct):
    id: str
    max_model_len: int | None = None  # A LoRA adapter has its parent's.
    parent: str | None = None


class ServedModels(msgspec.Struct):
    data: list[ServedModel]


class Version(msgspec.Struct):
    version: str


class Tokens(msgspec.Struct):
    count: int
    token_strs: list[str] | None = None
