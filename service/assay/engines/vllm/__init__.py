"""vLLM as the engine: a server that runs elsewhere (`remote`), or one that Assay starts (`supervisor`)."""

from assay.engines.vllm.client import DEFAULT_CONCURRENCY, VllmEngine

__all__ = ["DEFAULT_CONCURRENCY", "VllmEngine"]
