"""What vLLM answers on its routes other than chat completions."""

import re
from typing import NamedTuple

import msgspec

_REQUESTS = re.compile(rb"^vllm:num_requests_(running|waiting)(?:\{.*\})? (\d+)(?:\.0)?$", re.MULTILINE)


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


class Load(NamedTuple):
    """Every caller's requests, over all copies of the model."""

    running: int
    waiting: int


def load_in(metrics: bytes) -> Load | None:
    """From the text of `/metrics`. None if it lacks vLLM's gauges, as a gateway's own does."""
    counts: dict[str, int] = {}
    for state, count in _REQUESTS.findall(metrics):
        counts[state.decode()] = counts.get(state.decode(), 0) + int(count)
    return Load(**counts) if len(counts) == len(Load._fields) else None
