"""How many sequences the supervised vLLM is started with, and so how many calls Assay has in flight."""

import os
from collections.abc import Sequence

from assay.engines.vllm import gpus
from assay.engines.vllm.client import DEFAULT_CONCURRENCY
from assay.engines.vllm.demands import demands_of
from assay.engines.vllm.installation import describe, environment_for

_BLOCKS_PER_SEQUENCE = 8
"""Of the default model: three for the state of its linear layers, and five for up to 2,640 tokens.

vLLM starts with one for each, so it still does if the cache turns out far smaller than was worked out.
"""
_MOST = 256  # A larger batch gains little, and takes longer to start and more working memory.
_STEP = 8  # vLLM captures CUDA graphs for batches of these multiples.


def sequences_for(program: str, arguments: Sequence[str]) -> int:
    """As many as the cache holds on the smallest card that vLLM may use: 88 on 24 GB, and 256 from 48 GB.

    Only the default model's size is known, so any other gets `DEFAULT_CONCURRENCY`. This blocks for a moment.
    """
    demands = demands_of(arguments)
    if demands is None or demands.fixed_mib is None or not 0 < demands.share <= 1:
        return DEFAULT_CONCURRENCY
    try:
        cards = gpus.cards()
    except gpus.NoReport:
        return DEFAULT_CONCURRENCY
    # Among unlike cards, a number may mean another card to vLLM than it does here. The smallest is safe.
    sizes = [card.total_mib or 0 for card in cards]
    installation = describe(program, environment_for(program))
    is_sliced = "MIG-" in os.environ.get("CUDA_VISIBLE_DEVICES", "")
    if not sizes or is_sliced or installation is None or not installation.for_cuda:
        return DEFAULT_CONCURRENCY
    sequences = demands.blocks_on(min(sizes)) // _BLOCKS_PER_SEQUENCE
    return max(DEFAULT_CONCURRENCY, min(sequences - sequences % _STEP, _MOST))


def calls_held_by(arguments: Sequence[str]) -> int:
    """What a vLLM with these arguments runs at once, over all its copies of the model."""
    demands = demands_of(arguments)
    return max(1, demands.sequences * demands.copies) if demands else DEFAULT_CONCURRENCY
