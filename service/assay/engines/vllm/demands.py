"""What a `vllm serve` command asks of the GPUs, read from its arguments."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from assay.engines.vllm import launch

DEFAULT_SHARE = 0.92  # vLLM's `--gpu-memory-utilization`.

# The least that the default model needs, in MiB. These are worked out from its shape, not measured, and
# are kept low: a card is refused only if the model can't fit on it.
_WEIGHTS_MIB = 7800  # A little over 4 billion parameters, at two bytes each.
_WORKING_MIB = 1024  # Activations and CUDA graphs.
_VISION_MIB = 600  # The vision encoder's weights: about 0.3 billion parameters more.
_BLOCK_MIB = 16.5  # One block of the cache holds the state of one sequence, or the keys and values of
_BLOCK_TOKENS = 528  # this many tokens.

# With any of these, the default model takes less room than the sum above.
_SAVING_MEMORY = ("--quantization", "-q", "--cpu-offload-gb", "--offload-group-size", "--kv-cache-dtype")
# With any of these, the arguments don't show which cards are used, or how.
_BEYOND_READING = ("--config", "--nnodes", "-n", "--data-parallel-size-local", "-dpl")


@dataclass(frozen=True, kw_only=True)
class Demands:
    cards: int
    copies: int
    """Of the model. Each has an equal number of the cards."""
    sequences: int
    """What each copy runs at once."""
    device_ids: str | None
    """Which of the visible cards to use, where it isn't the first ones."""
    share: float
    """How much of each card vLLM takes. It refuses to start unless that much is free."""
    least_mib: int | None
    """The least that the model needs on each card. Known for the default model only."""
    fixed_mib: float | None
    """The part of that which is not cache."""

    def blocks_on(self, card_mib: int) -> int:
        """How many blocks of cache a copy of the default model gets on cards of this size."""
        assert self.fixed_mib is not None
        return int((self.share * card_mib - self.fixed_mib) * (self.cards // self.copies) / _BLOCK_MIB)


class _FlagParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def demands_of(arguments: Sequence[str]) -> Demands | None:
    """`arguments` begin as `launch.serve_arguments` writes them. None if only vLLM can tell."""
    _serve, model, *flags = arguments
    try:
        options, _ = _parser().parse_known_args([_with_dashes(flag) for flag in flags])
    except ValueError:
        return None
    if options.beyond_reading or options.distributed_executor_backend == "ray":
        return None
    cards_per_copy = options.tensor_parallel_size * options.pipeline_parallel_size
    if min(cards_per_copy, options.data_parallel_size) < 1:
        return None
    least_mib = fixed_mib = None
    if model == launch.GPU_MODEL and not options.saving_memory:
        context_tokens = int(options.max_model_len) if options.max_model_len.isdecimal() else 0
        blocks = max(options.max_num_seqs, context_tokens / _BLOCK_TOKENS)
        weights_mib = _WEIGHTS_MIB + (0 if options.language_model_only else _VISION_MIB)
        fixed_mib = weights_mib / cards_per_copy + _WORKING_MIB
        least_mib = round(fixed_mib + blocks * _BLOCK_MIB / cards_per_copy)
    return Demands(
        cards=cards_per_copy * options.data_parallel_size,
        copies=options.data_parallel_size,
        sequences=options.max_num_seqs,
        device_ids=options.device_ids,
        share=options.gpu_memory_utilization,
        least_mib=least_mib,
        fixed_mib=fixed_mib,
    )


def _parser() -> argparse.ArgumentParser:
    """vLLM's own is argparse too, so in both a flag may be abbreviated, and its last use counts."""
    parser = _FlagParser(add_help=False)
    parser.add_argument(
        "--gpu-memory-utilization", "--device-memory-utilization", type=float, default=DEFAULT_SHARE
    )
    parser.add_argument("--tensor-parallel-size", "-tp", type=int, default=1)
    parser.add_argument("--pipeline-parallel-size", "-pp", type=int, default=1)
    parser.add_argument("--data-parallel-size", "-dp", type=int, default=1)
    parser.add_argument("--distributed-executor-backend")
    parser.add_argument("--device-ids")
    parser.add_argument("--max-model-len", default="auto")
    parser.add_argument("--max-num-seqs", type=int, default=1)
    parser.add_argument("--language-model-only", action=argparse.BooleanOptionalAction)
    parser.add_argument(*_SAVING_MEMORY, dest="saving_memory")
    parser.add_argument(*_BEYOND_READING, dest="beyond_reading")
    return parser


def _with_dashes(flag: str) -> str:
    """vLLM reads `--max_num_seqs` as `--max-num-seqs`."""
    return re.sub(r"^--[^=.]*", lambda name: name[0].replace("_", "-"), flag)
