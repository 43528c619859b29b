"""Telling that a reply has fallen into a loop, for the engines that don't end one by themselves."""

from typing import TypeVar

from assay.engines.base import LONGEST_REPEATED_RUN

T = TypeVar("T")


def ends_in_loop(tokens: list[T], repeats: int) -> bool:
    """Whether the last tokens are one short run, this many times over."""
    for length in range(1, min(LONGEST_REPEATED_RUN, len(tokens) // repeats) + 1):
        run = tokens[-length:]
        # The first test is the cheap one, and nearly always fails.
        if tokens[-2 * length : -length] == run and tokens[-length * repeats :] == run * repeats:
            return True
    return False
