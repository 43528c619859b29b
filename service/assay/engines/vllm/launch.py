"""How vLLM must be started, by the supervisor or by a deployment."""

from pathlib import Path

from assay.jsonvalues import dumps
from assay.settings import Backend

# Its weights take about 9 GB. The 9B model's take 19, which leaves a 24 GB card little for the cache.
GPU_MODEL = "Qwen/Qwen3.5-4B"
GPU_CONTEXT_TOKENS = 32_768
# vLLM refuses more sequences than the tokens of one batch, which on most cards are 2,048. The rest can queue.
_MOST_SEQUENCES = 1024
MOST_PICTURES = 8
"""In one request. With their text, so many pages take about two thirds of the default model's context."""
_VISION = (
    "--no-language-model-only",
    # vLLM would allow 999 of each, and set memory aside for a video.
    f"--limit-mm-per-prompt.image={MOST_PICTURES}",
    "--limit-mm-per-prompt.video=0",
    # A page is seldom seen again, and this cache would keep 4 GiB of them in each of vLLM's processes.
    "--mm-processor-cache-gb=0",
)
BACKEND_NAMES = {Backend.LLGUIDANCE: "guidance", Backend.XGRAMMAR: "xgrammar"}
ENVIRONMENT = {
    "VLLM_NO_USAGE_STATS": "1",
    # vLLM builds FlashInfer's sampler while it warms up, and dies there on a host with no CUDA toolkit
    # (vLLM issue 49497). That sampler is for top-k and top-p, which greedy decoding never uses.
    "VLLM_USE_FLASHINFER_SAMPLER": "0",
}


def serve_arguments(
    *,
    concurrency: int,
    model: str | None = None,
    backend: Backend = Backend.LLGUIDANCE,
    context_tokens: int | None = None,
    vision: bool = False,
    socket: Path | None = None,
) -> list[str]:
    """What follows `vllm` on the command line. With no `socket`, the caller adds a host and port."""
    if context_tokens is None and model in (None, GPU_MODEL):
        context_tokens = GPU_CONTEXT_TOKENS
    return [
        "serve",
        model or GPU_MODEL,
        *(("--uds", str(socket)) if socket else ()),
        *("--structured-outputs-config", structured_outputs_config(backend)),
        # `auto` is the longest context that both the model and the memory allow.
        *("--max-model-len", str(context_tokens or "auto")),
        # A hybrid model, as the default one is, won't start unless the cache has a block for each sequence.
        # vLLM's own default, 256 or 1,024, can be more than a small card has blocks.
        *("--max-num-seqs", str(min(concurrency, _MOST_SEQUENCES))),
        *("--generation-config", "vllm"),
        *(_VISION if vision else ["--language-model-only"]),
        "--disable-uvicorn-access-log",
    ]


def structured_outputs_config(backend: Backend) -> str:
    return dumps({"backend": BACKEND_NAMES[backend], "disable_any_whitespace": True})
