"""Where a model of the MPNet family differs from BERT: its weights' names, and its sense of place."""

import numpy as np
from numpy.typing import NDArray

FIRST_POSITION = 2
"""Its table of positions keeps the rows before this for padding."""
DISTANCE_BIAS = "encoder.relative_attention_bias.weight"
"""What each head adds to the attention between two tokens, by the bucket of their distance."""

_BERTS_NAMES = {
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
}
# A distance under 8 has a bucket of its own. From there to 128, eight more widen by the square root of 2.
_BUCKET_STARTS = [*range(8), *(8 * 2 ** (step / 2) for step in range(8))]


def named_as_in_bert(name: str) -> str:
    for its, berts in _BERTS_NAMES.items():
        name = name.replace(its, berts)
    return name


def distance_buckets(token_count: int) -> NDArray[np.intp]:
    """For every two tokens. Looking ahead has the second half of the buckets."""
    ahead = np.arange(token_count) - np.arange(token_count)[:, None]
    buckets: NDArray[np.intp] = np.searchsorted(_BUCKET_STARTS, np.abs(ahead), side="right") - 1
    return buckets + len(_BUCKET_STARTS) * (ahead > 0)
